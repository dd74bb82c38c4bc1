#include "instance/arena.h"

#include <sys/mman.h>

#include "instance/escape.h"

/* Wide enough that no frame of the game can step over it. */
#define STACK_GUARD (1 << 20)
/* Many times what a whole game needs. */
#define RUNAWAY_BYTES (ARENA_LIMIT / 4)
#define SMALL_LIMIT 1024
#define IN_USE 0xa110
#define FREED 0xf4ee

/* Free lists are linked through headers, so a freed block keeps its contents. */
struct header {
    uint16_t state, size_class;
    uint32_t next_free;
    uint64_t size;
};

bool arena_init(struct instance *game, char *place)
{
    char *start = mmap(place, STACK_GUARD + STACK_LIMIT + ARENA_LIMIT, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place ? MAP_FIXED : 0), -1, 0);
    if (start == MAP_FAILED || mprotect(start, STACK_GUARD, PROT_NONE))
        return false;
    game->arena = game->stack_top = start + STACK_GUARD + STACK_LIMIT;
    game->world.arena_used = sizeof(struct header); /* offset 0 ends a free list */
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

/* A loop that leaks can fill the arena before the watchdog's time is up. Plain nle, with all of
 * the host's memory, loops on. */
__attribute__((cold)) _Noreturn static void give_up(struct instance *game)
{
    if (game->world.arena_used > game->arena_used_before_key + RUNAWAY_BYTES)
        escape_hung(game);
    escape(game, CRASHED, "out of memory");
}

void *arena_allocate(struct instance *game, size_t size)
{
    if (size > ARENA_LIMIT)
        escape(game, CRASHED, "out of memory");
    unsigned class = size_class(&size);
    struct header *block;
    if (game->world.free_blocks[class]) {
        block = (struct header *)(game->arena + game->world.free_blocks[class]);
        game->world.free_blocks[class] = block->next_free;
    } else {
        if (game->world.arena_used + sizeof *block + size > ARENA_LIMIT)
            give_up(game);
        block = (struct header *)(game->arena + game->world.arena_used);
        game->world.arena_used += sizeof *block + size;
        /* What another timeline left here must not show through. */
        memset(block + 1, 0, size);
    }
    *block = (struct header){.state = IN_USE, .size_class = class, .size = size};
    return block + 1;
}

void arena_free(struct instance *game, void *pointer)
{
    struct header *block = (struct header *)pointer - 1;
    size_t offset = (char *)block - game->arena;
    if (offset >= game->world.arena_used || block->state != IN_USE)
        escape(game, CRASHED, "double or invalid free");
    block->state = FREED;
    block->next_free = game->world.free_blocks[block->size_class];
    game->world.free_blocks[block->size_class] = offset;
}

size_t arena_size_of(const void *block)
{
    return ((const struct header *)block - 1)->size;
}
