"""What is asked of an ascent, whichever game it is made in."""

from typing import TYPE_CHECKING, NamedTuple

from savescum.ascent.route import start
from savescum.ascent.route.ascent import Task
from savescum.ascent.route.destinations import route_to
from savescum.ascent.route.goals import Milestone
from savescum.ascent.route.plan import MILESTONES
from savescum.ascent.route.sight import MEMORY, Sight
from savescum.ascent.tactics.situation import Situation
from savescum.runs.run import Run
from savescum.search.timelines import Parts

if TYPE_CHECKING:
    from savescum.binary.program import Program

_SECONDS_TO_CHECK = 1.5


class Request(NamedTuple):
    """What few ascents need is imported late, since start-up counts."""

    conducts: frozenset[str]
    until: str
    kit: str | None = None  # the file
    by_screen: bool = False
    fewest_turns: bool = False
    recorded: bool = False
    parts: Parts = Parts()
    program: "Program | None" = None  # in place of nle's build

    @property
    def is_for_a_win(self) -> bool:
        return self.until == MILESTONES[-1]

    def seconds_to_search(self, time_limit: float) -> float:
        """A search for the fewest turns uses all that it gets, and the check comes after."""
        return time_limit - self.fewest_turns * min(_SECONDS_TO_CHECK, time_limit / 4)

    def task_after(self, run: Run, deadline: float) -> Task:
        """`deadline` is a `perf_counter`, and limits the replay of the run."""
        if program := self.program:
            from savescum.ascent.route import binary_check, binary_start

            task = self.task_from(*binary_start.in_a_program(program, run, self.conducts, deadline))
            return task._replace(checker=lambda: binary_check.BinaryChecker(program))
        if not self.by_screen:
            return self.task_from(start.situation_after(run, self.conducts, deadline), MEMORY)
        from savescum.ascent.route import screen_start

        return self.task_from(*screen_start.in_the_engine(run, self.conducts, deadline))

    def task_from(self, view: Situation, sight: Sight) -> Task:
        kit: tuple[Milestone, ...] = ()
        if self.kit is not None:
            from savescum.ascent.route.kit import kit_at

            view, kit = kit_at(view, self.kit)
        route = route_to(self.until, view.rules.dungeon, kit)
        return Task(view, route, self.parts, self.recorded, sight, self.fewest_turns)
