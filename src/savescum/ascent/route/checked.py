"""Search until there is a run that a plain replay agrees with."""

import contextlib
import itertools
import sys
from collections.abc import Callable

from savescum.ascent.route.ascent import Listener, Passed, Report, Task, ascend
from savescum.ascent.route.checker import replayer_of
from savescum.ascent.route.goals import OFFER
from savescum.engine import timeline
from savescum.engine.views import State
from savescum.errors import SavescumError
from savescum.nethack.conducts import CONDUCTS
from savescum.runs.check import Verdict
from savescum.runs.check.verdict import shortfall
from savescum.runs.run import Run
from savescum.search.race import race

# Most searches are over by then, and rivals would only have taken the check's processor.
_HEAD_START = 1.0


class UncheckedError(SavescumError):
    """The goal was reached, but the check could not be made. Another search would not help."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


def checked_ascent(
    task: Task,
    workers: int,
    should_stop: Callable[[], bool],
    on_milestone: Callable[[Passed], None],
    on_disagreement: Callable[[str], None],
    on_win: Callable[[int], None] = lambda _turn: None,
) -> tuple[Report, Verdict | None]:
    """The run and its verdict or, once told to stop, the furthest run that there was."""
    rejected: tuple[Report, Verdict | None] | None = None
    with contextlib.closing(task.checker()) as verifier:
        listener = Listener(on_milestone, verifier.warm_up, _show_traceback, on_win)
        for attempt in itertools.count():
            report = _race(task, attempt * workers, workers, should_stop, listener)
            if report.stalled_at:
                break
            try:
                verdict = verifier.verify(report.run)
            except SavescumError as error:
                raise UncheckedError(str(error), report.run) from None
            fault = _disagreement(task, report, verdict)
            if fault is None:
                return report, verdict
            replay = f"the replay in {replayer_of(report.run)}"
            rejected = report._replace(stalled_at=replay, stall=fault), verdict
            if should_stop():
                break
            on_disagreement(fault)
    return rejected or (report, None)


def _show_traceback(fault: Exception) -> None:
    """At once, since another worker may win and this one's report be dropped."""
    sys.excepthook(type(fault), fault, fault.__traceback__)


def _search_for(task: Task) -> Callable[[Task, int, Callable[[], bool], Listener], Report]:
    if not task.fewest_turns:
        return ascend
    from savescum.ascent.route.fewest_turns import fewest_turns  # start-up counts

    return fewest_turns


def _race(
    task: Task, first_luck: int, workers: int, should_stop: Callable[[], bool], listener: Listener
) -> Report:
    def job(worker: int, give_up: Callable[[], bool]) -> Report:
        heard_by = Listener(on_fault=listener.on_fault) if worker else listener
        return _search_for(task)(task, first_luck + worker, give_up, heard_by)

    def ends_the_race(report: Report) -> bool:
        return not (report.stalled_at or task.fewest_turns)

    reports = race(job, workers, ends_the_race, should_stop, _HEAD_START)
    best = max(reports, key=lambda report: (report.value, -report.turn))
    for milestone in best.milestones:
        listener.on_milestone(milestone)
    return best


def _disagreement(task: Task, report: Report, verdict: Verdict) -> str | None:
    if verdict.error:
        return verdict.error
    asked, kept = list(filter(task.start.rules.keeps, CONDUCTS)), verdict.conducts
    if task.route.milestones[-1].done is OFFER.met:
        if not verdict.ascended:
            return shortfall(report.run, verdict)
    elif verdict.turns != report.turn:
        return f"it ends on turn {verdict.turns}"
    elif asked and not report.run.game:  # Plain nle logs its conducts only at the game's end.
        kept = tuple(State(timeline.replay(report.run, drawn=False)).hero.conducts)
    lost = [name for name in asked if name not in kept]
    return f"not {', '.join(lost)}" if lost else None
