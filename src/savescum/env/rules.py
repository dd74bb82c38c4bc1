"""A task as a batch needs it: the rules and counters of native/engine/play/episode.h."""

import enum
import math
from typing import Any

import numpy as np

from savescum.errors import InputError


class Reward(enum.IntEnum):
    PLAIN_SCORE = 0
    SCORE = 1
    SUCCESS = 2
    GOLD = 3
    NUTRITION = 4
    SQUARES_SEEN = 5


class Goal(enum.IntEnum):
    NO_GOAL = 0
    STAIRS = 1
    STAIRS_WITH_PET = 2
    ORACLE = 3


class Order(enum.IntEnum):
    """What a batch is to do with a game, if not to step it with a key (batch.h)."""

    LEAVE = -1
    SHOW = -2
    OPEN = -3


PENALTY_MODES = ("constant", "exp", "square", "linear", "always")
COUNTERS = np.dtype(
    [
        ("_steps", np.int64),
        ("_frozen_steps", np.int64),
        ("_turns", np.int64),
        ("_no_progress_count", np.int64),
        ("dungeon_explored", np.int16, (16, 33)),  # by dungeon and level
    ]
)


def rules_of(env: Any, time_limit: float) -> tuple[float, ...]:
    mode = getattr(env, "penalty_mode", "constant")
    if mode not in PENALTY_MODES:
        raise InputError(f"unknown penalty_mode {mode!r:.40}: use {', '.join(PENALTY_MODES)}")
    return (
        env._REWARD,
        env._GOAL,
        PENALTY_MODES.index(mode),
        getattr(env, "penalty_step", 0),
        getattr(env, "penalty_time", 0),
        getattr(env, "reward_win", 1),
        getattr(env, "reward_lose", 0),
        env._allow_all_modes,
        env._allow_all_yn_questions,
        env._max_episode_steps,
        getattr(env, "no_progress_timeout", math.inf),
        time_limit,
    )


def read_counters(row: Any, env: Any) -> None:
    """From a row of a batch's counters into the attributes of nle's class."""
    for name in set(env._COUNTERS).intersection(COUNTERS.names or ()):
        value = row[name]
        if value.ndim:
            places = map(tuple, np.argwhere(value).tolist())
            setattr(env, name, {place: int(value[place]) for place in places})
        else:
            setattr(env, name, int(value))


def write_counters(env: Any, row: Any) -> None:
    for name in set(env._COUNTERS).intersection(COUNTERS.names or ()):
        value = getattr(env, name)
        row[name] = 0 if isinstance(value, dict) else value
        for place, count in value.items() if isinstance(value, dict) else ():
            row[name][place] = count
