"""NetHack along a route, as a Problem for the search."""

from collections import Counter
from typing import NamedTuple

from savescum.ascent.route.goals import Goal, Route
from savescum.ascent.tactics.moves import Move, Moves
from savescum.ascent.tactics.reroller import Rerolling
from savescum.ascent.tactics.situation import Situation

Value = tuple[int, int, int, int]


class Position(NamedTuple):
    """A situation, and what the route makes of it. With no goal left, the search is over."""

    view: Situation
    goal: Goal | None
    value: Value  # milestones passed, goals met, how much is known, and effort left, negated


class Expedition:
    def __init__(self, route: Route, reroller: Rerolling) -> None:
        self._route = route
        self._reroller = reroller
        # By milestone, move and what it was rejected for.
        self.failures: Counter[tuple[int, str, str]] = Counter()

    def locate(self, view: Situation) -> Position:
        """Work out what is left to do from the game's state alone."""
        for passed, milestone in enumerate(self._route.milestones):
            if not milestone.done(view):
                for met, goal in enumerate(milestone.goals):
                    if not goal.met(view):
                        return Position(view, goal, (passed, met, view.learned, -goal.effort(view)))
        return Position(view, None, (len(self._route.milestones), 0, 0, 0))

    def moves(self, state: Position) -> Moves:
        assert state.goal is not None
        view, route = state.view, self._route
        for tactic in route.first_aid:
            yield from tactic(view)
        yield from view.rules.source.stock_up(view, route.milestones[state.value[0]].stock)
        for tactic in (state.goal.tactic, *route.last_resorts):
            yield from tactic(view)

    def play(self, state: Position, move: Move) -> Position | None:
        after = self._reroller.play(state.view, move)
        if after is None:
            self.failures[state.value[0], move.why, self._reroller.objection] += 1
            return None
        return self.locate(after)

    def value(self, state: Position) -> Value:
        return state.value

    def solved(self, state: Position) -> bool:
        return state.goal is None

    def doomed(self, state: Position) -> str | None:
        view, goal = state.view, state.goal
        cause = self._route.doomed(view) or view.rules.source.doomed(view)
        return cause or (goal.hopeless(view) if goal else None)
