"""Looking: the game's commands that take no time. seeing/answers.py reads what they show."""

import contextlib
from collections.abc import Callable, Iterator

from savescum.fair.console import Console
from savescum.seeing import answers, grid
from savescum.seeing.terminal import ESCAPE

_ASK_WITHIN = 8


class Looking:
    def __init__(self, console: Console) -> None:
        self._console = console

    def afresh(self) -> None:
        """Take stock from nothing, since anything may have happened."""
        with self._aside() as console:
            console.belief = console.belief.disoriented()
            console.send(ESCAPE)  # Drops a count or a prefix.
        self.around()

    def around(self) -> None:
        """Settle what the last command left open."""
        console = self._console
        display = console.belief.display
        if not (display.wants_command and display.status and grid.MAP >> display.cursor & 1):
            return
        if not console.belief.oriented or console.belief.afflictions_unread:
            self.at_self()
        if any(
            c.attitude == "unknown" and grid.distance(display.cursor, c.square) <= _ASK_WITHIN
            for c in console.belief.creatures
            if c.symbol != "I"
        ):
            self.at_creatures()
        if console.belief.underfoot_unread:
            self.here()

    def here(self) -> None:
        # Groping takes a turn, and may touch a cockatrice (invent.c: look_here).
        if "Blind" not in self._console.belief.status.conditions:
            with self._aside() as console:
                console.send(answers.HERE)

    def at_self(self) -> None:
        self._read_menu(answers.ATTRIBUTES)

    def at_pack(self) -> None:
        self._read_menu(answers.PACK)

    def at_abilities(self) -> None:
        self._read_menu(answers.SPELLS)
        self._read_menu(answers.TRAINING)

    def at_discoveries(self) -> None:
        with self._aside() as console:
            console.send(answers.DISCOVERIES)
            self._pick(lambda text: text.lower().startswith(answers.SCROLLS))

    def at_creatures(self) -> None:
        self._list_map(answers.MONSTERS)

    def at_objects(self) -> None:
        level = self._console.belief.level
        if level.objects.keys() - level.piles.keys():
            self._list_map(answers.OBJECTS)

    def at_traps(self) -> None:
        with self._aside() as console:
            console.send(answers.TERRAIN)
            self._pick(lambda text: text.endswith(answers.BARE_MAP))
            console.send(ESCAPE)

    def _pick(self, is_wanted: Callable[[str], bool]) -> None:
        menu = self._console.belief.display.menu
        for entry in menu.entries if menu else ():
            if is_wanted(entry.text):
                self._console.send(entry.key)

    def _read_menu(self, command: str) -> None:
        with self._aside() as console:
            console.send(command)
            if command == answers.TRAINING and console.belief.display.prompt:
                console.send("n")  # Debug mode offers to skip the practice.
            first = console.belief.display.menu
            for _ in range(first.pages - 1 if first else 0):
                console.send(">")

    def _list_map(self, entry: str) -> None:
        belief = self._console.belief
        if "Hallu" not in belief.status.conditions and not belief.engulfed:
            with self._aside() as console:
                console.send(answers.WHAT_IS + entry)

    @contextlib.contextmanager
    def _aside(self) -> Iterator[Console]:
        """Closes what the look opened, and keeps its answer out of the intent's messages."""
        console = self._console
        messages = console.belief.messages
        yield console
        console.cancel()
        console.belief = console.belief.replace(messages=messages)
