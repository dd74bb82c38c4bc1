/* nle's observations. They are kept in the arena, so that a snapshot holds them too. */
#pragma once

#include "instance/instance.h"

#define DESCRIBED_CELLS ((NH_COLNO - 1) * NH_ROWNO)

struct observing {
    size_t size; /* of one block that holds all but the descriptions; 0 if none is wanted */
    int32_t offsets[OBSERVATION_KINDS]; /* into the block; negative if not wanted */
    bool descriptions;
    bool fresh_score; /* in `blstats`, even if the status line has not changed */
};

extern const struct hook observation_hooks[];

/* Tell nle where to write, before a game starts. `described` is the run format's `describe`. */
void observations_begin(struct instance *game, const struct observing *wanted, bool described);

/* Describe what was drawn since the last call, without leaving any trace in the game. */
void observations_describe_aside(struct instance *game);

void observations_copy_descriptions(struct instance *game, char *out);
