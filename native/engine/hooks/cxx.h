/* The five std::string functions that nle's window layer imports.
 * libstdc++'s own would allocate on the host's heap, out of reach of snapshots. */
#pragma once

#include "library/library.h"

extern const struct hook cxx_hooks[];
