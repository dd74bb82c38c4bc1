/* The Python types: a Snapshot is one moment of a game, and a Machine is a game in play.
 *
 * There is one live copy of the game. Whoever needs it calls `enter`, which first puts the
 * previous Machine's state away. No call releases the GIL, so threads take turns too. */
#pragma once

#include <Python.h>

#include "instance/snapshot.h"

/* A trail is how a moment was reached: (earlier trail, keys or reseed value), down to a root. */
typedef struct {
    PyObject_HEAD
    struct snapshot *state;
    PyObject *trail;
} Snapshot;

extern PyTypeObject *SnapshotType;

int objects_add_types(PyObject *module);

/* Sets an error if it is not. */
bool is_loaded(void);

/* Make a Snapshot of the live game. Takes over `trail`. */
PyObject *capture(PyObject *trail);

/* Put the playing Machine away, so that the live game can be overwritten. */
void vacate(void);

/* Make this Snapshot the live game. Returns NULL, with an error set, if it is not one. */
Snapshot *enter(PyObject *snapshot);
