"""What every task gains on the snapshot engine: seeds, starts, snapshots and fresh luck."""

import copy
import dataclasses
import random
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from nle import nethack
from nle.env import NLE

from savescum.engine.views import State
from savescum.env import starts
from savescum.env.backend import Backend
from savescum.env.moments import Origin, PortableSnapshot, Variant
from savescum.env.new_games import NewGames, Seeds, checked_luck, checked_seed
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


class TimeTravel(NLE):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = NLE.metadata | {
        "render_modes": [*NLE.metadata["render_modes"], "rgb_array"]
    }
    # All that the task remembers from one step to the next, besides the observation.
    _COUNTERS: ClassVar[tuple[str, ...]] = ("_steps", "_frozen_steps")
    _FILLS_DESCRIPTIONS: ClassVar[bool] = False
    _names_the_cause = False  # in an environment that release 0.1.0 pickled

    def __init__(
        self,
        *args: Any,
        start: starts.Start | None = None,
        reseed: bool = False,
        cause_of_death: bool = False,
        **kwargs: Any,
    ) -> None:
        self._frozen_steps = 0
        super().__init__(*args, **kwargs)
        plain: Any = self.nethack
        options, keys = plain.options, tuple(self._observation_keys)
        NLE.close(self)  # nle has made a game of its own
        self.nethack: Backend = Backend(keys, fills_descriptions=self._FILLS_DESCRIPTIONS)
        self._ttyrecs = Ttyrecs(self.nethack)
        self._close_nethack = weakref.finalize(self, _close, self.nethack, self._ttyrecs)
        self._random = random.Random()  # nle's SystemRandom cannot be copied
        self._latest: tuple[Array, ...] | None = ()
        self._default_options = {"start": start, "reseed": reseed}
        self._names_the_cause = bool(cause_of_death)
        variant = Variant(
            spawn_monsters=bool(kwargs.get("spawn_monsters", True)),
            fix_moon_phase=bool(kwargs.get("fix_moon_phase")),
        )
        self._new_games = NewGames(self.character, options, variant, keys)
        if self.render_mode == "rgb_array":
            self.rendered_frame = np.zeros(nethack.TILE_RENDER_SHAPE, np.uint8)

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._head_for_next_episode(seed, options)
        return super().reset()  # type: ignore[no-any-return]

    def _head_for_next_episode(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """All of a reset that comes before nle's part, which counts the episode."""
        if seed is not None:
            seed = checked_seed("seed", seed)
            self._frozen_steps = 0  # nle carries it over from the episode before
        gymnasium.Env.reset(self, seed=seed)
        first = self._first_moment(seed, self._default_options | dict(options or {}))
        episode = self._episode + 1
        recorded = bool(self.savedir) and episode % self._save_ttyrec_every == 0
        self._ttyrecs.flush()
        self.nethack.head_for(first, taped=recorded)
        if recorded:
            self._ttyrecs.due = Path(self._ttyrec_pattern % episode)

    def _first_moment(self, seed: int | None, options: dict[str, Any]) -> PortableSnapshot | Origin:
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
        return self._new_games.as_nle_picks(origin) if seeds else origin

    def snapshot(self) -> EpisodeSnapshot:
        return EpisodeSnapshot(type(self), self.nethack.moment(), self._counters())

    def restore(self, snapshot: EpisodeSnapshot, *, reseed: int | None = None) -> None:
        """Go to a snapshot of this environment, or of one with the same id and observations."""
        self._check_snapshot(snapshot)
        luck = None if reseed is None else checked_luck("reseed", reseed)
        self._set_counters(snapshot._counters)
        self.nethack.head_for(snapshot._moment)
        if luck is not None:
            self.reseed(luck)
        self.nethack.look()
        self._latest = None

    def _check_snapshot(self, snapshot: object) -> None:
        if not isinstance(snapshot, EpisodeSnapshot):
            raise InputError(f"restore needs the result of env.snapshot(), not {snapshot!r:.40}")
        keys = snapshot._moment.origin.observation_keys
        if snapshot._task is not type(self) or keys != self.nethack.keys:
            raise InputError("that snapshot is of another task, or has other observation_keys")

    def _counters(self) -> dict[str, Any]:
        return {name: copy.copy(getattr(self, name)) for name in self._COUNTERS}

    def _set_counters(self, counters: dict[str, Any]) -> None:
        self.__dict__.update({name: copy.copy(counters[name]) for name in self._COUNTERS})

    def reseed(self, luck: int) -> None:
        """Give all that follows fresh luck. The same number at the same moment gives the same."""
        self.nethack.require_episode()
        self.nethack.seat.reseed(checked_luck("luck", luck))

    @property
    def state(self) -> State:
        """Privileged: the game's hidden state, which no player could see."""
        if not self.nethack.begun:
            # Libraries probe an environment with `hasattr`, which lets any other error through.
            raise AttributeError("there is no state yet: call reset() first")
        return self.nethack.state()

    def to_run(self) -> Run:
        """The run that replays this episode up to now, from the first key of its game."""
        return self.nethack.moment().to_run()

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            self.nethack.draw_frame(self.rendered_frame)
            return self.rendered_frame.copy()  # a video keeps every frame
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
            self._latest = self._observe_again() if self.nethack.begun else ()
        return self._latest

    @last_observation.setter
    def last_observation(self, observation: tuple[Array, ...]) -> None:
        self._latest = observation

    def _observe_again(self) -> tuple[Array, ...]:
        return tuple(self.nethack.copy_observation())

    def _get_observation(self, observation: object) -> Observation:
        self._latest = arrays = tuple(self.nethack.copy_observation())
        # nle appends the keys that only it needs, and zip stops before them.
        return dict(zip(self._original_observation_keys, arrays))  # noqa: B905

    def _get_information(self, end_status: Any) -> dict[str, Any]:
        information = {"end_status": end_status, "is_ascended": self.nethack.ascended()}
        return information | self._ending() if self.nethack.stopped else information

    def _ending(self) -> dict[str, str]:
        """What `info` says of a game that has stopped."""
        fault = self.nethack.seat.fault()
        ending = {"fault": fault} if fault else {}
        if self._names_the_cause and (cause := self.state.cause):
            ending["cause_of_death"] = cause
        return ending

    # What follows is for a vector environment, of which this may be one game.

    @staticmethod
    def _unshared(arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments for one game of many."""
        return dict(arguments)

    def _suits_a_batch(self) -> bool:
        return True

    def _keys_for_a_batch(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._original_observation_keys))

    def _observations_of_a_batch(self, arrays: Observation) -> Observation:
        return dict(arrays)

    def _head_for_batched_episode(
        self, seed: int | None, options: Mapping[str, Any] | None
    ) -> None:
        self._head_for_next_episode(seed, options)
        self._episode += 1

    def _catch_up(self) -> None:
        """See what a batch has done with the game."""
        if self.nethack.begun:
            self.nethack.look()
            self._latest = None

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
