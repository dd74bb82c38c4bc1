"""What a skill acts through."""

import re
from collections.abc import Callable, Mapping

from savescum.fair.console import ENTER, Console
from savescum.fair.interrupts import Stop, Watch
from savescum.fair.senses import Senses
from savescum.seeing.belief import Memory
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.screen.windows import Entry

Answer = str | Callable[[str], str]

_MOST_QUESTIONS = 60
_MOST_PRESSES = 20_000


class Player(Senses):
    """The senses, and a keyboard whose every use keeps them up to date."""

    def __init__(self, console: Console, memory: Memory) -> None:
        super().__init__(console, memory)
        self.insists = False
        self.presses = 0
        self._watch: Watch | None = None
        self._unperceived: list[str] = []

    def begin(self, ignored: frozenset[str], insists: bool) -> None:
        self.insists, self.presses = insists, 0
        if insists:
            ignored |= {"low health", "creature", "hunger"}
        self._watch = Watch(self.status, self.level.key, len(self.threats()), ignored)

    def check(self) -> None:
        """Raise Stop if an interrupt has come up since the last check."""
        if self._watch:
            self._watch.check(self.status, self.level.key, self.square, self.threats())

    def guard(self, objection: str | None) -> None:
        """Raise Stop if there is an objection, unless the intent insists."""
        if objection and not self.insists:
            raise Stop(objection, "guard")

    def press(self, keys: str) -> list[str]:
        """Type keys, and return the messages. A menu or a prompt stays open."""
        self.presses += 1
        if self.presses > _MOST_PRESSES:
            raise Stop("too many keys for one intent", "turns")
        return self._take_in(self.console.send(keys))

    def cancel(self) -> list[str]:
        """Back out of any menu or prompt."""
        return self._take_in(self.console.cancel()) if self.console.waiting else []

    def command(self, keys: str, answers: Mapping[str, Answer] | None = None) -> str:
        """Give a command, and return its messages as one string.

        `answers` maps a regular expression to the keys for a prompt that matches it, or to a
        function from the question to the keys. Any other prompt or menu is cancelled.
        """
        said = self.press(keys)
        for _ in range(_MOST_QUESTIONS):
            if not (prompt := self.console.prompt) or not answers:
                break
            answer = next((a for p, a in answers.items() if re.search(p, prompt.question)), None)
            if answer is None:
                break
            said += self.press(answer if isinstance(answer, str) else answer(prompt.question))
        return "  ".join(said + self.cancel())

    def choose(self, wanted: Callable[[Entry], bool]) -> list[str]:
        """Select entries on every page of the open menu, and confirm."""
        said: list[str] = []
        while menu := self.console.menu:
            for entry in menu.entries:
                if wanted(entry) and not entry.selected:
                    said += self.press(entry.key)
                    if not (now := self.console.menu) or now.title != menu.title:
                        return said  # It took only one choice.
            if menu.page == menu.pages:
                return said + self.press(ENTER)
            self.press(">")
        return said

    def item(self, letter: str) -> Item:
        if self.pack_changed:
            self.read_inventory()
        if letter not in self.memory.inventory:
            raise Stop(f"there is no item {letter} in the pack")
        return parse_item(self.memory.inventory[letter], letter)

    def carried(self, *names: str) -> Item | None:
        """The first item in the pack of one of these kinds."""
        return next((item for item in self.inventory if item.name in names), None)

    def _take_in(self, said: list[str]) -> list[str]:
        for message in said:
            self.memory.hear(message)
            if self._watch:
                self._watch.hear(message)
        if self.console.over:
            raise Stop("the game is over", "over")
        self._unperceived += said
        if self.console.wants_command:
            news, self._unperceived = self._unperceived, []
            self.perceive(news)
        return said
