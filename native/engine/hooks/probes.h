/* Logs of what the game says, draws and complains of. They are not part of its state: they take
 * in whichever game is played, until they are read. A probe that is off costs nothing. */
#pragma once

#include "library/code.h"

enum probe { PROBE_MESSAGES = 1, PROBE_DRAWS = 2, PROBE_ALARMS = 4, PROBE_FREES = 8 };

struct log {
    char *bytes;
    size_t size, capacity;
};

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

/* Strings, each with its terminator; `struct draw`s; `struct alarm`s. */
extern struct log message_log, draw_log, alarm_log;
extern int probes_on;

/* Switch on these probes and no others. */
void probes_set(int probes);

/* Called as the game is left for good. `address` is the one at fault, if there is one. */
void probes_note_crash(const char *kind, const char *fault, const void *address);

/* Run the checks that debug mode can make before each command. An alarm abandons the game. */
void probes_check_sanity(void);
