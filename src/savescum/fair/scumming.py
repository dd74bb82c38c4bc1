"""The script with a saved game: it goes back only when it has lost, and then chooses otherwise."""

import bisect
import itertools
from typing import Generic, NamedTuple, Protocol, TypeVar

from savescum.fair.intents import Intent
from savescum.fair.pilot import Pilot
from savescum.fair.policy.steps import sidesteps
from savescum.fair.ruin import Fortune
from savescum.fair.scripted import Scripted
from savescum.fair.skills.exploring import search
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.stairs import quit_
from savescum.seeing.belief import Belief
from savescum.seeing.level import ENDGAME
from savescum.seeing.terminal import Terminal

_Snapshot = TypeVar("_Snapshot")

# In turns. Further losses to the same trouble go back 1, 2, 1, 1, 2, 4, 1... times as far, so that
# each distance gets about the same effort (Luby, Sinclair and Zuckerman, 1993).
_FIRST_DISTANCE, _GROWTH = 30, 2
# What makes the script give up lies further back.
_TURNS_STUCK, _DISTANCE_WHEN_STUCK = 5500, 300
# The portal to a Plane is too hard to find to be given up lightly.
_STRETCH_TO_LEAVE_A_PLANE = 64
# A death that was put off by less than this was not avoided.
_REPRIEVE = 200
# Of the decisions made between n and 2n ago, about this many stay saved.
_SAVES_AN_OCTAVE = 32
_CHOICES = 3  # of the script's own, besides a step aside
_NO_CHOICE = ("quit", "survey", "review", "enhance", "autopickup", "pray")
# Two intents that begin alike may well lead to the very same game.
_GISTS = dict.fromkeys(("rest", "search"), "wait") | dict.fromkeys(
    ("travel", "move", "explore", "ascend", "descend", "enter", "sokoban", "eat", "fight"), "walk"
)


class Rewindable(Terminal, Protocol[_Snapshot]):
    def snapshot(self) -> _Snapshot: ...

    def restore(self, snapshot: _Snapshot) -> None: ...


class _Save(NamedTuple, Generic[_Snapshot]):
    number: int
    snapshot: _Snapshot
    belief: Belief
    fortune: Fortune
    chosen: tuple[Intent, ...]


class _Trouble(NamedTuple):
    """On one level."""

    turn: int = -_REPRIEVE  # of the latest loss
    losses: int = 0


def _stretch(losses: int) -> int:
    rank = losses.bit_length()
    return (
        _GROWTH ** (rank - 1) if losses == 2**rank - 1 else _stretch(losses - 2 ** (rank - 1) + 1)
    )


def _gist(intent: Intent) -> object:
    return _GISTS.get(intent.skill.name, intent.insisting(False))


def _spacing(age: int) -> int:
    return 1 << (age // (2 * _SAVES_AN_OCTAVE)).bit_length()


class Scummer(Generic[_Snapshot]):
    """The belief goes back with the game, so a lost timeline teaches only where not to go."""

    def __init__(self, terminal: Rewindable[_Snapshot], most_rewinds: int | None = None) -> None:
        self._terminal, self._most_rewinds = terminal, most_rewinds
        self._script = Scripted()
        self._saves: list[_Save[_Snapshot]] = []
        self._troubles: dict[str, _Trouble] = {}
        self._fortune = Fortune()
        self.pilot = Pilot(terminal)
        self.rewinds = 0

    def step(self) -> bool:
        """Carry out one intent. False if the game is over for good."""
        belief = self.pilot.belief
        if self._terminal.is_over():
            return not belief.result.ascended and self._try_again()
        self._fortune = self._fortune.updated(belief)
        if self._fortune.is_ruined_on(belief.turn):
            if self._try_again(since=self._fortune.turn):
                return True
            self._fortune = Fortune()
        intent = self._script.choose(belief).intent
        if intent.skill is not quit_ or not self._try_again(self._before_it_stuck(), _DISTANCE_WHEN_STUCK):
            self._save(intent)
            self.pilot.do(intent)
        return True

    def _save(self, intent: Intent) -> None:
        number = self._saves[-1].number + 1 if self._saves else 0
        snapshot = self._terminal.snapshot()
        self._saves.append(_Save(number, snapshot, self.pilot.belief, self._fortune, (intent,)))
        if number % _SAVES_AN_OCTAVE == 0:
            self._saves = [
                it for it in self._saves if it.number % _spacing(number - it.number) == 0
            ]

    def _before_it_stuck(self) -> int:
        """A turn on which the hero had spent far less time on this level, or none."""
        here = self.pilot.belief.level
        for save in reversed(self._saves):
            then = next((it.turns for it in save.belief.levels if it.key == here.key), None)
            if then is None or here.turns - then > _TURNS_STUCK:
                return save.belief.turn
        return 0

    def _try_again(self, since: int | None = None, distance: int = _FIRST_DISTANCE) -> bool:
        """`since` is the turn on which the trouble began, if that was not just now."""
        if self.rewinds == self._most_rewinds:
            return False
        turn = self.pilot.belief.result.turns
        stretch = _stretch(self._count_loss(turn))
        latest = (turn if since is None else since) - distance * stretch
        level = self.pilot.belief.level
        if level.branch == ENDGAME and since is None and stretch < _STRETCH_TO_LEAVE_A_PLANE:
            latest = max(latest, turn - level.turns + stretch)
        early = bisect.bisect_right(self._saves, latest, key=lambda save: save.belief.turn)
        for index in (*reversed(range(early)), *range(early, len(self._saves))):
            save = self._saves[index]
            if other := self._untried(save):
                self._saves[index:] = [save._replace(chosen=(*save.chosen, other))]
                self._terminal.restore(save.snapshot)
                self.pilot.belief, self._fortune = save.belief, save.fortune
                self.rewinds += 1
                if index >= early:
                    self._troubles = {}  # It can go back no further, so this is a new game.
                self.pilot.do(other)
                return True
        return False

    def _untried(self, save: _Save[_Snapshot]) -> Intent | None:
        tried = set(map(_gist, save.chosen))
        offers = (offer.intent for offer in self._script.offers(save.belief))
        new = (it for it in offers if it.skill.name not in _NO_CHOICE and _gist(it) not in tried)
        steps = (it for it in sidesteps(save.belief) if it not in save.chosen)
        choices = [*itertools.islice(new, _CHOICES), *steps]
        # Always to take the next best would make the same games again after a longer rewind.
        return choices[self.rewinds % len(choices)] if choices else None

    def _count_loss(self, turn: int) -> int:
        """Returns how many there have been to the same trouble."""
        key = self.pilot.belief.level.key
        trouble = self._troubles.get(key, _Trouble())
        losses = 1 + trouble.losses * (turn <= trouble.turn + _REPRIEVE)
        self._troubles[key] = _Trouble(max(turn, trouble.turn * (losses > 1)), losses)
        return losses
