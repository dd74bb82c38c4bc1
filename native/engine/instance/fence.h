/* The arena's checking mode. Each block that NetHack allocates ends at the edge of a page of its
 * own, which is closed when the block is freed, so the first bad read or write faults.
 *
 * Every block also has a home in the arena, where snapshots cover it. */
#pragma once

#include "instance/instance.h"
#include "library/code.h"

/* Fence the game that is about to start. */
void fence_begin(struct instance *game);

/* Returns NULL if the block has to go unfenced. */
void *fence_allocate(struct instance *game, unsigned size);
bool fence_holds(struct instance *game, const void *address);
void fence_free(struct instance *game, void *block);

/* Bring the homes up to date before a snapshot, and the pages after a restore. */
void fence_gather(struct instance *game);
void fence_scatter(struct instance *game);

/* What was wrong with touching an address that the fence holds. */
const char *fence_objection(struct instance *game, const void *address);

/* Let a view follow a pointer that the game has left dangling, until the next restore. Returns
 * false if that is not what this address is. */
bool fence_excuse(struct instance *game, const void *address);

/* NULL unless the instance `remembers_frees` and this address has been freed. */
const struct call_stack *fence_freed_by(struct instance *game, const void *address);
