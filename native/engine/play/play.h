/* Start the live game and press its keys. */
#pragma once

#include "hooks/observations.h"
#include "hooks/variants.h"

struct setup {
    const char *options;
    uint64_t seed;
    long clock;
    enum rng_mode mode;
    bool drawn, described, fenced;
    bool picks; /* the game is to pick some of the character */
    struct observing observing;
    const struct variant *variant; /* NULL for a game as the run format defines it */
};

extern const struct hook play_hooks[];

/* The live game must be a blank one. Returns false if it refused the character or an option. */
bool play_start(struct instance *game, const struct setup *setup);

/* Give the next key fresh luck, in place of any that it has been given. */
void play_reseed(struct instance *game, uint64_t luck);

/* End the game as one that hangs. */
void play_give_up(struct instance *game, const char *fault);

/* Press keys until they run out or the game stops. Returns how many were pressed. */
size_t play_keys(struct instance *game, const char *keys, size_t count);

/* The same, but `dismissal` answers each --More-- before, between and after them. All that is
 * pressed goes in `typed`; when that is full, no more is. */
size_t play_past_more(struct instance *game, const char *keys, size_t count, char dismissal,
                      char *typed, size_t room);
