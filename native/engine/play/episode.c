#include "play/episode.h"

#include <math.h>

#include "play/play.h"

#define ESCAPE '\033'
#define QUIT (0x80 | 'q')
#define MAP_COLUMNS (NH_COLNO - 1)
/* nle would go on pressing keys for ever at a prompt that they do not close. */
#define MOST_AUTOMATIC_KEYS 100000

/* Places within `program_state` and `internal` (winrl.cc: fill_obs). */
enum { GAME_OVER, IN_MOVE_LOOP = 3 };
enum { IN_QUESTION = 1, IN_LINE, IN_MORE, ON_STAIRS_DOWN, HUNGER = 7 };

#define OBSERVED(type, name) (*(const type **)obs_##name(episode->game->world.observation))

struct before {
    long score, gold, turn, hunger;
};

static bool is_over(const struct episode *episode)
{
    return episode->game->world.outcome != PLAYING;
}

static void press(const struct episode *episode, char key)
{
    if (play_keys(episode->game, &key, 1))
        log_append(episode->game, episode->keys, &key, 1);
}

static bool is_left_to_the_agent(const struct episode *episode)
{
    static const char *const WORDS[] = {"eat", "attack", "direction?", "pray"};
    for (size_t i = 0; i < COUNT(WORDS); i++)
        if (memmem(OBSERVED(char, message), NH_NLE_MESSAGE_SIZE, WORDS[i], strlen(WORDS[i])))
            return true;
    return episode->rules->allows_all_questions;
}

static void pass_prompts(const struct episode *episode, bool leaves_some_questions)
{
    const int *internal = OBSERVED(int, internal);
    for (int keys = 0; !is_over(episode) && (internal[IN_MORE] || internal[IN_LINE]); keys++) {
        if (keys == MOST_AUTOMATIC_KEYS)
            play_give_up(episode->game, "the game asks the same thing again and again");
        press(episode, internal[IN_MORE] ? ' ' : ESCAPE);
    }
    if (internal[IN_QUESTION] && !(leaves_some_questions && is_left_to_the_agent(episode)))
        press(episode, ESCAPE);
}

static void quit(const struct episode *episode)
{
    pass_prompts(episode, false);
    press(episode, QUIT);
    press(episode, 'y');
    pass_prompts(episode, false);
}

/* nle checks twice in each step, and its count of no progress is of checks. */
static bool check_limits(const struct episode *episode)
{
    struct counters *counters = episode->counters;
    long turn = OBSERVED(long, blstats)[NH_NLE_BL_TIME];
    counters->idle_checks = turn == counters->turn ? counters->idle_checks + 1 : 0;
    counters->turn = turn;
    return counters->steps >= episode->rules->most_steps ||
           counters->idle_checks >= episode->rules->most_idle_checks;
}

static bool is_beside(const struct episode *episode, int first_glyph, int glyph_count)
{
    const long *status = OBSERVED(long, blstats);
    long x = status[NH_NLE_BL_X], y = status[NH_NLE_BL_Y];
    /* At the top or the left edge nle's slice begins at -1, and so is empty. */
    for (long row = y - 1; x > 0 && y > 0 && row <= y + 1 && row < NH_ROWNO; row++)
        for (long column = x - 1; column <= x + 1 && column < MAP_COLUMNS; column++) {
            int glyph = OBSERVED(int16_t, glyphs)[row * MAP_COLUMNS + column];
            if (glyph >= first_glyph && glyph < first_glyph + glyph_count)
                return true;
        }
    return false;
}

static bool is_at_goal(const struct episode *episode)
{
    bool on_stairs = OBSERVED(int, internal)[ON_STAIRS_DOWN];
    switch (episode->rules->goal) {
    case STAIRS: return on_stairs;
    case STAIRS_WITH_PET: return on_stairs && is_beside(episode, NH_GLYPH_PET_OFF, NH_NUMMONS);
    case ORACLE: return is_beside(episode, NH_PM_ORACLE, 1);
    default: return false;
    }
}

static enum end_status status_of(const struct episode *episode)
{
    bool aborted = check_limits(episode);
    return is_over(episode)      ? DEATH
           : aborted             ? ABORTED
           : is_at_goal(episode) ? TASK_SUCCESSFUL
                                 : RUNNING;
}

static double penalty_since(const struct episode *episode, const struct before *before)
{
    const struct rules *rules = episode->rules;
    long turns = OBSERVED(long, blstats)[NH_NLE_BL_TIME] - before->turn;
    int64_t frozen = turns ? 0 : episode->counters->frozen_steps + 1;
    episode->counters->frozen_steps = frozen;
    double step = rules->step_penalty;
    double for_steps = rules->penalty == CONSTANT      ? (frozen ? step : 0)
                       : rules->penalty == EXPONENTIAL ? ldexp(step, frozen)
                       : rules->penalty == SQUARE      ? frozen * frozen * step
                       : rules->penalty == LINEAR      ? frozen * step
                                                       : step;
    /* nle's sum begins at zero, which turns a negative zero positive. */
    return 0.0 + for_steps + turns * rules->time_penalty;
}

static long squares_discovered(const struct episode *episode)
{
    const long *status = OBSERVED(long, blstats);
    const int16_t *glyphs = OBSERVED(int16_t, glyphs);
    int16_t *known = &episode->counters->squares_seen[status[NH_NLE_BL_DNUM]]
                                                     [status[NH_NLE_BL_DLEVEL]];
    int16_t before = *known, now = 0;
    for (int cell = 0; cell < MAP_COLUMNS * NH_ROWNO; cell++)
        now += glyphs[cell] != NH_GLYPH_CMAP_OFF;
    *known = now;
    return now - before;
}

static double reward_since(const struct episode *episode, const struct before *before,
                           enum end_status status)
{
    const struct rules *rules = episode->rules;
    const long *now = OBSERVED(long, blstats);
    bool in_game = obs_in_normal_game(episode->game->world.observation);
    long gain = in_game ? now[NH_NLE_BL_SCORE] - before->score : 0;
    switch (rules->reward) {
    case PLAIN_SCORE: return gain;
    case SCORE: return gain + penalty_since(episode, before);
    case SUCCESS:
        return (status == TASK_SUCCESSFUL ? rules->for_winning
                : status == RUNNING       ? 0
                                          : rules->for_losing) +
               penalty_since(episode, before);
    }
    if (!in_game)
        return 0;
    long eaten = OBSERVED(int, internal)[HUNGER] - before->hunger;
    gain = rules->reward == GOLD        ? now[NH_NLE_BL_GOLD] - before->gold
           : rules->reward == NUTRITION ? (eaten > 0 ? eaten : 0)
                                        : squares_discovered(episode);
    return gain + penalty_since(episode, before);
}

struct step_result episode_open(const struct episode *episode)
{
    /* nle carries the frozen steps over from the episode before. */
    *episode->counters =
        (struct counters){.frozen_steps = episode->counters->frozen_steps, .turn = -1};
    for (int keys = 0; !is_over(episode) && !OBSERVED(int, program_state)[IN_MOVE_LOOP]; keys++) {
        if (keys == MOST_AUTOMATIC_KEYS)
            play_give_up(episode->game, "the game does not begin");
        press(episode, ' ');
    }
    return (struct step_result){.status = status_of(episode)};
}

struct step_result episode_step(const struct episode *episode, unsigned char key)
{
    const long *status = OBSERVED(long, blstats);
    struct before before = {status[NH_NLE_BL_SCORE], status[NH_NLE_BL_GOLD], status[NH_NLE_BL_TIME],
                            OBSERVED(int, internal)[HUNGER]};
    press(episode, key);
    struct step_result result = {.truncated = check_limits(episode)};
    if (OBSERVED(int, program_state)[GAME_OVER] == 1 || !episode->rules->allows_all_modes)
        pass_prompts(episode, true);
    result.truncated |= ++episode->counters->steps >= episode->rules->time_limit;
    result.status = status_of(episode);
    result.reward = reward_since(episode, &before, result.status);
    result.terminated = result.status != RUNNING;
    if (result.terminated)
        quit(episode);
    return result;
}
