/* The live game's state as plain Python tuples. state/ gives their fields names and types. */
#pragma once

#include <Python.h>

#include "instance/instance.h"

PyObject *view_status(struct instance *game);
PyObject *view_screen(struct instance *game);
PyObject *view_frame(struct instance *game);
PyObject *view_hero(struct instance *game);
PyObject *view_inventory(struct instance *game);
PyObject *view_floor(struct instance *game);
PyObject *view_monsters(struct instance *game);
PyObject *view_traps(struct instance *game);
PyObject *view_level(struct instance *game);
PyObject *view_dungeon(struct instance *game);
PyObject *view_appearances(struct instance *game);
PyObject *view_commands(struct instance *game);
PyObject *view_form(struct instance *game);
PyObject *view_character(struct instance *game);

/* The same in every game. */
PyObject *view_names(struct instance *game);

/* Each of these is None, or empty, if nothing is there. */
PyObject *view_monster_on(struct instance *game, long square);
PyObject *view_monster_of_species(struct instance *game, long species);
PyObject *view_pile_on(struct instance *game, long square);
PyObject *view_inventory_of_kind(struct instance *game, long kind);
PyObject *view_floor_of_kind(struct instance *game, long kind);
PyObject *view_carrier_of_type(struct instance *game, long type);

PyObject *view_tile(struct instance *game, long square);
