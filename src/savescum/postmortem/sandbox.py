"""A game and its fair player, which go back in time together."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.views import PromptKind, State
from savescum.errors import InputError
from savescum.fair.console import Console
from savescum.fair.pilot import Pilot
from savescum.runs.options import option_name
from savescum.runs.run import Run
from savescum.seeing.belief import Belief
from savescum.seeing.terminal import Screen

# The player needs these, and they change what is drawn but not what a key does.
_DISPLAY_OPTIONS = ("color", "hilite_pet", "time")


class OutOfTimeError(Exception):
    pass


class Position(NamedTuple):
    snapshot: Snapshot
    belief: Belief


class Sandbox:
    """Starts before the run's first key. It is the pilot's terminal."""

    def __init__(self, run: Run, seconds: float) -> None:
        if any(option_name(it) == "number_pad" and it != "number_pad:0" for it in run.options):
            raise InputError("skills cannot play with the option number_pad")
        kept = [option for option in run.options if option_name(option) not in _DISPLAY_OPTIONS]
        shown = run.replace(options=(*kept, *_DISPLAY_OPTIONS))
        self.machine = Machine(timeline.begin(shown, drawn=True))
        self._deadline = time.monotonic() + seconds
        self._listener: Callable[[str], None] | None = None
        self._shown = self.machine.screen()
        self.pilot = Pilot(self)

    def press(self, keys: str) -> None:
        """Exactly these keys, as a run has them."""
        if time.monotonic() > self._deadline:
            raise OutOfTimeError
        self.machine.press(keys.encode("latin-1"))
        self._shown = self.machine.screen()

    def send(self, keys: str) -> None:
        if self._listener:
            self._listener(keys)
        self.press(keys)
        # Debug mode asks before it lets the hero die (end.c: done).
        if self._shown[0].startswith(b"Die? [yn]"):
            self.press("y")

    def screen(self) -> Screen:
        return Screen._make(self._shown[:3])

    def is_over(self) -> bool:
        return self._shown[3]

    def wants_command(self) -> bool:
        """The screen cannot tell this from a half-typed count or a prefix."""
        return State(self.machine.snapshot()).prompt.kind is PromptKind.COMMAND

    def position(self) -> Position:
        return Position(self.machine.snapshot(), self.pilot.belief)

    def go_to(self, position: Position) -> None:
        self.machine.restore(position.snapshot)
        self._shown = self.machine.screen()
        self.pilot.belief = position.belief

    @contextlib.contextmanager
    def console(self) -> Iterator[Console]:
        """For keys that are no intent. The pilot learns what they showed."""
        console = Console(self, self.pilot.belief)
        yield console
        self.pilot.belief = console.belief

    @contextlib.contextmanager
    def overheard_by(self, listener: Callable[[str], None]) -> Iterator[None]:
        """It is told of the player's keys before the game is, and may raise to stop them."""
        self._listener = listener
        try:
            yield
        finally:
            self._listener = None
