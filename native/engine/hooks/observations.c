#include "hooks/observations.h"

#include <stdlib.h>

#include "instance/arena.h"
#include "instance/escape.h"
#include "instance/guard.h"
#include "instance/running.h"
#include "instance/snapshot.h"
#include "library/map.h"

/* As the first byte of a description. The window layer wipes it when it clears the map. */
#define WAITING '\x01'

typedef char description[DESCRIPTION_SIZE];

/* The cells that a throwaway copy of the game is to describe. */
struct aside {
    int count, cells[DESCRIBED_CELLS];
};

static description *descriptions(struct instance *game)
{
    return (description *)(game->world.window_layer + WINDOW_LAYER_DESCRIPTIONS);
}

void observations_begin(struct instance *game, const struct observing *wanted, bool described)
{
    if (wanted->size) {
        char **pointers = obs_glyphs(game->world.observation);
        game->world.observed = arena_allocate(game, game->world.observed_size = wanted->size);
        for (int kind = 0; kind < OBSERVATION_KINDS; kind++)
            pointers[kind] =
                wanted->offsets[kind] < 0 ? NULL : game->world.observed + wanted->offsets[kind];
    }
    game->world.fresh_score = wanted->fresh_score;
    game->world.keeps_descriptions = wanted->descriptions;
    game->world.describes_aside = wanted->descriptions && !described;
    /* Only a switch: `on_observation` keeps nle from writing through it. */
    if (wanted->descriptions || described)
        *(void **)obs_screen_descriptions(game->world.observation) = game->window_layer;
}

/* nle reads these only when the status line changes (winrl.cc: status_update_method). */
static void refresh_score(struct instance *game, void *observation)
{
    long *status = *(long **)obs_blstats(observation);
    if (status && obs_in_normal_game(observation) && !program_gameover(game->nh.program_state)) {
        status[NH_NLE_BL_SCORE] = game->nh.botl_score();
        status[NH_NLE_BL_EXP] = you_uexp(game->nh.u);
    }
}

static void on_inventory(void *layer)
{
    running->nh.LIST_INVENTORY(layer);
    running->world.inventory_is_observed = false;
}

/* At each key nle would copy all the descriptions, which are read where they lie instead, and
 * spell out the inventory, changed or not. */
static void on_observation(void *layer, void *observation)
{
    struct instance *game = running;
    if (game->aside)
        escape(game, ABANDONED, "a description asked for a key");
    void **descriptions = obs_screen_descriptions(observation), *switched_on = *descriptions;
    void **names = obs_inv_strs(observation), *place_of_names = *names;
    *descriptions = NULL;
    *names = game->world.inventory_is_observed ? NULL : place_of_names;
    game->nh.FILL_OBSERVATION(layer, observation);
    *descriptions = switched_on, *names = place_of_names;
    game->world.inventory_is_observed |= obs_in_normal_game(observation);
    if (game->world.fresh_score)
        refresh_score(game, observation);
}

/* The window layer has just wiped its descriptions (winrl.cc: clear_nhwindow_method). */
static void on_clearing(int window)
{
    struct instance *game = running;
    if (window == *game->nh.WIN_MAP)
        memset(game->world.described, 0, sizeof game->world.described);
    game->nh.tty_clear_nhwindow(window);
}

static void widen(struct columns *span, uint8_t column)
{
    span->first = !span->end || column < span->first ? column : span->first;
    span->end = column >= span->end ? column + 1 : span->end;
}

/* Describing draws random numbers and marks things as seen (pager.c: object_from_map). */
static void on_description(void *layer, int x, int y, int glyph)
{
    struct instance *game = running;
    if (on_map(x, y))
        widen(&game->world.described[y], x - 1);
    if (!game->world.describes_aside) {
        game->nh.STORE_DESCRIPTION(layer, x, y, glyph);
    } else if (on_map(x, y)) {
        descriptions(game)[y * (NH_COLNO - 1) + x - 1][0] = WAITING;
        game->world.descriptions_wait = true;
    }
}

static void describe_waiting_cells(struct instance *game)
{
    const struct aside *waiting = game->aside;
    for (int i = 0; i < waiting->count; i++)
        game->nh.STORE_DESCRIPTION(game->world.window_layer, waiting->cells[i] % (NH_COLNO - 1) + 1,
                             waiting->cells[i] / (NH_COLNO - 1), 0);
}

void observations_describe_aside(struct instance *game)
{
    description *kept = descriptions(game);
    struct aside waiting;
    game->world.descriptions_wait = false;
    waiting.count = 0;
    for (int cell = 0; cell < DESCRIBED_CELLS; cell++)
        if (kept[cell][0] == WAITING) {
            memset(kept[cell], 0, DESCRIPTION_SIZE);
            waiting.cells[waiting.count++] = cell;
        }
    if (game->world.outcome != PLAYING)
        return;

    description *made = malloc(waiting.count * sizeof *made);
    if (!made && waiting.count)
        abort();
    struct snapshot *undisturbed = snapshot_take(game);
    snapshot_touch(game);
    game->aside = &waiting;
    guard_run(game, describe_waiting_cells);
    game->aside = NULL;
    for (int i = 0; i < waiting.count; i++)
        memcpy(made[i], kept[waiting.cells[i]], DESCRIPTION_SIZE);
    snapshot_restore(game, undisturbed);
    snapshot_release(game, undisturbed);

    snapshot_touch(game);
    for (int i = 0; i < waiting.count; i++)
        memcpy(kept[waiting.cells[i]], made[i], DESCRIPTION_SIZE);
    free(made);
}

void observations_copy_descriptions(struct instance *game, char *out)
{
    memset(out, 0, DESCRIBED_CELLS * DESCRIPTION_SIZE);
    /* Before and after the game proper there are none (winrl.cc: fill_obs). */
    for (int y = 0; y < NH_ROWNO && obs_in_normal_game(game->world.observation); y++) {
        struct columns span = game->world.described[y];
        int first = y * (NH_COLNO - 1) + span.first;
        memcpy(out + first * DESCRIPTION_SIZE, descriptions(game)[first],
               (span.end - span.first) * DESCRIPTION_SIZE);
    }
}

const struct hook observation_hooks[] = {OBSERVATION_HOOKS, {0}};
