"""Search for goals of your own. See docs/your-own-goals.md."""

import dataclasses
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from savescum.ascent.route import errands, start
from savescum.ascent.route.destinations import parse_destination, route_to
from savescum.ascent.route.goals import Goal, stand_on
from savescum.ascent.tactics import moves
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.ascent.tactics.supplies import Supply
from savescum.engine import timeline
from savescum.engine.views import State
from savescum.engine.views.squares import COLUMNS, ROWS, square_at
from savescum.errors import InputError, SavescumError
from savescum.runs.run import Run
from savescum.search.problem import Value
from savescum.search.timelines import Parts, Search

__all__ = ["Press", "Reach", "Stalled", "WalkTo", "Wish", "solve"]

_MOST_ANSWERS = 10


@dataclasses.dataclass(frozen=True)
class Press:
    """Type a command under different luck until `want` holds and the hero is alive.

    `answers` maps the start of each question that may come to the keys that answer it.
    """

    keys: str
    answers: Mapping[str, str] = dataclasses.field(default_factory=dict)
    want: Callable[[State], bool] | None = None
    tries: int = 100


@dataclasses.dataclass(frozen=True)
class Wish:
    """Get an item by wishing, after finding a fountain for the first wish if need be."""

    text: str


@dataclasses.dataclass(frozen=True)
class WalkTo:
    """Get to an (x, y) of this level, past whatever is in the way."""

    position: tuple[int, int]


@dataclasses.dataclass(frozen=True)
class Reach:
    """Get to a milestone or place, named as for `ascend --until`."""

    destination: str


Move: TypeAlias = Press | Wish | WalkTo | Reach
Tactic: TypeAlias = Callable[[State], Iterable[Move]]


class Stalled(SavescumError):  # noqa: N818
    """The time ran out. `run` is the one with the highest value."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])


def solve(
    run: Run,
    *,
    tactics: Sequence[Tactic],
    value: Callable[[State], float | tuple[float, ...]],
    done: Callable[[State], bool],
    doomed: Callable[[State], object] = lambda _state: False,
    time_limit: float = 60,
) -> Run:
    """Carry on from the end of a run until `done`. The same arguments give the same run."""
    if not isinstance(run, Run):
        raise InputError(f"solve starts from a Run, such as game.to_run(), not {run!r:.40}")
    deadline = time.perf_counter() + time_limit
    problem = _UserProblem(tactics, value, done, doomed)
    try:
        search = Search(problem, start.situation_after(run, frozenset(), deadline), Parts())
    except start.OutOfTimeError as error:
        raise Stalled(str(error), run) from None
    for _ in search.steps():
        if time.perf_counter() > deadline:
            break
    furthest = timeline.run_to(search.furthest.state.snapshot)
    if not problem.solved(search.furthest.state):
        causes = ", ".join(f"{cause} ({n})" for cause, n in search.dead_ends.most_common(3))
        raise Stalled(f"not done after {time_limit:g} s: {causes or 'no dead end'}", furthest)
    return furthest


@dataclasses.dataclass
class _UserProblem:
    tactics: Sequence[Tactic]
    user_value: Callable[[State], float | tuple[float, ...]]
    done: Callable[[State], bool]
    user_doomed: Callable[[State], object]
    reroller: Reroller = dataclasses.field(default_factory=Reroller)
    wishes: dict[str, Supply] = dataclasses.field(default_factory=dict)

    def moves(self, state: Situation) -> Iterable[Move]:
        seen = State(state.snapshot)
        return (move for tactic in self.tactics for move in tactic(seen))

    def value(self, state: Situation) -> Value:
        if self.solved(state):
            return (math.inf,)
        value = self.user_value(State(state.snapshot))
        return value if isinstance(value, tuple) else (value,)

    def solved(self, state: Situation) -> bool:
        return self.done(State(state.snapshot))

    def doomed(self, state: Situation) -> str | None:
        verdict = self.user_doomed(State(state.snapshot))
        return (verdict if isinstance(verdict, str) else "doomed") if verdict else None

    def play(self, state: Situation, move: Move) -> Situation | None:
        match move:
            case Press():
                return self.reroller.play(state, _pressing(move))
            case Wish():
                return self._wish(state, move.text)
            case WalkTo():
                return self._achieve(state, _standing_at(move.position))
            case Reach():
                route = route_to(parse_destination(move.destination), state.rules.dungeon)
                return errands.run_errand(state, route, self.reroller)
        raise InputError(f"a tactic yields Press, Wish, WalkTo or Reach, not {move!r:.40}")

    def _achieve(self, view: Situation, goal: Goal) -> Situation | None:
        return errands.run_errand(view, errands.errand_for(goal), self.reroller)

    def _wish(self, view: Situation, text: str) -> Situation | None:
        able = errands.run_errand(view, errands.ABLE_TO_WISH, self.reroller)
        if able is None:
            return None
        if text not in self.wishes:
            self.wishes[text] = errands.wishlist_from(able).interpret(text)
        supply = self.wishes[text]
        had = able.count(supply)
        return self._achieve(
            able, Goal(lambda now: now.count(supply) > had, lambda now: get(now, supply))
        )


def _encoded(text: str) -> bytes:
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError:
        raise InputError(f"keys must be U+0000 to U+00FF: {text!r:.40}") from None


def _pressing(press: Press) -> moves.Move:
    if len(press.answers) > _MOST_ANSWERS:
        raise InputError(f"a Press has at most {_MOST_ANSWERS} answers")
    want = press.want
    return moves.Move(
        Act.PRESS,
        (moves.command(_encoded(press.keys)),),
        asides=tuple(moves.reply(_encoded(q), _encoded(keys)) for q, keys in press.answers.items()),
        tries=press.tries,
        careless=True,
        check=(lambda after: want(State(after.snapshot))) if want else None,
        about=(press.keys, frozenset(press.answers.items())),
    )


def _standing_at(position: tuple[int, int]) -> Goal:
    x, y = position
    if not (1 <= x < COLUMNS and 0 <= y < ROWS):
        raise InputError(f"{position} is off the map")
    return stand_on(square_at(x, y))
