#include "instance/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "instance/guard.h"

#define FIRST_NUMBER 3
/* A game has fewer than 128 levels (global.h: xchar ledger numbers). */
#define MOST_FILES 160
#define LEVEL_FILE_SIZE (32 << 10)

struct contents {
    size_t owners, size, capacity;
    char bytes[];
};

struct entry {
    char name[sizeof world.descriptors->name];
    struct contents *contents;
};

struct folder {
    size_t owners, count;
    struct entry entries[MOST_FILES];
};

struct folder *live_folder;

/* The entry last looked up: a level is read and written in hundreds of small pieces. */
static size_t recent;

static void *resize(void *block, size_t size)
{
    guard_hold();
    if (!(block = realloc(block, size)))
        abort();
    guard_release();
    return block;
}

static void contents_release(struct contents *contents)
{
    if (contents && --contents->owners == 0) {
        guard_hold();
        free(contents);
        guard_release();
    }
}

struct folder *folder_retain(struct folder *folder)
{
    folder->owners++;
    return folder;
}

void folder_release(struct folder *folder)
{
    if (--folder->owners)
        return;
    for (size_t i = 0; i < folder->count; i++)
        contents_release(folder->entries[i].contents);
    free(folder);
}

static void own_folder(void)
{
    if (live_folder && live_folder->owners == 1)
        return;
    struct folder *copy = resize(NULL, sizeof *copy);
    copy->owners = 1;
    copy->count = live_folder ? live_folder->count : 0;
    for (size_t i = 0; i < copy->count; i++) {
        copy->entries[i] = live_folder->entries[i];
        if (copy->entries[i].contents)
            copy->entries[i].contents->owners++;
    }
    if (live_folder)
        live_folder->owners--;
    live_folder = copy;
}

static struct entry *find(const char *name)
{
    if (recent < live_folder->count && strcmp(live_folder->entries[recent].name, name) == 0)
        return &live_folder->entries[recent];
    for (recent = 0; recent < live_folder->count; recent++)
        if (strcmp(live_folder->entries[recent].name, name) == 0)
            return &live_folder->entries[recent];
    errno = ENOENT;
    return NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool create_empty(const char *name)
{
    own_folder();
    struct entry *entry = find(name);
    if (entry) {
        contents_release(entry->contents);
    } else if (live_folder->count < MOST_FILES && strlen(name) < sizeof entry->name) {
        entry = &live_folder->entries[live_folder->count++];
        strcpy(entry->name, name);
    } else {
        errno = ENOSPC;
        return false;
    }
    entry->contents = NULL;
    return true;
}

const char *file_contents(const char *name, size_t *size)
{
    struct entry *entry = find(name);
    *size = entry && entry->contents ? entry->contents->size : 0;
    return !entry ? NULL : entry->contents ? entry->contents->bytes : "";
}

struct descriptor *file_open(const char *path, int flags)
{
    const char *name = base_name(path);
    bool exists = find(name);
    if (!exists && !(flags & O_CREAT))
        return NULL;
    if ((!exists || flags & O_TRUNC) && !create_empty(name))
        return NULL;
    for (struct descriptor *file = world.descriptors; file < world.descriptors + DESCRIPTORS;
         file++)
        if (!file->open) {
            *file = (struct descriptor){.open = true, .append = flags & O_APPEND};
            strcpy(file->name, name);
            return file;
        }
    errno = EMFILE;
    return NULL;
}

size_t file_read(struct descriptor *file, void *bytes, size_t wanted)
{
    size_t size;
    const char *contents = file_contents(file->name, &size);
    if (file->position >= size)
        return 0;
    if (wanted > size - file->position)
        wanted = size - file->position;
    memcpy(bytes, contents + file->position, wanted);
    file->position += wanted;
    return wanted;
}

static struct contents *writable(struct entry *entry, size_t size)
{
    struct contents *old = entry->contents;
    bool private = old && old->owners == 1;
    if (private && old->capacity >= size)
        return old;
    size_t old_size = old ? old->size : 0;
    size_t capacity = (size > old_size ? size : old_size) + LEVEL_FILE_SIZE;
    struct contents *new = resize(private ? old : NULL, sizeof *new + capacity);
    if (old && !private) {
        memcpy(new->bytes, old->bytes, old_size);
        old->owners--;
    }
    *new = (struct contents){.owners = 1, .size = old_size, .capacity = capacity};
    return entry->contents = new;
}

void file_write(struct descriptor *file, const void *bytes, size_t size)
{
    own_folder();
    struct entry *entry = find(file->name);
    if (!entry)
        return; /* deleted while open */
    if (file->append)
        file_seek(file, 0, SEEK_END);
    struct contents *contents = writable(entry, file->position + size);
    if (file->position > contents->size)
        memset(contents->bytes + contents->size, 0, file->position - contents->size);
    memcpy(contents->bytes + file->position, bytes, size);
    file->position += size;
    if (file->position > contents->size)
        contents->size = file->position;
}

off_t file_seek(struct descriptor *file, off_t offset, int whence)
{
    size_t origin = whence == SEEK_CUR ? file->position : 0;
    if (whence == SEEK_END)
        file_contents(file->name, &origin);
    return file->position = origin + offset;
}

void file_install(const char *name, const void *bytes, size_t size)
{
    struct descriptor file = {0};
    strcpy(file.name, name);
    if (create_empty(name) && size)
        file_write(&file, bytes, size);
}

struct descriptor *file_numbered(int number)
{
    unsigned index = number - FIRST_NUMBER;
    if (index < DESCRIPTORS && world.descriptors[index].open)
        return &world.descriptors[index];
    errno = EBADF;
    return NULL;
}

static int on_open(const char *path, int flags)
{
    struct descriptor *file = file_open(path, flags);
    return file ? file - world.descriptors + FIRST_NUMBER : -1;
}

static int on_creat(const char *path)
{
    return on_open(path, O_CREAT | O_TRUNC);
}

static int on_close(int number)
{
    struct descriptor *file = file_numbered(number);
    return file ? (file->open = false) : -1;
}

static ssize_t on_read(int number, void *bytes, size_t size)
{
    struct descriptor *file = file_numbered(number);
    return file ? (ssize_t)file_read(file, bytes, size) : -1;
}

static ssize_t on_write(int number, const void *bytes, size_t size)
{
    struct descriptor *file = file_numbered(number);
    if (file)
        file_write(file, bytes, size);
    return file ? (ssize_t)size : -1;
}

static off_t on_lseek(int number, off_t offset, int whence)
{
    struct descriptor *file = file_numbered(number);
    return file ? file_seek(file, offset, whence) : -1;
}

static int on_access(const char *path)
{
    return find(base_name(path)) ? 0 : -1;
}

static int on_unlink(const char *path)
{
    if (on_access(path))
        return -1;
    own_folder();
    struct entry *entry = find(base_name(path));
    contents_release(entry->contents);
    *entry = live_folder->entries[--live_folder->count];
    return 0;
}

static int on_rename(const char *from, const char *to)
{
    on_unlink(to);
    own_folder();
    struct entry *entry = find(base_name(from));
    if (entry)
        snprintf(entry->name, sizeof entry->name, "%s", base_name(to));
    return entry ? 0 : -1;
}

const struct hook file_hooks[] = {FILE_HOOKS, {0}};
