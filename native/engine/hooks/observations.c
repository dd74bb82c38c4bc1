#include "hooks/observations.h"

#include "instance/arena.h"
#include "instance/guard.h"
#include "instance/snapshot.h"

/* As the first byte of a description. The window layer wipes it when it clears the map. */
#define WAITING '\x01'

typedef char description[DESCRIPTION_SIZE];

static int waiting_cells[DESCRIBED_CELLS], waiting_count;
static bool in_throwaway_copy;

static description *descriptions(void)
{
    return (description *)(world.window_layer + WINDOW_LAYER_DESCRIPTIONS);
}

void observations_begin(const struct observing *wanted, bool described)
{
    if (wanted->size) {
        char **pointers = obs_glyphs(world.observation);
        world.observed = arena_allocate(world.observed_size = wanted->size);
        for (int kind = 0; kind < OBSERVATION_KINDS; kind++)
            pointers[kind] =
                wanted->offsets[kind] < 0 ? NULL : world.observed + wanted->offsets[kind];
    }
    world.keeps_descriptions = wanted->descriptions;
    world.describes_aside = wanted->descriptions && !described;
    /* Only a switch: `on_observation` keeps nle from writing through it. */
    if (wanted->descriptions || described)
        *(void **)obs_screen_descriptions(world.observation) = window_layer;
}

/* nle would copy all the descriptions at each key. They are read where they lie instead. */
static void on_observation(void *layer, void *observation)
{
    if (in_throwaway_copy)
        guard_escape(ABANDONED, "a description asked for a key");
    void **target = obs_screen_descriptions(observation), *chosen = *target;
    *target = NULL;
    nh.FILL_OBSERVATION(layer, observation);
    *target = chosen;
}

/* Describing draws random numbers and marks things as seen (pager.c: object_from_map). */
static void on_description(void *layer, int x, int y, int glyph)
{
    if (!world.describes_aside) {
        nh.STORE_DESCRIPTION(layer, x, y, glyph);
    } else if (on_map(x, y)) {
        descriptions()[y * (NH_COLNO - 1) + x - 1][0] = WAITING;
        world.descriptions_wait = true;
    }
}

static void describe_waiting_cells(void)
{
    for (int i = 0; i < waiting_count; i++)
        nh.STORE_DESCRIPTION(world.window_layer, waiting_cells[i] % (NH_COLNO - 1) + 1,
                             waiting_cells[i] / (NH_COLNO - 1), 0);
}

void observations_describe_aside(void)
{
    static description made[DESCRIBED_CELLS];
    description *kept = descriptions();
    world.descriptions_wait = false;
    waiting_count = 0;
    for (int cell = 0; cell < DESCRIBED_CELLS; cell++)
        if (kept[cell][0] == WAITING) {
            memset(kept[cell], 0, DESCRIPTION_SIZE);
            waiting_cells[waiting_count++] = cell;
        }
    if (world.outcome != PLAYING)
        return;

    struct snapshot *undisturbed = snapshot_take();
    snapshot_touch();
    in_throwaway_copy = true;
    guard_run(describe_waiting_cells);
    in_throwaway_copy = false;
    for (int i = 0; i < waiting_count; i++)
        memcpy(made[i], kept[waiting_cells[i]], DESCRIPTION_SIZE);
    snapshot_restore(undisturbed);
    snapshot_release(undisturbed);

    snapshot_touch();
    for (int i = 0; i < waiting_count; i++)
        memcpy(kept[waiting_cells[i]], made[i], DESCRIPTION_SIZE);
}

void observations_copy_descriptions(char *out)
{
    /* Before and after the game proper there are none (winrl.cc: fill_obs). */
    if (obs_in_normal_game(world.observation))
        memcpy(out, descriptions(), DESCRIBED_CELLS * DESCRIPTION_SIZE);
    else
        memset(out, 0, DESCRIBED_CELLS * DESCRIPTION_SIZE);
}

const struct hook observation_hooks[] = {OBSERVATION_HOOKS, {0}};
