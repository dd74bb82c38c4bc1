/* The game's heap and stack, at fixed addresses so that a copy of them can be put back. */
#pragma once

#include "library/library.h"

extern char *arena, *stack_top;
extern char window_layer[WINDOW_LAYER_TAIL_START + WINDOW_LAYER_TAIL];
extern const struct hook arena_hooks[];

#define ARENA_LIMIT (64 << 20)

bool arena_init(void);
void *arena_allocate(size_t size);
void arena_free(void *block);
