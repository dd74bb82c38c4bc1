"""MiniHack's tasks on the snapshot engine. The class of each is the attribute named by its id.

MiniHack's own code comes between the two classes here, and so finds our game in place of nle's.
"""

import copy
import dataclasses
import functools
import random
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.envs.registration import load_env_creator
from nle.env import tasks

from savescum.env import registry
from savescum.env.observations import Array
from savescum.env.rules import Goal, Reward
from savescum.env.time_travel import Observation, TimeTravel
from savescum.errors import InputError, SavescumError

try:
    # It imports pkg_resources, which warns of its own end.
    with warnings.catch_warnings(action="ignore"):
        from minihack import MiniHack
except ImportError as error:
    raise SavescumError(
        f'MiniHack needs {error.name}: run `pip install "savescum[minihack]"`'
    ) from None

_RULES = ("reset", "step", "_is_episode_end", "_reward_fn", "_get_observation")
_MAPS = ("glyphs", "chars", "colors", "specials")
# What a reward manager is made of, as against what it remembers (reward_manager.py).
_PARTS = ("events", "reward_managers")
_FIXTURES = (*_PARTS, "custom_reward_functions")


class _Below(TimeTravel, tasks.NetHackStaircase):  # type: ignore[misc]
    _REWARD, _GOAL = Reward.SUCCESS, Goal.STAIRS
    # MiniHack's rules read nle's buffers, descriptions too, and expect each key to change them.
    _FILLS_DESCRIPTIONS = True

    _seed_of_reset: int | None = None

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        return super().reset(self._seed_of_reset, options)

    def _observe_again(self) -> tuple[Array, ...]:
        return self.nethack.buffers

    def _get_observation(self, observation: object) -> Observation:
        copies = super()._get_observation(observation)
        self._latest = None
        return copies


class _Above(MiniHack):  # type: ignore[misc]
    _ORIGINAL: ClassVar[type]
    _ARGUMENTS: ClassVar[dict[str, Any]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **self._ARGUMENTS | kwargs)

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None, **arguments: Any
    ) -> Any:
        # Boxoban's own `reset` takes no seed, and reads its goals before it has set them.
        self._seed_of_reset, self._goal_pos_set = seed, None
        return super().reset(options=options, **arguments)

    def _patch_nhdat(self, des_file: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.nethack._vardir = folder
            super()._patch_nhdat(des_file)
            if not Path(folder, "lib/mylevel.lev").exists():
                raise InputError(
                    f'des_file does not compile to a level "mylevel": {des_file!r:.60}'
                )
            nhdat = Path(folder, "nhdat").read_bytes()
        self._new_games.variant = dataclasses.replace(self._new_games.variant, nhdat=nhdat)

    def _counters(self) -> dict[str, Any]:
        memories = [
            {name: value for name, value in vars(part).items() if name not in _FIXTURES}
            for part in _parts(self.reward_manager)
        ]
        counters: dict[str, Any] = super()._counters()
        return counters | {
            "reward_manager": self._copy(memories),
            "boxoban_goals": copy.copy(getattr(self, "_goal_pos_set", None)),
        }

    def _set_counters(self, counters: dict[str, Any]) -> None:
        parts, memories = list(_parts(self.reward_manager)), counters.get("reward_manager", [])
        if len(parts) != len(memories):
            raise InputError("that snapshot is of an environment with another reward manager")
        for part, memory in zip(parts, self._copy(memories), strict=True):
            vars(part).update(memory)
        self._goal_pos_set = counters.get("boxoban_goals")
        super()._set_counters(counters)

    def _copy(self, memories: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """An event may point back at the environment or at another event, and those stay."""
        kept: dict[int, Any] = {id(each): each for each in (self, *_parts(self.reward_manager))}
        return copy.deepcopy(memories, kept)

    @staticmethod
    def _unshared(arguments: dict[str, Any]) -> dict[str, Any]:
        manager = arguments.get("reward_manager")
        return arguments | ({} if manager is None else {"reward_manager": copy.deepcopy(manager)})

    def _suits_a_batch(self) -> bool:
        simple_keys = {*self._original_observation_keys, *(f"{key}_crop" for key in _MAPS)}
        return bool(
            all(getattr(self._ORIGINAL, name) is getattr(MiniHack, name) for name in _RULES)
            and self.reward_manager is None
            and simple_keys.issuperset(self._minihack_obs_keys)
            and self.obs_crop_h == self.obs_crop_w
        )

    def _keys_for_a_batch(self) -> tuple[str, ...]:
        whole = (key.removesuffix("_crop") for key in self._minihack_obs_keys)
        return tuple(dict.fromkeys((*whole, "blstats")))

    def _head_for_batched_episode(
        self, seed: int | None, options: Mapping[str, Any] | None
    ) -> None:
        if self._level_seeds is not None:
            chosen = random.choice(self._level_seeds)  # as MiniHack.reset does
            self.seed(chosen, chosen, reseed=False)
        super()._head_for_batched_episode(seed, options)

    def _observations_of_a_batch(self, arrays: Observation) -> Observation:
        status = arrays["blstats"]
        whole = arrays | {"blstats": status[:, :-1]} if self.remove_alignment_blstats else arrays
        return {
            key: whole[key] if key in whole else self._crops(whole[key[: -len("_crop")]], status)
            for key in self._minihack_obs_keys
        }

    def _crops(self, maps: Array, status: Array) -> Array:
        """The square around each hero."""
        games, rows, columns = maps.shape
        size, rim = self.obs_crop_h, self.obs_crop_h // 2
        padded = np.full((games, rows + 2 * rim, columns + 2 * rim), self.obs_crop_pad, maps.dtype)
        padded[:, rim : rim + rows, rim : rim + columns] = maps
        squares = np.lib.stride_tricks.sliding_window_view(padded, (size, size), axis=(1, 2))
        crops: Array = squares[np.arange(games), status[:, 1], status[:, 0]]
        return crops


def _parts(manager: Any) -> Iterator[Any]:
    if manager is not None:
        yield manager
        for name in _PARTS:
            for part in getattr(manager, name, ()):
                yield from _parts(part)


@functools.cache
def __getattr__(name: str) -> type:
    if registry.TASKS.get(name) != __name__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    spec = gymnasium.spec(name)
    original: Any = load_env_creator(str(spec.entry_point))
    members = {"_ORIGINAL": original, "_ARGUMENTS": spec.kwargs, "__module__": __name__}
    return type(name, (_Above, original, _Below), members)
