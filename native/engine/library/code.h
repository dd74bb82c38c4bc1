/* The game's machine code: its functions, breakpoints in it, and call stacks through it.
 * An address in it is given as an offset from the start of the library. */
#pragma once

#include "library/library.h"

#define MOST_FRAMES 48

/* Return addresses within the game, innermost first. */
struct call_stack {
    size_t depth;
    uint32_t frames[MOST_FRAMES];
};

void code_walk_stack(struct call_stack *stack);

/* Every function in the unwind table, by rising offset. One with no symbol has no name. */
size_t code_function_count(void);
uint32_t code_function_start(size_t index);
const char *code_function_name(size_t index);

/* Put breakpoints at these instructions, and at no others. Each goes when it is first reached. */
bool code_plant(const uint32_t *offsets, size_t count);

/* The breakpoints reached since the last call. */
const uint32_t *code_take_reached(size_t *count);
