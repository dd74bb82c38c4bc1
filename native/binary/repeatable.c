/* Preloaded into a NetHack 3.6 binary. It makes the game a function of a seed and the keys, so
 * that it can be resumed and audited by replay, and it says when the game waits for a key. */
#include "../plain/outside.c"
#include "../plain/room.c"
#include "../plain/sort.c"

#include <unistd.h>

/* The game echoes what is typed, but never an escape. Also in harness/backends/binary.py. */
#define WAITING "\033_key\033\\"

/* Above Linux's PID_MAX_LIMIT, so that it names no real process. */
enum { IMPOSSIBLE_PID = 1 << 23 };

static pid_t pid;

__attribute__((constructor)) static void begin(void)
{
    const char *seed = getenv("SAVESCUM_SEED"), *clock = getenv("SAVESCUM_CLOCK");
    if (seed == NULL || clock == NULL)
        abort();
    outside_begin(strtoull(seed, NULL, 10), strtol(clock, NULL, 10));
    pid = IMPOSSIBLE_PID + history % (1 << 30);
}

/* A build without /dev/urandom has only the clock and this to seed itself from. */
EXPORTED pid_t getpid(void)
{
    return pid;
}

/* Every key is read by getchar (wintty.c: tty_nhgetch), which libc's headers turn into one of
 * the three functions below. The mark travels with the output, so all that came before is drawn. */
static int read_character(FILE *stream)
{
    if (stream != stdin)
        return fgetc(stream);
    fputs(WAITING, stdout);
    fflush(stdout);
    int key = fgetc(stdin);
    /* Nobody is left to play, and saving would only leave files behind. */
    if (key == EOF)
        _exit(EXIT_FAILURE);
    outside_stock_key(key);
    return key;
}

EXPORTED int getc(FILE *stream) __attribute__((alias("read_character")));
EXPORTED int _IO_getc(FILE *stream) __attribute__((alias("read_character")));

EXPORTED int getchar(void)
{
    return read_character(stdin);
}
