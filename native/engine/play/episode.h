/* A step of nle's environments (nle/env/base.py, tasks.py), for a game that is observed. */
#pragma once

#include "instance/log.h"

enum reward { PLAIN_SCORE, SCORE, SUCCESS, GOLD, NUTRITION, SQUARES_SEEN };
enum goal { NO_GOAL, STAIRS, STAIRS_WITH_PET, ORACLE };
enum penalty { CONSTANT, EXPONENTIAL, SQUARE, LINEAR, ALWAYS };
enum end_status { ABORTED = -1, RUNNING, DEATH, TASK_SUCCESSFUL };

struct rules {
    int reward, goal, penalty;
    double step_penalty, time_penalty, for_winning, for_losing;
    int allows_all_modes, allows_all_questions;
    double most_steps;       /* nle's limit, which ends the game */
    double most_idle_checks; /* infinite except in the Challenge */
    double time_limit;       /* Gymnasium's, which only truncates */
};

/* All that nle remembers from one step to the next, besides the observation. */
struct counters {
    int64_t steps, frozen_steps, turn, idle_checks;
    int16_t squares_seen[NH_MAXDUNGEON][NH_MAXLEVEL + 1];
};

struct episode {
    struct instance *game;
    const struct rules *rules;
    struct counters *counters;
    struct log *keys; /* takes every key pressed */
};

struct step_result {
    double reward;
    bool terminated, truncated;
    enum end_status status;
};

/* What `reset` does once it has a game. */
struct step_result episode_open(const struct episode *episode);
struct step_result episode_step(const struct episode *episode, unsigned char key);
