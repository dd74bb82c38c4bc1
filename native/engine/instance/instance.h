/* One loaded copy of the game, and all that the engine keeps for it. Many games can take turns in
 * an instance, by way of snapshots. The main instance shares none of its snapshots. Its copies,
 * each in a window (window.h), share theirs with each other. */
#pragma once

#include <setjmp.h>
#include <signal.h>

#include "instance/world.h"
#include "library/library.h"

struct instance {
    struct library nh;
    struct world world;

    /* The instance whose addresses its snapshots hold: itself, or the first window. */
    struct instance *home;
    bool in_window;
    struct instance *next_vacant;

    /* arena.h */
    char *arena, *stack_top;
    size_t arena_used_before_key;

    /* files.h */
    struct folder *folder;
    size_t recent_file; /* a level is read and written in hundreds of small pieces */

    /* escape.h */
    sigjmp_buf way_out;
    volatile sig_atomic_t escapes_deferred;
    /* If set, called while the game's stack is still there. `address` is the one at fault. */
    void (*before_crash)(struct instance *, const char *kind, const char *fault,
                         const void *address);

    /* guard.h: processor time that one key may take before it counts as a hang */
    double hang_seconds;

    /* fence.h: walking the stack at each free is slow, and only right without rewinding */
    bool remembers_frees;

    /* Each of these is defined by the file that uses it. */
    struct snapshots *snapshots;
    struct probes *probes;
    struct fence_pages *fence_pages; /* NULL until a game is fenced */
    struct breakpoints *breakpoints; /* NULL until one is planted */
    struct aside *aside;             /* NULL except in a throwaway copy (observations.c) */
    struct retrying *retrying;       /* NULL except in a retry */
    struct listening *listening;     /* NULL except at the last key of a long shot */
    struct tape *tape;               /* NULL unless the live game is recorded (terminal.h) */
    struct machine *playing;         /* whose game is live, if anyone's (objects.h) */

    _Alignas(8) char first_settings[SETTINGS_SIZE]; /* what nle is given to start a game */
    _Alignas(64) char window_layer[WINDOW_LAYER_TAIL_START + WINDOW_LAYER_TAIL];
};
