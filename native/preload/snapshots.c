#include "snapshots.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "image.h"
#include "world.h"

enum { MOST_SLOTS = 1 << 20, POOL_PAGES = 1 << 21, PER_TABLE = PAGE / sizeof(uint32_t) };
enum { ON_DISK, ON_STACK, IN_HEAP, FIRST_SEGMENT, MOST_RANGES = FIRST_SEGMENT + MOST_SEGMENTS };

typedef uint32_t page_id; /* in the pool; 0 is none */

/* It fits in a page. Each range has a stretch of the entries of the tables. */
struct snapshot {
    uint32_t starts[MOST_RANGES + 1];
    page_id tables[PER_TABLE - MOST_RANGES - 1];
};

/* libc's heap is no use here, since its variables go back with the game. */
static char (*pool)[PAGE];
static uint32_t users[POOL_PAGES]; /* for a free page, the next one */
static page_id slots[MOST_SLOTS], first_free, pages_made, latest;
static bool is_written[DISK_PAGES]; /* since `latest` */

static page_id new_page(void)
{
    if (!pool)
        pool = mmap(NULL, (size_t)POOL_PAGES * PAGE, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    page_id page = first_free ?: ++pages_made;
    if (pool == MAP_FAILED || page >= POOL_PAGES)
        syscall(SYS_exit_group, ENOMEM);
    first_free = first_free ? users[page] : 0;
    users[page] = 1;
    return page;
}

static void release_page(page_id page)
{
    if (!--users[page])
        users[page] = first_free, first_free = page;
}

static struct snapshot *snapshot_in(page_id page)
{
    return (struct snapshot *)pool[page];
}

static page_id *entry(page_id snapshot, size_t index)
{
    return (page_id *)pool[snapshot_in(snapshot)->tables[index / PER_TABLE]] + index % PER_TABLE;
}

static page_id page_held(page_id snapshot, size_t range, size_t index)
{
    if (!snapshot)
        return 0;
    const uint32_t *starts = snapshot_in(snapshot)->starts;
    return starts[range] + index < starts[range + 1] ? *entry(snapshot, starts[range] + index) : 0;
}

static size_t range_count(void)
{
    return FIRST_SEGMENT + image.segment_count;
}

static char *live_page(size_t range, size_t index)
{
    if (range == ON_STACK)
        return STACK_TOP - (index + 1) * PAGE;
    char *start = range == ON_DISK   ? DISK
                  : range == IN_HEAP ? (char *)WORLD
                                     : image.segments[range - FIRST_SEGMENT].start;
    return start + index * PAGE;
}

static size_t live_page_count(size_t range)
{
    char *bottom = (char *)WORLD->context.uc_mcontext.gregs[REG_RSP];
    switch (range) {
    case ON_DISK:
        return WORLD->disk_pages_used;
    case ON_STACK:
        return WORLD->stage <= PLAYING ? (STACK_TOP - bottom) / PAGE + 1 : 0;
    case IN_HEAP:
        return (HEAP + WORLD->heap_used - (char *)WORLD) / PAGE + 1;
    default:
        return image.segments[range - FIRST_SEGMENT].pages;
    }
}

static void release(page_id snapshot)
{
    if (snapshot && users[snapshot] == 1) {
        size_t count = snapshot_in(snapshot)->starts[range_count()];
        for (size_t i = 0; i < count; i++)
            release_page(*entry(snapshot, i));
        for (size_t i = 0; i < count; i += PER_TABLE)
            release_page(snapshot_in(snapshot)->tables[i / PER_TABLE]);
    }
    if (snapshot)
        release_page(snapshot);
}

static void make_latest(page_id snapshot)
{
    users[snapshot]++;
    release(latest);
    latest = snapshot;
    memset(is_written, 0, sizeof is_written);
}

static page_id keep_page(size_t range, size_t index)
{
    const char *live = live_page(range, index);
    page_id page = page_held(latest, range, index);
    if (page && (range == ON_DISK ? !is_written[index] : !memcmp(pool[page], live, PAGE)))
        return users[page]++, page;
    page = new_page();
    memcpy(pool[page], live, PAGE);
    return page;
}

void snapshots_hold(uint32_t slot)
{
    page_id snapshot = slots[slot] = new_page();
    size_t count = snapshot_in(snapshot)->starts[0] = 0;
    for (size_t range = 0; range < range_count(); range++) {
        for (size_t i = 0, pages = live_page_count(range); i < pages; i++, count++) {
            if (count % PER_TABLE == 0)
                snapshot_in(snapshot)->tables[count / PER_TABLE] = new_page();
            *entry(snapshot, count) = keep_page(range, i);
        }
        snapshot_in(snapshot)->starts[range + 1] = count;
    }
    make_latest(snapshot);
}

void snapshots_restore(uint32_t slot)
{
    page_id snapshot = slots[slot], page;
    for (size_t range = 0; range < range_count(); range++)
        for (size_t i = 0; (page = page_held(snapshot, range, i)); i++)
            if (range != ON_DISK || is_written[i] || page != page_held(latest, range, i))
                memcpy(live_page(range, i), pool[page], PAGE);
    make_latest(snapshot);
}

void snapshots_forget(uint32_t slot)
{
    release(slots[slot]);
    slots[slot] = 0;
}

void snapshots_note_write(size_t disk_page)
{
    is_written[disk_page] = true;
}
