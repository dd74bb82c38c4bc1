/* The Python types: a Snapshot is one moment of a game, and a Machine is a game in play.
 *
 * An instance has one live game. Whoever needs it calls `enter`, which first puts the previous
 * Machine's state away. Only a Batch releases the GIL, and each of its games has an instance
 * to itself. */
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

/* Returns NULL, with an error set, unless it is a Snapshot that this instance can restore. */
Snapshot *as_snapshot_of(struct instance *game, PyObject *object);

/* The parts of a Machine that a Seat has too. `state` is out of date while it is playing. */
typedef Snapshot Machine;
struct instance *machine_resume(Machine *machine);
void machine_go_to(Machine *machine, struct snapshot *state, PyObject *trail);
void machine_set_trail(Machine *machine, PyObject *trail); /* takes it over */
PyObject *machine_snapshot(Machine *machine, PyObject *unused);
void machine_destroy(Machine *machine);
