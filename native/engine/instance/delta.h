/* What differs between two snapshots of a home instance, as plain bytes. They hold addresses, so
 * they mean nothing in another process. */
#pragma once

#include "instance/log.h"
#include "instance/snapshot.h"

/* Returns false if the log is too small. */
bool delta_write(struct instance *home, struct snapshot *base, struct snapshot *changed,
                 struct log *delta);

/* The live game must be the delta's base, and becomes the changed one. */
void delta_apply(struct instance *home, const char *delta, size_t size);
