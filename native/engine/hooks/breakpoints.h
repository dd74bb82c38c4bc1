/* Breakpoints in the game's code, for coverage. Places are offsets, as in code.h. */
#pragma once

#include "instance/instance.h"

/* Put breakpoints at these instructions, and at no others. Each goes when it is first reached. */
bool breakpoints_plant(struct instance *game, const uint32_t *offsets, size_t count);

/* The breakpoints reached since the last call. */
const uint32_t *breakpoints_take_reached(struct instance *game, size_t *count);
