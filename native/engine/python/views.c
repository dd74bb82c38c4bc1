#include "python/views.h"

#include "hooks/prompts.h"
#include "play/gauges.h"
#include "python/records.h"

/* A game that has ended has freed its lists, and one that crashed may have broken them. */
static bool lists_are_sound(struct instance *game)
{
    return game->world.outcome == PLAYING;
}

PyObject *view_status(struct instance *game)
{
    return Py_BuildValue("iNiNNli", game->world.outcome, text(game->world.fault),
                         current_prompt(game), text(current_question(game)),
                         text(game->nh.toplines), game->world.pressed, game->world.mode);
}

/* `format` may leave out the last value: whether the game has stopped. */
static PyObject *read_screen(struct instance *game, const char *format)
{
    const struct library *nh = &game->nh;
    if (!game->world.drawn)
        Py_RETURN_NONE;
    char characters[SCREEN_ROWS][SCREEN_COLUMNS], colours[SCREEN_ROWS][SCREEN_COLUMNS];
    void *terminal = nle_vterminal(*nh->current_nle_ctx);
    char **lines = (char **)tmt_screen_lines(nh->tmt_screen(terminal));
    /* Most cells are like the one before, and comparing is quicker than asking for the colour. */
    const char *known = NULL;
    char colour = 0;
    for (int row = 0; row < SCREEN_ROWS; row++)
        for (int column = 0; column < SCREEN_COLUMNS; column++) {
            char *cell = (char *)tmt_line_chars(lines[row]) + column * TMT_CHAR_SIZE;
            if (!known || memcmp(known, cell, TMT_CHAR_SIZE))
                known = cell, colour = nh->vt_char_color_extract(cell);
            characters[row][column] = tmt_char_c(cell);
            colours[row][column] = colour;
        }
    size_t *cursor = nh->tmt_cursor(terminal);
    Py_ssize_t size = sizeof characters;
    return Py_BuildValue(format, characters, size, colours, size, cursor[0], cursor[1],
                         game->world.outcome == PLAYING ? Py_False : Py_True);
}

PyObject *view_screen(struct instance *game)
{
    return read_screen(game, "y#y#(nn)");
}

PyObject *view_frame(struct instance *game)
{
    return read_screen(game, "y#y#(nn)O");
}

PyObject *view_hero(struct instance *game)
{
    const struct library *nh = &game->nh;
    const char *u = nh->u;
    long weight = 0, dungeon = you_uz_dnum(u), floor = you_uz_dlevel(u);
    EACH_ITEM(item, lists_are_sound(game) ? *nh->invent : NULL)
        weight += obj_owt(item);
    /* The game's weight_cap can write to its state, so only its main term is used (hack.c). */
    long capacity = 25 * (nh->acurrstr() + nh->acurr(NH_A_CON)) + 50;
    return NUMBERS(square_at(you_ux(u), you_uy(u)), dungeon << 8 | floor,
                   dungeon_depth_start(nh->dungeons + dungeon * DUNGEON_SIZE) + floor - 1,
                   *nh->moves, hero_hit_points(nh), hero_most_hit_points(nh), you_uen(u),
                   you_uenmax(u), you_ulevel(u), you_uexp(u), you_uac(u), you_uhunger(u),
                   hero_luck(nh), you_ualign_type(u), you_ualign_record(u), weight,
                   capacity < 1000 ? capacity : 1000, hero_troubles(nh), hero_deeds(nh),
                   hero_broken_conducts(nh));
}

static PyObject *item_record(const char *item)
{
    return NUMBERS(obj_o_id(item), obj_otyp(item), obj_quan(item), obj_spe(item),
                   obj_blessed(item) - obj_cursed(item), obj_oartifact(item), obj_owt(item),
                   obj_owornmask(item), obj_lamplit(item), obj_invlet(item),
                   square_at(obj_ox(item), obj_oy(item)));
}

static PyObject *items_from(struct instance *game, const char *first, long kind)
{
    PyObject *items = PyList_New(0);
    EACH_ITEM(item, lists_are_sound(game) ? first : NULL)
        if (kind < 0 || is_of_kind(item, kind))
            append(&items, item_record(item));
    return items;
}

PyObject *view_inventory(struct instance *game)
{
    return items_from(game, *game->nh.invent, -1);
}

PyObject *view_inventory_of_kind(struct instance *game, long kind)
{
    return items_from(game, *game->nh.invent, kind);
}

PyObject *view_floor_of_kind(struct instance *game, long kind)
{
    return items_from(game, level_objlist(game->nh.level), kind);
}

PyObject *view_floor(struct instance *game)
{
    return view_floor_of_kind(game, -1);
}

/* While a level is being left its lists are empty, but its map still points at freed memory. */
static bool map_is_sound(struct instance *game, long square)
{
    return lists_are_sound(game) && square >= 0 && square < SQUARES;
}

PyObject *view_pile_on(struct instance *game, long square)
{
    PyObject *items = PyList_New(0);
    if (map_is_sound(game, square) && level_objlist(game->nh.level))
        for (const char *item = pile_on(&game->nh, square); item; item = obj_nexthere(item))
            append(&items, item_record(item));
    return items;
}

static long species_of(const struct library *nh, const char *monster)
{
    return (monst_data(monster) - nh->mons) / PERMONST_SIZE;
}

static PyObject *monster_record(const struct library *nh, const char *monster)
{
    bool waiting = monst_msleeping(monster) || monst_mstrategy(monster) & NH_STRAT_WAITFORU;
    return NUMBERS(monst_m_id(monster), species_of(nh, monster),
                   square_at(monst_mx(monster), monst_my(monster)), monst_mhp(monster),
                   monst_mhpmax(monster), monst_m_lev(monster), monst_malign(monster),
                   monst_mpeaceful(monster), monst_mtame(monster), waiting,
                   !monst_mcanmove(monster));
}

PyObject *view_monsters(struct instance *game)
{
    PyObject *monsters = PyList_New(0);
    if (lists_are_sound(game)) {
        EACH_MONSTER(&game->nh, monster)
            append(&monsters, monster_record(&game->nh, monster));
    }
    return monsters;
}

PyObject *view_monster_on(struct instance *game, long square)
{
    const struct library *nh = &game->nh;
    if (map_is_sound(game, square) && level_monlist(nh->level) && monster_on(nh, square))
        return monster_record(nh, monster_on(nh, square));
    Py_RETURN_NONE;
}

PyObject *view_monster_of_species(struct instance *game, long species)
{
    const struct library *nh = &game->nh;
    if (lists_are_sound(game)) {
        EACH_MONSTER(nh, monster)
            if (species_of(nh, monster) == species)
                return monster_record(nh, monster);
    }
    Py_RETURN_NONE;
}

PyObject *view_carrier_of_type(struct instance *game, long type)
{
    if (lists_are_sound(game)) {
        EACH_MONSTER(&game->nh, monster)
            EACH_ITEM(item, monst_minvent(monster))
                if (obj_otyp(item) == type)
                    return Py_BuildValue("NN", monster_record(&game->nh, monster),
                                         item_record(item));
    }
    Py_RETURN_NONE;
}

PyObject *view_traps(struct instance *game)
{
    PyObject *traps = PyList_New(0);
    if (lists_are_sound(game)) {
        EACH_TRAP(&game->nh, trap)
            append(&traps, NUMBERS(square_at(trap_tx(trap), trap_ty(trap)), trap_ttyp(trap),
                                   trap_tseen(trap)));
    }
    return traps;
}

static long stairs_square(const char *stairs)
{
    return square_at(stairway_sx(stairs), stairway_sy(stairs));
}

static long either_square(const char *stairs, const char *ladder)
{
    return stairs_square(stairway_sx(stairs) ? stairs : ladder);
}

PyObject *view_level(struct instance *game)
{
    const struct library *nh = &game->nh;
    char terrain[SQUARES];
    for (int square = 0; square < SQUARES; square++)
        terrain[square] = terrain_on(nh, square);
    return Py_BuildValue("y#NNllll", terrain, sizeof terrain,
                         PyBool_FromLong(!level_flags_noteleport(nh->level)),
                         PyBool_FromLong(level_flags_hardfloor(nh->level)),
                         either_square(nh->upstair, nh->upladder),
                         either_square(nh->dnstair, nh->dnladder), stairs_square(nh->sstairs),
                         square_at(coord_x(nh->inv_pos), coord_y(nh->inv_pos)));
}

PyObject *view_tile(struct instance *game, long square)
{
    const struct library *nh = &game->nh;
    if (square < 0 || square >= SQUARES)
        return PyErr_Format(PyExc_IndexError, "square %ld is off the map", square);
    const char *tile = tile_on(nh, square);
    /* rm.h: `flags` and `horizontal` mean different things on different terrain. */
    return NUMBERS(terrain_on(nh, square), undiggable_on(nh, square), shop_on(nh, square),
                   lists_are_sound(game) && level_objlist(nh->level) && boulder_on(nh, square),
                   rm_flags(tile), rm_horizontal(tile));
}

PyObject *view_dungeon(struct instance *game)
{
    const struct library *nh = &game->nh;
    PyObject *branches = PyList_New(0), *specials = PyList_New(0);
    for (int number = 0; lists_are_sound(game) && number < *nh->n_dgns; number++) {
        char *dungeon = nh->dungeons + number * DUNGEON_SIZE;
        const char *way_in = number ? nh->dungeon_branch(dungeon_dname(dungeon)) : NULL;
        /* Fort Ludios hangs from nowhere until its portal is made (mklev.c: mk_knox_portal). */
        bool attached = way_in && branch_end1_dnum(way_in) < *nh->n_dgns;
        append(
            &branches,
            Py_BuildValue("Nllll", text(dungeon_dname(dungeon)), dungeon_num_dunlevs(dungeon),
                          dungeon_depth_start(dungeon),
                          attached ? branch_end1_dnum(way_in) << 8 | branch_end1_dlevel(way_in) : 0,
                          number << 8 | (way_in ? branch_end2_dlevel(way_in) : 1)));
    }
    for (char *level = lists_are_sound(game) ? *nh->sp_levchn : NULL; level;
         level = special_next(level))
        append(&specials,
               Py_BuildValue("Nl", text(special_proto(level)),
                             special_dlevel_dnum(level) << 8 | special_dlevel_dlevel(level)));
    return Py_BuildValue("NNll", branches, specials, role_ldrnum(nh->urole),
                         role_neminum(nh->urole));
}

PyObject *view_names(struct instance *game)
{
    const struct library *nh = &game->nh;
    PyObject *species = PyList_New(0), *types = PyList_New(0), *artifacts = PyList_New(0);
    for (int i = 0; i < NH_NUMMONS; i++)
        append(&species, text(permonst_mname(nh->mons + i * PERMONST_SIZE)));
    for (int i = 0; i < NH_NUM_OBJECTS; i++)
        append(&types,
               Py_BuildValue("Nll", text(objdescr_oc_name(nh->obj_descr + i * OBJDESCR_SIZE)),
                             objclass_oc_class(nh->objects + i * OBJCLASS_SIZE),
                             objclass_oc_subtyp(nh->objects + i * OBJCLASS_SIZE)));
    for (int i = 0; i <= NH_NROFARTIFACTS; i++)
        append(&artifacts, text(nh->artiname(i)));
    return Py_BuildValue("NNN", species, types, artifacts);
}

PyObject *view_commands(struct instance *game)
{
    PyObject *commands = PyList_New(0);
    for (char *it = game->nh.extcmdlist; command_ef_txt(it); it += COMMAND_SIZE)
        append(&commands, Py_BuildValue("NlN", text(command_ef_txt(it)), command_key(it),
                                        PyBool_FromLong(command_flags(it) & NH_WIZMODECMD)));
    return commands;
}

PyObject *view_form(struct instance *game)
{
    return NUMBERS(you_umonnum(game->nh.u), you_usteed(game->nh.u) != NULL);
}

PyObject *view_character(struct instance *game)
{
    const char *flags = game->nh.flags;
    return NUMBERS(flags_initrole(flags), flags_initrace(flags), flags_initalign(flags),
                   flags_initgend(flags));
}

PyObject *view_appearances(struct instance *game)
{
    PyObject *appearances = PyList_New(0);
    for (int i = 0; i < NH_NUM_OBJECTS; i++) {
        long shuffled = objclass_oc_descr_idx(game->nh.objects + i * OBJCLASS_SIZE);
        append(&appearances,
               text(objdescr_oc_descr(game->nh.obj_descr + shuffled * OBJDESCR_SIZE)));
    }
    return appearances;
}
