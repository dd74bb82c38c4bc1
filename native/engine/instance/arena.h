/* The game's heap and stack, at fixed addresses so that a copy of them can be put back. */
#pragma once

#include "instance/instance.h"

#define ARENA_LIMIT (64 << 20)

/* `place` is where, in a window; otherwise NULL. */
bool arena_init(struct instance *game, char *place);
void *arena_allocate(struct instance *game, size_t size);
void arena_free(struct instance *game, void *block);
size_t arena_size_of(const void *block);
