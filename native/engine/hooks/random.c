#include "hooks/random.h"

#include "instance/world.h"

#define ENTROPY_READ 256
enum { CORE, DISPLAY };

/* splitmix64 */
static uint64_t mixed(uint64_t history, uint64_t value)
{
    uint64_t bits = (history ^ value) + 0x9e3779b97f4a7c15;
    bits ^= bits >> 30;
    bits *= 0xbf58476d1ce4e5b9;
    bits ^= bits >> 27;
    bits *= 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void random_mix(uint64_t value)
{
    world.history = mixed(world.history, value);
}

static unsigned long read_entropy(void)
{
    *nh.has_strong_rngseed = true; /* unixmain.c: sys_random_seed */
    random_mix(ENTROPY_READ);
    return world.history;
}

void random_before_key(unsigned char key)
{
    random_mix(key);
    if (world.mode == TEMPERED || world.reseed_at_next_key) {
        world.reseed_at_next_key = false;
        random_mix(ENTROPY_READ);
        nh.set_random(world.history, nh.rnglist[CORE].draw);
    }
}

/* Seeding costs more than most keys, and most seeds are replaced unused: wait for a draw. */
static void seed_later(struct generator *generator, const void *seed, int size)
{
    for (int which = CORE; which <= DISPLAY; which++)
        if (generator == &nh.rnglist[which].state) {
            memcpy(&world.waiting_seed[which], seed, sizeof *world.waiting_seed);
            world.seed_waits[which] = true;
            return;
        }
    nh.isaac64_init(generator, seed, size);
}

static struct generator *seeded(int which)
{
    struct generator *generator = &nh.rnglist[which].state;
    if (world.seed_waits[which]) {
        world.seed_waits[which] = false;
        nh.isaac64_init(generator, &world.waiting_seed[which], sizeof *world.waiting_seed);
    }
    return generator;
}

static uint64_t draw(struct generator *generator)
{
    if (generator == &nh.rnglist[CORE].state)
        seeded(CORE);
    else if (generator == &nh.rnglist[DISPLAY].state)
        seeded(DISPLAY);
    return generator->unread ? generator->results[--generator->unread]
                             : nh.isaac64_next_uint64(generator);
}

const struct generator *random_core(void)
{
    return seeded(CORE);
}

uint64_t random_peek(const char *keys, size_t count)
{
    struct generator copy;
    if (world.mode == TEMPERED) {
        uint64_t history = world.history;
        for (size_t i = 0; i < count; i++)
            history = mixed(mixed(history, (unsigned char)keys[i]), ENTROPY_READ);
        nh.isaac64_init(&copy, &history, sizeof history);
    } else {
        const struct generator *core = seeded(CORE);
        if (core->unread)
            return core->results[core->unread - 1];
        copy = *core;
    }
    return nh.isaac64_next_uint64(&copy);
}

const struct hook random_hooks[] = {RANDOM_HOOKS, {0}};
