/* The game's system calls on files, over the files in memory. */
#pragma once

#include "library/library.h"

extern const struct hook descriptor_hooks[];
