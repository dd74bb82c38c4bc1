#include "instance/fence.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "instance/arena.h"
#include "instance/escape.h"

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

/* The pages themselves, which the instance's fenced games share. */
struct fence_pages {
    char *start;
    bool is_open[SLOTS];
    struct call_stack freed_by[SLOTS];
};

void fence_begin(struct instance *game)
{
    if (!game->fence_pages) {
        char *start = mmap(NULL, SLOTS * STRIDE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || !(game->fence_pages = calloc(1, sizeof *game->fence_pages)))
            abort();
        game->fence_pages->start = start;
    }
    game->world.fence =
        memset(arena_allocate(game, sizeof *game->world.fence), 0, sizeof *game->world.fence);
    fence_scatter(game);
}

bool fence_holds(struct instance *game, const void *address)
{
    return game->fence_pages &&
           (size_t)((char *)address - game->fence_pages->start) < SLOTS * STRIDE;
}

static size_t slot_of(struct instance *game, const void *address)
{
    return ((char *)address - game->fence_pages->start) / STRIDE;
}

static char *block_in(struct instance *game, size_t slot)
{
    return game->fence_pages->start + slot * STRIDE + PAGE_SIZE -
           game->world.fence->slots[slot].size;
}

static void set_open(struct instance *game, size_t slot, bool open)
{
    if (game->fence_pages->is_open[slot] == open)
        return;
    /* An escape between these two would leave the record wrong. */
    escape_defer(game);
    if (mprotect(game->fence_pages->start + slot * STRIDE, PAGE_SIZE,
                 open ? PROT_READ | PROT_WRITE : PROT_NONE))
        abort();
    game->fence_pages->is_open[slot] = open;
    escape_allow(game);
}

void *fence_allocate(struct instance *game, unsigned size)
{
    struct fence *fence = game->world.fence;
    if (!size || size > PAGE_SIZE || fence->in_use > SLOTS * 3 / 4)
        return NULL;
    do
        fence->next = (fence->next + 1) % SLOTS;
    while (fence->slots[fence->next].home);
    size = (size + 7) & ~7u;
    fence->slots[fence->next].home = (char *)arena_allocate(game, size) - game->arena;
    fence->slots[fence->next].size = size;
    fence->in_use++;
    set_open(game, fence->next, true);
    return memset(block_in(game, fence->next), 0, size);
}

void fence_free(struct instance *game, void *block)
{
    size_t slot = slot_of(game, block);
    if (!game->world.fence->slots[slot].home || block != block_in(game, slot))
        escape(game, CRASHED, "double or invalid free");
    if (game->remembers_frees)
        code_walk_stack(&game->nh, &game->fence_pages->freed_by[slot]);
    arena_free(game, game->arena + game->world.fence->slots[slot].home);
    game->world.fence->slots[slot].home = 0;
    game->world.fence->in_use--;
    set_open(game, slot, false);
}

void fence_gather(struct instance *game)
{
    const struct fence *fence = game->world.fence;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (fence->slots[slot].home && game->fence_pages->is_open[slot])
            memcpy(game->arena + fence->slots[slot].home, block_in(game, slot),
                   fence->slots[slot].size);
}

void fence_scatter(struct instance *game)
{
    const struct fence *fence = game->world.fence;
    const bool *is_open = game->fence_pages->is_open;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        uint32_t home = fence->slots[slot].home;
        if (home || is_open[slot])
            set_open(game, slot, home);
        if (home)
            memcpy(block_in(game, slot), game->arena + home, fence->slots[slot].size);
    }
}

static bool is_past_the_end(struct instance *game, const void *address)
{
    return ((char *)address - game->fence_pages->start) % STRIDE >= PAGE_SIZE;
}

const char *fence_objection(struct instance *game, const void *address)
{
    return is_past_the_end(game, address) ? "heap overflow" : "use after free";
}

bool fence_excuse(struct instance *game, const void *address)
{
    if (!fence_holds(game, address) || is_past_the_end(game, address) ||
        game->fence_pages->is_open[slot_of(game, address)])
        return false;
    set_open(game, slot_of(game, address), true);
    return true;
}

const struct call_stack *fence_freed_by(struct instance *game, const void *address)
{
    bool known = game->remembers_frees && fence_holds(game, address) &&
                 !game->fence_pages->is_open[slot_of(game, address)];
    return known ? &game->fence_pages->freed_by[slot_of(game, address)] : NULL;
}
