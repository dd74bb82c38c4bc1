#include "instance/arena.h"

#include <sys/mman.h>

#include "instance/fence.h"
#include "instance/guard.h"
#include "instance/world.h"

char *arena, *stack_top;
_Alignas(64) char window_layer[];

/* Wide enough that no frame of the game can step over it. */
#define STACK_GUARD (1 << 20)
#define SMALL_LIMIT 1024
#define IN_USE 0xa110
#define FREED 0xf4ee

/* Free lists are linked through headers, so a freed block keeps its contents. */
struct header {
    uint16_t state, size_class;
    uint32_t next_free;
    uint64_t size;
};

bool arena_init(void)
{
    char *start = mmap(NULL, STACK_GUARD + STACK_LIMIT + ARENA_LIMIT, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start, STACK_GUARD, PROT_NONE))
        return false;
    arena = stack_top = start + STACK_GUARD + STACK_LIMIT;
    world.arena_used = sizeof(struct header); /* offset 0 ends a free list */
    return true;
}

/* Classes are 16 bytes apart at first, then four to each doubling. Rounds `size` up. */
static unsigned size_class(size_t *size)
{
    if (*size <= SMALL_LIMIT) {
        *size = (*size + 15) & ~(size_t)15;
        return *size / 16;
    }
    int shift = 61 - __builtin_clzl(*size - 1);
    size_t steps = ((*size - 1) >> shift) + 1;
    *size = steps << shift;
    return SMALL_LIMIT / 16 + 4 * (shift - 8) + steps - 4;
}

void *arena_allocate(size_t size)
{
    if (size > ARENA_LIMIT)
        guard_escape(CRASHED, "out of memory");
    unsigned class = size_class(&size);
    struct header *block;
    if (world.free_blocks[class]) {
        block = (struct header *)(arena + world.free_blocks[class]);
        world.free_blocks[class] = block->next_free;
    } else {
        if (world.arena_used + sizeof *block + size > ARENA_LIMIT)
            guard_escape(CRASHED, "out of memory");
        block = (struct header *)(arena + world.arena_used);
        world.arena_used += sizeof *block + size;
        /* What another timeline left here must not show through. */
        memset(block + 1, 0, size);
    }
    *block = (struct header){.state = IN_USE, .size_class = class, .size = size};
    return block + 1;
}

void arena_free(void *pointer)
{
    if (!pointer || pointer == world.window_layer)
        return;
    struct header *block = (struct header *)pointer - 1;
    size_t offset = (char *)block - arena;
    if (offset >= world.arena_used && world.fence && fence_holds(pointer))
        return fence_free(pointer);
    if (offset >= world.arena_used || block->state != IN_USE)
        guard_escape(CRASHED, "double or invalid free");
    block->state = FREED;
    block->next_free = world.free_blocks[block->size_class];
    world.free_blocks[block->size_class] = offset;
}

static void *allocate_zeroed(size_t count, size_t size)
{
    return memset(arena_allocate(count * size), 0, count * size);
}

static void *reallocate(void *old, size_t size)
{
    void *new = arena_allocate(size);
    if (old) {
        size_t old_size = ((struct header *)old - 1)->size;
        memcpy(new, old, old_size < size ? old_size : size);
        arena_free(old);
    }
    return new;
}

static void *allocate_object(size_t size)
{
    bool is_window_layer = size > WINDOW_LAYER_TAIL_START && size <= sizeof window_layer;
    if (!is_window_layer)
        return arena_allocate(size);
    return world.window_layer = world.keeps_descriptions ? arena_allocate(size) : window_layer;
}

struct stack {
    void *top;
    size_t size;
};

static struct stack provide_stack(void)
{
    return (struct stack){stack_top, STACK_LIMIT};
}

/* Nothing is written to an undrawn game's terminal, so it need not weigh 46 KB. */
static void *open_terminal(size_t rows, size_t columns, void *callback, void *context,
                           void *glyphs, bool wrap)
{
    if (!world.drawn)
        rows = columns = 2;
    return nh.tmt_open(rows, columns, callback, context, glyphs, wrap);
}

const struct hook arena_hooks[] = {HEAP_HOOKS, {0}};
