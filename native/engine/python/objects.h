/* The Python types: a Snapshot is one moment of a game, and a Machine is a game in play.
 *
 * An instance has one live game. Whoever needs it calls `enter`, which first puts the previous
 * Machine's state away. No call releases the GIL, so threads take turns too. */
#pragma once

#include <Python.h>

#include "instance/snapshot.h"

/* A trail is how a moment was reached: (earlier trail, keys or reseed value), down to a root. */
typedef struct machine {
    PyObject_HEAD
    struct instance *game;
    struct snapshot *state;
    PyObject *trail;
} Snapshot;

extern PyTypeObject *SnapshotType;

/* Where new games start, and what a function that is given no Snapshot acts on. */
extern struct instance *main_instance;

int objects_add_types(PyObject *module);

/* The main instance, entered. Returns NULL, with an error set, if it is not loaded. */
struct instance *loaded_instance(void);

/* Make a Snapshot of the live game. Takes over `trail`. */
PyObject *capture(struct instance *game, PyObject *trail);

/* Put the playing Machine away, so that the live game can be overwritten. */
void vacate(struct instance *game);

/* Make this Snapshot live. Returns its instance or, if it is no Snapshot, sets an error. */
struct instance *enter(PyObject *snapshot);
