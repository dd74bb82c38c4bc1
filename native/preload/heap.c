/* The game's heap, in one range that a snapshot can copy. */
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "faults.h"
#include "image.h"
#include "world.h"

enum { GRAIN = 16, SMALL = 1024, IN_USE = 0x5ca1ab1e, FREED = 0x0ff1ce00, SPOILED = 0xdd };
enum { ADDRESS_BITS = 47 };

/* The link is outside the block, where libc's is inside: some games read what they just freed. */
struct block {
    uint32_t state, class;
    struct block *next;
};

#define ELSEWHERE(name) \
    extern __typeof__(name) __libc_##name; \
    extern __attribute__((weak, visibility("default"))) __typeof__(name) __interceptor_##name
ELSEWHERE(malloc);
ELSEWHERE(calloc);
ELSEWHERE(realloc);
ELSEWHERE(free);
#define THEIR(name) (__interceptor_##name ?: __libc_##name)

static bool is_theirs(void)
{
    return !image.is_hosted || is_forking;
}

static bool is_in_heap(const void *pointer)
{
    return (uintptr_t)((const char *)pointer - HEAP) < HEAP_BYTES;
}

/* Each grain up to SMALL, and then four to each doubling. */
static size_t size_of_class(size_t class)
{
    size_t large = class - SMALL / GRAIN;
    return class <= SMALL / GRAIN ? class * GRAIN : (SMALL / 4 * (4 + large % 4)) << large / 4;
}

static size_t class_of_size(size_t size)
{
    size_t class = size < SMALL ? size / GRAIN : SMALL / GRAIN;
    while (size_of_class(class) < size)
        class++;
    return class;
}

static void *allocate(size_t size)
{
    if (size > HEAP_BYTES / 2)
        return errno = ENOMEM, NULL;
    size_t class = class_of_size(size ?: 1), whole = sizeof(struct block) + size_of_class(class);
    struct block *block = WORLD->freed[class].first;
    if (block && block->state != FREED)
        faults_stop(CRASHED, "heap overflow");
    if (block) {
        WORLD->freed[class].first = block->next;
    } else if (WORLD->heap_used + whole <= HEAP_BYTES) {
        /* A timeline that was taken back may have been here. */
        block = memset(HEAP + WORLD->heap_used, 0, whole);
        WORLD->heap_used += whole;
    } else {
        return errno = ENOMEM, NULL;
    }
    *block = (struct block){IN_USE, class, NULL};
    return block + 1;
}

/* Any other address outside our heap may be from libc's, before the game began. */
static bool was_never_allocated(const char *pointer)
{
    bool is_on_stack = pointer >= STACK_TOP - STACK_BYTES && pointer < STACK_TOP;
    bool is_in_program = pointer >= image.code && pointer < (char *)image.data_end;
    return is_on_stack || is_in_program || (uintptr_t)pointer >> ADDRESS_BITS;
}

EXPORTED void *malloc(size_t size)
{
    return is_theirs() ? THEIR(malloc)(size) : allocate(size);
}

EXPORTED void free(void *pointer)
{
    if (is_theirs())
        return THEIR(free)(pointer);
    if (was_never_allocated(pointer))
        faults_stop(CRASHED, "invalid free");
    if (!is_in_heap(pointer))
        return;
    struct block *block = (struct block *)pointer - 1;
    if (block->state != IN_USE)
        faults_stop(CRASHED, block->state == FREED ? "double free" : "invalid free");
    block->state = FREED;
    if (WORLD->spoils_freed)
        memset(pointer, SPOILED, size_of_class(block->class));
    /* The oldest is used first, so that a spoiled block stays so for as long as it can. */
    __auto_type queue = &WORLD->freed[block->class];
    *(queue->first ? &queue->last->next : &queue->first) = block;
    queue->last = block;
}

EXPORTED void *calloc(size_t count, size_t width)
{
    size_t size;
    if (is_theirs())
        return THEIR(calloc)(count, width);
    void *pointer = __builtin_mul_overflow(count, width, &size) ? NULL : allocate(size);
    return pointer ? memset(pointer, 0, size) : NULL;
}

EXPORTED void *realloc(void *old, size_t size)
{
    if (is_theirs())
        return THEIR(realloc)(old, size);
    size_t had = is_in_heap(old) ? size_of_class(((struct block *)old)[-1].class)
                                 : malloc_usable_size(old);
    if (old && size <= had && is_in_heap(old))
        return old;
    void *pointer = allocate(size);
    if (pointer && old) {
        memcpy(pointer, old, had < size ? had : size);
        free(old);
    }
    return pointer;
}
