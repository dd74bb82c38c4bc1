"""Searches back from a death for the last decision at which the hero could probably have lived."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from savescum.engine.views import Outcome
from savescum.postmortem.cases import load_case
from savescum.postmortem.choices import Choice, alternatives
from savescum.postmortem.endings import course_of
from savescum.postmortem.findings import Finding, Postmortem, Tally, Verdict, verdict_on
from savescum.postmortem.rewinding import Moment, last_decisions
from savescum.postmortem.sandbox import OutOfTimeError, Sandbox
from savescum.postmortem.trials import RefusedError, Trials
from savescum.support.checks import errors_in

_SCREENING_TRIALS = 10


class Request(NamedTuple):
    path: Path
    turns: int
    trials: int
    percent: int  # of its trials that a good choice survives
    seed: int
    seconds: float


def examine(request: Request) -> Postmortem:
    case = load_case(request.path)
    with errors_in(request.path):
        course = course_of(case.run)
        result = Postmortem(str(request.path), course.ending)
        if course.ending.outcome is not Outcome.DIED:
            return result
        sandbox = Sandbox(case.run, request.seconds)
    trials, hearings = Trials(sandbox, course.ending.turn), list[_Hearing]()
    verdict, finding = Verdict.NOTHING_FOUND, None
    try:
        moments = last_decisions(sandbox, case, course, request.turns)
        hearings = [_Hearing(trials, moment, request) for moment in moments]
        for index in turning_points(len(hearings), lambda index: hearings[index].is_hopeful):
            found = hearings[index].confirm(request.trials)
            if reached := verdict_on(found.made, found.best, request.percent):
                verdict, finding = reached, found
                break
    except OutOfTimeError:
        verdict = Verdict.OUT_OF_TIME
    earliest = min((it.turn for it in hearings if it.was_screened), default=course.ending.turn)
    return result._replace(
        verdict=verdict,
        finding=finding,
        turns_searched=course.ending.turn - earliest,
        trials=trials.played,
    )


def turning_points(count: int, is_hopeful: Callable[[int], bool]) -> Iterator[int]:
    """Rising indices that are hopeful, each right after one that is not, or that was yielded.

    It strides ever further, and then bisects, so it may step over a short hopeful stretch.
    """
    lost = -1
    while lost < count - 1:
        probe = min(count - 1, lost + 1 + max(0, lost) // 3)
        if is_hopeful(probe):
            while probe - lost > 1:
                middle = (lost + probe) // 2
                lost, probe = (lost, middle) if is_hopeful(middle) else (middle, probe)
            yield probe
        lost = probe


class _Hearing:
    """The trials of one decision."""

    def __init__(self, trials: Trials, moment: Moment, request: Request) -> None:
        self._trials, self._moment, self._seed = trials, moment, request.seed
        self._most_deaths = _SCREENING_TRIALS * (100 - request.percent) // 100
        self._outcomes: dict[tuple[Choice, int], bool] = {}
        self.turn = moment.position.belief.result.turns
        self.was_screened = False

    @functools.cached_property
    def is_hopeful(self) -> bool:
        self._start = self._trials.prepared(self._moment.position)
        self._others = alternatives(self._start.belief, self._moment.made)
        choices = (self._moment.made, *self._others)
        hopeful = any(self._deaths(it, self._most_deaths) <= self._most_deaths for it in choices)
        self.was_screened = True
        return hopeful

    def confirm(self, trials: int) -> Finding:
        """Only if it is hopeful. The best of many is flattered by the luck that chose it, so the
        counts are of other luck.
        """
        lucks = range(_SCREENING_TRIALS, _SCREENING_TRIALS + trials)

        def tally(choice: Choice) -> Tally:
            return Tally(choice, sum(self._lives(choice, luck) for luck in lucks), trials)

        best, belief = self._best_other(), self._start.belief
        return Finding(
            self.turn,
            self._moment.keys,
            belief.status.hp,
            belief.status.max_hp,
            self._moment.position.belief.display.rows(),
            tally(self._moment.made),
            tally(best) if best else None,
        )

    def _best_other(self) -> Choice | None:
        best, allowed = None, self._most_deaths
        for choice in self._others:
            if (deaths := self._deaths(choice, allowed)) <= allowed:
                best, allowed = choice, deaths - 1
            if allowed < 0:
                break
        return best

    def _deaths(self, choice: Choice, allowed: int) -> int:
        """In the screening, which stops at the first death too many."""
        deaths = 0
        for luck in range(_SCREENING_TRIALS):
            deaths += not self._lives(choice, luck)
            if deaths > allowed:
                break
        return deaths

    def _lives(self, choice: Choice, luck: int) -> bool:
        if (choice, luck) not in self._outcomes:
            is_other = choice is not self._moment.made
            try:
                lived = self._trials.lives(
                    self._start, choice, self._seed << 32 | luck, must_act=is_other
                )
            except RefusedError:
                lived = False
            self._outcomes[choice, luck] = lived
        return self._outcomes[choice, luck]
