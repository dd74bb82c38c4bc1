/* A Seat is an environment's Machine. It plays an observed game, in a window of its own if it has
 * settled in one, and otherwise takes turns in the home window with all readers of its snapshots. */
#pragma once

#include "hooks/terminal.h"
#include "play/play.h"
#include "python/objects.h"

typedef struct {
    Snapshot machine;
    struct log keys; /* pressed since the end of its trail */
    bool busy;       /* in a batch that is running */

    /* A game that is still to start. `arguments` keeps alive what the setup points to. */
    PyObject *arguments;
    struct setup setup;
    struct variant variant;
    bool starts, was_refused;

    struct tape tape;
    bool is_taping;
} Seat;

extern PyTypeObject *SeatType;

int seat_add_type(PyObject *module);

/* Make its game live, or start it. A Seat that has settled needs no GIL for this. */
struct instance *seat_resume(Seat *seat);

/* The home window's instance, loaded on first use. Returns NULL with an error set. */
struct instance *home_instance(void);
