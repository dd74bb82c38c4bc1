/* The live game's state as plain Python tuples. state/ gives their fields names and types. */
#pragma once

#include <Python.h>

PyObject *view_status(void);
PyObject *view_screen(void);
PyObject *view_hero(void);
PyObject *view_inventory(void);
PyObject *view_floor(void);
PyObject *view_monsters(void);
PyObject *view_traps(void);
PyObject *view_level(void);
PyObject *view_dungeon(void);
PyObject *view_appearances(void);
PyObject *view_commands(void);
PyObject *view_form(void);

/* The same in every game. */
PyObject *view_names(void);

/* Each of these is None, or empty, if nothing is there. */
PyObject *view_monster_on(long square);
PyObject *view_monster_of_species(long species);
PyObject *view_pile_on(long square);
PyObject *view_inventory_of_kind(long kind);
PyObject *view_floor_of_kind(long kind);
PyObject *view_carrier_of_type(long type);

PyObject *view_tile(long square);
