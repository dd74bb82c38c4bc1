#pragma once

#include "world.h"

/* Far from the real ones. */
enum { FIRST_DESCRIPTOR = 100 };

/* NULL unless it is an open file of the game's. */
struct descriptor *files_descriptor(int number);
