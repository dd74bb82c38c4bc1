#include "play/play.h"

#include <stdio.h>

#include "hooks/prompts.h"
#include "hooks/random.h"
#include "hooks/terminal.h"
#include "instance/fence.h"
#include "instance/guard.h"
#include "instance/running.h"
#include "instance/snapshot.h"

static void note_ending(struct instance *game)
{
    if (*(int *)obs_done(game->world.observation))
        game->world.outcome = program_panicking(game->nh.program_state) ? PANICKED : ENDED;
}

static void start(struct instance *game)
{
    game->nh.nle_start(game->world.observation, NULL, game->first_settings);
    note_ending(game);
}

static void step(struct instance *game)
{
    game->nh.nle_step(*game->nh.current_nle_ctx, game->world.observation);
    note_ending(game);
}

/* "Shall I pick?" and "Is this ok?" (wintty.c: tty_player_selection). These are no keys of a run. */
static void let_the_game_pick(struct instance *game)
{
    for (int asked = 0; asked < 2 && game->world.outcome == PLAYING; asked++)
        if (!*game->nh.ubirthday) {
            *(int *)obs_action(game->world.observation) = ' ';
            guard_run(game, step);
        }
}

static void draw_nothing(void)
{
}

/* The call cannot be skipped: it clears a flag that play depends on (attrib.c: restore_attrib). */
static void on_status_line(void)
{
    struct instance *game = running;
    char *wanted = iflags_status_updates(game->nh.iflags), chosen = *wanted;
    *wanted = chosen && (game->world.drawn || game->world.observed);
    game->nh.bot();
    *wanted = chosen;
}

const struct hook play_hooks[] = {PLAY_HOOKS, {0}};

static void fill_settings(struct instance *game, const struct setup *setup)
{
    char *settings = memset(game->first_settings, 0, sizeof game->first_settings);
    strcpy(settings_hackdir(settings), "/");
    snprintf(settings_options(settings), OPTIONS_SIZE, "%s", setup->options);
    *(int *)settings_spawn_monsters(settings) = 1;
    if (setup->mode == SEALED) {
        uint64_t *seeds = settings_initial_seeds_seeds(settings);
        seeds[0] = seeds[1] = setup->seed;
        *(bool *)settings_initial_seeds_use_init_seeds(settings) = true;
    }
    if (setup->variant)
        variant_apply(game, setup->variant, settings);
}

bool play_start(struct instance *game, const struct setup *setup)
{
    snapshot_touch(game);
    fill_settings(game, setup);
    game->world.mode = setup->mode;
    game->world.clock = setup->clock;
    game->world.drawn = setup->drawn;
    game->world.prints = setup->drawn || game->tape;
    if (setup->fenced)
        fence_begin(game);
    random_mix(game, setup->seed);
    /* nle feeds its terminal only if some tty observation is wanted (nle.c: nle_fflush). */
    if (setup->drawn)
        *(void **)obs_tty_cursor(game->world.observation) = game->world.cursor;
    observations_begin(game, &setup->observing, setup->described);
    guard_install();
    guard_run(game, start);
    if (setup->picks)
        let_the_game_pick(game);
    snapshot_note_new_game(game);
    if (game->world.descriptions_wait)
        observations_describe_aside(game);
    /* Describing a glyph can draw random numbers; showing one cannot. */
    if (!setup->drawn && !setup->described && !game->world.observed)
        *(void **)windows_win_print_glyph(game->nh.windowprocs) = draw_nothing;
    return game->world.outcome == PLAYING && *game->nh.ubirthday == setup->clock;
}

void play_reseed(struct instance *game, uint64_t luck)
{
    struct world *world = &game->world;
    snapshot_touch(game);
    if (world->reseed_at_next_key)
        world->history = world->history_before_reseed;
    world->history_before_reseed = world->history;
    random_mix(game, luck);
    world->reseed_at_next_key = true;
}

void play_give_up(struct instance *game, const char *fault)
{
    snapshot_touch(game);
    snprintf(game->world.fault, sizeof game->world.fault, "%s", fault);
    game->world.outcome = HUNG;
}

size_t play_keys(struct instance *game, const char *keys, size_t count)
{
    size_t pressed = 0;
    for (; pressed < count && game->world.outcome == PLAYING; pressed++) {
        unsigned char key = keys[pressed];
        snapshot_touch(game);
        if (game->tape)
            terminal_mark_tape(game, key);
        random_before_key(game, key);
        *(int *)obs_action(game->world.observation) = key;
        game->world.pressed++;
        guard_run(game, step);
        if (game->world.descriptions_wait)
            observations_describe_aside(game);
    }
    return pressed;
}

size_t play_past_more(struct instance *game, const char *keys, size_t count, char dismissal,
                      char *typed, size_t room)
{
    const char *end = keys + count;
    size_t pressed = 0;
    while (pressed < room && game->world.outcome == PLAYING) {
        bool more = current_prompt(game) == AT_MORE;
        if (!more && keys == end)
            break;
        typed[pressed] = more ? dismissal : *keys++;
        pressed += play_keys(game, typed + pressed, 1);
    }
    return pressed;
}
