#include "play/listen.h"

#include <stdio.h>

#include "instance/escape.h"
#include "instance/running.h"
#include "play/play.h"

/* Typing this many re-rolls again costs about as much as a snapshot. */
#define ROLLS_PER_SNAPSHOT 3

/* The last key of a try. Not part of the game's state. */
struct listening {
    const char *openings;
    bool heard;
};

static bool begins_with_any(const char *message, const char *openings)
{
    for (const char *line = openings; *line;) {
        size_t size = strcspn(line, "\n"), same = 0;
        while (same < size && message[same] && (line[same] == '?' || line[same] == message[same]))
            same++;
        if (same == size)
            return true;
        line += size + (line[size] != '\0');
    }
    return false;
}

/* Later messages go after the first, or wait behind a --More--, so the rest need not be played. */
static void before_message(const char *message)
{
    struct listening *now = running->listening;
    if (now) {
        now->heard = begins_with_any(message, now->openings);
        escape(running, ABANDONED, "");
    }
    running->nh.update_topl(message);
}

const struct hook listen_hooks[] = {LISTEN_HOOKS, {0}};

/* nle feeds its terminal only if some tty observation is wanted (nle.c: nle_fflush). */
static void restore_undrawn(struct instance *game, struct snapshot *snapshot)
{
    snapshot_restore(game, snapshot);
    snapshot_touch(game);
    *(void **)obs_tty_cursor(game->world.observation) = NULL;
}

static bool misses(struct instance *game, const struct long_shot *shot)
{
    struct listening now = {shot->openings, false};
    play_keys(game, shot->keys.bytes, shot->keys.size - 1);
    game->listening = &now;
    play_keys(game, shot->keys.bytes + shot->keys.size - 1, 1);
    game->listening = NULL;
    return now.heard != shot->wanted;
}

static long count_numbered(struct instance *game, struct snapshot *start,
                           const struct long_shot *shot)
{
    long count = 0;
    for (; count < shot->tries; count++) {
        char keys[32];
        long roll = shot->first_roll + count;
        restore_undrawn(game, start);
        if (roll)
            play_keys(game, keys, snprintf(keys, sizeof keys, "%ld%.*s", roll - 1,
                                           (int)shot->reroll.size, shot->reroll.bytes));
        if (!misses(game, shot))
            break;
    }
    return count;
}

static long count_repeated(struct instance *game, struct snapshot **saved,
                           const struct long_shot *shot, long *saved_roll)
{
    long count = 0;
    for (; count < shot->tries; count++) {
        long roll = shot->first_roll + count;
        restore_undrawn(game, *saved);
        for (long typed = *saved_roll; typed < roll; typed++)
            play_keys(game, shot->reroll.bytes, shot->reroll.size);
        bool is_due = roll - *saved_roll >= ROLLS_PER_SNAPSHOT;
        struct snapshot *spare = is_due ? snapshot_take(game) : NULL;
        bool missed = misses(game, shot);
        if (spare && missed) {
            struct snapshot *earlier = *saved;
            *saved = spare, *saved_roll = roll, spare = earlier;
        }
        if (spare)
            snapshot_release(game, spare);
        if (!missed)
            break;
    }
    return count;
}

long count_misses(struct instance *game, struct snapshot *start, const struct long_shot *shot,
                  long *rolls_typed)
{
    struct snapshot *saved = snapshot_retain(start);
    *rolls_typed = 0;
    long count = shot->numbered ? count_numbered(game, start, shot)
                                : count_repeated(game, &saved, shot, rolls_typed);
    snapshot_restore(game, saved);
    snapshot_release(game, saved);
    if (*rolls_typed) {
        snapshot_touch(game);
        *(void **)obs_tty_cursor(game->world.observation) = game->world.cursor;
    }
    return count;
}
