"""Snapshots, restores and fresh luck for any subset of a vector environment's games."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from savescum.env.new_games import checked_luck, checked_seed
from savescum.env.observations import Array
from savescum.env.time_travel import EpisodeSnapshot, Observation, TimeTravel
from savescum.errors import InputError
from savescum.support.checks import check_integer

Indices = Iterable[int] | Array | None


class Subsets:
    """`indices` is a list of games, or a mask of them. None is all."""

    num_envs: int
    _games: Sequence[TimeTravel]

    def _visiting(self, index: int) -> contextlib.AbstractContextManager[TimeTravel]:
        """One game, as a single environment."""
        raise NotImplementedError

    def _resume(self, indices: list[int]) -> Observation:
        """Carry on after these games were restored. The observations of all."""
        raise NotImplementedError

    def snapshot(self, indices: Indices = None) -> list[EpisodeSnapshot]:
        snapshots = []
        for index in self._chosen(indices):
            with self._visiting(index) as game:
                snapshots.append(game.snapshot())
        return snapshots

    def restore(
        self,
        snapshots: EpisodeSnapshot | Iterable[EpisodeSnapshot],
        indices: Indices = None,
        *,
        reseed: int | Iterable[int] | None = None,
    ) -> Observation:
        """One snapshot for each chosen game, or one for them all. Returns all the observations."""
        chosen = self._chosen(indices)
        each = list(snapshots) if isinstance(snapshots, Iterable) else [snapshots] * len(chosen)
        if len(each) != len(chosen):
            raise InputError(f"there are {len(each)} snapshots for {len(chosen)} games")
        lucks = seeds_for("reseed", reseed, len(chosen), checked_luck)
        for snapshot in each:
            self._games[0]._check_snapshot(snapshot)
        if not all(game.nethack.begun or at in chosen for at, game in enumerate(self._games)):
            raise RuntimeError("some games have no episode yet: call reset() first")
        for index, snapshot, luck in zip(chosen, each, lucks, strict=True):
            with self._visiting(index) as game:
                game.restore(snapshot, reseed=luck)
        return self._resume(chosen)

    def reseed(self, luck: int | Iterable[int], indices: Indices = None) -> None:
        chosen = self._chosen(indices)
        lucks = seeds_for("luck", luck, len(chosen), checked_luck)
        for index, each in zip(chosen, lucks, strict=True):
            self._games[index].reseed(checked_luck("luck", each))

    def _checked_actions(self, actions: Any) -> Array:
        given, count = _as_array(actions), len(self._games[0].actions)
        # A negative index would count from the end, and -1 is an export's mark for no action.
        if given.dtype.kind not in "iu" or (given.size and given.astype(np.uint64).max() >= count):
            raise InputError(f"each action must be an integer from 0 to {count - 1}")
        if given.shape != (self.num_envs,):
            raise InputError(f"{self.num_envs} games need an action each, not shape {given.shape}")
        return given

    def _checked_mask(self, mask: Any) -> Array:
        given = np.ones(self.num_envs, np.bool_) if mask is None else _as_array(mask)
        if given.dtype != np.bool_ or given.shape != (self.num_envs,):
            raise InputError(f"a mask needs True or False for each of the {self.num_envs} games")
        return given

    def _chosen(self, indices: Indices) -> list[int]:
        if indices is None:
            return list(range(self.num_envs))
        given = _as_array(list(indices) if np.iterable(indices) else None)
        if given.ndim != 1:
            raise InputError(f"indices must be a list or a mask, not {indices!r:.40}")
        if given.dtype == np.bool_:
            given = np.flatnonzero(self._checked_mask(given))
        return [check_integer("an index", index, 0, self.num_envs - 1) for index in given.tolist()]


def _as_array(values: Any) -> Array:
    try:
        return np.asarray(values)
    except ValueError:  # it is ragged
        return np.asarray(None)


def seeds_for(
    name: str, seeds: Any, count: int, check: Callable[[str, Any], int] = checked_seed
) -> list[int | None]:
    """As in Gymnasium, a number n stands for n, n + 1 and so on."""
    if seeds is None:
        return [None] * count
    if not np.iterable(seeds):
        seeds = [check(name, seeds) + step for step in range(count)]
    each = [None if seed is None else check(name, seed) for seed in seeds]
    if len(each) != count:
        raise InputError(f"{name} has {len(each)} numbers for {count} games")
    return each
