#include "play/retry.h"

#include <limits.h>
#include <stdio.h>

#include "hooks/probes.h"
#include "hooks/prompts.h"
#include "hooks/random.h"
#include "instance/escape.h"
#include "instance/running.h"
#include "play/gauges.h"
#include "play/play.h"

/* More interruptions than this in one try means that the game is going round in circles. */
#define MOST_INTERRUPTIONS 200
#define MOST_ROLLS_SKIPPED 4000
/* As many as there is room to type. */
#define MOST_ROLLS_FOR_A_DROP 60000
/* A killing blow draws fewer numbers than this before the roll for a drop. */
#define DRAWS_OF_A_BLOW 16
/* If this many tries hurt too much, the hero is in the wrong place and luck will not help. */
#define MOST_PAINFUL_TRIES 14
/* Typing this many re-rolls again costs about as much as a snapshot. */
#define ROLLS_PER_SNAPSHOT 4

/* The try in progress, which the hooks give up on early. Not part of the game's state. */
struct retrying {
    struct instance *game;
    const struct attempt *attempt;
    struct result *result;
    long hit_points, too_painful, passed_over, drops_at_first;
    int objection;
    bool must_survive, early_pending, monsters_moved, any_went_far;
};

static bool all_hold(struct retrying *now, const struct clauses *clauses)
{
    for (const struct clause *clause = clauses->at; clause < clauses->at + clauses->count;
         clause++) {
        long value = GAUGES[clause->gauge].read(now->game, clause->argument);
        if (value < clause->least || value > clause->most) {
            now->objection = clause->gauge;
            return false;
        }
    }
    return true;
}

static long count_drops(const struct library *nh, const struct drops *drops)
{
    long count = 0;
    for (const struct drop *drop = drops->at; drop < drops->at + drops->count; drop++)
        count += lying_of_kind(nh, drop->kind);
    return count;
}

static bool early_ones_hold(struct retrying *now)
{
    const struct drops *drops = &now->attempt->drops;
    return (!drops->count || count_drops(&now->game->nh, drops) > now->drops_at_first) &&
           all_hold(now, &now->attempt->early);
}

/* The monsters' turn is most of the cost of a try, so a lost try stops short of it. */
static int before_monsters_move(void)
{
    struct retrying *now = running->retrying;
    if (now && now->early_pending) {
        now->early_pending = now->attempt->watching;
        if (!early_ones_hold(now))
            escape(running, ABANDONED, "");
    }
    if (now)
        now->monsters_moved = true;
    return running->nh.movemon();
}

static bool too_painful(struct retrying *now, long damage)
{
    bool painful = now->must_survive && hero_hit_points(&now->game->nh) - damage < now->hit_points;
    if (painful)
        now->too_painful++, now->objection = TOO_PAINFUL;
    return painful;
}

static void before_damage(void *monster, int damage)
{
    if (running->retrying && too_painful(running->retrying, damage))
        escape(running, ABANDONED, "");
    running->nh.mdamageu(monster, damage);
}

static void before_ending(int how)
{
    if (running->retrying && too_painful(running->retrying, LONG_MAX / 2))
        escape(running, ABANDONED, "");
    running->nh.done(how);
}

/* The notes behind #overview, which no script asks for, are remade on every turn. The fuzzer,
 * which listens for alarms, may ask for them later. */
static void before_overview(void)
{
    bool in_script = running->retrying && running->retrying->must_survive;
    if (!in_script || running->world.drawn || running->probes->on & PROBE_ALARMS)
        running->nh.recalc_mapseen();
}

const struct hook retry_hooks[] = {RETRY_HOOKS, {0}};

static bool type(struct retrying *now, struct text keys)
{
    struct result *result = now->result;
    if (result->key_count + keys.size > MOST_KEYS_TYPED)
        return false;
    size_t pressed = play_keys(now->game, keys.bytes, keys.size);
    memcpy(result->keys + result->key_count, keys.bytes, pressed);
    result->key_count += pressed;
    result->keys_tried += pressed;
    return now->game->world.outcome == PLAYING || now->game->world.outcome == ENDED;
}

static bool is_at(struct retrying *now, const struct step *step)
{
    bool any_question = step->prompt == ANY_QUESTION && *current_question(now->game);
    return (any_question || (int)current_prompt(now->game) == step->prompt) &&
           strncmp(current_question(now->game), step->question.bytes, step->question.size) == 0;
}

static const struct text *interruption_answer(struct retrying *now)
{
    static const struct text dismissal = {"\033", 1};
    const struct steps *asides = &now->attempt->asides;
    if (current_prompt(now->game) == AT_MORE)
        return &dismissal;
    for (const struct step *aside = asides->at; aside < asides->at + asides->count; aside++)
        if (is_at(now, aside))
            return &aside->keys;
    return NULL;
}

/* Get through interruptions to the prompt that `step` expects. */
static bool reach(struct retrying *now, const struct step *step)
{
    for (int i = 0; i < MOST_INTERRUPTIONS && !is_at(now, step); i++) {
        const struct text *answer = interruption_answer(now);
        if (!answer || !type(now, *answer))
            return false;
    }
    return is_at(now, step);
}

static bool play_script(struct retrying *now)
{
    const struct steps *script = &now->attempt->script;
    const struct step *last = script->at + script->count - 1;
    now->early_pending = now->attempt->early.count || now->attempt->drops.count;
    for (const struct step *step = script->at; step < last; step++)
        if (reach(now, step) ? !type(now, step->keys) : !step->optional)
            return false;
    return reach(now, last);
}

static bool accepted(struct retrying *now)
{
    return (!now->early_pending || early_ones_hold(now)) &&
           all_hold(now, &now->attempt->accept) && !too_painful(now, 0) &&
           (now->passed_over++ >= now->attempt->picky_tries ||
            all_hold(now, &now->attempt->prefer));
}

/* mon.c: xkilled, mkobj.c: mkobj */
static bool would_drop(const struct drops *drops, const uint64_t *draws)
{
    if (draws[0] % 6)
        return false;
    long type = draws[1] % 1000, class = draws[2] % 100;
    for (const struct drop *drop = drops->at; drop < drops->at + drops->count; drop++)
        if (class >= drop->class_start && class < drop->class_stop && type >= drop->type_start &&
            type < drop->type_stop)
            return true;
    return false;
}

static bool draw_is_lucky(struct retrying *now, struct text in_front)
{
    const struct attempt *attempt = now->attempt;
    if (!attempt->lucky_draw && !attempt->drops.count)
        return true;
    char keys[256];
    size_t count = (char *)mempcpy(keys, in_front.bytes, in_front.size) - keys;
    for (size_t i = 0; i + 1 < attempt->script.count; i++) {
        const struct step *step = &attempt->script.at[i];
        if (step->optional || count + step->keys.size > sizeof keys)
            return true; /* cannot tell which keys will be typed, so try it */
        count = (char *)mempcpy(keys + count, step->keys.bytes, step->keys.size) - keys;
    }
    uint64_t draws[DRAWS_OF_A_BLOW + 2];
    random_peek(now->game, keys, count, draws, attempt->lucky_draw ? 1 : COUNT(draws));
    if (attempt->lucky_draw)
        return draws[0] % attempt->lucky_draw == 0;
    for (size_t i = 0; i < DRAWS_OF_A_BLOW; i++)
        if (would_drop(&attempt->drops, draws + i))
            return true;
    return false;
}

static bool try_once(struct retrying *now)
{
    const struct attempt *attempt = now->attempt;
    long wanted = attempt->hit_points - (long)(attempt->slack * now->too_painful);
    now->result->tries++;
    now->hit_points = wanted > attempt->floor ? wanted : attempt->floor;
    now->objection = OFF_SCRIPT, now->monsters_moved = false;
    bool success = play_script(now) && accepted(now);
    if (now->monsters_moved || !now->any_went_far)
        now->result->objection = now->objection;
    now->any_went_far |= now->monsters_moved;
    now->early_pending = false;
    now->hit_points = attempt->floor;
    return success;
}

static bool more_tries(struct retrying *now, long roll)
{
    const struct attempt *attempt = now->attempt;
    long most_rolls = attempt->drops.count ? MOST_ROLLS_FOR_A_DROP
                      : attempt->lucky_draw ? MOST_ROLLS_SKIPPED
                                            : attempt->tries;
    return !now->result->accepted && now->result->tries < attempt->tries &&
           now->too_painful < MOST_PAINFUL_TRIES &&
           roll - attempt->first_roll < most_rolls;
}

static long retry_numbered(struct retrying *now, struct snapshot *start)
{
    const struct attempt *attempt = now->attempt;
    long roll = attempt->first_roll;
    for (; more_tries(now, roll); roll++) {
        char keys[32];
        struct text in_front = {keys, 0};
        if (roll)
            in_front.size = snprintf(keys, sizeof keys, "%ld%.*s", roll - 1,
                                     (int)attempt->reroll.size, attempt->reroll.bytes);
        snapshot_restore(now->game, start);
        now->result->key_count = 0;
        now->result->accepted =
            draw_is_lucky(now, in_front) && type(now, in_front) && try_once(now);
    }
    return roll;
}

/* Returns -1 if the re-roll cannot be typed any more often. */
static long retry_repeated(struct retrying *now, struct snapshot *start)
{
    const struct attempt *attempt = now->attempt;
    struct result *result = now->result;
    struct snapshot *saved = snapshot_retain(start);
    long roll = attempt->first_roll, saved_roll = 0, live_roll = 0;
    size_t saved_key_count = 0;
    snapshot_restore(now->game, start);
    for (; more_tries(now, roll); roll++) {
        while (live_roll < roll && type(now, attempt->reroll) && reach(now, &attempt->script.at[0]))
            live_roll++;
        if (live_roll < roll) {
            roll = -1;
            break;
        }
        if (!draw_is_lucky(now, (struct text){"", 0}))
            continue;
        if (roll - saved_roll >= ROLLS_PER_SNAPSHOT) {
            snapshot_release(now->game, saved);
            saved = snapshot_take(now->game);
            saved_roll = roll, saved_key_count = result->key_count;
        }
        if (!(result->accepted = try_once(now))) {
            snapshot_restore(now->game, saved);
            live_roll = saved_roll, result->key_count = saved_key_count;
        }
    }
    snapshot_release(now->game, saved);
    return roll;
}

void retry(struct instance *game, struct snapshot *start, const struct attempt *attempt,
           struct result *result)
{
    struct retrying now = {
        .game = game,
        .attempt = attempt,
        .result = result,
        .hit_points = attempt->floor,
        .must_survive = attempt->script.at[attempt->script.count - 1].prompt != AT_END,
    };
    result->objection = OFF_SCRIPT;
    result->accepted = false;
    result->tries = result->keys_tried = result->key_count = 0;
    snapshot_restore(game, start);
    now.drops_at_first = count_drops(&game->nh, &attempt->drops);
    game->retrying = &now;
    result->next_roll =
        attempt->numbered ? retry_numbered(&now, start) : retry_repeated(&now, start);
    game->retrying = NULL;
}
