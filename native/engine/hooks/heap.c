#include "hooks/heap.h"

#include "instance/arena.h"
#include "instance/fence.h"
#include "instance/running.h"

static void *on_malloc(size_t size)
{
    return arena_allocate(running, size);
}

/* NetHack's own blocks, unlike those of the window layer, come through here. */
static void *on_alloc(unsigned size)
{
    struct instance *game = running;
    void *fenced = game->world.fence ? fence_allocate(game, size) : NULL;
    return fenced ? fenced : game->nh.alloc(size);
}

static void on_free(void *block)
{
    struct instance *game = running;
    if (!block || block == game->world.window_layer)
        return;
    if (game->world.fence && fence_holds(game, block))
        fence_free(game, block);
    else
        arena_free(game, block);
}

static void *on_calloc(size_t count, size_t size)
{
    return memset(arena_allocate(running, count * size), 0, count * size);
}

static void *on_realloc(void *old, size_t size)
{
    void *new = arena_allocate(running, size);
    if (old) {
        size_t old_size = arena_size_of(old);
        memcpy(new, old, old_size < size ? old_size : size);
        on_free(old);
    }
    return new;
}

static void *allocate_object(size_t size)
{
    struct instance *game = running;
    bool is_window_layer = size > WINDOW_LAYER_TAIL_START && size <= sizeof game->window_layer;
    if (!is_window_layer)
        return arena_allocate(game, size);
    char *layer = game->world.keeps_descriptions ? arena_allocate(game, size) : game->window_layer;
    return game->world.window_layer = layer;
}

struct stack {
    void *top;
    size_t size;
};

static struct stack provide_stack(void)
{
    return (struct stack){running->stack_top, STACK_LIMIT};
}

/* Nothing is written to an undrawn game's terminal, so it need not weigh 46 KB. */
static void *open_terminal(size_t rows, size_t columns, void *callback, void *context,
                           void *glyphs, bool wrap)
{
    if (!running->world.drawn)
        rows = columns = 2;
    return running->nh.tmt_open(rows, columns, callback, context, glyphs, wrap);
}

const struct hook heap_hooks[] = {HEAP_HOOKS, {0}};
