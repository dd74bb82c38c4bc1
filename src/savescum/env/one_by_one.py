"""The vector environment of a task that has rules in Python, which a batch cannot run."""

import contextlib
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.vector.utils import concatenate
from gymnasium.wrappers import TimeLimit

from savescum.env.subsets import Subsets, seeds_for
from savescum.env.time_travel import Observation, TimeTravel

_Info = dict[str, Any]


class OneByOne(Subsets, SyncVectorEnv):
    _env_obs: list[Any]

    def __init__(
        self, games: Sequence[TimeTravel], mode: AutoresetMode, limit: int | None, *, copy: bool
    ) -> None:
        self._games, self._limit = games, limit
        envs: list[Any] = [TimeLimit(game, limit) if limit else game for game in games]
        makers = [(lambda env=env: env) for env in envs]
        # Gymnasium writes the mode into the first game's metadata, which is its class's.
        games[0].__dict__["metadata"] = dict(games[0].metadata)
        SyncVectorEnv.__init__(self, makers, copy=copy, autoreset_mode=mode)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[Any, _Info]:
        seeds, options = seeds_for("seed", seed, self.num_envs), dict(options or {})
        if (mask := options.pop("reset_mask", None)) is not None:
            options["reset_mask"] = mask = self._checked_mask(mask)
            if not mask.any():  # Gymnasium's own vector asserts that there is one
                return self._resume([]), {}
        return super().reset(seed=seeds, options=options)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, _Info]:
        return super().step(self._checked_actions(actions))

    def _visiting(self, index: int) -> contextlib.AbstractContextManager[TimeTravel]:
        return contextlib.nullcontext(self._games[index])

    def _resume(self, indices: list[int]) -> Observation:
        for index in indices:
            game = self._games[index]
            self._env_obs[index] = game._get_observation(game.nethack.buffers)
            out_of_time = bool(self._limit and game._steps >= self._limit)
            self._autoreset_envs[index] = game.nethack.stopped or out_of_time
            if self._limit:
                vars(self.envs[index])["_elapsed_steps"] = game._steps
        space = self.single_observation_space
        together: Any = concatenate(space, self._env_obs, self._observations)
        observations: Observation = deepcopy(together) if self.copy else together
        return observations
