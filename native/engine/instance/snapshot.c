#include "instance/snapshot.h"

#include <stdlib.h>

#include "instance/fence.h"
#include "instance/files.h"

#define PAGE_SIZE 4096

struct span {
    char *start;
    size_t size;
};

struct block {
    size_t owners;
    _Alignas(16) char bytes[];
};

struct snapshot {
    size_t owners, page_count, stack_size;
    struct folder *folder;
    struct block *constants;
    struct block *pages[]; /* then the bytes of the stack */
};

struct snapshots {
    struct span fixed_pages[MOST_FIXED_PAGES];
    size_t fixed_page_count;

    struct span constant_spans[2];
    struct block *live_constants;

    struct snapshot *blank;
    /* The snapshot last taken or restored, and whether the live state has moved on from it. */
    struct snapshot *base;
    bool touched;
};

static void *allocate(size_t size)
{
    void *block = malloc(size);
    if (!block)
        abort();
    return block;
}

static struct block *block_retain(struct block *block)
{
    block->owners++;
    return block;
}

static void block_release(struct block *block)
{
    if (block && --block->owners == 0)
        free(block);
}

static struct span page_span(struct instance *game, size_t index)
{
    struct snapshots *all = game->snapshots;
    if (index < all->fixed_page_count)
        return all->fixed_pages[index];
    return (struct span){game->arena + (index - all->fixed_page_count) * PAGE_SIZE, PAGE_SIZE};
}

static char *saved_stack(struct snapshot *snapshot)
{
    return (char *)(snapshot->pages + snapshot->page_count);
}

static size_t stack_in_use(struct instance *game)
{
    if (game->world.outcome != PLAYING || !*game->nh.current_nle_ctx)
        return 0;
    return game->stack_top - nle_generatorcontext(*game->nh.current_nle_ctx);
}

static void set_base(struct instance *game, struct snapshot *snapshot)
{
    struct snapshots *all = game->snapshots;
    snapshot_retain(snapshot);
    if (all->base)
        snapshot_release(game, all->base);
    all->base = snapshot;
    all->touched = false;
}

void snapshot_touch(struct instance *game)
{
    game->snapshots->touched = true;
}

void snapshot_note_new_game(struct instance *game)
{
    struct snapshots *all = game->snapshots;
    block_release(all->live_constants);
    struct span *spans = all->constant_spans;
    all->live_constants = allocate(sizeof *all->live_constants + spans[0].size + spans[1].size);
    all->live_constants->owners = 1;
    memcpy(all->live_constants->bytes, spans[0].start, spans[0].size);
    memcpy(all->live_constants->bytes + spans[0].size, spans[1].start, spans[1].size);
}

static void restore_constants(struct instance *game, struct block *constants)
{
    struct snapshots *all = game->snapshots;
    struct span *spans = all->constant_spans;
    memcpy(spans[0].start, constants->bytes, spans[0].size);
    memcpy(spans[1].start, constants->bytes + spans[0].size, spans[1].size);
    block_release(all->live_constants);
    all->live_constants = block_retain(constants);
}

static struct block *save_page(struct instance *game, size_t index)
{
    struct snapshots *all = game->snapshots;
    struct span live = page_span(game, index);
    if (all->base && index < all->base->page_count &&
        memcmp(all->base->pages[index]->bytes, live.start, live.size) == 0)
        return block_retain(all->base->pages[index]);
    struct block *page = allocate(sizeof *page + PAGE_SIZE);
    page->owners = 1;
    memcpy(page->bytes, live.start, live.size);
    return page;
}

struct snapshot *snapshot_take(struct instance *game)
{
    struct snapshots *all = game->snapshots;
    if (all->base && !all->touched)
        return snapshot_retain(all->base);
    if (game->world.fence)
        fence_gather(game);
    size_t page_count =
        all->fixed_page_count + (game->world.arena_used + PAGE_SIZE - 1) / PAGE_SIZE;
    size_t stack_size = stack_in_use(game);
    struct snapshot *snapshot =
        allocate(sizeof *snapshot + page_count * sizeof(void *) + stack_size);
    *snapshot = (struct snapshot){
        .owners = 1,
        .page_count = page_count,
        .stack_size = stack_size,
        .folder = folder_retain(game->folder),
        .constants = block_retain(all->live_constants),
    };
    for (size_t i = 0; i < page_count; i++)
        snapshot->pages[i] = save_page(game, i);
    memcpy(saved_stack(snapshot), game->stack_top - stack_size, stack_size);
    set_base(game, snapshot);
    return snapshot;
}

void snapshot_restore(struct instance *game, struct snapshot *snapshot)
{
    struct snapshots *all = game->snapshots;
    if (snapshot == all->base && !all->touched)
        return;
    for (size_t i = 0; i < snapshot->page_count; i++) {
        if (!all->touched && i < all->base->page_count && all->base->pages[i] == snapshot->pages[i])
            continue;
        struct span live = page_span(game, i);
        memcpy(live.start, snapshot->pages[i]->bytes, live.size);
    }
    memcpy(game->stack_top - snapshot->stack_size, saved_stack(snapshot), snapshot->stack_size);
    if (snapshot->constants != all->live_constants)
        restore_constants(game, snapshot->constants);
    folder_retain(snapshot->folder);
    folder_release(game, game->folder);
    game->folder = snapshot->folder;
    if (game->world.fence)
        fence_scatter(game);
    set_base(game, snapshot);
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    snapshot->owners++;
    return snapshot;
}

void snapshot_release(struct instance *game, struct snapshot *snapshot)
{
    if (--snapshot->owners)
        return;
    for (size_t i = 0; i < snapshot->page_count; i++)
        block_release(snapshot->pages[i]);
    block_release(snapshot->constants);
    folder_release(game, snapshot->folder);
    free(snapshot);
}

static void add_pages(struct snapshots *all, char *start, char *end)
{
    while (start < end) {
        size_t size = PAGE_SIZE - (uintptr_t)start % 64; /* whole cache lines after the first */
        if (size > (size_t)(end - start))
            size = end - start;
        all->fixed_pages[all->fixed_page_count++] = (struct span){start, size};
        start += size;
    }
}

void snapshot_init(struct instance *game)
{
    struct snapshots *all = game->snapshots = memset(allocate(sizeof *all), 0, sizeof *all);
    memcpy(all->constant_spans, ((struct span[]){CONSTANT_SPANS(game->nh)}),
           sizeof all->constant_spans);
    /* Used only with a level-generation seed, and then kept in the arena (variants.c). */
    struct span unused = {SPARE_GENERATORS(game->nh), SPARE_GENERATORS_SIZE};
    struct span gaps_by_address[] = {all->constant_spans[0], all->constant_spans[1], unused};
    char *start = game->nh.data_start;
    for (size_t i = 0; i < COUNT(gaps_by_address); i++) {
        add_pages(all, start, gaps_by_address[i].start);
        start = gaps_by_address[i].start + gaps_by_address[i].size;
    }
    add_pages(all, start, game->nh.data_end);
    add_pages(all, (char *)&game->world, (char *)(&game->world + 1));
    add_pages(all, game->window_layer, game->window_layer + WINDOW_LAYER_HEAD);
    add_pages(all, game->window_layer + WINDOW_LAYER_TAIL_START,
              game->window_layer + sizeof game->window_layer);
    snapshot_note_new_game(game);
    all->blank = snapshot_take(game);
}

void snapshot_restore_blank(struct instance *game)
{
    snapshot_restore(game, game->snapshots->blank);
}
