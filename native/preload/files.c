/* Descriptors and paths, in place of libc's. Nothing real is ever written. */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "disk.h"
#include "faults.h"
#include "files.h"
#include "image.h"
#include "keyboard.h"
#include "luck.h"
#include "screen.h"

static const char entropy[] = "entropy";

static int fail(int cause)
{
    errno = cause;
    return -1;
}

struct descriptor *files_descriptor(int number)
{
    bool is_ours = image.is_hosted && (unsigned)(number - FIRST_DESCRIPTOR) < MOST_DESCRIPTORS;
    struct descriptor *it = is_ours ? &WORLD->descriptors[number - FIRST_DESCRIPTOR] : NULL;
    return it && it->is_open ? it : NULL;
}

EXPORTED int open(const char *path, int flags, ...)
{
    if (!image.is_hosted)
        return syscall(SYS_open, path, flags & ~(O_ACCMODE | O_CREAT | O_TRUNC));
    struct descriptor *it = WORLD->descriptors;
    struct descriptor opened = {.is_open = true, .appends = flags & O_APPEND};
    while (it->is_open)
        if (++it == WORLD->descriptors + MOST_DESCRIPTORS)
            return fail(EMFILE);
    opened.file = disk_find(path);
    if (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random")) {
        opened.mapped = entropy;
    } else if (opened.file && flags & O_CREAT && flags & O_EXCL) {
        return fail(EEXIST);
    } else if (opened.file ? flags & O_TRUNC : flags & O_CREAT) {
        if (!(opened.file = disk_create(path)))
            return fail(ENOSPC);
    } else if (!opened.file && !(opened.mapped = disk_map(path, &opened.outer.size))) {
        return fail(ENOENT);
    }
    *it = opened;
    it->file = it->mapped ? &it->outer : it->file;
    return FIRST_DESCRIPTOR + (it - WORLD->descriptors);
}
ALSO_NAMED(open64, open);

EXPORTED int __open_2(const char *path, int flags)
{
    return open(path, flags);
}

EXPORTED int __open64_2(const char *path, int flags)
{
    return open(path, flags);
}

EXPORTED int creat(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
ALSO_NAMED(creat64, creat);

EXPORTED int close(int number)
{
    struct descriptor *it = files_descriptor(number);
    if (!it)
        return image.is_hosted ? fail(EBADF) : syscall(SYS_close, number);
    *it = (struct descriptor){0};
    return 0;
}

EXPORTED ssize_t read(int number, void *bytes, size_t size)
{
    struct descriptor *it = files_descriptor(number);
    if (!image.is_hosted)
        return syscall(SYS_read, number, bytes, size);
    if (number == STDIN_FILENO && size)
        return *(char *)bytes = keyboard_wait(), 1;
    if (!it)
        return fail(EBADF);
    if (it->mapped == entropy) {
        uint64_t word = luck_draw();
        memcpy(bytes, &word, size = size < sizeof word ? size : sizeof word);
    } else if (it->mapped) {
        size_t left = it->position < it->outer.size ? it->outer.size - it->position : 0;
        memcpy(bytes, it->mapped + it->position, size = size < left ? size : left);
    } else {
        size = disk_read(it->file, it->position, bytes, size);
    }
    it->position += size;
    return size;
}

EXPORTED ssize_t __read_chk(int number, void *bytes, size_t size, size_t room)
{
    if (size > room)
        faults_stop(CRASHED, "buffer overflow");
    return read(number, bytes, size);
}

EXPORTED ssize_t write(int number, const void *bytes, size_t size)
{
    struct descriptor *it = files_descriptor(number);
    if (!image.is_hosted)
        return syscall(SYS_write, number, bytes, size);
    if (number == STDOUT_FILENO || number == STDERR_FILENO)
        return screen_print(bytes, size), size;
    if (!it || it->mapped)
        return fail(EBADF);
    it->position = it->appends ? it->file->size : it->position;
    size_t done = disk_write(it->file, it->position, bytes, size);
    it->position += done;
    return done || !size ? (ssize_t)done : fail(ENOSPC);
}

EXPORTED off_t lseek(int number, off_t offset, int whence)
{
    struct descriptor *it = files_descriptor(number);
    if (!it)
        return image.is_hosted ? fail(ESPIPE) : syscall(SYS_lseek, number, offset, whence);
    offset += whence == SEEK_CUR ? it->position : whence == SEEK_END ? it->file->size : 0;
    return offset < 0 ? fail(EINVAL) : (off_t)(it->position = offset);
}
ALSO_NAMED(lseek64, lseek);

/* Its only use is to lock the scores (files.c: lock_file). */
EXPORTED int fcntl(int number, int command, ...)
{
    (void)number, (void)command;
    return 0;
}
ALSO_NAMED(fcntl64, fcntl);

static int describe(const struct file *file, struct stat *facts)
{
    *facts = (struct stat){.st_mode = S_IFREG | 0644, .st_nlink = 1, .st_size = file->size,
                           .st_mtime = WORLD->clock, .st_uid = getuid()};
    return 0;
}

EXPORTED int fstat(int number, struct stat *facts)
{
    struct descriptor *it = files_descriptor(number);
    return it ? describe(it->file, facts) : syscall(SYS_fstat, number, facts);
}

EXPORTED int stat(const char *path, struct stat *facts)
{
    struct file *file = image.is_hosted ? disk_find(path) : NULL;
    if (file)
        return describe(file, facts);
    return image.is_hosted && disk_hides(path) ? fail(ENOENT) : syscall(SYS_stat, path, facts);
}

EXPORTED int fstat64(int number, struct stat64 *facts)
{
    return fstat(number, (struct stat *)facts);
}

EXPORTED int stat64(const char *path, struct stat64 *facts)
{
    return stat(path, (struct stat *)facts);
}

/* What a program calls in their place if it was built before glibc 2.33. */
EXPORTED int __fxstat(int version, int number, struct stat *facts)
{
    (void)version;
    return fstat(number, facts);
}

EXPORTED int __xstat(int version, const char *path, struct stat *facts)
{
    (void)version;
    return stat(path, facts);
}

EXPORTED int __fxstat64(int version, int number, struct stat64 *facts)
{
    return __fxstat(version, number, (struct stat *)facts);
}

EXPORTED int __xstat64(int version, const char *path, struct stat64 *facts)
{
    return __xstat(version, path, (struct stat *)facts);
}

EXPORTED int access(const char *path, int mode)
{
    (void)mode;
    return stat(path, &(struct stat){0});
}

EXPORTED int unlink(const char *path)
{
    struct file *file = disk_find(path);
    return file ? disk_remove(file), 0 : fail(ENOENT);
}
ALSO_NAMED(remove, unlink);

/* A copy will do: the game links only to take a lock, or to rename. */
EXPORTED int link(const char *old, const char *new)
{
    struct file *source = disk_find(old), *copy;
    if (!source || disk_find(new))
        return fail(source ? EEXIST : ENOENT);
    if (!(copy = disk_create(new)))
        return fail(ENOSPC);
    char bytes[PAGE];
    for (size_t at = 0; at < source->size; at += sizeof bytes)
        disk_write(copy, at, bytes, disk_read(source, at, bytes, sizeof bytes));
    return 0;
}

EXPORTED int rename(const char *old, const char *new)
{
    if (!disk_find(old) || disk_find(old) == disk_find(new))
        return disk_find(old) ? 0 : fail(ENOENT);
    unlink(new);
    return link(old, new) ?: unlink(old);
}
