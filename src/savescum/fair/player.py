"""What a skill acts through, for the length of one intent."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from savescum.fair.console import Console
from savescum.fair.interrupts import Stop, Watch
from savescum.fair.looking import Looking
from savescum.seeing.belief import NEAR, Belief
from savescum.seeing.creatures import Creature
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import Level
from savescum.seeing.screen.status import Status
from savescum.seeing.screen.windows import Entry, Menu, Prompt
from savescum.seeing.terminal import ENTER

Answer = str | Callable[[str], str]

_MOST_QUESTIONS = 60
_MOST_PRESSES = 20_000
_OVERRULED = frozenset({"low health", "creature", "vault", "hunger"})


class Player:
    """A keyboard, and what is believed after the last key."""

    def __init__(self, console: Console, ignored: frozenset[str], insists: bool) -> None:
        self.insists = insists
        self.look = Looking(console)
        self._console = console
        self._watch = Watch(console.belief, ignored | _OVERRULED if insists else ignored)
        self._presses = 0

    @property
    def belief(self) -> Belief:
        return self._console.belief

    @property
    def level(self) -> Level:
        return self._console.belief.level

    @property
    def status(self) -> Status:
        return self._console.belief.status

    @property
    def square(self) -> int:
        return self._console.belief.square

    @property
    def creatures(self) -> list[Creature]:
        return list(self.belief.creatures)

    @property
    def inventory(self) -> list[Item]:
        return self.belief.inventory

    @property
    def underfoot(self) -> list[Item]:
        return self.belief.underfoot

    @property
    def menu(self) -> Menu | None:
        return self.belief.display.menu

    @property
    def prompt(self) -> Prompt | None:
        return self.belief.display.prompt

    def threats(self, within: int = NEAR) -> list[Creature]:
        return self.belief.threats(within)

    def item(self, letter: str) -> Item:
        if self.belief.pack_changed:
            self.look.at_pack()
        if letter not in self.belief.pack:
            raise Stop(f"there is no item {letter} in the pack")
        return parse_item(self.belief.pack[letter], letter)

    def conclude(self, belief: Belief) -> None:
        """Believe what only the skill can tell, because it knows what it was trying to do."""
        self._console.belief = belief

    def note(self, **facts: Any) -> None:
        self.conclude(self.belief.replace(**facts))

    def note_on_level(self, **facts: Any) -> None:
        self.note(level=self.level.replace(**facts))

    def check(self) -> None:
        """Raise Stop if an interrupt has come up since the last check."""
        self._watch.check(self.belief)

    def guard(self, objection: str | None) -> None:
        """Raise Stop if there is an objection, unless the intent insists."""
        if objection and not self.insists:
            raise Stop(objection, "guard")

    def press(self, keys: str) -> list[str]:
        """Type keys, and return the messages. A menu or a prompt stays open."""
        self._presses += 1
        if self._presses > _MOST_PRESSES:
            raise Stop("too many keys for one intent", "turns")
        return self._follow_up(self._console.send(keys))

    def cancel(self) -> list[str]:
        """Back out of any menu or prompt."""
        return self._follow_up(self._console.cancel()) if self.belief.display.waiting else []

    def command(self, keys: str, answers: Mapping[str, Answer] | None = None) -> str:
        """Give a command, and return its messages as one string.

        `answers` maps a regular expression to the keys for a prompt that matches it, or to a
        function from the question to the keys. Any other prompt or menu is cancelled.
        """
        said = self.press(keys)
        for _ in range(_MOST_QUESTIONS):
            if not answers or not (prompt := self.prompt):
                break
            answer = next((a for p, a in answers.items() if re.search(p, prompt.question)), None)
            if answer is None:
                break
            said += self.press(answer if isinstance(answer, str) else answer(prompt.question))
        return "  ".join(said + self.cancel())

    def choose(self, wanted: Callable[[Entry], bool]) -> list[str]:
        """Select entries on every page of the open menu, and confirm."""
        said: list[str] = []
        while menu := self.menu:
            for entry in menu.entries:
                if wanted(entry) and not entry.selected:
                    said += self.press(entry.key)
                    if not (now := self.menu) or now.title != menu.title:
                        return said  # It took only one choice.
            if menu.page == menu.pages:
                return said + self.press(ENTER)
            self.press(">")
        return said

    def _follow_up(self, said: list[str]) -> list[str]:
        self._watch.hear(said)
        if self.belief.display.over:
            raise Stop("the game is over", "over")
        self.look.around()
        return said
