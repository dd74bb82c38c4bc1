#include "hooks/variants.h"

#include <fcntl.h>

#include "hooks/random.h"
#include "instance/arena.h"
#include "instance/files.h"
#include "instance/running.h"

#define WIZKIT_FILE "wizkit"

void variant_apply(struct instance *game, const struct variant *variant, char *settings)
{
    uint64_t *seeds = settings_initial_seeds_seeds(settings);
    seeds[1] = variant->display_seed;
    *(int *)settings_spawn_monsters(settings) = variant->spawn_monsters;
    *(bool *)settings_initial_seeds_reseed(settings) = variant->reseeding;
    if (variant->has_level_seed) {
        *(bool *)settings_initial_seeds_use_lgen_seed(settings) = true;
        *(uint64_t *)settings_initial_seeds_lgen_seed(settings) = variant->level_seed;
        game->world.level_generators = arena_allocate(game, SPARE_GENERATORS_SIZE);
    }
    if (variant->fix_moon_phase) {
        *(bool *)settings_fix_moon_phase(settings) = true;
        *(bool *)settings_time_seed_is_set(settings) = true;
        /* pynethack.cc: set_initial_seeds */
        *(uint64_t *)settings_time_seed(settings) = seeds[0] + 1;
    }
    if (*variant->wizkit)
        file_install(game, WIZKIT_FILE, variant->wizkit, strlen(variant->wizkit));
}

/* Snapshots leave nle's level generators out, so between uses they are kept in the arena. */
static void put_level_generators_away(struct instance *game)
{
    memcpy(game->world.level_generators, SPARE_GENERATORS(game->nh), SPARE_GENERATORS_SIZE);
}

static void swap_generators(struct instance *game, void (*swap)(int), int dungeon)
{
    if (!game->world.level_generators)
        return;
    random_core(game); /* nle copies the core generator, which may still be waiting for its seed */
    memcpy(SPARE_GENERATORS(game->nh), game->world.level_generators, SPARE_GENERATORS_SIZE);
    swap(dungeon);
    put_level_generators_away(game);
}

static void on_level_seeding(void)
{
    struct instance *game = running;
    game->nh.nle_init_lgen_rng();
    if (game->world.level_generators)
        put_level_generators_away(game);
}

static void before_making_a_level(int dungeon)
{
    swap_generators(running, running->nh.nle_swap_to_lgen, dungeon);
}

static void after_making_a_level(int dungeon)
{
    swap_generators(running, running->nh.nle_swap_to_core, dungeon);
}

static struct descriptor *open_wizkit(void)
{
    return file_open(running, WIZKIT_FILE, O_RDONLY);
}

const struct hook variant_hooks[] = {VARIANT_HOOKS, {0}};
