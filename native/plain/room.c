/* NetHack answers a write that fails with a panic, a death by "trickery" or a log that lacks its
 * line, and each would pass for the game's own doing. So when there is no room for a write, the
 * process exits at once with 128 + errno. Also in runs/check/room.py. */
#include "room.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { NO_ROOM = 128 };

/* Declares `libc`, the function that the one named stands in for. */
#define FIND_IN_LIBC(name)                                                                       \
    static __typeof__(name) *libc;                                                               \
    if (libc == NULL)                                                                            \
        libc = dlsym(RTLD_NEXT, #name)

/* So that passing `ulimit -f` is a write that fails, like the others. */
__attribute__((constructor)) static void survive_size_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

void exit_if_no_room(bool failed)
{
    if (failed && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        _exit(NO_ROOM + errno);
}

EXPORTED int creat(const char *name, mode_t mode)
{
    FIND_IN_LIBC(creat);
    int descriptor = libc(name, mode);
    exit_if_no_room(descriptor < 0);
    return descriptor;
}

/* The write that fills the room is only short, with no errno, and the game tries no other. */
EXPORTED ssize_t write(int descriptor, const void *bytes, size_t count)
{
    FIND_IN_LIBC(write);
    ssize_t written = libc(descriptor, bytes, count), more = written;
    while (more > 0 && (size_t) written < count) {
        more = libc(descriptor, (const char *) bytes + written, count - written);
        written += more > 0 ? more : 0;
    }
    exit_if_no_room(more < 0);
    return written;
}

EXPORTED size_t fwrite(const void *restrict items, size_t width, size_t count, FILE *restrict file)
{
    FIND_IN_LIBC(fwrite);
    size_t written = libc(items, width, count, file);
    exit_if_no_room(width != 0 && written < count);
    return written;
}

EXPORTED int fflush(FILE *file)
{
    FIND_IN_LIBC(fflush);
    int result = libc(file);
    exit_if_no_room(result != 0);
    return result;
}

EXPORTED int fclose(FILE *file)
{
    FIND_IN_LIBC(fclose);
    int result = libc(file);
    exit_if_no_room(result != 0);
    return result;
}
