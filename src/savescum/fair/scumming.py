"""The script with a saved game: it goes back only when it has lost, and then chooses otherwise."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

from savescum.fair.futility import Futility
from savescum.fair.guards import DEADLY_CONDITIONS
from savescum.fair.intents import Decision, Intent
from savescum.fair.pilot import Pilot
from savescum.fair.policy.steps import sidesteps
from savescum.fair.ruin import Fortune
from savescum.fair.scripted import Scripted
from savescum.fair.skills.exploring import search
from savescum.fair.skills.stairs import quit_
from savescum.fair.skills.using import read
from savescum.seeing.belief import Belief
from savescum.seeing.deeds import AMULET, BOOK, INVOKED, held
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import ENDGAME
from savescum.seeing.terminal import Terminal

_Snapshot = TypeVar("_Snapshot")

_FIRST_DISTANCE = 16  # turns
# A curse may have fallen some time before it showed.
_DISTANCE_WHEN_RUINED = 60
_TURNS_OF_ONE_RUIN, _MOST_DOUBLINGS = 1500, 6
# What makes the script give up lies further back.
_TURNS_STUCK, _DISTANCE_WHEN_STUCK, _RUTS_OF_A_VISIT = 5500, 300, 2
_DISTANCE_WHEN_STARVED = 400
# A level that is lost again and again may call for a hero who comes to it otherwise.
_ROUNDS_A_CYCLE, _ROUNDS_ON_ONE_PLANE, _ROUNDS_OF_A_VISIT = 9, 4, 3
# Without wishes there is no answer to these, but a level that is made anew may not have them.
_OVERWHELMING = re.compile(r"minotaur|touch of death|death ray|master lich|arch-lich")
_TURNS_OF_A_FIRST_VISIT = 1500
_FIT_TO_RESUME, _FIT_TO_FIGHT = 0.6, 0.8  # of full health
_LONGEST_FIGHT = 120  # turns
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


class _Patience(NamedTuple):
    """In losses. Where every turn is dangerous, a long way back costs more than it saves."""

    to_double: int  # the distance, while the trouble is the same
    to_start_again: int  # on a level, which may hold an enemy that the hero cannot beat
    to_abandon: int  # half the game or more, if no step toward a win comes between them


_BEFORE_THE_BOOK, _AFTER_THE_BOOK, _ON_THE_PLANES = (
    _Patience(1, 5, 100),
    _Patience(2, 16, 200),
    _Patience(3, 30, 300),
)


def _patience(belief: Belief) -> _Patience:
    if belief.level.branch == ENDGAME:
        return _ON_THE_PLANES
    return _AFTER_THE_BOOK if held(BOOK) in belief.deeds else _BEFORE_THE_BOOK


class _Trouble(NamedTuple):
    place: str
    turn: int  # of the latest loss
    to_double: int
    losses: int = 1

    @property
    def stretch(self) -> int:
        return 1 << (self.losses - 1) // self.to_double

    def is_unsettled_on(self, turn: int) -> bool:
        """A loss that was only put off a little was not avoided."""
        return turn <= self.turn + _FIRST_DISTANCE * self.stretch

    def is_met_again(self, place: str, turn: int) -> bool:
        return place == self.place and turn >= self.turn - _FIRST_DISTANCE * (1 + self.stretch // 2)


def _progress(belief: Belief) -> int:
    planes = sum(level.branch == ENDGAME for level in belief.levels)
    return (belief.result.experience or 0) + len(belief.deeds) + planes


def _gist(intent: Intent) -> object:
    return _GISTS.get(intent.skill.name, intent.insisting(False))


def _is_sound(save: _Save[_Snapshot]) -> bool:
    """A game that was all but lost already is not worth another try."""
    belief = save.belief
    status = belief.display.status
    is_fit = not status or status.hp >= _FIT_TO_RESUME * status.max_hp
    is_doomed = status and status.conditions & DEADLY_CONDITIONS
    return (
        is_fit and not is_doomed and not belief.engulfed and save.fortune.is_whole_on(belief.turn)
    )


def _is_calm(belief: Belief) -> bool:
    status = belief.display.status
    is_fit = not status or (status.hp >= _FIT_TO_FIGHT * status.max_hp and not belief.engulfed)
    return is_fit and not belief.threats(3)[1:] and belief.turn - belief.level.master_seen > 2


def _recalling(belief: Belief, lost: Belief) -> Belief:
    """No one who has seen the goal on a Plane forgets where it was."""
    level, seen = belief.level, lost.level
    if level.branch != ENDGAME or level.key != seen.key or level.label == "Water":
        return belief
    return belief.replace(level=level.replace(altars=seen.altars, warm=seen.warm))


def _scroll_read(belief: Belief, intent: Intent) -> str:
    return parse_item(belief.pack[str(intent.arguments[0])]).appearance


def _spacing(age: int) -> int:
    return 1 << (age // (2 * _SAVES_AN_OCTAVE)).bit_length()


class Scummer(Generic[_Snapshot]):
    """The belief goes back with the game.

    A lost timeline teaches only where not to go, which scroll brought a ball and chain, and
    where the goal of a Plane is.
    """

    def __init__(self, terminal: Rewindable[_Snapshot], most_rewinds: int | None = None) -> None:
        self._terminal, self._most_rewinds = terminal, most_rewinds
        self._script = Scripted()
        self._saves: list[_Save[_Snapshot]] = []
        self._troubles: list[_Trouble] = []
        self._losses: Counter[str] = Counter()
        self._ruts: Counter[str] = Counter()
        self._escapes = 0
        self._farthest = self._fruitless = self._abandoned = 0  # progress, losses since, and games
        self._allowance = _BEFORE_THE_BOOK.to_abandon  # by the stage of the farthest progress
        self._fortune = Fortune()
        self._ruins: dict[frozenset[str], tuple[int, int]] = {}  # how often, and the latest turn
        self._rued: set[str] = set()  # the labels of scrolls
        self._futility = Futility()
        self.pilot = Pilot(terminal)
        self.rewinds = 0

    def step(self) -> bool:
        """Carry out one intent. False if the game is over for good."""
        belief = self.pilot.belief
        if self._terminal.is_over():
            return not belief.result.ascended and self._undo_the_end()
        self._fortune = self._fortune.updated(belief)
        if self._fortune.is_ruined_on(belief.turn):
            if self._try_again(self._root_of_ruin(), _DISTANCE_WHEN_RUINED):
                return True
            self._fortune = Fortune()
        decision = next(self._offers(belief))
        intent = decision.intent
        is_stuck = self._futility.note(belief, decision) or intent.skill is quit_
        if not is_stuck or not self._try_again(self._root_of_rut(intent), _DISTANCE_WHEN_STUCK):
            self._save(intent)
            self.pilot.do(intent)
            if self.pilot.belief.punished and not belief.punished and intent.skill is read:
                self._rued.add(_scroll_read(belief, intent))
        return True

    def _offers(self, belief: Belief) -> Iterator[Decision]:
        """A reading that brought a ball and chain is not chosen again."""
        for offer in self._script.offers(belief):
            is_reading = offer.intent.skill is read and self.rewinds > 0
            if not (is_reading and _scroll_read(belief, offer.intent) in self._rued):
                yield offer

    def _undo_the_end(self) -> bool:
        if (self.pilot.belief.result.death or "").startswith("escaped"):
            # Its Amulet was the imitation that a double of the Wizard drops (wizard.c: clonewiz).
            before = (it.belief.turn for it in self._saves if held(AMULET) not in it.belief.deeds)
            self._escapes += 1  # It may have lain there for long.
            return self._try_again(max(before, default=0), _DISTANCE_WHEN_STUCK * self._escapes**2)
        last = self._saves[-1].belief.display.status if self._saves else None
        is_starved = last and last.hunger in ("Fainting", "Fainted")
        distance = _DISTANCE_WHEN_STARVED if is_starved else _FIRST_DISTANCE
        return self._try_again(self._start_of_fight(), distance)

    def _start_of_fight(self) -> int | None:
        """Most fights are lost well before their end. On the Planes they have no start."""
        turn, branch = self.pilot.belief.turn, self.pilot.belief.level.branch
        beliefs: list[Belief] = [] if branch == ENDGAME else [it.belief for it in self._saves]
        starts = (it for it in reversed(beliefs) if _is_calm(it) or turn - it.turn > _LONGEST_FIGHT)
        return next((belief.turn for belief in starts), None)

    def _root_of_ruin(self) -> int:
        """The same ruin, time and again, has its cause further back."""
        belief, turn = self.pilot.belief, self._fortune.turn
        if INVOKED in belief.deeds or not belief.oriented:
            return turn  # The Wizard brings new ones all the time.
        lost = self._fortune.lost(belief)
        prayers = (it.belief.last_prayer for it in self._saves if it.belief.turn <= turn)
        if "god" in lost and (prayer := max(filter(None, prayers), default=0)):
            # The answer to one prayer settles when the next is welcome (pray.c: pleased).
            turn = prayer if turn - prayer < _TURNS_OF_ONE_RUIN else turn
        count, latest = self._ruins.get(lost, (0, 0))
        count = count + 1 if turn < latest + _TURNS_OF_ONE_RUIN else 1
        self._ruins[lost] = count, max(turn, latest)
        return turn - _DISTANCE_WHEN_RUINED * ((1 << min(count // 2, _MOST_DOUBLINGS)) - 1)

    def _save(self, intent: Intent) -> None:
        number = self._saves[-1].number + 1 if self._saves else 0
        snapshot = self._terminal.snapshot()
        self._saves.append(_Save(number, snapshot, self.pilot.belief, self._fortune, (intent,)))
        if number % _SAVES_AN_OCTAVE == 0:
            self._saves = [
                it for it in self._saves if it.number % _spacing(number - it.number) == 0
            ]

    def _root_of_rut(self, intent: Intent) -> int:
        """On a level that the hero has passed before, one bad visit is the likeliest cause."""
        key, long_ago = self.pilot.belief.level.key, self._before_it_stuck()
        self._ruts[key] += 1
        if intent.skill is quit_ or self._ruts[key] > _RUTS_OF_A_VISIT:
            return long_ago
        return max(
            [long_ago, *(it.belief.turn for it in self._saves if it.belief.level.key != key)]
        )

    def _before_it_stuck(self) -> int:
        """A turn on which the hero had spent far less time on this level, or none."""
        here = self.pilot.belief.level
        beliefs: list[Belief] = [save.belief for save in self._saves]
        for belief in reversed(beliefs):
            then = next((it.turns for it in belief.levels if it.key == here.key), None)
            if then is None or here.turns - then > _TURNS_STUCK:
                return belief.turn
        return 0

    def _before_arrival(self, turn: int, rounds: int) -> int:
        """The last turn before this level was made, or if that is long ago, before this visit."""
        here = self.pilot.belief.level.key
        away: list[Belief] = [it.belief for it in self._saves if it.belief.level.key != here]
        unmade = [it.turn for it in away if here not in it.other_levels]
        is_recent = unmade and turn - unmade[-1] < _TURNS_STUCK * (1 + rounds // _ROUNDS_OF_A_VISIT)
        return unmade[-1] if is_recent else away[-1].turn if away else turn

    def _try_again(self, since: int | None = None, distance: int = _FIRST_DISTANCE) -> bool:
        """`since` is the turn on which the trouble began, if that was not just now."""
        if self.rewinds == self._most_rewinds:
            return False
        turn = self.pilot.belief.result.turns
        latest = (turn if since is None else since) - distance * self._count_loss(turn).stretch
        latest = min(latest, self._start_of_level(turn, distance))
        if self._is_hopeless():
            latest = min(latest, turn // (2 if self._abandoned % 2 else 4))
        early = bisect.bisect_right(self._saves, latest, key=lambda save: save.belief.turn)
        for index in (*reversed(range(early)), *range(early, len(self._saves))):
            save = self._saves[index]
            if (_is_sound(save) or not index) and (other := self._untried(save)):
                self._saves[index:] = [save._replace(chosen=(*save.chosen, other))]
                self._terminal.restore(save.snapshot)
                self.pilot.belief = _recalling(save.belief, self.pilot.belief)
                self._fortune = save.fortune
                self.rewinds += 1
                self._futility = Futility()
                if index >= early:
                    self._troubles = []  # It can go back no further, so this is a new game.
                self._depart(other)
                return True
        return False

    def _start_of_level(self, turn: int, distance: int) -> int:
        """The turn to go back to if this loss is one too many for the level, and else this one."""
        lost = self.pilot.belief
        self._losses[lost.level.key] += 1
        rounds, more = divmod(self._losses[lost.level.key], _patience(lost).to_start_again)
        if more:
            is_outmatched = not lost.wishes and _OVERWHELMING.search(lost.result.death or "")
            is_new = lost.level.turns < _TURNS_OF_A_FIRST_VISIT
            return self._before_arrival(turn, 0) - distance if is_outmatched and is_new else turn
        self._troubles = []
        if lost.level.branch != ENDGAME:
            lead = max(distance * rounds, _FIRST_DISTANCE << rounds % _ROUNDS_A_CYCLE)
            return self._before_arrival(turn, rounds) - lead
        # The way to a Plane is as bad as the Plane.
        is_made_anew = rounds % _ROUNDS_ON_ONE_PLANE == 0
        return self._before_arrival(turn, rounds) + (-distance * rounds if is_made_anew else 2)

    def _depart(self, intent: Intent) -> None:
        """What takes no time would lead to the very same game."""
        report = self.pilot.do(intent)
        if not report.turns and not (report.finished and report.messages):
            self.pilot.do(search.intent(1).insisting())

    def _is_hopeless(self) -> bool:
        """A hero who is too weak for the task can be mended only long before it."""
        belief = self.pilot.belief
        if (progress := _progress(belief)) > self._farthest:
            self._farthest, self._fruitless = progress, 0
            self._allowance = _patience(belief).to_abandon
        self._fruitless += 1
        if self._fruitless < self._allowance * (1 + self._abandoned / 2):
            return False
        self._farthest, self._abandoned = 0, self._abandoned + 1
        self._troubles, self._losses, self._ruts, self._ruins = [], Counter(), Counter(), {}
        return True

    def _untried(self, save: _Save[_Snapshot]) -> Intent | None:
        tried = set(map(_gist, save.chosen))
        offers = (offer.intent for offer in self._offers(save.belief))
        new = (it for it in offers if it.skill.name not in _NO_CHOICE and _gist(it) not in tried)
        steps = (it for it in sidesteps(save.belief) if it not in save.chosen)
        choices = [*itertools.islice(new, _CHOICES), *steps]
        # Always to take the next best would make the same games again after a longer rewind.
        return choices[self.rewinds % len(choices)] if choices else None

    def _count_loss(self, turn: int) -> _Trouble:
        """A loss on the way back to an earlier one is a trouble of its own."""
        place = self.pilot.belief.level.key
        troubles = list(itertools.takewhile(lambda it: it.is_unsettled_on(turn), self._troubles))
        if troubles and troubles[-1].is_met_again(place, turn):
            last = troubles.pop()
            troubles.append(last._replace(turn=max(turn, last.turn), losses=last.losses + 1))
        else:
            troubles.append(_Trouble(place, turn, _patience(self.pilot.belief).to_double))
        self._troubles = troubles
        return troubles[-1]
