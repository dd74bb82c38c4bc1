"""A moment of an episode, with all that is needed to rebuild it in another process."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, Self

from savescum.engine import seats, timeline
from savescum.engine.machine import Snapshot
from savescum.engine.seats import Seat
from savescum.engine.timeline import Event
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
    # MiniHack's own data file, which holds its level.
    nhdat: bytes = dataclasses.field(default=b"", repr=False)

    def departures(self) -> str:
        """The settings that differ from the format's, as their user wrote them."""
        if self.nhdat:
            return "a MiniHack level"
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

    def blank(self) -> Snapshot:
        """The library before this game."""
        return seats.blank(self.variant.nhdat)

    def order(self, seat: Seat, *, taped: bool = False) -> None:
        """The game starts when the seat is next used, which may be on another thread."""
        run, variant, keys = self.run, self.variant, self.observation_keys
        seat.begin(
            self.blank(),
            *timeline.setup_of(run, observations.need_terminal(keys), self.options),
            (*observations.layout(keys), self.fresh_score),
            (
                variant.spawn_monsters,
                run.seed if variant.disp is None else variant.disp,
                variant.reseed,
                variant.lgen is not None,
                variant.lgen or 0,
                variant.fix_moon_phase,
                "\n".join(variant.wizkit_items).encode(),
            ),
            taped,
        )

    def refusal(self) -> InputError:
        return InputError(f"NetHack refused one of the options {', '.join(self.options)}")

    def begin(self, *, taped: bool = False) -> Seat:
        seat = seats.new_seat()
        self.order(seat, taped=taped)
        if seat.was_refused():
            raise self.refusal()
        return seat

    def after(self, events: Iterable[Event]) -> "PortableSnapshot":
        seat = self.begin()
        play(seat, events)
        return PortableSnapshot(self, seat.snapshot())

    def replay(self, run: Run) -> "PortableSnapshot":
        """The moment after a run's keys and reseeds."""
        return PortableSnapshot(self, timeline.play_out(self.begin().snapshot(), run))


@dataclasses.dataclass(frozen=True)
class PortableSnapshot:
    origin: Origin
    snapshot: Snapshot

    def events(self) -> list[Event]:
        return timeline.history_of(self.snapshot)[1]

    def to_run(self) -> Run:
        if departures := self.origin.variant.departures():
            raise InputError(f"a run file cannot hold {departures}")
        return timeline.run_to(self.snapshot).replace(options=self.origin.options)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[..., "PortableSnapshot"], tuple[Any, ...]]:
        # A snapshot holds addresses, so the keys are what crosses to another process.
        return Origin.after, (self.origin, self.events())


def play(seat: Seat, events: Iterable[Event]) -> None:
    for event in events:
        if isinstance(event, bytes):
            for at in range(0, len(event), timeline.KEYS_PER_CALL):
                seat.press(event[at : at + timeline.KEYS_PER_CALL])
        elif isinstance(event, int):
            seat.reseed(event)
        else:
            seat.set_seeds(*event)
