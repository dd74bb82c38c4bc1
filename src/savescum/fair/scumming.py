"""The script with a saved game: it goes back only when it has lost, and then chooses otherwise."""

import bisect
import itertools
from typing import Generic, NamedTuple, Protocol, TypeVar

from savescum.fair.intents import Intent
from savescum.fair.pilot import Pilot
from savescum.fair.policy.steps import sidesteps
from savescum.fair.scripted import Scripted
from savescum.fair.skills.exploring import search
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.stairs import quit_
from savescum.seeing.belief import Belief
from savescum.seeing.terminal import Terminal

_Snapshot = TypeVar("_Snapshot")

# In turns. Each further loss to the same trouble goes back so many times as far.
_FIRST_DISTANCE, _GROWTH = 30, 3
# What makes the script give up lies further back.
_DISTANCE_WHEN_STUCK = 1000
# A death that was put off by less than this, and the distance gone back, was not avoided.
_REPRIEVE = 200
# Of the decisions made between n and 2n ago, about this many stay saved.
_SAVES_AN_OCTAVE = 32
_WAITS, _WAITING = (rest, search), rest.intent()


class Rewindable(Terminal, Protocol[_Snapshot]):
    def snapshot(self) -> _Snapshot: ...

    def restore(self, snapshot: _Snapshot) -> None: ...


class _Save(NamedTuple, Generic[_Snapshot]):
    number: int
    snapshot: _Snapshot
    belief: Belief
    chosen: tuple[Intent, ...]


class _Trouble(NamedTuple):
    turn: int
    distance: int

    def is_unsettled_on(self, turn: int) -> bool:
        return turn <= self.turn + self.distance + _REPRIEVE

    def is_met_again_on(self, turn: int) -> bool:
        return turn >= self.turn - max(_FIRST_DISTANCE, self.distance // _GROWTH)


def _spacing(age: int) -> int:
    return 1 << (age // (2 * _SAVES_AN_OCTAVE)).bit_length()


class Scummer(Generic[_Snapshot]):
    """The belief goes back with the game, so a lost timeline teaches only where not to go."""

    def __init__(self, terminal: Rewindable[_Snapshot], most_rewinds: int | None = None) -> None:
        self._terminal, self._most_rewinds = terminal, most_rewinds
        self._script = Scripted()
        self._saves: list[_Save[_Snapshot]] = []
        self._troubles: list[_Trouble] = []
        self.pilot = Pilot(terminal)
        self.rewinds = 0

    def step(self) -> bool:
        """Carry out one intent. False if the game is over for good."""
        belief = self.pilot.belief
        if self._terminal.is_over():
            return not belief.result.ascended and self._try_again()
        intent = self._script.choose(belief).intent
        if intent.skill is not quit_ or not self._try_again(_DISTANCE_WHEN_STUCK):
            self._save(intent)
            self.pilot.do(intent)
        return True

    def _save(self, intent: Intent) -> None:
        number = self._saves[-1].number + 1 if self._saves else 0
        self._saves.append(_Save(number, self._terminal.snapshot(), self.pilot.belief, (intent,)))
        if number % _SAVES_AN_OCTAVE == 0:
            self._saves = [
                it for it in self._saves if it.number % _spacing(number - it.number) == 0
            ]

    def _try_again(self, least: int = _FIRST_DISTANCE) -> bool:
        if self.rewinds == self._most_rewinds:
            return False
        turn = self.pilot.belief.result.turns
        latest = turn - self._distance_from(turn, least)
        early = bisect.bisect_right(self._saves, latest, key=lambda save: save.belief.turn)
        for index in (*reversed(range(early)), *range(early, len(self._saves))):
            save = self._saves[index]
            if other := self._untried(save):
                self._saves[index:] = [save._replace(chosen=(*save.chosen, other))]
                self._terminal.restore(save.snapshot)
                self.pilot.belief = save.belief
                self.rewinds += 1
                if index >= early:
                    self._troubles = []  # It can go back no further, so this is a new game.
                self.pilot.do(other)
                return True
        return False

    def _untried(self, save: _Save[_Snapshot]) -> Intent | None:
        offers = [offer.intent for offer in self._script.offers(save.belief)]
        offers += sidesteps(save.belief)
        # All ways of waiting come to the same.
        tried = {_WAITING if it.skill in _WAITS else it for it in save.chosen}
        new = (it for it in offers if (_WAITING if it.skill in _WAITS else it) not in tried)
        return next((it for it in new if it.skill is not quit_), None)

    def _distance_from(self, turn: int, least: int) -> int:
        """A loss on the way back to an earlier one is a trouble of its own."""
        troubles = list(itertools.takewhile(lambda it: it.is_unsettled_on(turn), self._troubles))
        if troubles and troubles[-1].is_met_again_on(turn):
            troubles[-1] = _Trouble(turn, max(least, troubles[-1].distance * _GROWTH))
        else:
            troubles.append(_Trouble(turn, least))
        self._troubles = troubles
        return troubles[-1].distance
