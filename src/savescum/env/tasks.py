"""nle's tasks on the snapshot engine. Rewards, endings and automatic keys remain nle's own."""

import dataclasses
import random
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from nle.env import NLE, tasks

from savescum.env import starts
from savescum.env.backend import Backend
from savescum.env.moments import PortableSnapshot, Variant
from savescum.env.new_games import NewGames, Seeds, checked_seed
from savescum.env.observations import Array
from savescum.env.ttyrecs import Ttyrecs
from savescum.errors import InputError
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run

Observation = dict[str, Array]

_RESET_OPTIONS = ("start", "reseed", "wizkit_items")


@dataclasses.dataclass(frozen=True)
class EpisodeSnapshot:
    """One moment of an episode, for `restore`. It can be pickled."""

    _task: type
    _moment: PortableSnapshot
    _counters: dict[str, Any]


class _TimeTravel(NLE):  # type: ignore[misc]
    # All that nle remembers from one step to the next, besides the observation.
    _COUNTERS: ClassVar[tuple[str, ...]]

    def __init__(
        self, *args: Any, start: starts.Start | None = None, reseed: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        plain: Any = self.nethack
        options, keys = plain.options, tuple(self._observation_keys)
        NLE.close(self)  # nle has made a game of its own
        self.nethack: Backend = Backend(keys)
        self._ttyrecs = Ttyrecs(self.nethack)
        self._close_nethack = weakref.finalize(self, _close, self.nethack, self._ttyrecs)
        self._random = random.Random()  # nle's SystemRandom cannot be copied
        self._latest: tuple[Array, ...] | None = ()
        self._default_options = {"start": start, "reseed": reseed}
        variant = Variant(
            spawn_monsters=bool(kwargs.get("spawn_monsters", True)),
            fix_moon_phase=bool(kwargs.get("fix_moon_phase")),
        )
        self._new_games = NewGames(self.character, options, variant, keys)

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is not None:
            seed = checked_seed("seed", seed)
            self._frozen_steps = 0  # nle carries it over from the episode before
        gymnasium.Env.reset(self, seed=seed)
        first = self._first_moment(seed, self._default_options | dict(options or {}))
        recorded = self.savedir and (self._episode + 1) % self._save_ttyrec_every == 0
        self._ttyrecs.flush()
        self.nethack.go_to(first)
        result: tuple[Observation, dict[str, Any]] = super().reset()
        if recorded:
            self._ttyrecs.due = Path(self._ttyrec_pattern % self._episode)
        return result

    def _first_moment(self, seed: int | None, options: dict[str, Any]) -> PortableSnapshot:
        for name in options:
            if name not in _RESET_OPTIONS:
                raise InputError(f"unknown option {name!r:.40}: use {', '.join(_RESET_OPTIONS)}")
        start, reseed = options["start"], options["reseed"]
        if not isinstance(reseed, bool | np.bool_):
            raise InputError(f"reseed must be True or False, not {reseed!r:.40}")
        if options.get("wizkit_items") is not None:
            self._new_games.set_wizkit(options["wizkit_items"])
        seeds, self.nethack.next_seeds = self.nethack.next_seeds, None
        if start is not None:
            debug = DEBUG_MODE in self._new_games.options
            if setting := "wizard=True" if debug else self._new_games.variant.departures():
                raise InputError(f"a start is played as its run says, so not with {setting}")
            return starts.moment_from(start, self.nethack.keys, self.np_random, reseed=bool(reseed))
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        origin = self._new_games.origin(seeds or Seeds(seed, seed))
        return (self._new_games.as_nle_picks(origin) if seeds else origin).begin()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        # nle would copy the whole last observation, though its rewards read only `blstats`.
        self._blstats_before = self.nethack.buffers[self._blstats_index].copy()
        self._latest = ()
        try:
            return super().step(action)  # type: ignore[no-any-return]
        except BaseException:
            self._latest = None
            raise

    def snapshot(self) -> EpisodeSnapshot:
        moment = self.nethack.moment()
        counters = {name: getattr(self, name) for name in self._COUNTERS}
        return EpisodeSnapshot(type(self), moment, counters)

    def restore(self, snapshot: EpisodeSnapshot) -> None:
        """Go to a snapshot of this environment, or of one with the same id and observations."""
        if not isinstance(snapshot, EpisodeSnapshot):
            raise InputError(f"restore needs the result of env.snapshot(), not {snapshot!r:.40}")
        moment = snapshot._moment
        if snapshot._task is not type(self) or moment.origin.observation_keys != self.nethack.keys:
            raise InputError("that snapshot is of another task, or has other observation_keys")
        self.nethack.go_to(moment)
        self.__dict__.update(snapshot._counters)
        self._latest = None

    def to_run(self) -> Run:
        """The run that replays this episode up to now, from the first key of its game."""
        return self.nethack.moment().to_run()

    def render(self) -> Any:
        # nle's "full" mode masks colours with a negative number, which numpy 2 refuses for uint8.
        arrays = zip(self.nethack.keys, self.last_observation, strict=False)
        self._latest = tuple(a.view("int8") if key == "colors" else a for key, a in arrays)
        try:
            return super().render()
        finally:
            self._latest = None

    @property
    def last_observation(self) -> tuple[Array, ...]:
        # Made on demand, since most restores are followed by a step that replaces it.
        if self._latest is None:
            self._latest = tuple(self.nethack.copy_observation()) if self.nethack.begun else ()
        return self._latest

    @last_observation.setter
    def last_observation(self, observation: tuple[Array, ...]) -> None:
        self._latest = observation

    def _get_observation(self, observation: object) -> Observation:
        self._latest = arrays = tuple(self.nethack.copy_observation())
        # nle appends the keys that only it needs, and zip stops before them.
        return dict(zip(self._original_observation_keys, arrays))  # noqa: B905

    def _reward_fn(self, _last: object, action: int, observation: Any, end_status: Any) -> Any:
        last = {self._blstats_index: self._blstats_before}
        return super()._reward_fn(last, action, observation, end_status)

    def _get_information(self, end_status: Any) -> dict[str, Any]:
        information = {"end_status": end_status, "is_ascended": self.nethack.ascended()}
        if self.nethack.stopped and (fault := self.nethack.fault()):
            information["fault"] = fault
        return information

    def __getstate__(self) -> dict[str, Any]:
        # A copy records nothing: it would write over the original's files.
        return vars(self) | dict.fromkeys(("savedir", "_ttyrecs", "_close_nethack", "_latest"))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._ttyrecs = Ttyrecs(self.nethack)
        self._close_nethack = weakref.finalize(self, _close, self.nethack, self._ttyrecs)


def _close(backend: Backend, ttyrecs: Ttyrecs) -> None:
    backend.close()
    ttyrecs.flush()


class NetHackScore(_TimeTravel, tasks.NetHackScore):  # type: ignore[misc]
    _COUNTERS = ("_steps", "_frozen_steps")


class NetHackChallenge(_TimeTravel, tasks.NetHackChallenge):  # type: ignore[misc]
    _COUNTERS = ("_steps", "_frozen_steps", "_turns", "_no_progress_count")
