#include "instance/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "instance/escape.h"
#include "instance/owners.h"

/* A game has fewer than 128 levels (global.h: xchar ledger numbers). */
#define MOST_FILES 160
#define LEVEL_FILE_SIZE (32 << 10)

struct contents {
    atomic_size_t owners;
    size_t size, capacity;
    char bytes[];
};

struct entry {
    char name[FILE_NAME_SIZE];
    struct contents *contents;
};

struct folder {
    atomic_size_t owners;
    size_t count;
    struct entry entries[MOST_FILES];
};

static void *resize(struct instance *game, void *block, size_t size)
{
    escape_defer(game);
    if (!(block = realloc(block, size)))
        abort();
    escape_allow(game);
    return block;
}

static void contents_release(struct instance *game, struct contents *contents)
{
    if (contents && drop_owner(&contents->owners)) {
        escape_defer(game);
        free(contents);
        escape_allow(game);
    }
}

struct folder *folder_retain(struct folder *folder)
{
    add_owner(&folder->owners);
    return folder;
}

void folder_release(struct instance *game, struct folder *folder)
{
    if (!drop_owner(&folder->owners))
        return;
    for (size_t i = 0; i < folder->count; i++)
        contents_release(game, folder->entries[i].contents);
    escape_defer(game);
    free(folder);
    escape_allow(game);
}

const char *folder_file_name(const struct folder *folder, size_t index)
{
    return index < folder->count ? folder->entries[index].name : NULL;
}

static const char *bytes_of(const struct entry *entry, size_t *size)
{
    *size = entry && entry->contents ? entry->contents->size : 0;
    return !entry ? NULL : entry->contents ? entry->contents->bytes : "";
}

const char *folder_file(const struct folder *folder, const char *name, size_t *size)
{
    const struct entry *entry = folder->entries, *end = entry + folder->count;
    while (entry < end && strcmp(entry->name, name))
        entry++;
    return bytes_of(entry < end ? entry : NULL, size);
}

static void own_folder(struct instance *game)
{
    if (game->folder && game->folder->owners == 1)
        return;
    struct folder *copy = resize(game, NULL, sizeof *copy);
    copy->owners = 1;
    copy->count = game->folder ? game->folder->count : 0;
    for (size_t i = 0; i < copy->count; i++) {
        copy->entries[i] = game->folder->entries[i];
        if (copy->entries[i].contents)
            add_owner(&copy->entries[i].contents->owners);
    }
    if (game->folder)
        folder_release(game, game->folder);
    game->folder = copy;
}

static struct entry *find(struct instance *game, const char *name)
{
    struct folder *folder = game->folder;
    size_t *recent = &game->recent_file;
    if (*recent < folder->count && strcmp(folder->entries[*recent].name, name) == 0)
        return &folder->entries[*recent];
    for (*recent = 0; *recent < folder->count; ++*recent)
        if (strcmp(folder->entries[*recent].name, name) == 0)
            return &folder->entries[*recent];
    errno = ENOENT;
    return NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool create_empty(struct instance *game, const char *name)
{
    own_folder(game);
    struct entry *entry = find(game, name);
    if (entry) {
        contents_release(game, entry->contents);
    } else if (game->folder->count < MOST_FILES && strlen(name) < sizeof entry->name) {
        entry = &game->folder->entries[game->folder->count++];
        strcpy(entry->name, name);
    } else {
        errno = ENOSPC;
        return false;
    }
    entry->contents = NULL;
    return true;
}

const char *file_contents(struct instance *game, const char *name, size_t *size)
{
    return bytes_of(find(game, name), size);
}

struct descriptor *file_open(struct instance *game, const char *path, int flags)
{
    const char *name = base_name(path);
    bool exists = find(game, name);
    if (!exists && !(flags & O_CREAT))
        return NULL;
    if ((!exists || flags & O_TRUNC) && !create_empty(game, name))
        return NULL;
    struct descriptor *descriptors = game->world.descriptors;
    for (struct descriptor *file = descriptors; file < descriptors + DESCRIPTORS; file++)
        if (!file->open) {
            *file = (struct descriptor){.open = true, .append = flags & O_APPEND};
            strcpy(file->name, name);
            return file;
        }
    errno = EMFILE;
    return NULL;
}

size_t file_read(struct instance *game, struct descriptor *file, void *bytes, size_t wanted)
{
    size_t size;
    const char *contents = file_contents(game, file->name, &size);
    if (file->position >= size)
        return 0;
    if (wanted > size - file->position)
        wanted = size - file->position;
    memcpy(bytes, contents + file->position, wanted);
    file->position += wanted;
    return wanted;
}

static struct contents *writable(struct instance *game, struct entry *entry, size_t size)
{
    struct contents *old = entry->contents;
    bool private = old && old->owners == 1;
    if (private && old->capacity >= size)
        return old;
    size_t old_size = old ? old->size : 0;
    size_t capacity = (size > old_size ? size : old_size) + LEVEL_FILE_SIZE;
    struct contents *new = resize(game, private ? old : NULL, sizeof *new + capacity);
    if (old && !private) {
        memcpy(new->bytes, old->bytes, old_size);
        contents_release(game, old);
    }
    *new = (struct contents){.owners = 1, .size = old_size, .capacity = capacity};
    return entry->contents = new;
}

void file_write(struct instance *game, struct descriptor *file, const void *bytes, size_t size)
{
    own_folder(game);
    struct entry *entry = find(game, file->name);
    if (!entry)
        return; /* deleted while open */
    if (file->append)
        file_seek(game, file, 0, SEEK_END);
    struct contents *contents = writable(game, entry, file->position + size);
    if (file->position > contents->size)
        memset(contents->bytes + contents->size, 0, file->position - contents->size);
    memcpy(contents->bytes + file->position, bytes, size);
    file->position += size;
    if (file->position > contents->size)
        contents->size = file->position;
}

off_t file_seek(struct instance *game, struct descriptor *file, off_t offset, int whence)
{
    size_t origin = whence == SEEK_CUR ? file->position : 0;
    if (whence == SEEK_END)
        file_contents(game, file->name, &origin);
    return file->position = origin + offset;
}

void file_install(struct instance *game, const char *name, const void *bytes, size_t size)
{
    struct descriptor file = {0};
    strcpy(file.name, name);
    if (create_empty(game, name) && size)
        file_write(game, &file, bytes, size);
}

bool file_exists(struct instance *game, const char *path)
{
    return find(game, base_name(path));
}

bool file_remove(struct instance *game, const char *path)
{
    if (!file_exists(game, path))
        return false;
    own_folder(game);
    struct entry *entry = find(game, base_name(path));
    contents_release(game, entry->contents);
    *entry = game->folder->entries[--game->folder->count];
    return true;
}

bool file_rename(struct instance *game, const char *from, const char *to)
{
    file_remove(game, to);
    own_folder(game);
    struct entry *entry = find(game, base_name(from));
    if (entry)
        snprintf(entry->name, sizeof entry->name, "%s", base_name(to));
    return entry;
}
