/* Make an instance. It lasts as long as the process. */
#pragma once

#include "instance/instance.h"

/* Returns NULL if there is no memory. Until it is loaded, only its settings and logs exist. */
struct instance *instance_new(void);

/* Load the library at `path`, with `nhdat` for its data file. Returns NULL, or what went wrong. */
const char *instance_load(struct instance *game, const char *path, const char *nhdat, size_t size);

/* A copy of a loaded instance, in a window. With no `home` it is the first, and the original loses
 * its live game. Returns NULL, with errno set, if there is no room. */
struct instance *instance_copy(struct instance *original, struct instance *home);
