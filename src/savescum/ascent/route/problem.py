"""NetHack along a route, as a Problem for the search."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from savescum.ascent.route.goals import Goal, Milestone
from savescum.ascent.route.plan import FIRST_AID, LAST_RESORTS
from savescum.ascent.tactics import supplies, treasures
from savescum.ascent.tactics.moves import Move, Moves
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.wishing import stock_up, wishes_left
from savescum.engine.views import Deed

_STARVING = 0
_PAST_THE_QUEST = Deed.HAS_BELL | Deed.INVOKED


class Position(NamedTuple):
    """A situation, and what the route makes of it. With no goal left, the search is over."""

    view: Situation
    goal: Goal | None
    value: tuple[int, int, int]  # milestones passed, goals met, and effort left, negated


class Expedition:
    def __init__(self, route: Sequence[Milestone], reroller: Reroller) -> None:
        self._route = route
        self._reroller = reroller
        # By milestone, move and what it was rejected for.
        self.failures: Counter[tuple[int, str, str]] = Counter()

    def locate(self, view: Situation) -> Position:
        """Work out what is left to do from the game's state alone."""
        for passed, milestone in enumerate(self._route):
            if not milestone.done(view):
                for met, goal in enumerate(milestone.goals):
                    if not goal.met(view):
                        return Position(view, goal, (passed, met, -goal.effort(view)))
        return Position(view, None, (len(self._route), 0, 0))

    def moves(self, state: Position) -> Moves:
        assert state.goal is not None
        view = state.view
        for tactic in FIRST_AID:
            yield from tactic(view)
        yield from stock_up(view, self._route[state.value[0]].stock)
        for tactic in (state.goal.tactic, *LAST_RESORTS):
            yield from tactic(view)

    def play(self, state: Position, move: Move) -> Position | None:
        after = self._reroller.play(state.view, move)
        if after is None:
            self.failures[state.value[0], move.why, self._reroller.objection] += 1
            return None
        return self.locate(after)

    def value(self, state: Position) -> tuple[int, int, int]:
        return state.value

    def solved(self, state: Position) -> bool:
        return state.goal is None

    def doomed(self, state: Position) -> str | None:
        view, hero = state.view, state.view.hero
        if hero.deeds & Deed.CHANGED_ALIGNMENT:
            return "changed alignment"
        if hero.deeds & Deed.LOST_QUEST and not hero.deeds & _PAST_THE_QUEST:
            return "lost the Quest"
        if hero.nutrition < _STARVING and not view.can_wish:
            return "fainting from hunger"
        if view.can_wish and not wishes_left(view) and hero.depth > 0:
            return "no djinn are left"
        # This level can be made, and its Book with it, long before the route comes for it.
        if view.is_on("wizard1") and not hero.deeds & (Deed.HAS_BOOK | Deed.INVOKED):
            return treasures.out_of_reach(view, supplies.BOOK)
        return state.goal.hopeless(view) if state.goal else None
