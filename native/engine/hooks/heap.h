/* The game's calls for memory, which go to the arena or the fence. */
#pragma once

#include "library/library.h"

extern const struct hook heap_hooks[];
