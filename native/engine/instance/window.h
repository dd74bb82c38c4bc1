/* Windows: stretches of address space that each hold one whole instance, laid out alike.
 *
 * Their addresses differ in the upper half alone, and the top five bits of the lower half are a
 * pattern that no count, text or glyph has. So a pointer into a window can be told from the game's
 * other data with no knowledge of types, and a game moves to another window by changing those. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WINDOW_SIZE_BITS 27
#define WINDOW_LIBRARY (2 << 20) /* after the instance itself, and where a huge page can lie */
#define WINDOW_STACK (8 << 20)   /* and then the arena */

/* Reserve a window with no access. Returns NULL if there is no room. */
char *window_reserve(void);
void window_give_back(char *window);

/* Copy whole words, and exchange pointers into one window for pointers into the other. Doing so
 * twice changes nothing, whatever the words mean. */
void window_translate(void *to, const void *from, size_t size, uintptr_t one, uintptr_t other);
