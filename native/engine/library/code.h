/* The game's machine code: its functions, and call stacks through it.
 * An address in it is given as an offset from the start of the library. */
#pragma once

#include "library/library.h"

#define MOST_FRAMES 48

/* Return addresses within the game, innermost first. */
struct call_stack {
    size_t depth;
    uint32_t frames[MOST_FRAMES];
};

bool code_holds(const struct library *nh, uintptr_t address);
void code_walk_stack(const struct library *nh, struct call_stack *stack);

/* Every function in the unwind table, by rising offset. One with no symbol has no name. */
size_t code_function_count(const struct library *nh);
uint32_t code_function_start(const struct library *nh, size_t index);
const char *code_function_name(const struct library *nh, size_t index);
