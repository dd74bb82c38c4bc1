#include "instance/window.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define WINDOW_BYTES ((size_t)1 << WINDOW_SIZE_BITS)
#define LOWER_HALF 0xa8000000
/* Far below where Linux puts a program, its heap and its mappings. */
#define FIRST_UPPER_HALF 0x1a00
#define MOST_WINDOWS 0x2000

char *window_reserve(void)
{
    static uintptr_t windows_tried;
    for (; windows_tried < MOST_WINDOWS; windows_tried++) {
        char *wanted = (char *)((FIRST_UPPER_HALF + windows_tried) << 32 | LOWER_HALF);
        /* Without MAP_FIXED the address is a wish, which Linux grants if the place is free. */
        char *given = mmap(wanted, WINDOW_BYTES, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (given == wanted)
            return given;
        if (given == MAP_FAILED)
            return NULL;
        window_give_back(given);
    }
    errno = ENOMEM;
    return NULL;
}

void window_give_back(char *window)
{
    munmap(window, WINDOW_BYTES);
}

typedef uint64_t words __attribute__((vector_size(32)));

__attribute__((target_clones("avx2", "default"))) static void
exchange(char *to, const char *from, size_t size, uint64_t one, uint64_t other)
{
    const uint64_t upper = ~(uint64_t)(WINDOW_BYTES - 1), change = one ^ other;
    size_t at = 0;
    for (words some; at + sizeof some <= size; at += sizeof some) {
        memcpy(&some, from + at, sizeof some);
        some ^= (words)(((some & upper) == one) | ((some & upper) == other)) & change;
        memcpy(to + at, &some, sizeof some);
    }
    for (uint64_t word; at < size; at += sizeof word) {
        memcpy(&word, from + at, sizeof word);
        word ^= (word & upper) == one || (word & upper) == other ? change : 0;
        memcpy(to + at, &word, sizeof word);
    }
}

void window_translate(void *to, const void *from, size_t size, uintptr_t one, uintptr_t other)
{
    exchange(to, from, size, one, other);
}
