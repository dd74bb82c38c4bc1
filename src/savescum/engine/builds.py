"""Which NetHack plays a run: nle's build in the engine, or another executable that the user names.

What needs only keys, snapshots and the screen is written against `Build`, and works with both.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from savescum.engine import color, timeline
from savescum.engine._native import Machine, Snapshot
from savescum.engine.probes import Probe, probing, take_messages
from savescum.engine.reads import Terminal, terminal_of
from savescum.engine.timeline import AnyMachine
from savescum.engine.views import Outcome, Prompt, PromptKind, State
from savescum.errors import InputError
from savescum.runs.run import Run

Binary = str | os.PathLike[str]
# Types strokes, dismissing each --More--. Gives every message, and whether the game has stopped.
Typist = Callable[[Any, Sequence[bytes]], tuple[tuple[str, ...], bool]]


class Figures(Protocol):
    """Of the hero. One that a screen does not show is 0."""

    @property
    def position(self) -> tuple[int, int]: ...
    @property
    def turn(self) -> int: ...
    @property
    def depth(self) -> int: ...
    @property
    def hit_points(self) -> int: ...
    @property
    def max_hit_points(self) -> int: ...
    @property
    def experience_level(self) -> int: ...
    @property
    def experience(self) -> int: ...


class Sight(Protocol):
    """As much of a `State` as can be had of any build."""

    @property
    def hero(self) -> Figures: ...
    @property
    def prompt(self) -> Prompt: ...
    @property
    def message(self) -> str: ...
    @property
    def outcome(self) -> Outcome: ...
    @property
    def cause(self) -> str | None: ...


class Build(Protocol):
    """A build takes only its own machines and snapshots."""

    @property
    def binary(self) -> str | None:
        """A path that names it from any folder. nle's build has none."""

    def begin(self, run: Run, *, drawn: bool = True) -> AnyMachine:
        """Before the run's first key."""

    def machine_at(self, snapshot: Any) -> AnyMachine: ...
    def state_of(self, machine: Any) -> Sight: ...
    def terminal_of(self, machine: Any) -> Terminal: ...
    def run_of(self, machine: Any) -> Run: ...

    def for_watching(self, run: Run) -> Run:
        """With the options that show more, unless they make it another game."""

    def listening(self) -> contextlib.AbstractContextManager[Typist]: ...


class _Nle:
    binary = None

    def begin(self, run: Run, *, drawn: bool = True) -> Machine:
        return Machine(timeline.begin(run, drawn=drawn))

    def machine_at(self, snapshot: Snapshot) -> Machine:
        return Machine(snapshot)

    def state_of(self, machine: Machine) -> State:
        return State(machine.snapshot())

    def terminal_of(self, machine: Machine) -> Terminal:
        while (screen := terminal_of(machine.snapshot())) is None:
            # A search plays without drawing, so its snapshots get a screen by replay.
            machine.restore(timeline.replay(self.run_of(machine), drawn=True))
        return screen

    def run_of(self, machine: Machine) -> Run:
        return timeline.run_to(machine.snapshot())

    def for_watching(self, run: Run) -> Run:
        return color.in_color(run)

    @contextlib.contextmanager
    def listening(self) -> Iterator[Typist]:
        more, stopped = PromptKind.MORE.value, PromptKind.NONE.value

        def type_all(machine: Machine, strokes: Sequence[bytes]) -> tuple[tuple[str, ...], bool]:
            take_messages()  # They may be of another game.
            # One call presses only so many keys, so a flood of messages can outlast it.
            for stroke in strokes:
                prompt = machine.type(stroke)[0]
                while prompt == more:
                    prompt = machine.type(b"")[0]
            return tuple(map(str.strip, take_messages())), prompt == stopped

        with probing(Probe.MESSAGES):
            yield type_all


NLE = _Nle()


def build_for(run: Run, binary: Binary | None) -> Build:
    """A run never chooses the program that is run."""
    if binary is not None:
        from savescum.engine.hosted import hosted  # few games need it, and start-up counts

        return hosted(binary)
    if run.game:
        raise InputError(
            f"this is a run of {run.game}: name that program with --binary, or binary= in Python"
        )
    return NLE


def replayed(build: Build, run: Run, *, drawn: bool = True) -> AnyMachine:
    """At the run's last moment."""
    machine = build.begin(run, drawn=drawn)
    timeline.play_on(machine, run)
    return machine
