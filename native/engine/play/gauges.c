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

static const char *property_record(const struct library *nh, long property)
{
    return (char *)you_uprops(nh->u) + property * PROP_SIZE;
}

bool hero_has_property(const struct library *nh, long property)
{
    const char *record = property_record(nh, property);
    return prop_intrinsic(record) || prop_extrinsic(record);
}

static bool timed(const struct library *nh, long property)
{
    return prop_intrinsic(property_record(nh, property)) & NH_TIMEOUT;
}

static bool polymorphed(const struct library *nh)
{
    return you_umonnum(nh->u) != you_umonster(nh->u);
}

long hero_troubles(const struct library *nh)
{
    const bool troubles[] = {
        [STONING] = timed(nh, NH_STONED),
        [SLIMING] = timed(nh, NH_SLIMED),
        [SICK] = timed(nh, NH_SICK),
        [STRANGLED] = timed(nh, NH_STRANGLED),
        [VOMITING] = timed(nh, NH_VOMITING),
        [CONFUSED] = timed(nh, NH_CONFUSION),
        [STUNNED] = timed(nh, NH_STUNNED),
        [BLINDED] = timed(nh, NH_BLINDED),
        [HALLUCINATING] = timed(nh, NH_HALLUC),
        [SLIPPERY_FINGERS] = timed(nh, NH_GLIB),
        [FUMBLING] = hero_has_property(nh, NH_FUMBLING),
        [WOUNDED_LEGS] = timed(nh, NH_WOUNDED_LEGS),
        [POLYMORPHED] = polymorphed(nh),
        [LYCANTHROPY] = you_ulycn(nh->u) >= 0,
        [ENGULFED] = you_uswallow(nh->u),
        [HELD] = you_ustuck(nh->u),
        [TRAPPED] = you_utrap(nh->u),
        [PUNISHED] = *nh->uball,
        [UNDERWATER] = you_uinwater(nh->u),
    };
    return bit_set(troubles, COUNT(troubles));
}

long hero_deeds(const struct library *nh)
{
    const bool deeds[] = {
        [GOT_QUEST] = quest_got_quest(nh->quest_status),
        [HAS_BELL] = you_uhave_bell(nh->u),
        [HAS_CANDELABRUM] = you_uhave_menorah(nh->u),
        [HAS_BOOK] = you_uhave_book(nh->u),
        [INVOKED] = you_uevent_invoked(nh->u),
        [HAS_AMULET] = you_uhave_amulet(nh->u),
        [ASCENDED] = you_uachieve_ascended(nh->u),
        [LOST_QUEST] = quest_pissed_off(nh->quest_status) ||
                       quest_leader_is_dead(nh->quest_status) || you_uevent_qexpelled(nh->u),
        [CHANGED_ALIGNMENT] = you_ualign_type(nh->u) != you_ualignbase_1(nh->u),
    };
    return bit_set(deeds, COUNT(deeds));
}

static bool any_genocide(const struct library *nh)
{
    long flags = 0;
    for (int species = 0; species < NH_NUMMONS; species++)
        flags |= mvitals_mvflags(nh->mvitals + species * MVITALS_SIZE);
    return flags & NH_G_GENOD;
}

/* topten.c: encodeconduct, encodeachieve */
long hero_broken_conducts(const struct library *nh)
{
    const char *u = nh->u;
    const bool broken[] = {
        you_uconduct_food(u), you_uconduct_unvegan(u), you_uconduct_unvegetarian(u),
        you_uconduct_gnostic(u), you_uconduct_weaphit(u), you_uconduct_killer(u),
        you_uconduct_literate(u), you_uconduct_polypiles(u), you_uconduct_polyselfs(u),
        you_uconduct_wishes(u), you_uconduct_wisharti(u), any_genocide(nh),
        !you_uroleplay_blind(u), !you_uroleplay_nudist(u),
    };
    return bit_set(broken, COUNT(broken));
}

long hero_hit_points(const struct library *nh)
{
    return polymorphed(nh) ? you_mh(nh->u) : you_uhp(nh->u);
}

long hero_most_hit_points(const struct library *nh)
{
    return polymorphed(nh) ? you_mhmax(nh->u) : you_uhpmax(nh->u);
}

long hero_luck(const struct library *nh)
{
    return you_uluck(nh->u) + you_moreluck(nh->u);
}

int terrain_on(const struct library *nh, int square)
{
    const char *tile = tile_on(nh, square);
    if (rm_typ(tile) != NH_DOOR)
        return rm_typ(tile);
    return rm_flags(tile) & NH_D_LOCKED   ? TILE_LOCKED_DOOR
           : rm_flags(tile) & NH_D_CLOSED ? TILE_CLOSED_DOOR
           : rm_flags(tile) & NH_D_ISOPEN ? TILE_OPEN_DOOR
                                          : NH_DOOR;
}

/* A boulder is kept on top of its pile (mkobj.c: place_object). */
bool boulder_on(const struct library *nh, int square)
{
    return pile_on(nh, square) && obj_otyp(pile_on(nh, square)) == NH_BOULDER;
}

bool shop_on(const struct library *nh, int square)
{
    long room = rm_roomno(tile_on(nh, square)) - NH_ROOMOFFSET;
    return room >= 0 && room_rtype(nh->rooms + room * ROOM_SIZE) >= NH_SHOPBASE;
}

/* hack.c: may_dig */
bool undiggable_on(const struct library *nh, int square)
{
    return rm_typ(tile_on(nh, square)) <= NH_TREE &&
           rm_flags(tile_on(nh, square)) & NH_W_NONDIGGABLE;
}

static long distance_to(const struct library *nh, long x, long y)
{
    long across = labs(x - you_ux(nh->u)), down = labs(y - you_uy(nh->u));
    return across > down ? across : down;
}

static const char *living_monster(const struct library *nh, long id)
{
    EACH_MONSTER(nh, monster)
        if (monst_m_id(monster) == id)
            return monster;
    return NULL;
}

static const char *carried_item(const struct library *nh, long id)
{
    EACH_ITEM(item, *nh->invent)
        if (obj_o_id(item) == id)
            return item;
    return NULL;
}

bool is_of_kind(const char *item, long kind)
{
    return obj_otyp(item) == kind >> 3 && kind & (obj_cursed(item) ? 1 : obj_blessed(item) ? 4 : 2);
}

static long best_enchantment(const struct library *nh, long kind)
{
    long best = 0;
    EACH_ITEM(item, *nh->invent)
        if (is_of_kind(item, kind) && obj_spe(item) > best)
            best = obj_spe(item);
    return best;
}

/* Wands count by their charges. */
static long carried_of_kind(const struct library *nh, long kind)
{
    long count = 0;
    EACH_ITEM(item, *nh->invent)
        if (is_of_kind(item, kind))
            count += obj_oclass(item) == NH_WAND_CLASS ? obj_spe(item) : obj_quan(item);
    return count;
}

long lying_of_kind(const struct library *nh, long kind)
{
    long count = 0;
    EACH_ITEM(item, level_objlist(nh->level))
        count += is_of_kind(item, kind) ? obj_quan(item) : 0;
    return count;
}

/* What is not there to be used up. */
static bool is_gear(const char *item)
{
    long class = obj_oclass(item);
    return class != NH_POTION_CLASS && class != NH_SCROLL_CLASS && class != NH_WAND_CLASS &&
           class != NH_FOOD_CLASS && class != NH_COIN_CLASS;
}

static long count_gear(const struct library *nh, bool cursed_only)
{
    long count = 0;
    EACH_ITEM(item, *nh->invent)
        if (is_gear(item) && (!cursed_only || obj_cursed(item)))
            count += obj_quan(item);
    return count;
}

static long count_stores(const struct library *nh)
{
    long count = 0;
    EACH_ITEM(item, *nh->invent)
        if (obj_oclass(item) == NH_POTION_CLASS || obj_oclass(item) == NH_SCROLL_CLASS ||
            obj_oclass(item) == NH_WAND_CLASS)
            count += obj_quan(item);
    return count;
}

static long count_slots(const struct library *nh)
{
    long count = 0;
    EACH_ITEM(item, *nh->invent)
        count++;
    return count;
}

static long monster_distance(const struct library *nh, const char *monster)
{
    return monster ? distance_to(nh, monst_mx(monster), monst_my(monster)) : FAR_AWAY;
}

static long enemy_distance(const struct library *nh)
{
    long nearest = FAR_AWAY;
    EACH_MONSTER(nh, monster) {
        long distance = monster_distance(nh, monster);
        if (distance < nearest && !monst_mpeaceful(monster) && !monst_msleeping(monster))
            nearest = distance;
    }
    return nearest;
}

static long portal_distance(const struct library *nh)
{
    EACH_TRAP(nh, trap)
        if (trap_ttyp(trap) == NH_MAGIC_PORTAL)
            return distance_to(nh, trap_tx(trap), trap_ty(trap));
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

static long count_monsters(const struct library *nh)
{
    long count = 0;
    EACH_MONSTER(nh, monster)
        count++;
    return count;
}

/* How many draws come before one that is a multiple of `modulus`, if it is already made. */
static long draws_before_multiple(struct instance *game, long modulus)
{
    const struct generator *core = random_core(game);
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
    X(SQUARE, square_at(you_ux(nh->u), you_uy(nh->u)))                                             \
    X(LEVEL, you_uz_dnum(nh->u) << 8 | you_uz_dlevel(nh->u))                                       \
    X(EXPLORE_MODE, flags_explore(nh->flags))                                                      \
    X(TURN, *nh->moves)                                                                            \
    X(HIT_POINTS, hero_hit_points(nh))                                                             \
    X(MOST_HIT_POINTS, hero_most_hit_points(nh))                                                   \
    X(EXPERIENCE_LEVEL, you_ulevel(nh->u))                                                         \
    X(RECORD, you_ualign_record(nh->u))                                                            \
    X(NUTRITION, you_uhunger(nh->u))                                                               \
    X(LUCK, hero_luck(nh))                                                                         \
    X(DJINN, mvitals_born(nh->mvitals + NH_PM_DJINNI * MVITALS_SIZE))                              \
    X(DRAWS_BEFORE_MULTIPLE, draws_before_multiple(game, of))                                      \
    X(TROUBLES, hero_troubles(nh) & of)                                                            \
    X(TRAP_GRIP, you_utrap(nh->u))                                                                 \
    X(DEEDS, hero_deeds(nh) & of)                                                                  \
    X(BROKEN_CONDUCTS, of ? hero_broken_conducts(nh) & of : 0)                                     \
    X(PROPERTY, of > 0 && of <= NH_LAST_PROP && hero_has_property(nh, of))                         \
    X(TIMED_PROPERTY, of > 0 && of <= NH_LAST_PROP && timed(nh, of))                               \
    X(IDENTIFIED,                                                                                  \
      of >= 0 && of < NH_NUM_OBJECTS && objclass_oc_name_known(nh->objects + of * OBJCLASS_SIZE))  \
    X(ARTIFACT_EXISTS,                                                                             \
      (of & 255) <= NH_NROFARTIFACTS && nh->exist_artifact(of >> 8, nh->artiname(of & 255)))       \
    X(SLOTS, count_slots(nh))                                                                      \
    X(GEAR, count_gear(nh, false))                                                                 \
    X(CURSED_GEAR, count_gear(nh, true))                                                           \
    X(CARRIED, carried_of_kind(nh, of))                                                            \
    X(ENCHANTMENT, best_enchantment(nh, of))                                                       \
    X(HOLDS, carried_item(nh, of) != NULL)                                                         \
    X(WORN, carried_item(nh, of) ? obj_owornmask(carried_item(nh, of)) : 0)                        \
    X(MONSTERS, count_monsters(nh))                                                                \
    X(MONSTER_HIT_POINTS, living_monster(nh, of) ? monst_mhp(living_monster(nh, of)) : 0)          \
    X(HAS_NECK, can_be_beheaded(living_monster(nh, of)))                                           \
    X(PARALYSIS, living_monster(nh, of) ? monst_mfrozen(living_monster(nh, of)) : 0)               \
    X(COVETOUS, is_covetous(living_monster(nh, of)))                                               \
    X(MONSTER_DISTANCE, monster_distance(nh, living_monster(nh, of)))                              \
    X(OCCUPIED, is_square(of) && (monster_on(nh, of) || boulder_on(nh, of)))                       \
    X(TERRAIN, is_square(of) ? terrain_on(nh, of) : NH_STONE)                                      \
    X(ENEMY_DISTANCE, enemy_distance(nh))                                                          \
    X(PORTAL_DISTANCE, portal_distance(nh))                                                        \
    X(STORES, count_stores(nh))                                                                    \
    X(LYING, lying_of_kind(nh, of))                                                                \
    X(FORM, you_umonnum(nh->u))                                                                    \
    X(MOVEMENT, monst_movement(nh->youmonst))

#define DEFINE(name, expression)                                                                 \
    static long read_##name(struct instance *game, long of)                                      \
    {                                                                                            \
        const struct library *nh = &game->nh;                                                    \
        (void)nh, (void)of;                                                                      \
        return expression;                                                                       \
    }
#define LIST(name, expression) {#name, read_##name},

ALL_GAUGES(DEFINE)
const struct gauge GAUGES[] = {ALL_GAUGES(LIST)};
const size_t GAUGE_COUNT = COUNT(GAUGES);
