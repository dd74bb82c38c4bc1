#include "hooks/variants.h"

#include <fcntl.h>

#include "hooks/random.h"
#include "instance/files.h"
#include "instance/running.h"
#include "instance/snapshot.h"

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
        game->world.has_level_seed = true;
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

void variant_set_seeds(struct instance *game, uint64_t core, uint64_t display, bool reseeding,
                       uint64_t levels)
{
    snapshot_touch(game);
    game->nh.nle_set_seed(NULL, core, display, reseeding, levels);
    game->world.has_level_seed = true; /* nlernd.c: nle_set_seed */
    game->world.reseed_at_next_key = false;
}

static void swap_generators(struct instance *game, void (*swap)(int), int dungeon)
{
    if (!game->world.has_level_seed)
        return;
    random_core(game); /* nle copies the core generator, which may still be waiting for its seed */
    swap(dungeon);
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
