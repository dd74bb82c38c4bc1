#include "instance/snapshot.h"

#include <stdlib.h>

#include "instance/fence.h"
#include "instance/files.h"
#include "instance/owners.h"
#include "instance/window.h"

#define PAGE_SIZE 4096

struct span {
    char *start;
    size_t size;
    bool is_random; /* so a word of it that looks like a pointer is none */
};

struct block {
    atomic_size_t owners;
    _Alignas(16) char bytes[];
};

struct snapshot {
    atomic_size_t owners;
    size_t page_count, stack_size;
    struct folder *folder;
    struct block *constants;
    struct block *pages[]; /* then the bytes of the stack */
};

struct snapshots {
    struct span fixed_pages[MOST_FIXED_PAGES];
    size_t fixed_page_count;

    struct span constant_spans[CONSTANT_PARTS];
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
    add_owner(&block->owners);
    return block;
}

static void block_release(struct block *block)
{
    if (block && drop_owner(&block->owners))
        free(block);
}

static struct span page_span(struct instance *game, size_t index)
{
    struct snapshots *all = game->snapshots;
    if (index < all->fixed_page_count)
        return all->fixed_pages[index];
    char *start = game->arena + (index - all->fixed_page_count) * PAGE_SIZE;
    return (struct span){start, PAGE_SIZE, false};
}

static bool needs_translating(struct instance *game, struct span live)
{
    return game->home != game && !live.is_random;
}

/* Between a live span and its saved form, either way. */
static void transfer(struct instance *game, struct span live, void *to, const void *from)
{
    if (needs_translating(game, live))
        window_translate(to, from, live.size, (uintptr_t)game, (uintptr_t)game->home);
    else
        memcpy(to, from, live.size);
}

static void save(struct instance *game, struct span live, void *saved)
{
    transfer(game, live, saved, live.start);
}

static void load(struct instance *game, struct span live, const void *saved)
{
    transfer(game, live, live.start, saved);
}

static struct span stack_span(struct instance *game, size_t size)
{
    return (struct span){game->stack_top - size, size, false};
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
    save(game, spans[0], all->live_constants->bytes);
    save(game, spans[1], all->live_constants->bytes + spans[0].size);
}

static void restore_constants(struct instance *game, struct block *constants)
{
    struct snapshots *all = game->snapshots;
    struct span *spans = all->constant_spans;
    load(game, spans[0], constants->bytes);
    load(game, spans[1], constants->bytes + spans[0].size);
    block_release(all->live_constants);
    all->live_constants = block_retain(constants);
}

static struct block *save_page(struct instance *game, size_t index)
{
    struct snapshots *all = game->snapshots;
    struct span live = page_span(game, index);
    _Alignas(64) char translated[PAGE_SIZE];
    if (needs_translating(game, live)) {
        save(game, live, translated);
        live.start = translated;
    }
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
    save(game, stack_span(game, stack_size), saved_stack(snapshot));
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
        load(game, page_span(game, i), snapshot->pages[i]->bytes);
    }
    load(game, stack_span(game, snapshot->stack_size), saved_stack(snapshot));
    if (snapshot->constants != all->live_constants)
        restore_constants(game, snapshot->constants);
    folder_retain(snapshot->folder);
    if (game->folder)
        folder_release(game, game->folder);
    game->folder = snapshot->folder;
    if (game->world.fence)
        fence_scatter(game);
    set_base(game, snapshot);
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    add_owner(&snapshot->owners);
    return snapshot;
}

void snapshot_release(struct instance *game, struct snapshot *snapshot)
{
    if (!drop_owner(&snapshot->owners))
        return;
    for (size_t i = 0; i < snapshot->page_count; i++)
        block_release(snapshot->pages[i]);
    block_release(snapshot->constants);
    folder_release(game, snapshot->folder);
    free(snapshot);
}

size_t snapshot_part_count(const struct snapshot *snapshot)
{
    return CONSTANT_PARTS + snapshot->page_count;
}

struct part snapshot_part(struct instance *game, struct snapshot *snapshot, size_t index)
{
    struct span *constants = game->snapshots->constant_spans;
    if (index < CONSTANT_PARTS)
        return (struct part){constants[index].start,
                             snapshot->constants->bytes + index * constants[0].size,
                             constants[index].size};
    struct span live = page_span(game, index - CONSTANT_PARTS);
    return (struct part){live.start, snapshot->pages[index - CONSTANT_PARTS]->bytes, live.size};
}

struct part snapshot_stack(struct instance *game, struct snapshot *snapshot)
{
    struct span live = stack_span(game, snapshot->stack_size);
    return (struct part){live.start, saved_stack(snapshot), live.size};
}

const struct folder *snapshot_folder(const struct snapshot *snapshot)
{
    return snapshot->folder;
}

static void add_pages(struct snapshots *all, char *start, char *end, bool is_random)
{
    while (start < end) {
        size_t size = PAGE_SIZE - (uintptr_t)start % 64; /* whole cache lines after the first */
        if (size > (size_t)(end - start))
            size = end - start;
        all->fixed_pages[all->fixed_page_count++] = (struct span){start, size, is_random};
        start += size;
    }
}

static int by_address(const void *one, const void *other)
{
    return ((const struct span *)one)->start < ((const struct span *)other)->start ? -1 : 1;
}

/* Only a game in a window can have a seed for its levels, or move to another instance. */
static void add_library_pages(struct instance *game)
{
    struct snapshots *all = game->snapshots;
    struct span apart[] = {
        all->constant_spans[0],
        all->constant_spans[1],
        {SPARE_GENERATORS(game->nh), SPARE_GENERATORS_SIZE, game->in_window},
        {(char *)&game->nh.rnglist[0].state, sizeof(struct generator), true},
        {(char *)&game->nh.rnglist[1].state, sizeof(struct generator), true},
    };
    size_t count = game->in_window ? COUNT(apart) : COUNT(apart) - 2;
    qsort(apart, count, sizeof *apart, by_address);
    char *start = game->nh.data_start;
    for (struct span *next = apart; next < apart + count; next++) {
        add_pages(all, start, next->start, false);
        start = next->start + next->size;
        if (next->is_random)
            add_pages(all, next->start, start, true);
    }
    add_pages(all, start, game->nh.data_end, false);
}

void snapshot_init(struct instance *game)
{
    struct snapshots *all = game->snapshots = memset(allocate(sizeof *all), 0, sizeof *all);
    memcpy(all->constant_spans, ((struct span[]){CONSTANT_SPANS(game->nh)}),
           sizeof all->constant_spans);
    add_library_pages(game);
    add_pages(all, (char *)&game->world, (char *)(&game->world + 1), false);
    add_pages(all, game->window_layer, game->window_layer + WINDOW_LAYER_HEAD, false);
    add_pages(all, game->window_layer + WINDOW_LAYER_TAIL_START,
              game->window_layer + sizeof game->window_layer, false);
    all->touched = true;
    if (game->home == game) {
        snapshot_note_new_game(game);
        all->blank = snapshot_take(game);
    } else {
        snapshot_restore(game, all->blank = snapshot_blank(game->home));
    }
}

struct snapshot *snapshot_blank(struct instance *game)
{
    return game->snapshots->blank;
}

void snapshot_restore_blank(struct instance *game)
{
    snapshot_restore(game, game->snapshots->blank);
}
