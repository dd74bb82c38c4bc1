#include "hooks/descriptors.h"

#include <errno.h>
#include <fcntl.h>

#include "instance/files.h"
#include "instance/running.h"

#define FIRST_NUMBER 3

/* The open file with this number, or NULL. It is also that file's FILE * (streams.c). */
static struct descriptor *numbered(int number)
{
    unsigned index = number - FIRST_NUMBER;
    if (index < DESCRIPTORS && running->world.descriptors[index].open)
        return &running->world.descriptors[index];
    errno = EBADF;
    return NULL;
}

static int on_open(const char *path, int flags)
{
    struct descriptor *file = file_open(running, path, flags);
    return file ? file - running->world.descriptors + FIRST_NUMBER : -1;
}

static int on_creat(const char *path)
{
    return on_open(path, O_CREAT | O_TRUNC);
}

static int on_close(int number)
{
    struct descriptor *file = numbered(number);
    return file ? (file->open = false) : -1;
}

static ssize_t on_read(int number, void *bytes, size_t size)
{
    struct descriptor *file = numbered(number);
    return file ? (ssize_t)file_read(running, file, bytes, size) : -1;
}

static ssize_t on_write(int number, const void *bytes, size_t size)
{
    struct descriptor *file = numbered(number);
    if (file)
        file_write(running, file, bytes, size);
    return file ? (ssize_t)size : -1;
}

static off_t on_lseek(int number, off_t offset, int whence)
{
    struct descriptor *file = numbered(number);
    return file ? file_seek(running, file, offset, whence) : -1;
}

static int on_access(const char *path)
{
    return file_exists(running, path) ? 0 : -1;
}

static int on_unlink(const char *path)
{
    return file_remove(running, path) ? 0 : -1;
}

static int on_rename(const char *from, const char *to)
{
    return file_rename(running, from, to) ? 0 : -1;
}

const struct hook descriptor_hooks[] = {DESCRIPTOR_HOOKS, {0}};
