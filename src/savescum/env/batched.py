"""The vector environment that steps all of its games in one call of the engine."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from nle.nethack import OBSERVATION_DESC

from savescum.engine.seats import Batch
from savescum.env import observations, rules
from savescum.env.observations import Array
from savescum.env.rules import Order
from savescum.env.subsets import Subsets, seeds_for
from savescum.env.time_travel import Observation, TimeTravel
from savescum.errors import InputError, SavescumError

_MOST_WINDOWS = 8000  # window.c has room for a few more

# Rewards, terminations, truncations, and `info`'s end_status and is_ascended.
_RESULT_TYPES = (np.float64, np.bool_, np.bool_, np.int64, np.bool_)
_Info = dict[str, Any]


class Batched(Subsets, VectorEnv[Any, Any, Any]):
    """Each game is also a single environment, which chooses its episodes and is not stepped."""

    def __init__(
        self,
        games: Sequence[TimeTravel],
        mode: AutoresetMode,
        limit: int | None,
        threads: int,
        *,
        copy: bool,
    ) -> None:
        first = games[0]
        self._games, self.num_envs, self.autoreset_mode = games, len(games), mode
        self.metadata = first.metadata | {"autoreset_mode": mode}
        self.render_mode = first.render_mode
        self.single_observation_space = first.observation_space
        self.single_action_space = first.action_space
        self.action_space = batch_space(first.action_space, self.num_envs)
        self._observation_space: Any = None

        seats = tuple(game.nethack.seat for game in games)
        if not all(seat.settle(_MOST_WINDOWS) for seat in seats):
            raise SavescumError(f"this process has no room for {self.num_envs} more games")
        self._limit = limit or math.inf
        shown = first._keys_for_a_batch()
        layout = observations.rows(first.nethack.keys, shown)
        self._batch: Batch | None = Batch(
            seats, rules.rules_of(first, self._limit), *layout, threads
        )
        self._shapes = [
            (key, (self.num_envs, *OBSERVATION_DESC[key]["shape"]), OBSERVATION_DESC[key]["dtype"])
            for key in shown
        ]
        self._reused = None if copy else self._new_arrays()
        self._keys = np.array(first.actions, np.uint8).astype(np.int16)
        self._counters = np.zeros(self.num_envs, rules.COUNTERS)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._ended: list[int] = []
        self._ready = False

    @property
    def observation_space(self) -> Any:
        # Made on demand: with descriptions, its bounds take half a megabyte for each game.
        if self._observation_space is None:
            self._observation_space = batch_space(self.single_observation_space, self.num_envs)
        return self._observation_space

    @observation_space.setter
    def observation_space(self, space: Any) -> None:
        self._observation_space = space

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[Observation, _Info]:
        seeds, options = seeds_for("seed", seed, self.num_envs), dict(options or {})
        chosen = np.flatnonzero(self._checked_mask(options.pop("reset_mask", None))).tolist()
        if not self._ready and len(chosen) < self.num_envs:
            raise RuntimeError("the first reset must be of every game")
        orders = np.full(self.num_envs, Order.SHOW, np.int16)
        # If a start is refused, some of these have already left their episodes.
        self._ended = sorted({*self._ended, *chosen})
        self._open(orders, chosen, seeds, options)
        arrays = self._reused or self._new_arrays()
        *_, statuses, ascended = self._run(orders, arrays)
        self._ended, self._ready = sorted(set(self._ended).difference(chosen)), True
        return self._finish(arrays), _info(statuses, ascended, orders == Order.OPEN)

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, _Info]:
        if not self._ready:
            raise RuntimeError("there is no episode yet: call reset() first")
        orders = self._keys.take(self._checked_actions(actions))
        if self._ended:
            if self.autoreset_mode is AutoresetMode.DISABLED:
                raise RuntimeError(f"game {self._ended[0]} is over: reset or restore it first")
            self._open(orders, self._ended)
        arrays = self._reused or self._new_arrays()
        rewards, terminated, truncated, statuses, ascended = self._run(orders, arrays)
        info = _info(statuses, ascended, self._everyone)
        self._ended = (terminated | truncated).nonzero()[0].tolist()
        if self._ended and self.autoreset_mode is AutoresetMode.SAME_STEP:
            info = self._reset_at_once(arrays, info)
        else:
            self._add_endings(info, terminated)
        return self._finish(arrays), rewards, terminated, truncated, info

    def _open(
        self,
        orders: Array,
        chosen: list[int],
        seeds: Sequence[int | None] | None = None,
        options: _Info | None = None,
    ) -> None:
        for index in chosen:
            game, seed = self._games[index], seeds[index] if seeds else None
            game._head_for_batched_episode(seed, options)
            orders[index] = Order.OPEN
            if seed is not None:
                self._counters["_frozen_steps"][index] = 0

    def _run(self, orders: Array, arrays: Observation) -> list[Array]:
        if self._batch is None:
            raise RuntimeError("this environment is closed")
        results = [np.zeros(self.num_envs, kind) for kind in _RESULT_TYPES]
        refused = self._batch.run(orders, self._counters, *results, *arrays.values())
        if refused is not None:
            self._ready = False
            raise self._games[refused].nethack.origin.refusal()
        return results

    def _new_arrays(self) -> Observation:
        return {key: np.empty(shape, kind) for key, shape, kind in self._shapes}

    def _finish(self, arrays: Observation) -> Observation:
        return self._games[0]._observations_of_a_batch(arrays)

    def _add_endings(self, info: _Info, terminated: Array) -> None:
        for index in self._ended:
            if terminated[index]:
                self._add_info(info, self._games[index]._ending(), index)

    def _reset_at_once(self, arrays: Observation, info: _Info) -> _Info:
        """Gymnasium's SAME_STEP: what the step gave moves to `final_obs` and `final_info`."""
        ended = np.isin(np.arange(self.num_envs), self._ended)
        final_info = _info(info["end_status"] * ended, info["is_ascended"] & ended, ended)
        self._add_endings(final_info, info["end_status"] != 0)
        last = self._finish({key: array[ended] for key, array in arrays.items()})
        for row, index in enumerate(self._ended):
            final = {key: array[row] for key, array in last.items()}
            self._add_info(info, {"final_obs": final}, index)
        orders = np.full(self.num_envs, Order.LEAVE, np.int16)
        self._open(orders, self._ended)
        *_, statuses, _ = self._run(orders, arrays)
        self._ended = []
        info["end_status"][ended], info["is_ascended"][ended] = statuses[ended], False
        return info | {"final_info": final_info, "_final_info": ended}

    @contextlib.contextmanager
    def _visiting(self, index: int) -> Iterator[TimeTravel]:
        game, counters = self._games[index], self._counters[index]
        rules.read_counters(counters, game)
        yield game
        rules.write_counters(game, counters)

    def _resume(self, indices: list[int]) -> Observation:
        games, arrays = self._games, self._reused or self._new_arrays()
        ended = {
            at for at in indices if games[at].nethack.stopped or games[at]._steps >= self._limit
        }
        self._ended = sorted(set(self._ended).difference(indices) | ended)
        self._run(np.full(self.num_envs, Order.SHOW, np.int16), arrays)
        self._ready = True
        return self._finish(arrays)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each game's attribute, or the result of its method, as in Gymnasium's sync vector."""
        if name in ("step", "reset", "restore"):
            raise InputError(f"use the vector environment's own {name}()")
        results = []
        for index in range(self.num_envs):
            with self._visiting(index) as game:
                game._catch_up()
                found = getattr(game, name)
                results.append(found(*args, **kwargs) if callable(found) else found)
        return tuple(results)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a batch cannot be copied: make another, and restore its snapshots there")

    def close_extras(self, **_kwargs: Any) -> None:
        self._batch = None
        for game in self._games:
            game.close()


def _info(statuses: Array, ascended: Array, present: Array) -> _Info:
    return {
        "end_status": statuses,
        "_end_status": present.copy(),
        "is_ascended": ascended,
        "_is_ascended": present.copy(),
    }
