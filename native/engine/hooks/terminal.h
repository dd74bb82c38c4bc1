/* What an observed game prints: left out if nobody looks, and taped if it is being recorded. */
#pragma once

#include "instance/log.h"

/* The moment before a key. */
struct tape_mark {
    uint32_t printed; /* so far */
    int32_t score, key;
};

struct tape {
    struct log output, marks;
    bool overflowed;
};

extern const struct hook terminal_hooks[];

/* Note a key that the game is about to get. */
void terminal_mark_tape(struct instance *game, unsigned char key);
