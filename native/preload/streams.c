#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "image.h"

static ssize_t read_stream(void *number, char *bytes, size_t size)
{
    return read((intptr_t)number, bytes, size);
}

static ssize_t write_stream(void *number, const char *bytes, size_t size)
{
    ssize_t done = write((intptr_t)number, bytes, size);
    return done < 0 ? 0 : done;
}

static int seek_stream(void *number, off64_t *offset, int whence)
{
    return (*offset = lseek((intptr_t)number, *offset, whence)) < 0 ? -1 : 0;
}

static int close_stream(void *number)
{
    return close((intptr_t)number);
}

EXPORTED FILE *fdopen(int number, const char *mode)
{
    struct descriptor *it = files_descriptor(number);
    if (!it && (unsigned)number > STDERR_FILENO)
        return errno = EBADF, NULL;
    cookie_io_functions_t functions = {read_stream, write_stream, seek_stream, close_stream};
    FILE *stream = fopencookie((void *)(intptr_t)number, mode, functions);
    /* The game waits for its keys inside a stream, and is copied there. */
    if (stream)
        __fsetlocking(stream, FSETLOCKING_BYCALLER);
    if (it)
        it->stream = stream;
    return stream;
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    if (!image.is_hosted)
        return REAL(fopen)(path, mode);
    int flags = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
    int number = open(path, flags, 0);
    return number < 0 ? NULL : fdopen(number, mode);
}
ALSO_NAMED(fopen64, fopen);

/* Only a child that compresses a file would use it (files.c: redirect), and there is none. */
EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    (void)path, (void)mode, (void)stream;
    return errno = EPERM, NULL;
}
ALSO_NAMED(freopen64, freopen);

EXPORTED int fileno(FILE *stream)
{
    for (int i = 0; image.is_hosted && i < MOST_DESCRIPTORS; i++)
        if (WORLD->descriptors[i].stream == stream)
            return FIRST_DESCRIPTOR + i;
    return stream == stdin ? 0 : stream == stdout ? 1 : stream == stderr ? 2 : REAL(fileno)(stream);
}

void streams_replace_standard(void)
{
    stdin = fdopen(STDIN_FILENO, "r");
    stdout = fdopen(STDOUT_FILENO, "w");
    stderr = fdopen(STDERR_FILENO, "w");
    setbuf(stdin, NULL);
    setbuf(stderr, NULL);
}
