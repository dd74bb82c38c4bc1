/* The inner loop of a search by the screen: type the same keys under different luck until the
 * top line begins as it should. It reads nothing but the game's first message. */
#pragma once

#include "play/retry.h"

struct long_shot {
    struct text keys;
    /* Beginnings, one to a line, in which `?` stands for any character. */
    const char *openings;
    int wanted; /* if 0, the message must begin with none of them */
    struct text reroll; /* these four as in `struct attempt` */
    int numbered;
    long first_roll, tries;
};

extern const struct hook listen_hooks[];

/* How many rolls in a row fail, at most `tries`. The live game is left `rolls_typed` re-rolls on,
 * short of the first that did not fail, and its terminal has missed what those printed. */
long count_misses(struct instance *game, struct snapshot *start, const struct long_shot *shot,
                  long *rolls_typed);
