/* Logs of what the game says, draws and complains of. They are not part of its state: they take
 * in whichever game is played, until they are read. A probe that is off costs nothing. */
#pragma once

#include "instance/log.h"
#include "library/code.h"

enum probe { PROBE_MESSAGES = 1, PROBE_DRAWS = 2, PROBE_ALARMS = 4, PROBE_FREES = 8 };

struct draw {
    const char *function;
    int argument_count, arguments[2], result;
    uint32_t caller;
};

struct alarm {
    const char *kind;
    char format[256], text[256];
    long pressed;
    bool from_sanity_check;
    struct call_stack stack, freed_by;
};

struct probes {
    int on;
    /* Strings, each with its terminator; `struct draw`s; `struct alarm`s. */
    struct log messages, draws, alarms;
    /* Some generators are built from others, and only the outer call is the game's own. */
    bool within_draw;
    bool checking_sanity, walking_stack;
};

/* Switch on these probes and no others. */
void probes_set(struct instance *game, int probes);

/* Run the checks that debug mode can make before each command. An alarm abandons the game. */
void probes_check_sanity(struct instance *game);
