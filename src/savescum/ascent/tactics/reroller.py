"""Play a move until it comes off and leaves the hero safe. The loop itself is in C."""

import random
from typing import Protocol

from savescum.ascent.tactics import luck, safety
from savescum.ascent.tactics.moves import ASIDES, Move
from savescum.ascent.tactics.situation import Situation
from savescum.engine.retry import OFF_SCRIPT, TOO_PAINFUL, objection_name, retry
from savescum.engine.views.prompt import PromptKind

# How many good tries may be passed over for one that also meets the preferences.
PICKY_TRIES = 6


class Rerolling(Protocol):
    keys_tried: int

    @property
    def objection(self) -> str:
        """What was wrong with the last try that failed."""

    def play(self, view: Situation, move: Move) -> Situation | None: ...


class Reroller:
    """Counts its effort. Rerollers with different `luck` take different timelines."""

    def __init__(self, luck: int = 0) -> None:
        self._first_roll = luck
        self._dice = random.Random(luck)
        self.tries = 0
        self.keys_tried = 0
        self._objection = OFF_SCRIPT

    @property
    def objection(self) -> str:
        return objection_name(self._objection)

    def play(self, view: Situation, move: Move) -> Situation | None:
        # One different roll is enough to part two timelines for good.
        first_roll, self._first_roll = self._first_roll, 0
        return self._play(view, move, view, first_roll)

    def _play(
        self, view: Situation, move: Move, before: Situation, first_roll: int
    ) -> Situation | None:
        reroll, most_tries = luck.reroll_for(view, move)
        script = (*move.script, move.ends_at)
        accept, prefer = move.accept, move.prefer
        if move.ends_at[0] == PromptKind.COMMAND and not move.careless:
            accept += safety.clauses(before, move)
            prefer += safety.preferences(before, move)
        # A move that is offered again carries on from the rolls that it has had here.
        key = move.act, move.about
        roll = luck.next_roll(view.rolls_used.get(key, first_roll), reroll, self._dice)
        choosy = not luck.costs_turns(reroll)
        health = (1, 1, 0.0) if move.careless else safety.health(before, choosy=choosy)
        asides = move.asides + ASIDES
        last_try = self.tries + most_tries  # the second half of a move counts too
        while self.tries < last_try and roll >= 0:
            snapshot, roll, tries, keys, self._objection = retry(
                view.snapshot, script, asides, move.early, move.watching, accept, prefer,
                min(PICKY_TRIES, most_tries // 3), reroll, roll, last_try - self.tries,
                move.lucky_draw, move.drops, health,
            )  # fmt: skip
            view.rolls_used[key] = roll
            self.tries += tries
            self.keys_tried += keys
            if snapshot is None:
                return None
            after: Situation | None = Situation(snapshot, view.rules)
            if after and move.then:
                after = self._play(after, move.then, before, 0)
                if after is None and self._objection == TOO_PAINFUL:
                    return None
            if after and (move.check is None or move.check(after)):
                return after
        return None
