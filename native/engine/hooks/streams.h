/* The game's stdio, over the files in memory. What it prints to stdout or stderr is dropped. */
#pragma once

#include "library/library.h"

extern const struct hook stream_hooks[];
