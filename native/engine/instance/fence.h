/* The arena's checking mode. Each block that NetHack allocates ends at the edge of a page of its
 * own, which is closed when the block is freed, so the first bad read or write faults.
 *
 * Every block also has a home in the arena, where snapshots cover it. */
#pragma once

#include "library/code.h"

extern const struct hook fence_hooks[];

/* Fence the game that is about to start. */
void fence_begin(void);

bool fence_holds(const void *address);
void fence_free(void *block);

/* Bring the homes up to date before a snapshot, and the pages after a restore. */
void fence_gather(void);
void fence_scatter(void);

/* What was wrong with touching an address that the fence holds. */
const char *fence_objection(const void *address);

/* Let a view follow a pointer that the game has left dangling, until the next restore. Returns
 * false if that is not what this address is. */
bool fence_excuse(const void *address);

/* Walking the stack at each free is slow, and only right for a game that is never rewound. */
extern bool fence_remembers_frees;
const struct call_stack *fence_freed_by(const void *address);
