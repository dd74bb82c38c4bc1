#include "instance/delta.h"

#include "instance/files.h"

#define WORD 8

/* A delta is a row of these, each followed by its `size` bytes, unless it is ZEROS. */
struct change {
    uint32_t place; /* an offset from the instance */
    uint32_t size : 29;
    enum { BYTES, ZEROS, CONSTANTS_DONE, FILE_NAME, FILE_BYTES, FILE_REMOVED } kind : 3;
};

struct writer {
    struct instance *home;
    struct log *delta;
    bool fits;
};

static void add(struct writer *out, struct change change, const void *bytes)
{
    out->fits &= log_append(out->home, out->delta, &change, sizeof change) &&
                 (!bytes || log_append(out->home, out->delta, bytes, change.size));
}

static bool word_differs(const char *old, const char *new, size_t at)
{
    static const char ZERO[WORD];
    return memcmp(old ? old + at : ZERO, new + at, WORD);
}

/* With no `old`, the part is new. */
static void add_part(struct writer *out, const char *old, struct part new)
{
    uint32_t place = new.live - (char *)out->home;
    if (old && (old == new.saved || memcmp(old, new.saved, new.size) == 0))
        return;
    if (!old)
        add(out, (struct change){place, new.size, ZEROS}, NULL);
    for (size_t start = 0, end; start < new.size; start = end + WORD) {
        for (end = start; end < new.size && word_differs(old, new.saved, end);)
            end += WORD;
        if (end > start)
            add(out, (struct change){place + start, end - start, BYTES}, new.saved + start);
    }
}

/* A stack grows down, so it is the ends of two that line up. */
static void add_stack(struct writer *out, struct part old, struct part new)
{
    size_t common = old.size < new.size ? old.size : new.size, more = new.size - common;
    add_part(out, NULL, (struct part){new.live, new.saved, more});
    add_part(out, old.saved + old.size - common,
             (struct part){new.live + more, new.saved + more, common});
}

static void add_files(struct writer *out, const struct folder *old, const struct folder *new)
{
    const char *name;
    size_t old_size, size;
    for (size_t i = 0; (name = folder_file_name(old, i)); i++)
        if (!folder_file(new, name, &size))
            add(out, (struct change){0, strlen(name) + 1, FILE_REMOVED}, name);
    for (size_t i = 0; (name = folder_file_name(new, i)); i++) {
        const char *before = folder_file(old, name, &old_size);
        const char *bytes = folder_file(new, name, &size);
        if (!before || size != old_size || (before != bytes && memcmp(before, bytes, size))) {
            add(out, (struct change){0, strlen(name) + 1, FILE_NAME}, name);
            add(out, (struct change){0, size, FILE_BYTES}, bytes);
        }
    }
}

bool delta_write(struct instance *home, struct snapshot *base, struct snapshot *changed,
                 struct log *delta)
{
    struct writer out = {home, delta, true};
    for (size_t i = 0; i < snapshot_part_count(changed); i++) {
        if (i == CONSTANT_PARTS && delta->size)
            add(&out, (struct change){.kind = CONSTANTS_DONE}, NULL);
        add_part(&out, i < snapshot_part_count(base) ? snapshot_part(home, base, i).saved : NULL,
                 snapshot_part(home, changed, i));
    }
    add_stack(&out, snapshot_stack(home, base), snapshot_stack(home, changed));
    if (snapshot_folder(base) != snapshot_folder(changed))
        add_files(&out, snapshot_folder(base), snapshot_folder(changed));
    return out.fits;
}

void delta_apply(struct instance *home, const char *delta, size_t size)
{
    const char *name = NULL;
    snapshot_touch(home);
    for (const char *next = delta; next < delta + size;) {
        struct change change;
        memcpy(&change, next, sizeof change);
        next += sizeof change;
        switch (change.kind) {
        case BYTES: memcpy((char *)home + change.place, next, change.size); break;
        case ZEROS: memset((char *)home + change.place, 0, change.size); continue;
        case CONSTANTS_DONE: snapshot_note_new_game(home); break;
        case FILE_NAME: name = next; break;
        case FILE_BYTES: file_install(home, name, next, change.size); break;
        case FILE_REMOVED: file_remove(home, next); break;
        }
        next += change.size;
    }
}
