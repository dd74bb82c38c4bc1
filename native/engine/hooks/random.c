#include "hooks/random.h"

#include "instance/running.h"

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

void random_mix(struct instance *game, uint64_t value)
{
    game->world.history = mixed(game->world.history, value);
}

static unsigned long read_entropy(void)
{
    struct instance *game = running;
    *game->nh.has_strong_rngseed = true; /* unixmain.c: sys_random_seed */
    random_mix(game, ENTROPY_READ);
    return game->world.history;
}

void random_before_key(struct instance *game, unsigned char key)
{
    random_mix(game, key);
    if (game->world.mode == TEMPERED || game->world.reseed_at_next_key) {
        game->world.reseed_at_next_key = false;
        random_mix(game, ENTROPY_READ);
        running = game;
        game->nh.set_random(game->world.history, game->nh.rnglist[CORE].draw);
    }
}

/* Seeding costs more than most keys, and most seeds are replaced unused: wait for a draw. */
static void seed_later(struct generator *generator, const void *seed, int size)
{
    struct instance *game = running;
    for (int which = CORE; which <= DISPLAY; which++)
        if (generator == &game->nh.rnglist[which].state) {
            memcpy(&game->world.waiting_seed[which], seed, sizeof *game->world.waiting_seed);
            game->world.seed_waits[which] = true;
            return;
        }
    game->nh.isaac64_init(generator, seed, size);
}

static struct generator *seeded(struct instance *game, int which)
{
    struct generator *generator = &game->nh.rnglist[which].state;
    if (game->world.seed_waits[which]) {
        game->world.seed_waits[which] = false;
        game->nh.isaac64_init(generator, &game->world.waiting_seed[which],
                              sizeof *game->world.waiting_seed);
    }
    return generator;
}

static uint64_t draw(struct generator *generator)
{
    struct instance *game = running;
    if (generator == &game->nh.rnglist[CORE].state)
        seeded(game, CORE);
    else if (generator == &game->nh.rnglist[DISPLAY].state)
        seeded(game, DISPLAY);
    return generator->unread ? generator->results[--generator->unread]
                             : game->nh.isaac64_next_uint64(generator);
}

const struct generator *random_core(struct instance *game)
{
    return seeded(game, CORE);
}

void random_peek(struct instance *game, const char *keys, size_t count, uint64_t *draws,
                 size_t draw_count)
{
    struct generator copy;
    if (game->world.mode == TEMPERED) {
        uint64_t history = game->world.history;
        for (size_t i = 0; i < count; i++)
            history = mixed(mixed(history, (unsigned char)keys[i]), ENTROPY_READ);
        game->nh.isaac64_init(&copy, &history, sizeof history);
    } else {
        const struct generator *core = seeded(game, CORE);
        if (core->unread >= draw_count) {
            for (size_t i = 0; i < draw_count; i++)
                draws[i] = core->results[core->unread - 1 - i];
            return;
        }
        copy = *core;
    }
    for (size_t i = 0; i < draw_count; i++)
        draws[i] = game->nh.isaac64_next_uint64(&copy);
}

const struct hook random_hooks[] = {RANDOM_HOOKS, {0}};
