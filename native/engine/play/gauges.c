#include "play/gauges.h"

#include <stdlib.h>

#include "hooks/random.h"

#define FAR_AWAY 999

static long bit_set(const bool *bits, size_t count)
{
    long set = 0;
    for (size_t i = 0; i < count; i++)
        set |= (long)bits[i] << i;
    return set;
}

static const char *property_record(long property)
{
    return (char *)you_uprops(nh.u) + property * PROP_SIZE;
}

bool hero_has_property(long property)
{
    const char *record = property_record(property);
    return prop_intrinsic(record) || prop_extrinsic(record);
}

static bool timed(long property)
{
    return prop_intrinsic(property_record(property)) & NH_TIMEOUT;
}

static bool polymorphed(void)
{
    return you_umonnum(nh.u) != you_umonster(nh.u);
}

long hero_troubles(void)
{
    const bool troubles[] = {
        timed(NH_STONED), timed(NH_SLIMED), timed(NH_SICK), timed(NH_STRANGLED),
        timed(NH_VOMITING), timed(NH_CONFUSION), timed(NH_STUNNED), timed(NH_BLINDED),
        timed(NH_HALLUC), timed(NH_GLIB), hero_has_property(NH_FUMBLING), timed(NH_WOUNDED_LEGS),
        polymorphed(), you_ulycn(nh.u) >= 0, you_uswallow(nh.u), you_ustuck(nh.u),
        you_utrap(nh.u), *nh.uball, you_uinwater(nh.u),
    };
    return bit_set(troubles, COUNT(troubles));
}

long hero_deeds(void)
{
    const bool deeds[] = {
        quest_got_quest(nh.quest_status),
        you_uhave_bell(nh.u),
        you_uhave_menorah(nh.u),
        you_uhave_book(nh.u),
        you_uevent_invoked(nh.u),
        you_uhave_amulet(nh.u),
        you_uachieve_ascended(nh.u),
        quest_pissed_off(nh.quest_status) || quest_leader_is_dead(nh.quest_status) ||
            you_uevent_qexpelled(nh.u),
        you_ualign_type(nh.u) != you_ualignbase_1(nh.u),
    };
    return bit_set(deeds, COUNT(deeds));
}

static bool any_genocide(void)
{
    long flags = 0;
    for (int species = 0; species < NH_NUMMONS; species++)
        flags |= mvitals_mvflags(nh.mvitals + species * MVITALS_SIZE);
    return flags & NH_G_GENOD;
}

/* topten.c: encodeconduct, encodeachieve */
long hero_broken_conducts(void)
{
    const char *u = nh.u;
    const bool broken[] = {
        you_uconduct_food(u), you_uconduct_unvegan(u), you_uconduct_unvegetarian(u),
        you_uconduct_gnostic(u), you_uconduct_weaphit(u), you_uconduct_killer(u),
        you_uconduct_literate(u), you_uconduct_polypiles(u), you_uconduct_polyselfs(u),
        you_uconduct_wishes(u), you_uconduct_wisharti(u), any_genocide(),
        !you_uroleplay_blind(u), !you_uroleplay_nudist(u),
    };
    return bit_set(broken, COUNT(broken));
}

long hero_hit_points(void)
{
    return polymorphed() ? you_mh(nh.u) : you_uhp(nh.u);
}

long hero_most_hit_points(void)
{
    return polymorphed() ? you_mhmax(nh.u) : you_uhpmax(nh.u);
}

long hero_luck(void)
{
    return you_uluck(nh.u) + you_moreluck(nh.u);
}

int terrain_on(int square)
{
    const char *tile = tile_on(square);
    if (rm_typ(tile) != NH_DOOR)
        return rm_typ(tile);
    return rm_flags(tile) & NH_D_LOCKED   ? TILE_LOCKED_DOOR
           : rm_flags(tile) & NH_D_CLOSED ? TILE_CLOSED_DOOR
           : rm_flags(tile) & NH_D_ISOPEN ? TILE_OPEN_DOOR
                                          : NH_DOOR;
}

/* A boulder is kept on top of its pile (mkobj.c: place_object). */
bool boulder_on(int square)
{
    return pile_on(square) && obj_otyp(pile_on(square)) == NH_BOULDER;
}

bool shop_on(int square)
{
    long room = rm_roomno(tile_on(square)) - NH_ROOMOFFSET;
    return room >= 0 && room_rtype(nh.rooms + room * ROOM_SIZE) >= NH_SHOPBASE;
}

/* hack.c: may_dig */
bool undiggable_on(int square)
{
    return rm_typ(tile_on(square)) <= NH_TREE && rm_flags(tile_on(square)) & NH_W_NONDIGGABLE;
}

static long distance_to(long x, long y)
{
    long across = labs(x - you_ux(nh.u)), down = labs(y - you_uy(nh.u));
    return across > down ? across : down;
}

static const char *living_monster(long id)
{
    EACH_MONSTER(monster)
        if (monst_m_id(monster) == id)
            return monster;
    return NULL;
}

static const char *carried_item(long id)
{
    EACH_ITEM(item, *nh.invent)
        if (obj_o_id(item) == id)
            return item;
    return NULL;
}

bool is_of_kind(const char *item, long kind)
{
    return obj_otyp(item) == kind >> 3 && kind & (obj_cursed(item) ? 1 : obj_blessed(item) ? 4 : 2);
}

static long best_enchantment(long kind)
{
    long best = 0;
    EACH_ITEM(item, *nh.invent)
        if (is_of_kind(item, kind) && obj_spe(item) > best)
            best = obj_spe(item);
    return best;
}

/* Wands count by their charges. */
static long carried_of_kind(long kind)
{
    long count = 0;
    EACH_ITEM(item, *nh.invent)
        if (is_of_kind(item, kind))
            count += obj_oclass(item) == NH_WAND_CLASS ? obj_spe(item) : obj_quan(item);
    return count;
}

/* What is not there to be used up. */
static bool is_gear(const char *item)
{
    long class = obj_oclass(item);
    return class != NH_POTION_CLASS && class != NH_SCROLL_CLASS && class != NH_WAND_CLASS &&
           class != NH_FOOD_CLASS && class != NH_COIN_CLASS;
}

static long count_gear(bool cursed_only)
{
    long count = 0;
    EACH_ITEM(item, *nh.invent)
        if (is_gear(item) && (!cursed_only || obj_cursed(item)))
            count += obj_quan(item);
    return count;
}

static long count_slots(void)
{
    long count = 0;
    EACH_ITEM(item, *nh.invent)
        count++;
    return count;
}

static long enemy_distance(void)
{
    long nearest = FAR_AWAY;
    EACH_MONSTER(monster) {
        long distance = distance_to(monst_mx(monster), monst_my(monster));
        if (distance < nearest && !monst_mpeaceful(monster) && !monst_msleeping(monster))
            nearest = distance;
    }
    return nearest;
}

static long portal_distance(void)
{
    EACH_TRAP(trap)
        if (trap_ttyp(trap) == NH_MAGIC_PORTAL)
            return distance_to(trap_tx(trap), trap_ty(trap));
    return FAR_AWAY;
}

/* artifact.c: artifact_hit */
static bool can_be_beheaded(const char *monster)
{
    long headless = NH_M1_NOHEAD | NH_M1_AMORPHOUS | NH_M1_UNSOLID;
    return monster && !(permonst_mflags1(monst_data(monster)) & headless);
}

static bool is_covetous(const char *monster)
{
    return monster && permonst_mflags3(monst_data(monster)) & NH_M3_COVETOUS;
}

static long count_monsters(void)
{
    long count = 0;
    EACH_MONSTER(monster)
        count++;
    return count;
}

/* How many draws come before one that is a multiple of `modulus`, if it is already made. */
static long draws_before_multiple(long modulus)
{
    const struct generator *core = random_core();
    for (uint32_t ahead = 0; modulus > 0 && ahead < core->unread; ahead++)
        if (core->results[core->unread - 1 - ahead] % modulus == 0)
            return ahead;
    return FAR_AWAY;
}

static bool is_square(long square)
{
    return square >= 0 && square < SQUARES;
}

#define ALL_GAUGES(X)                                                                              \
    X(SQUARE, square_at(you_ux(nh.u), you_uy(nh.u)))                                               \
    X(LEVEL, you_uz_dnum(nh.u) << 8 | you_uz_dlevel(nh.u))                                         \
    X(EXPLORE_MODE, flags_explore(nh.flags))                                                       \
    X(TURN, *nh.moves)                                                                             \
    X(HIT_POINTS, hero_hit_points())                                                               \
    X(MOST_HIT_POINTS, hero_most_hit_points())                                                     \
    X(EXPERIENCE_LEVEL, you_ulevel(nh.u))                                                          \
    X(RECORD, you_ualign_record(nh.u))                                                             \
    X(NUTRITION, you_uhunger(nh.u))                                                                \
    X(LUCK, hero_luck())                                                                           \
    X(DJINN, mvitals_born(nh.mvitals + NH_PM_DJINNI * MVITALS_SIZE))                               \
    X(DRAWS_BEFORE_MULTIPLE, draws_before_multiple(of))                                            \
    X(TROUBLES, hero_troubles() & of)                                                              \
    X(TRAP_GRIP, you_utrap(nh.u))                                                                  \
    X(DEEDS, hero_deeds() & of)                                                                    \
    X(BROKEN_CONDUCTS, of ? hero_broken_conducts() & of : 0)                                       \
    X(PROPERTY, of > 0 && of <= NH_LAST_PROP && hero_has_property(of))                             \
    X(TIMED_PROPERTY, of > 0 && of <= NH_LAST_PROP && timed(of))                                   \
    X(IDENTIFIED,                                                                                  \
      of >= 0 && of < NH_NUM_OBJECTS && objclass_oc_name_known(nh.objects + of * OBJCLASS_SIZE))   \
    X(ARTIFACT_EXISTS,                                                                             \
      (of & 255) <= NH_NROFARTIFACTS && nh.exist_artifact(of >> 8, nh.artiname(of & 255)))         \
    X(SLOTS, count_slots())                                                                        \
    X(GEAR, count_gear(false))                                                                     \
    X(CURSED_GEAR, count_gear(true))                                                               \
    X(CARRIED, carried_of_kind(of))                                                                \
    X(ENCHANTMENT, best_enchantment(of))                                                           \
    X(HOLDS, carried_item(of) != NULL)                                                             \
    X(WORN, carried_item(of) ? obj_owornmask(carried_item(of)) : 0)                                \
    X(MONSTERS, count_monsters())                                                                  \
    X(MONSTER_HIT_POINTS, living_monster(of) ? monst_mhp(living_monster(of)) : 0)                  \
    X(HAS_NECK, can_be_beheaded(living_monster(of)))                                               \
    X(PARALYSIS, living_monster(of) ? monst_mfrozen(living_monster(of)) : 0)                       \
    X(COVETOUS, is_covetous(living_monster(of)))                                                   \
    X(MONSTER_DISTANCE,                                                                            \
      living_monster(of) ? distance_to(monst_mx(living_monster(of)), monst_my(living_monster(of))) \
                         : FAR_AWAY)                                                               \
    X(OCCUPIED, is_square(of) && (monster_on(of) || boulder_on(of)))                               \
    X(TERRAIN, is_square(of) ? terrain_on(of) : NH_STONE)                                          \
    X(ENEMY_DISTANCE, enemy_distance())                                                            \
    X(PORTAL_DISTANCE, portal_distance())

#define DEFINE(name, expression)                                                                 \
    static long read_##name(long of)                                                             \
    {                                                                                            \
        (void)of;                                                                                \
        return expression;                                                                       \
    }
#define LIST(name, expression) {#name, read_##name},

ALL_GAUGES(DEFINE)
const struct gauge GAUGES[] = {ALL_GAUGES(LIST)};
const size_t GAUGE_COUNT = COUNT(GAUGES);
