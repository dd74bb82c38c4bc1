/* Quicker answers to the game's comparisons of words, which are most of the cost of a wish. */
#pragma once

#include "library/library.h"

extern const struct hook word_hooks[];
