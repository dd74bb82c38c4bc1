/* Just enough of a game to be hosted, with a key for each way to go wrong (binaries.py).
 * FLAW, if it is defined, is something for `check-binary` to find. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NONE, UNREPEATABLE, UNREWINDABLE, UNSEEDED, UNLUCKY };
#ifndef FLAW
#define FLAW NONE
#endif

enum {
    CRASH = 0x81, HANG, VANISH, ECHO, DOUBLE_FREE, RECURSE, OVERFLOW, FLOOD, CHATTER, FAIL,
    FREE_STATIC, RETURN = 0xff
};

static char *volatile block;
static volatile int is_busy;

__attribute__((noinline)) static void impossible(const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    if (is_busy)
        puts("impossible called impossible");
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
}

static int recurse(volatile char *earlier)
{
    volatile char frame[256] = {*earlier};
    return recurse(frame) + frame[1];
}

/* A return cannot be typed, so RETURN stands for it. */
static void echo(void)
{
    fputs("\033[H\033[J", stdout);
    for (int key; (key = getchar());)
        putchar(key == RETURN ? '\r' : key);
}

static void misbehave(int key)
{
    static char lasting[16];
    switch (key) {
    case CRASH:
        *(volatile int *)16 = 0;
    case HANG:
        for (;;)
            is_busy = 1;
    case VANISH:
        syscall(SYS_exit_group, 0);
    case ECHO:
        return echo();
    case DOUBLE_FREE:
        free(block);
        return free(block);
    case FREE_STATIC:
        return free(block = lasting);
    case RECURSE:
        recurse(block);
    case OVERFLOW:
        block[8] = 1;
        return;
    case FLOOD:
        for (int i = 0; i < 5000; i++)
            impossible("fault %d", i);
        abort();
    case CHATTER:
        for (int i = 0; i < 3; i++) {
            printf("\033[H\033[KLine %d.--More--", i);
            getchar();
        }
        return;
    case FAIL:
        exit(1);
    }
}

int main(void)
{
    unsigned seed = 0;
    /* No snapshot holds a mapping that the game makes for itself. */
    long *unsaved = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block = calloc(8, 1);
    if (!getenv("NETHACKOPTIONS") || read(open("/dev/urandom", O_RDONLY), &seed, sizeof seed) < 0)
        return 1;
    if (FLAW != UNSEEDED && FLAW != UNLUCKY)
        srandom(seed);
    for (;;) {
        long shown = FLAW == UNREPEATABLE   ? syscall(SYS_getpid) + random()
                     : FLAW == UNREWINDABLE ? ++*unsaved + random()
                     : FLAW == UNLUCKY      ? rand_r(&seed)
                                            : random();
        printf("\033[H\033[JToy Version 1.0\n\n%ld\n", shown);
        misbehave(getchar());
    }
}
