/* The game's heap and stack, at fixed addresses so that a copy of them can be put back. */
#pragma once

#include "game.h"

/* winrl.cc: NetHackRL. Its middle is 130 KB of descriptions that the game only writes,
 * and that snapshots leave out. A game that keeps its descriptions has it in the arena instead. */
#define WINDOW_LAYER_DESCRIPTIONS 8319
#define WINDOW_LAYER_HEAD 8320
#define WINDOW_LAYER_TAIL_START (WINDOW_LAYER_DESCRIPTIONS + 79 * 21 * 80)
#define WINDOW_LAYER_TAIL 1024

extern char *arena, *stack_top;
extern char window_layer[WINDOW_LAYER_TAIL_START + WINDOW_LAYER_TAIL];
extern const struct hook arena_hooks[];

#define ARENA_LIMIT (64 << 20)
/* nle.c: STACK_SIZE, less its guard page */
#define STACK_LIMIT (60 << 10)

bool arena_init(void);
void *arena_allocate(size_t size);
void arena_free(void *block);
