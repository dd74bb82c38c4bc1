/* The settings of nle's environments that no run file can hold. */
#pragma once

#include "instance/instance.h"

struct variant {
    int spawn_monsters, reseeding, has_level_seed, fix_moon_phase;
    unsigned long long display_seed, level_seed;
    const char *wizkit;
};

extern const struct hook variant_hooks[];

/* Amend the nle_settings of a game that is about to start. */
void variant_apply(struct instance *game, const struct variant *variant, char *settings);

/* nle's `set_current_seeds`, for the live game. */
void variant_set_seeds(struct instance *game, uint64_t core, uint64_t display, bool reseeding,
                       uint64_t levels);
