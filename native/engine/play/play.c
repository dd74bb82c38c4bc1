#include "play/play.h"

#include <stdio.h>

#include "hooks/prompts.h"
#include "hooks/random.h"
#include "instance/fence.h"
#include "instance/guard.h"
#include "instance/snapshot.h"

static _Alignas(8) char settings[SETTINGS_SIZE];

static void note_ending(void)
{
    if (*(int *)obs_done(world.observation))
        world.outcome = program_panicking(nh.program_state) ? PANICKED : ENDED;
}

static void start(void)
{
    nh.nle_start(world.observation, NULL, settings);
    note_ending();
}

static void step(void)
{
    nh.nle_step(*nh.current_nle_ctx, world.observation);
    note_ending();
}

static void draw_nothing(void)
{
}

/* The call cannot be skipped: it clears a flag that play depends on (attrib.c: restore_attrib). */
static void on_status_line(void)
{
    char *wanted = iflags_status_updates(nh.iflags), chosen = *wanted;
    *wanted = chosen && world.drawn;
    nh.bot();
    *wanted = chosen;
}

const struct hook play_hooks[] = {PLAY_HOOKS, {0}};

static void fill_settings(const struct setup *setup)
{
    memset(settings, 0, sizeof settings);
    strcpy(settings_hackdir(settings), "/");
    snprintf(settings_options(settings), OPTIONS_SIZE, "%s", setup->options);
    *(int *)settings_spawn_monsters(settings) = 1;
    if (setup->mode == SEALED) {
        uint64_t *seeds = settings_initial_seeds_seeds(settings);
        seeds[0] = seeds[1] = setup->seed;
        *(bool *)settings_initial_seeds_use_init_seeds(settings) = true;
    }
    if (setup->variant)
        variant_apply(setup->variant, settings);
}

bool play_start(const struct setup *setup)
{
    snapshot_restore_blank();
    snapshot_touch();
    fill_settings(setup);
    world.mode = setup->mode;
    world.clock = setup->clock;
    world.drawn = setup->drawn;
    if (setup->fenced)
        fence_begin();
    random_mix(setup->seed);
    /* nle feeds its terminal only if some tty observation is wanted (nle.c: nle_fflush). */
    if (setup->drawn)
        *(void **)obs_tty_cursor(world.observation) = world.cursor;
    observations_begin(&setup->observing, setup->described);
    guard_install();
    guard_run(start);
    snapshot_note_new_game();
    if (world.descriptions_wait)
        observations_describe_aside();
    /* Describing a glyph can draw random numbers; showing one cannot. */
    if (!setup->drawn && !setup->described)
        *(void **)windows_win_print_glyph(nh.windowprocs) = draw_nothing;
    return world.outcome == PLAYING && *nh.ubirthday == setup->clock;
}

size_t play_keys(const char *keys, size_t count)
{
    size_t pressed = 0;
    for (; pressed < count && world.outcome == PLAYING; pressed++) {
        unsigned char key = keys[pressed];
        snapshot_touch();
        random_before_key(key);
        *(int *)obs_action(world.observation) = key;
        world.pressed++;
        guard_run(step);
        if (world.descriptions_wait)
            observations_describe_aside();
    }
    return pressed;
}

size_t play_past_more(const char *keys, size_t count, char dismissal, char *typed, size_t room)
{
    const char *end = keys + count;
    size_t pressed = 0;
    while (pressed < room && world.outcome == PLAYING) {
        bool more = current_prompt() == AT_MORE;
        if (!more && keys == end)
            break;
        typed[pressed] = more ? dismissal : *keys++;
        pressed += play_keys(typed + pressed, 1);
    }
    return pressed;
}
