"""Play whole commands on one timeline."""

import random
from typing import Protocol

from savescum.ascent.tactics.moves import cursor_keys, direction
from savescum.ascent.tactics.situation import Rules, Situation
from savescum.engine.machine import Machine, back_out
from savescum.engine.views import PromptKind, State
from savescum.engine.views.squares import around, distance, offset, square_at
from savescum.hunt.fuzz.answers import Intent, answer

_MOST_ANSWERS = 24
_SIGHT = 8


class Watcher(Protocol):
    def after_command(self, view: Situation) -> None:
        """Raises to end the timeline."""

    def at_question(self, machine: Machine, rules: Rules) -> None: ...


class Hands:
    def __init__(self, view: Situation, dice: random.Random, watcher: Watcher) -> None:
        self.dice = dice
        self.view = view
        self._machine = Machine(view.snapshot)
        self._watcher = watcher

    def intent(self, items: str = "", *, eager: bool = False, text: str = "") -> Intent:
        """Aimed at a monster, more often than not."""
        intent = Intent(
            "".join(item.letter for item in self.view.inventory), items, eager=eager, text=text
        )
        if self.dice.random() < 0.6 and (target := self.target()):
            self.aim(intent, target)
        return intent

    def aim(self, intent: Intent, square: int) -> None:
        here = self.view.hero.square
        intent.way, intent.cursor = way_towards(here, square), cursor_keys(here, square).decode()

    def target(self) -> int | None:
        """The square of a monster close by."""
        view, here = self.view, self.view.hero.square
        squares = list(filter(view.monster_on, around(here))) or [
            monster.square
            for monster in State(view.snapshot).monsters
            if 0 < distance(here, monster.square) <= _SIGHT
        ]
        return self.dice.choice(squares) if squares else None

    def do(self, keys: str, intent: Intent | None = None) -> None:
        """Type a command and answer all that follows."""
        machine = self._machine
        # Space shows every message, and Escape takes fewer keys.
        dismissal = b" " if self.dice.random() < 0.03 else b"\x1b"
        prompt, question, choices = machine.type(keys.encode("latin-1"), dismissal)
        for _ in range(_MOST_ANSWERS):
            if prompt in (PromptKind.COMMAND, PromptKind.NONE):
                break
            self._watcher.at_question(machine, self.view.rules)
            intent = intent or Intent("abc")
            reply = answer(self.dice, intent, prompt, question, choices)
            prompt, question, choices = machine.type(reply.encode("latin-1"), dismissal)
        else:
            back_out(machine)
        self.view = Situation(machine.snapshot(), self.view.rules)
        self._watcher.after_command(self.view)

    def jump(self, view: Situation) -> None:
        """Carry on from where a tactic has got to."""
        self.view = view
        self._machine.restore(view.snapshot)


def way_towards(origin: int, target: int) -> str:
    across, down = ((length > 0) - (length < 0) for length in offset(origin, target))
    return direction(origin, origin + square_at(across, down)).decode() if origin != target else "."
