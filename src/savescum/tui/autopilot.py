"""Lend a game to the search, for a milestone or several."""

from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from savescum.ascent.route.ascent import Listener, Task, ascend
from savescum.ascent.route.plan import ROUTE
from savescum.ascent.route.problem import Expedition
from savescum.ascent.route.start import rules_for, situation_after
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.engine import timeline
from savescum.engine.views import State
from savescum.errors import SavescumError
from savescum.runs.run import Run
from savescum.search.timelines import Parts

PATIENCE_SECONDS = 20
_NO_CONDUCTS: frozenset[str] = frozenset()


class Leg(NamedTuple):
    keys: bytes
    milestone: str


class Autopilot:
    def __init__(self, run: Run) -> None:
        self._rules = rules_for(timeline.begin(run, drawn=False), run, _NO_CONDUCTS)
        self._expedition = Expedition(ROUTE, Reroller())
        self._attempts: Counter[int] = Counter()  # by the number of keys handed over

    def milestones_passed(self, state: State) -> int:
        """Ask only between commands: in the middle of one, a level may be half made."""
        return self._expedition.locate(Situation(state.snapshot, self._rules)).value[0]

    def search(self, run: Run, milestones: int, carry_on: Callable[[str], bool]) -> Leg | None:
        """The keys that follow `run`, or None if `carry_on`, told the next milestone, says no.

        Raises SavescumError if the search cannot play this game, or stalls.
        """
        start = situation_after(run, _NO_CONDUCTS)
        passed = self._expedition.locate(start).value[0]
        route = ROUTE.first(passed + milestones)
        names = route.names
        deadline = monotonic() + PATIENCE_SECONDS
        newly_passed: list[object] = []
        called_off = False

        def should_stop() -> bool:
            nonlocal called_off
            called_off = not carry_on(names[min(passed + len(newly_passed), len(names) - 1)])
            return called_off or monotonic() > deadline

        if should_stop():
            return None
        # Asking again from the same place is a request for something different.
        luck = self._attempts[len(run.keys)]
        self._attempts[len(run.keys)] += 1
        task = Task(start, route, Parts())
        report = ascend(task, luck, should_stop, Listener(on_milestone=newly_passed.append))
        if called_off:
            return None
        if report.stalled_at:
            raise SavescumError(f"the search stalled before {report.stalled_at}: {report.stall}")
        return Leg(report.run.keys[len(run.keys) :].encode("latin-1"), names[-1])
