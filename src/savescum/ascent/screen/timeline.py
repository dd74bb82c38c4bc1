"""Typing at a rewindable terminal, with a mind that follows."""

import re
from typing import NamedTuple

from savescum.ascent.screen.belongings import foreseen_pack, with_pack
from savescum.ascent.screen.event import DIP, Event, Mind
from savescum.ascent.screen.geography import is_astral
from savescum.ascent.screen.lessons import learn, places, traps
from savescum.fair.console import Console
from savescum.fair.looking import Looking
from savescum.seeing import answers, grid
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS, Screen

# Commands that change the pack, or may.
_HANDLING = frozenset("qrzaWTPRwdte," + DIP)
_SPOILS = re.compile(r"of your |Water gets into|potions? explode|turns to dust")
# Keys in front of a command that change only the luck.
_REROLL = re.compile(r"\A(\d*\x1b)+(?=.)", re.DOTALL)
# A keeper among other humans has to be told from further off than a foe.
_TEMPLE_WIDTH = 4
_PAGING = " >\x1b\x12"
_LOOKING_KEYS = "".join(command[0] for command in answers.READERS)


class Trail(NamedTuple):
    """The keys of a timeline. It holds no frame, so the terminal can forget those."""

    earlier: "Trail | None"
    keys: str


def keys_since(start: Trail | None, trail: Trail | None) -> str:
    stretches = []
    while trail and trail is not start:
        trail, keys = trail
        stretches.append(keys)
    return "".join(reversed(stretches))


class Moment(NamedTuple):
    """The game and the player together, so that neither can be restored without the other."""

    frame: Frame
    mind: Mind
    trail: Trail | None


class Keyboard:
    """A Terminal for one timeline of a Rewindable."""

    def __init__(self, terminal: Rewindable, frame: Frame) -> None:
        self._terminal, self.frame = terminal, frame
        self.typed = ""

    def send(self, keys: str) -> None:
        self.frame = self._terminal.press(self.frame, keys)
        self.typed += keys

    def screen(self) -> Screen:
        return self.frame.screen

    def is_over(self) -> bool:
        return self.frame.over


class Timeline(Console):
    """Goes on from a moment."""

    def __init__(self, terminal: Rewindable, start: Moment, role: str) -> None:
        self.keyboard = Keyboard(terminal, start.frame)
        super().__init__(self.keyboard, start.mind.belief.replace(messages=()))
        self._trail, self._role, self.lore = start.trail, role, start.mind.lore
        self._before = self.belief
        self._detected: tuple[int, int] | None = None
        self._unlearned: Event | None = None
        self._is_pack_new = False
        self.last: Event | None = None

    def moment(self) -> Moment:
        keyboard = self.keyboard
        return Moment(
            keyboard.frame, Mind(self.belief, self.lore), Trail(self._trail, keyboard.typed)
        )

    def settle(self, *, thoroughly: bool) -> None:
        """Learn from the last command. A thorough player then looks at what may have changed."""
        look = Looking(self)
        if self.belief.display.wants_command:
            if not self.belief.oriented or self.belief.afflictions_unread:
                look.at_self()
            self._learn()
            if thoroughly:
                self._look_around(look)

    def _look_around(self, look: Looking) -> None:
        belief = self.belief
        if any(
            c.attitude == "unknown" and c.symbol != "I"
            for c in belief.creatures
            if grid.distance(c.square, belief.square) <= (_TEMPLE_WIDTH if c.symbol == "@" else 1)
        ):
            look.at_creatures()
        underfoot = belief.level.terrain[belief.square]
        # Stairs may lie under an object, and a fountain under a hero who has just arrived.
        may_matter = belief.underfoot_unread or not self.lore.wished
        if (underfoot == Terrain.COVERED and may_matter) or (
            underfoot == Terrain.ALTAR and is_astral(belief.level)
        ):
            look.here()
        if self.belief.pack_changed:
            look.at_pack()

    def type(self, keys: str) -> None:
        display = self.belief.display
        if display.wants_command and not display.smudged and keys[:1] not in _LOOKING_KEYS:
            self._learn()
            self._before = self.belief
        super().type(keys)
        display = self.belief.display
        if not self._detected and "You feel entrapped" in display.text[:COLUMNS]:
            self._detected = traps.shown_on(self.belief)
        if display.over or (display.wants_command and not display.smudged):
            self._end_command()

    def watch(self, keys: str) -> None:
        """Follow keys that someone else chose."""
        self.type(keys)
        if self.belief.display.wants_command and self.belief.oriented:
            self._learn()

    def _end_command(self) -> None:
        display = self.belief.display
        command = display.command.rstrip(_PAGING)
        if command == answers.PACK:
            self.lore = with_pack(self.lore, self.belief.pack)
        elif command == answers.HERE:
            self.belief, self.lore = places.floor_looked_at(Mind(self.belief, self.lore))
        elif command not in answers.READERS:
            keys, said = _REROLL.sub("", display.command), "  ".join(display.transcript)
            self._unlearned = Event(self._before, keys, said, self._detected, self._role)
            if keys[:1] in _HANDLING or _SPOILS.search(said):
                pack = (
                    None if self.belief.pack_changed else foreseen_pack(self.lore, self._unlearned)
                )
                self._is_pack_new = pack is not None and not _SPOILS.search(said)
                self.belief = self.belief.replace(
                    pack=pack or self.belief.pack, pack_changed=not self._is_pack_new
                )

    def _learn(self) -> None:
        if event := self._unlearned:
            self._unlearned, self._detected, self.last = None, None, event
            self.belief, self.lore = learn(Mind(self.belief, self.lore), event)
            if self._is_pack_new:
                self.lore, self._is_pack_new = with_pack(self.lore, self.belief.pack), False
