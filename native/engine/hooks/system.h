/* The rest of what the game asks of its host: the time, sorting, identity, and ways to exit. */
#pragma once

#include "library/library.h"

extern const struct hook system_hooks[];
