"""The moments of a run that are worth jumping to, worked out from the game's state."""

from typing import NamedTuple

from savescum.ascent.route.goals import Milestone
from savescum.ascent.route.plan import MILESTONES, ROUTE
from savescum.ascent.route.start import rules_for
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Outcome, State
from savescum.runs.run import Run
from savescum.runs.tree import Tree

# A run with fewer of the route's milestones went its own way, and is told by where it went.
_ON_THE_ROUTE = 3
_PREPARATIONS = MILESTONES[1 : MILESTONES.index("quest")]


class Mark(NamedTuple):
    keys: int  # pressed by then
    name: str


class Arrivals:
    """Each new place, and each new greatest depth."""

    def __init__(self, place: str, depth: int) -> None:
        self.marks: list[Mark] = []
        self._places, self._deepest = {place}, depth

    def see(self, keys: int, place: str, depth: int) -> None:
        if place not in self._places:
            self._places.add(place)
            self.marks.append(Mark(keys, place))
        elif depth > self._deepest:
            self.marks.append(Mark(keys, f"depth {depth}"))
        self._deepest = max(self._deepest, depth)


class MilestoneWatch:
    """Is shown the moments of a run that are between commands, in order."""

    def __init__(self, run: Run, start: State) -> None:
        self._rules = rules_for(start.snapshot, run, frozenset())
        self._ahead = list(ROUTE.milestones)
        self._milestones: list[Mark] = []

    def see(self, keys: int, state: State) -> None:
        view = Situation(state.snapshot, self._rules)
        passed = [it for it in self._open_milestones() if _is_passed(it, view)]
        if passed:
            self._ahead = [milestone for milestone in self._ahead if milestone not in passed]
            # Those that pass along with a later one were skipped, not done.
            self._milestones.append(Mark(keys, passed[-1].name))

    def _open_milestones(self) -> list[Milestone]:
        """In any order. Preparations mean something only in a game of wishes."""
        marked = (mark.name for mark in self._milestones)
        left_out = () if MILESTONES[0] in marked else _PREPARATIONS
        return [milestone for milestone in self._ahead if milestone.name not in left_out]

    def marks(self, arrivals: Arrivals) -> list[Mark]:
        strays = len(self._milestones) < _ON_THE_ROUTE
        return sorted(self._milestones + (arrivals.marks if strays else []))


def with_ends(marks: list[Mark], keys: int, outcome: Outcome) -> list[Mark]:
    ending = {Outcome.PLAYING: "end", Outcome.ASCENDED: MILESTONES[-1]}
    return [Mark(0, "start"), *marks, Mark(keys, ending.get(outcome, outcome.value))]


def _is_passed(milestone: Milestone, view: Situation) -> bool:
    return milestone.done(view) or all(goal.met(view) for goal in milestone.goals)


def with_stops_of(tree: Tree, run: Run, marks: list[Mark]) -> list[Mark]:
    """Add what only the search knows that it was after, such as a kit."""
    stops = [
        Mark(keys, name)
        for node, keys in tree.nodes_along(run).items()
        if node and keys <= marks[-1].keys
        for name in tree.milestones[tree.passed[tree.parent[node]] : tree.passed[node]]
        if name not in MILESTONES
    ]
    firsts = {mark.name: mark for mark in reversed(marks[1:-1] + stops)}
    return [marks[0], *sorted(firsts.values()), marks[-1]]
