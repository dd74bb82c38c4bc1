"""Play a move until it comes off and leaves the hero safe. The loop itself is in C."""

import random

from savescum.engine import _native
from savescum.state import Deed, Trouble
from savescum.state.gauges import Gauge
from savescum.state.prompt import PromptKind
from savescum.tactics import luck, supplies
from savescum.tactics.moves import Clause, Move, Step, answer, at_least, at_most, exactly
from savescum.tactics.situation import Situation

# Questions that luck can bring at any time.
_ASIDES: tuple[Step, ...] = (
    (PromptKind.LINE, b"Call ", b"\x1b", False),
    (PromptKind.MENU, b"", b"\x1b", False),
    answer(b"You have a little trouble", b"y"),
    answer(b"Are you sure you want to enter", b"y"),
    answer(b"Do you want", b"n"),
)

# Shares of the hero's full health: the damage that a first try may take, how much more is
# allowed after each that took too much, and what must be left whatever happens.
_FREE_DAMAGE, _SLACK, _RESERVE = 0.08, 0.06, 0.2
# Summoned monsters block the way and slow every later turn.
_CROWD, _PICKY_TRIES = 2, 6

# Where each re-roll takes a turn, counting ever upward would only get the hero killed. Timelines
# differ instead by pauses: at each return to a position, and now and then besides.
_DAWDLING, _PAUSES = 0.08, (0, 0, 1, 1, 2, 3, 5, 11, 23)

# retry.h
_OFF_SCRIPT, _TOO_PAINFUL = -1, -2


class Player:
    """Counts its effort. Players with different `luck` take different timelines."""

    def __init__(self, luck: int = 0) -> None:
        self._first_roll = luck
        self._dice = random.Random(luck)
        self.tries = 0
        self.keys_tried = 0
        self._objection = _OFF_SCRIPT

    @property
    def objection(self) -> str:
        """What was wrong with the last move that failed."""
        if self._objection < 0:
            return ("too much damage", "an unexpected prompt")[self._objection]
        return Gauge(self._objection).name.lower().replace("_", " ")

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
        if move.ends_at[0] == PromptKind.COMMAND:
            accept += _safety(before, move)
            prefer += (at_least(Gauge.LUCK, min(0, before.hero.luck)),)
            if not move.changes_level:
                prefer += (at_most(Gauge.MONSTERS, before.gauge(Gauge.MONSTERS) + _CROWD),)
        roll = view.rolls_used.get(move.why, first_roll)
        if roll < 0 or (luck.costs_turns(reroll) and (roll or self._dice.random() < _DAWDLING)):
            roll = self._dice.choice(_PAUSES)
        last_try = self.tries + most_tries  # the second half of a move counts too
        while self.tries < last_try and roll >= 0:
            snapshot, roll, tries, keys, self._objection = _native.retry(
                view.snapshot, script, _ASIDES, move.early, move.watching, accept, prefer,
                min(_PICKY_TRIES, most_tries // 3), reroll, roll, last_try - self.tries,
                move.lucky_draw, _health(before, choosy=not luck.costs_turns(reroll)),
            )  # fmt: skip
            view.rolls_used[move.why] = roll
            self.tries += tries
            self.keys_tried += keys
            if snapshot is None:
                return None
            after: Situation | None = Situation(snapshot, view.rules)
            if after and move.then:
                after = self._play(after, move.then, before, 0)
                if after is None and self._objection == _TOO_PAINFUL:
                    return None
            if after and (move.check is None or move.check(after)):
                return after
        return None


def _health(view: Situation, *, choosy: bool) -> tuple[int, int, float]:
    now, full = view.hero.hit_points, view.hero.max_hit_points
    floor = min(now, 1 + int(full * _RESERVE))
    return now - int(full * _FREE_DAMAGE) if choosy else floor, floor, full * _SLACK


def harmless_troubles(view: Situation) -> int:
    """The search does not play by the screen, so eyes are needed only for scrolls."""
    done_reading = view.hero.deeds & Deed.INVOKED
    return Trouble.HALLUCINATING | Trouble.WOUNDED_LEGS | (Trouble.BLINDED if done_reading else 0)


def _least_luck(view: Situation) -> int:
    """Wishes need luck of 0, and a luckstone adds 3. On the last level it no longer matters."""
    return -20 if view.is_on("astral") else 0 if view.count(supplies.LUCKSTONE) else -2


def _record_is_dear(view: Situation) -> bool:
    """A pacifist cannot make up for a sin once the altar is left behind."""
    return view.rules.keeps("pacifist") and not view.hero.deeds & Deed.HAS_BELL


def _safety(before: Situation, move: Move) -> tuple[Clause, ...]:
    """Bad luck is cheaper to reject than to handle."""
    hero, gauge = before.hero, before.gauge
    bottles = before.rules.kinds[supplies.BOTTLES]
    return (
        exactly(Gauge.TROUBLES, 0, of=~(hero.troubles | move.allows | harmless_troubles(before))),
        at_least(Gauge.GEAR, gauge(Gauge.GEAR) - move.spends),
        at_most(Gauge.CURSED_GEAR, gauge(Gauge.CURSED_GEAR) + move.curses),
        at_least(Gauge.CARRIED, min(1, gauge(Gauge.CARRIED, bottles)), of=bottles),
        at_least(Gauge.EXPERIENCE_LEVEL, hero.experience_level),
        at_least(Gauge.MOST_HIT_POINTS, hero.max_hit_points * 9 // 10),
        exactly(Gauge.BROKEN_CONDUCTS, 0, of=before.rules.conducts),
        at_least(Gauge.RECORD, hero.alignment_record if _record_is_dear(before) else -(2**31)),
        at_least(Gauge.LUCK, min(hero.luck, _least_luck(before))),
        *(() if move.changes_level else (exactly(Gauge.LEVEL, hero.level),)),
    )
