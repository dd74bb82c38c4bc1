#include "instance/fence.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "instance/arena.h"
#include "instance/guard.h"
#include "instance/world.h"

#define PAGE_SIZE 4096
/* A slot is the block's page, and then one that is always closed. */
#define STRIDE (2 * PAGE_SIZE)
#define SLOTS 4096

struct fence {
    /* Slots are taken in turn, so a freed one stays closed for as long as possible. */
    uint32_t next, in_use;
    struct {
        uint32_t home, size; /* an offset in the arena, 0 if the slot is free */
    } slots[SLOTS];
};

bool fence_remembers_frees;
static char *pages;
static bool is_open[SLOTS];
static struct call_stack *freed_by;

void fence_begin(void)
{
    if (!pages) {
        pages = mmap(NULL, SLOTS * STRIDE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        freed_by = calloc(SLOTS, sizeof *freed_by);
        if (pages == MAP_FAILED || !freed_by)
            abort();
    }
    world.fence = memset(arena_allocate(sizeof *world.fence), 0, sizeof *world.fence);
    fence_scatter();
}

bool fence_holds(const void *address)
{
    return pages && (size_t)((char *)address - pages) < SLOTS * STRIDE;
}

static size_t slot_of(const void *address)
{
    return ((char *)address - pages) / STRIDE;
}

static char *block_in(size_t slot)
{
    return pages + slot * STRIDE + PAGE_SIZE - world.fence->slots[slot].size;
}

static void set_open(size_t slot, bool open)
{
    if (is_open[slot] == open)
        return;
    /* An escape between these two would leave the record wrong. */
    guard_hold();
    if (mprotect(pages + slot * STRIDE, PAGE_SIZE, open ? PROT_READ | PROT_WRITE : PROT_NONE))
        abort();
    is_open[slot] = open;
    guard_release();
}

static void *on_alloc(unsigned size)
{
    struct fence *fence = world.fence;
    if (!fence || !size || size > PAGE_SIZE || fence->in_use > SLOTS * 3 / 4)
        return nh.alloc(size);
    do
        fence->next = (fence->next + 1) % SLOTS;
    while (fence->slots[fence->next].home);
    size = (size + 7) & ~7u;
    fence->slots[fence->next].home = (char *)arena_allocate(size) - arena;
    fence->slots[fence->next].size = size;
    fence->in_use++;
    set_open(fence->next, true);
    return memset(block_in(fence->next), 0, size);
}

void fence_free(void *block)
{
    size_t slot = slot_of(block);
    if (!world.fence->slots[slot].home || block != block_in(slot))
        guard_escape(CRASHED, "double or invalid free");
    if (fence_remembers_frees)
        code_walk_stack(&freed_by[slot]);
    arena_free(arena + world.fence->slots[slot].home);
    world.fence->slots[slot].home = 0;
    world.fence->in_use--;
    set_open(slot, false);
}

void fence_gather(void)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (world.fence->slots[slot].home && is_open[slot])
            memcpy(arena + world.fence->slots[slot].home, block_in(slot),
                   world.fence->slots[slot].size);
}

void fence_scatter(void)
{
    for (size_t slot = 0; slot < SLOTS; slot++) {
        uint32_t home = world.fence->slots[slot].home;
        set_open(slot, home);
        if (home)
            memcpy(block_in(slot), arena + home, world.fence->slots[slot].size);
    }
}

static bool is_past_the_end(const void *address)
{
    return ((char *)address - pages) % STRIDE >= PAGE_SIZE;
}

const char *fence_objection(const void *address)
{
    return is_past_the_end(address) ? "heap overflow" : "use after free";
}

bool fence_excuse(const void *address)
{
    if (!fence_holds(address) || is_past_the_end(address) || is_open[slot_of(address)])
        return false;
    set_open(slot_of(address), true);
    return true;
}

const struct call_stack *fence_freed_by(const void *address)
{
    bool known = fence_remembers_frees && fence_holds(address) && !is_open[slot_of(address)];
    return known ? &freed_by[slot_of(address)] : NULL;
}

const struct hook fence_hooks[] = {FENCE_HOOKS, {0}};
