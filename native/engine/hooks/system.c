#include "hooks/system.h"

#include <pwd.h>

#include "instance/arena.h"
#include "instance/guard.h"
#include "instance/world.h"

static time_t on_time(time_t *out)
{
    if (out)
        *out = world.clock;
    return world.clock;
}

/* gmtime_r takes libc's time zone lock. */
static struct tm *on_localtime(const time_t *when)
{
    guard_hold();
    gmtime_r(when, &world.calendar);
    guard_release();
    return &world.calendar;
}

/* The order of ties changes the game, so the sort is stable: insertion, at the upper bound. */
static void on_qsort(char *base, size_t count, size_t size,
                     int (*compare)(const void *, const void *))
{
    char *item = arena_allocate(size);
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
    arena_free(item);
}

static void on_paniclog(const char *kind, const char *message)
{
    if (strcmp(kind, "panic") == 0)
        *stpncpy(world.fault, message, sizeof world.fault - 1) = '\0';
    nh.paniclog(kind, message);
}

static void on_abort(void)
{
    guard_escape(CRASHED, "abort");
}

static void on_exit_call(void)
{
    guard_escape(CRASHED, "the game called exit");
}

static void on_throw(void)
{
    guard_escape(CRASHED, "C++ exception");
}

static void unsupported(void)
{
    guard_escape(CRASHED, "the game used a system service that no run file can reach");
}

/* Debug mode is open to any user, provided that there is one (unixmain.c: get_unix_pw). */
static struct passwd *on_getpwuid(void)
{
    static struct passwd player = {.pw_name = "player"};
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
