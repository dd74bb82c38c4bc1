#include "luck.h"

#include <stdlib.h>
#include <sys/random.h>
#include <sys/time.h>
#include <unistd.h>

#include "../plain/mixing.h"
#include "../plain/sort.c"
#include "image.h"
#include "world.h"

/* Above Linux's PID_MAX_LIMIT, so that it names no real process. */
enum { IMPOSSIBLE_PID = 1 << 23 };

/* ISAAC64 keeps its results and its memory side by side (isaac64.h: isaac64_ctx). */
enum { GENERATOR_WORDS = 512 };

/* A fact of the program, and so the same in every game. */
static bool seeds_libc;

void luck_mix(uint64_t value)
{
    WORLD->history = splitmix64(WORLD->history ^ value);
}

uint64_t luck_draw(void)
{
    luck_mix(ENTROPY_READ);
    return WORLD->history;
}

void luck_begin(uint64_t seed, int64_t clock)
{
    WORLD->clock = clock;
    luck_mix(seed);
    WORLD->pid = IMPOSSIBLE_PID + WORLD->history % (1 << 30);
}

/* No pointer, count or text passes for long. One random word in 10^8 fails. */
static bool looks_random(uint64_t word)
{
    int ones = __builtin_popcountll(word);
    return word >> 32 && ones >= 10 && ones <= 54;
}

static bool is_noise(const uint64_t *words)
{
    size_t high_bits = 0;
    for (size_t i = 0; i < GENERATOR_WORDS; i++)
        high_bits += words[i] >> 63;
    return high_bits > GENERATOR_WORDS / 3 && high_bits < 2 * GENERATOR_WORDS / 3;
}

/* A stripped program does not name its generators, but nothing else in it is 4 KiB of noise. */
bool luck_renew(uint64_t value)
{
    bool is_found = seeds_libc;
    WORLD->history = splitmix64(value); /* so that it takes the place of any luck before it */
    if (seeds_libc) {
        srandom(0);
        srand48(0);
    }
    size_t run = 0;
    for (uint64_t *word = image.data; word < (uint64_t *)image.data_end; word++) {
        run = looks_random(*word) ? run + 1 : 0;
        if (run == GENERATOR_WORDS && is_noise(word + 1 - run)) {
            for (; run; run--)
                word[1 - run] = luck_draw();
            is_found = true;
        }
    }
    return is_found;
}

/* Before 3.6.2 the game's seed is the time (hacklib.c: setrandom), and ours has stopped. */
EXPORTED void srandom(unsigned seed)
{
    (void)seed;
    seeds_libc = true;
    REAL(srandom)(luck_draw());
}
ALSO_NAMED(srand, srandom);

EXPORTED void srand48(long seed)
{
    (void)seed;
    seeds_libc = true;
    REAL(srand48)(luck_draw());
}

EXPORTED ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    if (!image.is_hosted)
        return REAL(getrandom)(bytes, size, flags);
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = luck_draw();
    return size;
}

EXPORTED time_t time(time_t *copy)
{
    time_t now = image.is_hosted ? WORLD->clock : 0;
    return copy ? *copy = now : now;
}

EXPORTED int gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    *now = (struct timeval){.tv_sec = time(NULL)};
    return 0;
}

EXPORTED clock_t clock(void)
{
    return 0;
}

EXPORTED pid_t getpid(void)
{
    return image.is_hosted ? WORLD->pid : IMPOSSIBLE_PID;
}
