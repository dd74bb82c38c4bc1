#include "hooks/system.h"

#include <pwd.h>

#include "instance/arena.h"
#include "instance/escape.h"
#include "instance/running.h"

static time_t on_time(time_t *out)
{
    if (out)
        *out = running->world.clock;
    return running->world.clock;
}

/* gmtime_r takes libc's time zone lock. */
static struct tm *on_localtime(const time_t *when)
{
    struct instance *game = running;
    escape_defer(game);
    gmtime_r(when, &game->world.calendar);
    escape_allow(game);
    return &game->world.calendar;
}

/* The order of ties changes the game, so the sort is stable: insertion, at the upper bound. */
static void on_qsort(char *base, size_t count, size_t size,
                     int (*compare)(const void *, const void *))
{
    char *item = arena_allocate(running, size);
    for (size_t sorted = 1; sorted < count; sorted++) {
        char *next = base + sorted * size;
        size_t low = 0, high = sorted;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (compare(base + middle * size, next) > 0)
                high = middle;
            else
                low = middle + 1;
        }
        memcpy(item, next, size);
        memmove(base + (low + 1) * size, base + low * size, (sorted - low) * size);
        memcpy(base + low * size, item, size);
    }
    arena_free(running, item);
}

static void on_paniclog(const char *kind, const char *message)
{
    struct instance *game = running;
    if (strcmp(kind, "panic") == 0)
        *stpncpy(game->world.fault, message, sizeof game->world.fault - 1) = '\0';
    game->nh.paniclog(kind, message);
}

static void on_abort(void)
{
    escape(running, CRASHED, "abort");
}

static void on_exit_call(void)
{
    escape(running, CRASHED, "the game called exit");
}

static void on_throw(void)
{
    escape(running, CRASHED, "C++ exception");
}

static void unsupported(void)
{
    escape(running, CRASHED, "the game used a system service that no run file can reach");
}

/* Debug mode is open to any user, provided that there is one (unixmain.c: get_unix_pw). */
static const struct passwd *on_getpwuid(void)
{
    static const struct passwd player = {.pw_name = "player"};
    return &player;
}

static long zero(void)
{
    return 0;
}

static long one(void)
{
    return 1;
}

static long failure(void)
{
    return -1;
}

const struct hook system_hooks[] = {SYSTEM_HOOKS, {0}};
