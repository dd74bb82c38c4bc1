#include "disk.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "snapshots.h"

enum { MOST_MAPPED = 512 };

const char *disk_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static struct file *named(const char *name)
{
    for (struct file *file = WORLD->files; file < WORLD->files + MOST_FILES; file++)
        if (*file->name == *name && !strncmp(file->name, name, sizeof file->name - 1))
            return file;
    return NULL;
}

struct file *disk_find(const char *path)
{
    return *disk_name_of(path) ? named(disk_name_of(path)) : NULL;
}

/* Pages are numbered from 1, and chained through `next_page`. */
void disk_remove(struct file *file)
{
    for (uint32_t page = file->first_page, next; page; page = next) {
        next = WORLD->next_page[page];
        WORLD->next_page[page] = WORLD->first_free_page;
        WORLD->first_free_page = page;
    }
    *file = (struct file){0};
}

struct file *disk_create(const char *path)
{
    struct file *file = disk_find(path) ?: named("");
    if (file) {
        disk_remove(file);
        const char *name = disk_name_of(path);
        memcpy(file->name, name, strnlen(name, sizeof file->name - 1));
    }
    return file;
}

static char *page_to_write(uint32_t page)
{
    snapshots_note_write(page - 1);
    return DISK + (page - 1) * PAGE;
}

static uint32_t new_page(void)
{
    uint32_t page = WORLD->first_free_page;
    if (page)
        WORLD->first_free_page = WORLD->next_page[page];
    else if (WORLD->disk_pages_used + 1 < DISK_PAGES)
        page = ++WORLD->disk_pages_used;
    else
        return 0;
    WORLD->next_page[page] = 0;
    memset(page_to_write(page), 0, PAGE);
    return page;
}

/* It is added if the file is too short. 0 if there is no room. */
static uint32_t page_at(struct file *file, size_t position)
{
    uint32_t page = file->first_page ?: (file->first_page = new_page());
    for (; page && position >= PAGE; position -= PAGE)
        page = WORLD->next_page[page] ?: (WORLD->next_page[page] = new_page());
    return page;
}

static size_t part_in_page(size_t position, size_t size)
{
    return size < PAGE - position % PAGE ? size : PAGE - position % PAGE;
}

size_t disk_read(const struct file *file, size_t position, char *bytes, size_t size)
{
    size_t left = position < file->size ? file->size - position : 0, done = 0;
    size = size < left ? size : left;
    for (size_t part; done < size; done += part, position += part) {
        const char *page = DISK + (page_at((struct file *)file, position) - 1) * PAGE;
        memcpy(bytes + done, page + position % PAGE, part = part_in_page(position, size - done));
    }
    return size;
}

size_t disk_write(struct file *file, size_t position, const char *bytes, size_t size)
{
    size_t done = 0;
    for (uint32_t page; done < size && (page = page_at(file, position));) {
        size_t part = part_in_page(position, size - done);
        memcpy(page_to_write(page) + position % PAGE, bytes + done, part);
        done += part, position += part;
        file->size = position > file->size ? position : file->size;
    }
    return done;
}

/* Bones, saved games (which begin with a user's number), levels, locks and news (files.c). */
bool disk_hides(const char *path)
{
    static const char *const patterns[] = {
        "bon*", "[0-9]*", "*.[0-9]", "*.[0-9][0-9]", "*_lock", "news",
    };
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (!fnmatch(patterns[i], disk_name_of(path), 0))
            return true;
    return false;
}

const char *disk_map(const char *path, size_t *size)
{
    static struct mapping {
        char path[256];
        const char *bytes;
        size_t size;
    } mappings[MOST_MAPPED];
    struct mapping *it = mappings;
    while (it < mappings + MOST_MAPPED && it->bytes && strcmp(it->path, path))
        it++;
    if (it == mappings + MOST_MAPPED || strlen(path) >= sizeof it->path || disk_hides(path))
        return NULL;
    if (!it->bytes) {
        struct stat facts;
        long descriptor = syscall(SYS_open, path, O_RDONLY | O_NONBLOCK);
        if (descriptor < 0)
            return NULL;
        if (!syscall(SYS_fstat, descriptor, &facts) && S_ISREG(facts.st_mode)) {
            void *bytes = mmap(NULL, facts.st_size ?: 1, PROT_READ, MAP_PRIVATE, descriptor, 0);
            it->bytes = bytes == MAP_FAILED ? NULL : bytes;
            it->size = facts.st_size;
            strcpy(it->path, path);
        }
        syscall(SYS_close, descriptor);
    }
    *size = it->size;
    return it->bytes;
}
