/* How a game stops, and what it says against itself. */
#pragma once

#include "world.h"

/* Once in each process: a fork inherits no timer. */
void faults_watch(void);

struct watch {
    uint32_t milliseconds; /* for one key */
    struct {
        uint32_t start, end;
    } impossible, panic; /* the functions, as offsets in the program */
};

void faults_set_watch(const void *watch);
void faults_note_progress(void);
_Noreturn void faults_stop(enum stage stage, const char *cause);
