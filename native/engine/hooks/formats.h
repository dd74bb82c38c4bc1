/* A quicker sprintf for the simplest formats. The status line alone takes ten of them a turn. */
#pragma once

#include "library/library.h"

extern const struct hook format_hooks[];
