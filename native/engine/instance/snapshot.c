#include "instance/snapshot.h"

#include <stdlib.h>

#include "instance/arena.h"
#include "instance/fence.h"
#include "instance/files.h"
#include "instance/world.h"

#define PAGE_SIZE 4096

struct world world;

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

static struct span fixed_pages[MOST_FIXED_PAGES];
static size_t fixed_page_count;

static struct span constant_spans[2];
static struct block *live_constants;

static struct snapshot *blank;
/* The snapshot last taken or restored, and whether the live state has moved on from it. */
static struct snapshot *base;
static bool touched;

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

static struct span page_span(size_t index)
{
    if (index < fixed_page_count)
        return fixed_pages[index];
    return (struct span){arena + (index - fixed_page_count) * PAGE_SIZE, PAGE_SIZE};
}

static char *saved_stack(struct snapshot *snapshot)
{
    return (char *)(snapshot->pages + snapshot->page_count);
}

static size_t stack_in_use(void)
{
    if (world.outcome != PLAYING || !*nh.current_nle_ctx)
        return 0;
    return stack_top - nle_generatorcontext(*nh.current_nle_ctx);
}

static void set_base(struct snapshot *snapshot)
{
    snapshot_retain(snapshot);
    if (base)
        snapshot_release(base);
    base = snapshot;
    touched = false;
}

void snapshot_touch(void)
{
    touched = true;
}

void snapshot_note_new_game(void)
{
    block_release(live_constants);
    struct span *spans = constant_spans;
    live_constants = allocate(sizeof *live_constants + spans[0].size + spans[1].size);
    live_constants->owners = 1;
    memcpy(live_constants->bytes, spans[0].start, spans[0].size);
    memcpy(live_constants->bytes + spans[0].size, spans[1].start, spans[1].size);
}

static void restore_constants(struct block *constants)
{
    struct span *spans = constant_spans;
    memcpy(spans[0].start, constants->bytes, spans[0].size);
    memcpy(spans[1].start, constants->bytes + spans[0].size, spans[1].size);
    block_release(live_constants);
    live_constants = block_retain(constants);
}

static struct block *save_page(size_t index)
{
    struct span live = page_span(index);
    if (base && index < base->page_count &&
        memcmp(base->pages[index]->bytes, live.start, live.size) == 0)
        return block_retain(base->pages[index]);
    struct block *page = allocate(sizeof *page + PAGE_SIZE);
    page->owners = 1;
    memcpy(page->bytes, live.start, live.size);
    return page;
}

struct snapshot *snapshot_take(void)
{
    if (base && !touched)
        return snapshot_retain(base);
    if (world.fence)
        fence_gather();
    size_t page_count = fixed_page_count + (world.arena_used + PAGE_SIZE - 1) / PAGE_SIZE;
    size_t stack_size = stack_in_use();
    struct snapshot *snapshot =
        allocate(sizeof *snapshot + page_count * sizeof(void *) + stack_size);
    *snapshot = (struct snapshot){
        .owners = 1,
        .page_count = page_count,
        .stack_size = stack_size,
        .folder = folder_retain(live_folder),
        .constants = block_retain(live_constants),
    };
    for (size_t i = 0; i < page_count; i++)
        snapshot->pages[i] = save_page(i);
    memcpy(saved_stack(snapshot), stack_top - stack_size, stack_size);
    set_base(snapshot);
    return snapshot;
}

void snapshot_restore(struct snapshot *snapshot)
{
    if (snapshot == base && !touched)
        return;
    for (size_t i = 0; i < snapshot->page_count; i++) {
        if (!touched && i < base->page_count && base->pages[i] == snapshot->pages[i])
            continue;
        struct span live = page_span(i);
        memcpy(live.start, snapshot->pages[i]->bytes, live.size);
    }
    memcpy(stack_top - snapshot->stack_size, saved_stack(snapshot), snapshot->stack_size);
    if (snapshot->constants != live_constants)
        restore_constants(snapshot->constants);
    folder_retain(snapshot->folder);
    folder_release(live_folder);
    live_folder = snapshot->folder;
    if (world.fence)
        fence_scatter();
    set_base(snapshot);
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    snapshot->owners++;
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    if (--snapshot->owners)
        return;
    for (size_t i = 0; i < snapshot->page_count; i++)
        block_release(snapshot->pages[i]);
    block_release(snapshot->constants);
    folder_release(snapshot->folder);
    free(snapshot);
}

static void add_pages(char *start, char *end)
{
    while (start < end) {
        size_t size = PAGE_SIZE - (uintptr_t)start % 64; /* whole cache lines after the first */
        if (size > (size_t)(end - start))
            size = end - start;
        fixed_pages[fixed_page_count++] = (struct span){start, size};
        start += size;
    }
}

void snapshot_init(void)
{
    memcpy(constant_spans, ((struct span[]){CONSTANT_SPANS(nh)}), sizeof constant_spans);
    /* Used only with a level-generation seed, and then kept in the arena (variants.c). */
    struct span unused = {SPARE_GENERATORS(nh), SPARE_GENERATORS_SIZE};
    struct span gaps_by_address[] = {constant_spans[0], constant_spans[1], unused};
    char *start = nh.data_start;
    for (size_t i = 0; i < COUNT(gaps_by_address); i++) {
        add_pages(start, gaps_by_address[i].start);
        start = gaps_by_address[i].start + gaps_by_address[i].size;
    }
    add_pages(start, nh.data_end);
    add_pages((char *)&world, (char *)(&world + 1));
    add_pages(window_layer, window_layer + WINDOW_LAYER_HEAD);
    add_pages(window_layer + WINDOW_LAYER_TAIL_START, window_layer + sizeof window_layer);
    snapshot_note_new_game();
    blank = snapshot_take();
}

void snapshot_restore_blank(void)
{
    snapshot_restore(blank);
}
