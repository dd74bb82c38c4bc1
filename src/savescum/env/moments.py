"""A moment of an episode, with all that is needed to rebuild it in another process."""

import dataclasses
from collections.abc import Callable
from typing import Self

from savescum.engine import timeline
from savescum.engine.machine import Snapshot
from savescum.env import observations
from savescum.errors import InputError
from savescum.runs.run import Run


@dataclasses.dataclass(frozen=True, kw_only=True)
class Variant:
    """nle's settings that no run file can hold. The defaults are the run format's game."""

    spawn_monsters: bool = True
    fix_moon_phase: bool = False
    wizkit_items: tuple[str, ...] = ()
    # The arguments of `seed`. None for `disp` means the same as the core seed.
    disp: int | None = None
    reseed: bool = False
    lgen: int | None = None

    def departures(self) -> str:
        """The settings that differ from the format's, as their user wrote them."""
        return ", ".join(
            f"{field.name}={value!r:.60}"
            for field in dataclasses.fields(self)
            if (value := getattr(self, field.name)) != field.default
        )


@dataclasses.dataclass(frozen=True)
class Origin:
    """How a game begins. The options stand apart because nle allows more of them than a run."""

    run: Run  # with no keys and no options
    options: tuple[str, ...]
    variant: Variant
    observation_keys: tuple[str, ...]
    start_keys: int = 0  # played by a start's run, before the episode
    fresh_score: bool = False  # observations.h

    def begin(self) -> "PortableSnapshot":
        run, variant = self.run, self.variant
        first = timeline.start(
            run,
            drawn=True,
            options=self.options,
            observing=(*observations.layout(self.observation_keys), self.fresh_score),
            variant=(
                variant.spawn_monsters,
                run.seed if variant.disp is None else variant.disp,
                variant.reseed,
                variant.lgen is not None,
                variant.lgen or 0,
                variant.fix_moon_phase,
                "\n".join(variant.wizkit_items).encode(),
            ),
        )
        if first is None:
            raise InputError(f"NetHack refused one of the options {', '.join(self.options)}")
        return PortableSnapshot(self, first)

    def replay(self, run: Run) -> "PortableSnapshot":
        """The moment after a run's keys and reseeds."""
        return PortableSnapshot(self, timeline.play_out(self.begin().snapshot, run))


@dataclasses.dataclass(frozen=True)
class PortableSnapshot:
    origin: Origin
    snapshot: Snapshot

    def to_run(self) -> Run:
        if departures := self.origin.variant.departures():
            raise InputError(f"a run file cannot hold {departures}")
        return timeline.run_to(self.snapshot).replace(options=self.origin.options)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[[Origin, Run], "PortableSnapshot"], tuple[Origin, Run]]:
        # A snapshot holds addresses, so the keys are what crosses to another process.
        return Origin.replay, (self.origin, timeline.run_to(self.snapshot))
