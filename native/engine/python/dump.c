#include "python/dump.h"

#include <stdlib.h>

#include "instance/arena.h"
#include "library/map.h"
#include "python/records.h"

/* A faulty game can tie a list into a loop. */
#define MOST_LINKS 100000
#define MOST_NESTING 1000

struct member {
    const char *name;
    int first_bit, bits;
    bool is_signed;
};

/* A record is an id, the members of one struct, then values that are found elsewhere. */
struct table {
    const char *name;
    const struct member *members;
    const char *const *extras;
    int64_t *values;
    size_t count, capacity;
};

#define TABLE(name, members, ...)                                                                \
    {name, (const struct member[]){members{0}}, (const char *const[]){__VA_ARGS__}, NULL, 0, 0}

enum { HERO, PROPERTIES, SKILLS, SPELLS, SPECIES, OBJECT_TYPES, MONSTERS, PETS, OBJECTS, TRAPS };
/* These, and the two variables after them, are scratch space for one call under the GIL. */
static struct table tables[] = {
    TABLE("hero", TRACED_YOU, "moves", "monstermoves", "multi", "movement", "ident",
          "next_attrib_check", "ustuck", "usteed", NULL),
    TABLE("properties", TRACED_PROP, "timeout", NULL),
    TABLE("skills", TRACED_SKILL, NULL),
    TABLE("spells", TRACED_SPELL, NULL),
    TABLE("species", TRACED_MVITALS, NULL),
    TABLE("object_types", TRACED_OBJCLASS, NULL),
    TABLE("monsters", TRACED_MONST, "migrating", "nmon", NULL),
    TABLE("pets", TRACED_EDOG, NULL),
    TABLE("objects", TRACED_OBJ, "holder", "nobj", NULL),
    TABLE("traps", TRACED_TRAP, NULL),
};

static long links_left;
static bool out_of_memory;

static void put(struct table *table, int64_t value)
{
    if (table->count == table->capacity) {
        size_t capacity = 2 * table->capacity + 1024;
        int64_t *values = realloc(table->values, capacity * sizeof *values);
        if (!values) {
            out_of_memory = true;
            return;
        }
        table->values = values, table->capacity = capacity;
    }
    table->values[table->count++] = value;
}

static int64_t read_member(const char *base, const struct member *member)
{
    uint64_t word;
    memcpy(&word, base + member->first_bit / 64 * 8, sizeof word);
    word <<= 64 - member->bits - member->first_bit % 64;
    int spare = 64 - member->bits;
    return member->is_signed ? (int64_t)word >> spare : (int64_t)(word >> spare);
}

static void add_record(struct table *table, long id, const char *base, const long *extras)
{
    put(table, id);
    for (const struct member *member = table->members; member->name; member++)
        put(table, read_member(base, member));
    for (size_t i = 0; table->extras[i]; i++)
        put(table, extras[i]);
}
#define ADD(table, id, base, ...) add_record(&tables[table], id, base, (long[]){__VA_ARGS__})

/* NULL unless it points into the game's heap. */
static const char *followed(struct instance *game, const char *link)
{
    bool in_heap =
        link >= game->arena && link < game->arena + ARENA_LIMIT - MONST_SIZE - sizeof(uint64_t);
    return in_heap && links_left-- > 0 ? link : NULL;
}

static void add_objects(struct instance *game, const char *first, long holder, int nesting)
{
    for (const char *item = followed(game, first), *next; item; item = next) {
        next = followed(game, obj_nobj(item));
        ADD(OBJECTS, obj_o_id(item), item, holder, next ? obj_o_id(next) : 0);
        if (nesting < MOST_NESTING)
            add_objects(game, obj_cobj(item), obj_o_id(item), nesting + 1);
    }
}

/* The dead stay on the list until the end of the turn (mon.c: dmonsfree). */
static const char *first_living(struct instance *game, const char *monster)
{
    while ((monster = followed(game, monster)) && monst_mhp(monster) <= 0)
        monster = monst_nmon(monster);
    return monster;
}

static long id_of(struct instance *game, const char *monster)
{
    return followed(game, monster) ? monst_m_id(monster) : 0;
}

static void add_monsters(struct instance *game, const char *first, bool migrating)
{
    for (const char *monster = first_living(game, first), *next; monster; monster = next) {
        long id = monst_m_id(monster);
        const char *extra = followed(game, monst_mextra(monster));
        next = first_living(game, monst_nmon(monster));
        ADD(MONSTERS, id, monster, migrating, id_of(game, next));
        if (extra && followed(game, mextra_edog(extra)))
            ADD(PETS, id, mextra_edog(extra), 0);
        add_objects(game, monst_minvent(monster), id, 0);
    }
}

static void add_lists(struct instance *game)
{
    const struct library *nh = &game->nh;
    add_objects(game, *nh->invent, 0, 0);
    add_objects(game, level_objlist(nh->level), 0, 0);
    add_objects(game, level_buriedobjlist(nh->level), 0, 0);
    add_objects(game, *nh->migrating_objs, 0, 0);
    add_monsters(game, level_monlist(nh->level), false);
    add_monsters(game, *nh->mydogs, true);
    add_monsters(game, *nh->migrating_mons, true);
    for (const char *trap = followed(game, *nh->ftrap); trap;
         trap = followed(game, trap_ntrap(trap)))
        ADD(TRAPS, square_at(trap_tx(trap), trap_ty(trap)), trap, 0);
}

static void add_hero(struct instance *game)
{
    const struct library *nh = &game->nh;
    ADD(HERO, 0, nh->u, *nh->moves, *nh->monstermoves, *nh->multi, monst_movement(nh->youmonst),
        context_ident(nh->context), context_next_attrib_check(nh->context),
        id_of(game, you_ustuck(nh->u)), id_of(game, you_usteed(nh->u)));
    for (int i = 1; i <= NH_LAST_PROP; i++) {
        const char *property = (char *)you_uprops(nh->u) + i * TRACED_PROP_SIZE;
        ADD(PROPERTIES, i, property, prop_intrinsic(property) & NH_TIMEOUT);
    }
}

static void add_array(int table, const char *first, int count, size_t size)
{
    for (int i = 0; i < count; i++)
        ADD(table, i, first + i * size, 0);
}

/* Takes over `value`. On an error `*parts` becomes NULL, and stays so. */
static void set_part(PyObject **parts, const char *name, PyObject *value)
{
    if (*parts && (!value || PyDict_SetItemString(*parts, name, value)))
        Py_CLEAR(*parts);
    Py_XDECREF(value);
}

static inline PyObject *map_of(const struct library *nh, long (*read)(const void *))
{
    char rows[NH_ROWNO][NH_COLNO];
    for (int y = 0; y < NH_ROWNO; y++)
        for (int x = 0; x < NH_COLNO; x++)
            rows[y][x] = read(tile_on(nh, square_at(x, y)));
    return PyBytes_FromStringAndSize((char *)rows, sizeof rows);
}

PyObject *view_dump(struct instance *game)
{
    const struct library *nh = &game->nh;
    bool has_lists = game->world.outcome == PLAYING;
    links_left = MOST_LINKS, out_of_memory = false;
    for (size_t i = 0; i < COUNT(tables); i++)
        tables[i].count = 0;
    add_hero(game);
    add_array(SKILLS, you_weapon_skills(nh->u), NH_P_NUM_SKILLS, TRACED_SKILL_SIZE);
    add_array(SPELLS, nh->spl_book, NH_MAXSPELL, TRACED_SPELL_SIZE);
    add_array(SPECIES, nh->mvitals, NH_NUMMONS, TRACED_MVITALS_SIZE);
    add_array(OBJECT_TYPES, nh->objects, NH_NUM_OBJECTS, TRACED_OBJCLASS_SIZE);
    if (has_lists)
        add_lists(game);
    if (out_of_memory)
        return PyErr_NoMemory();
    PyObject *parts = PyDict_New();
    for (struct table *it = tables; it < tables + (has_lists ? COUNT(tables) : MONSTERS); it++)
        set_part(&parts, it->name,
                 PyBytes_FromStringAndSize((char *)it->values, it->count * sizeof *it->values));
    set_part(&parts, "terrain", map_of(nh, rm_typ));
    set_part(&parts, "terrain_flags", map_of(nh, rm_flags));
    set_part(&parts, "lit", map_of(nh, rm_lit));
    return parts;
}

PyObject *view_dump_fields(void)
{
    PyObject *parts = PyDict_New();
    for (const struct table *table = tables; table < tables + COUNT(tables); table++) {
        PyObject *names = PyList_New(0);
        for (const struct member *member = table->members; member->name; member++)
            append(&names, text(member->name));
        for (const char *const *extra = table->extras; *extra; extra++)
            append(&names, text(*extra));
        set_part(&parts, table->name, names);
    }
    return parts;
}
