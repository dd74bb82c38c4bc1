"""A game under test: nle's build in the engine, or any other in a process of its own."""

import functools
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.plain import Standing
from savescum.hunt.screen.words import Words
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS, Screen

# A suspect is checked against the real limit.
HANG_SECONDS = 1.5


class Scene(NamedTuple):
    screen: Screen
    wants_command: bool
    is_over: bool
    pressed: int
    # Since the scene before.
    said: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def rows(self) -> list[str]:
        text = self.screen.characters.decode("latin-1")
        return [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]


class Mark(NamedTuple):
    scene: Scene
    handle: object


class Subject(Protocol):
    """It is at one moment of one game."""

    name: str
    is_sanitized: bool
    unheard: Collection[Kind]  # the kinds of fault that cannot be detected in it
    is_slow_to_restore: bool

    @property
    def words(self) -> Words: ...

    @property
    def functions(self) -> dict[int, str]: ...

    @property
    def blocks(self) -> frozenset[int]: ...

    def new_run(self, character: str, seed: int, options: Collection[str]) -> Run: ...

    def watching(self, breakpoints: Collection[int] = ()) -> AbstractContextManager[object]:
        """All that follows must be inside."""

    def play(self, run: Run, *, is_strict: bool) -> Scene:
        """Go to its end. A strict game faults at a use of freed memory."""

    def press(self, keys: str) -> Scene: ...

    def type(self, keys: str) -> Scene:
        """As `press`, with Escape at each --More--."""

    def mark(self) -> Mark: ...

    def restore(self, mark: Mark) -> Scene: ...

    def run_to(self, mark: Mark) -> Run: ...

    def failure(self, fault: Fault) -> Failure:
        """For a fault of the latest scene."""

    def take_reached(self) -> list[int]: ...

    def examine(self, run: Run) -> Failure | None:
        """The run's fault, with no haste to call a key a hang. Not inside `watching`."""

    def confirm(self, failure: Failure) -> tuple[Failure, Standing] | None:
        """None if it does not come again in a replay. Not inside `watching`."""


def first_keys(run: Run, count: int) -> Run:
    """With any fresh luck that comes before the next key."""
    return run.replace(keys=run.keys[:count], reseed=[it for it in run.reseed if it[0] <= count])


@functools.cache
def subject_of(binary: str | None, purpose: str = "") -> Subject:
    """Each purpose has its own, so that none uses up another's breakpoints."""
    if binary is None:
        from savescum.hunt.screen.in_engine import EngineSubject

        return EngineSubject()
    from savescum.hunt.screen.in_binary import BinarySubject

    return BinarySubject(binary)
