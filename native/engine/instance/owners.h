/* Counts of owners, for what the threads of a batch share. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

static inline void add_owner(atomic_size_t *owners)
{
    atomic_fetch_add_explicit(owners, 1, memory_order_relaxed);
}

/* Returns true if that was the last. */
static inline bool drop_owner(atomic_size_t *owners)
{
    return atomic_fetch_sub_explicit(owners, 1, memory_order_acq_rel) == 1;
}
