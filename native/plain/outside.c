/* Preloaded into a plain replay, to fix the three things that NetHack takes from libc and
 * that would differ between runs: the clock, entropy and the order in which ties sort (sort.c).
 * docs/run-format.md defines them. The snapshot engine shares nothing with this file, so a
 * mistake in one shows up as a disagreement with the other. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mixing.h"
#include "room.h"

/* Zero until the game starts: before that, the interpreter sees the real world. */
static time_t frozen_clock;
static uint64_t history;

static void (*seed_generator)(unsigned long seed, void *which);
static void *core_generator;

EXPORTED void outside_mix(uint64_t value)
{
    history = splitmix64(history ^ value);
}

static uint64_t draw_entropy(void)
{
    outside_mix(ENTROPY_READ);
    return history;
}

EXPORTED void outside_begin(uint64_t seed, time_t clock)
{
    frozen_clock = clock;
    outside_mix(seed);
}

/* The game names a generator by the function that draws from it (rnd.c: whichrng). */
EXPORTED void outside_attach(void (*set_random)(unsigned long, void *), void *rn2)
{
    seed_generator = set_random;
    core_generator = rn2;
}

EXPORTED void outside_stock_key(int key)
{
    outside_mix((uint64_t) key);
}

EXPORTED void outside_tempered_key(int key)
{
    outside_mix((uint64_t) key);
    seed_generator(draw_entropy(), core_generator);
}

EXPORTED time_t time(time_t *copy)
{
    struct timespec now = {.tv_sec = frozen_clock};
    if (frozen_clock == 0)
        clock_gettime(CLOCK_REALTIME, &now);
    if (copy != NULL)
        *copy = now.tv_sec;
    return now.tv_sec;
}

/* The game opens the device afresh for each seed and reads one long from it
 * (unixmain.c: sys_random_seed). */
EXPORTED FILE *fopen(const char *restrict name, const char *restrict mode)
{
    static FILE *(*libc_fopen)(const char *, const char *);
    static uint64_t entropy;

    if (frozen_clock != 0 && !strcmp(name, "/dev/urandom")) {
        entropy = draw_entropy();
        return fmemopen(&entropy, sizeof entropy, "rb");
    }
    if (libc_fopen == NULL)
        libc_fopen = dlsym(RTLD_NEXT, "fopen");
    FILE *file = libc_fopen(name, mode);
    exit_if_no_room(file == NULL);
    return file;
}
