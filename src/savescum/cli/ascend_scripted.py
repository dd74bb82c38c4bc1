"""`savescum ascend --player scripted`: a whole game by the script, taken back only when lost."""

import gc
import json
import sys
import time
from typing import NoReturn

from nle import nethack

from savescum.ascent.route.ascent import Passed, Report
from savescum.cli import destination
from savescum.cli.ascend_result import result_of, summary
from savescum.cli.ascend_search import Stop
from savescum.cli.progress import Progress
from savescum.cli.text import say
from savescum.engine import timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.errors import SavescumError
from savescum.fair.landmarks import LANDMARKS, landmark
from savescum.fair.scumming import Scummer
from savescum.runs.check import Verdict, verify
from savescum.runs.run import Run
from savescum.seeing.terminal import Screen

# Those of `evaluate`, whose bot turns autopickup on and is told which creatures are pets.
_OPTIONS = (*nethack.NETHACKOPTIONS, "hilite_pet")


class _Terminal:
    """Starts at the end of `run`. It reads each screen once, and takes no snapshot to do so."""

    def __init__(self, run: Run) -> None:
        self._machine = Machine(timeline.replay(run, drawn=True))
        self._shown = self._machine.screen()
        self.keys_tried = 0

    def send(self, keys: str) -> None:
        self.keys_tried += self._machine.press(keys.encode("latin-1"))
        self._shown = self._machine.screen()

    def screen(self) -> Screen:
        return Screen._make(self._shown[:3])

    def is_over(self) -> bool:
        return self._shown[3]

    def snapshot(self) -> Snapshot:
        return self._machine.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._machine.restore(snapshot)
        self._shown = self._machine.screen()

    def to_run(self) -> Run:
        return timeline.run_to(self.snapshot())


def ascend(
    run: Run,
    until: str,
    most_rewinds: int | None,
    out: str | None,
    started: float,
    time_limit: float,
    *,
    as_json: bool,
) -> NoReturn:
    gc.enable()  # The skills' exceptions make cycles.
    goals = {**LANDMARKS, until: landmark(until)}
    destination.check(out)
    terminal = _Terminal(run.replace(options=_OPTIONS))
    scummer, progress = Scummer(terminal, most_rewinds), Progress((), quiet=as_json)
    progress.say(f"{run.character}, seed {run.seed}, {run.rng}")
    stop = Stop(started + time_limit)
    stop.catch_signals()
    passed: dict[str, Passed] = {}
    fault = None
    try:
        while until not in passed and not stop() and scummer.step():
            belief, seconds = scummer.pilot.belief, time.perf_counter() - started
            passed = {name: each for name, each in passed.items() if each.turn <= belief.turn}
            is_lost = terminal.is_over() and not belief.result.ascended
            for name, is_met in () if is_lost else goals.items():
                if name not in passed and is_met(belief):
                    where = belief.turn, belief.level.depth
                    passed[name] = Passed(name, seconds, terminal.keys_tried, *where)
                    progress.passed(passed[name])
    except Exception as error:
        fault = f"a bug in savescum: {error!r}"  # The game so far is still saved.
    belief, is_reached = scummer.pilot.belief, until in passed
    report = Report(
        run=terminal.to_run(), value=(0, 0), turn=belief.result.turns, depth=belief.level.depth,
        milestones=tuple(passed.values()), seconds=time.perf_counter() - started,
        keys_tried=terminal.keys_tried, stalled_at=None if is_reached else until,
        stall=None if is_reached else fault or belief.result.death or "the game goes on", tree=None,
    )  # fmt: skip
    path = destination.save(report.run, out)
    verdict = _checked(report, path, is_a_win=belief.result.ascended) if is_reached else None
    cause = None if fault else stop.cause or "lost"
    result = result_of(report, verdict, until, path, time.perf_counter() - started, cause)
    result |= {"rewinds": scummer.rewinds, "experience": belief.result.experience}
    if as_json:
        say(json.dumps(result))
    else:
        progress.say(f"Experience level {belief.result.experience}; rewinds: {scummer.rewinds}")
        progress.say(summary(result, report.run))
    sys.exit(0 if is_reached else 1)


def _checked(report: Report, path: str, *, is_a_win: bool) -> Verdict:
    verdict = verify(report.run)
    if verdict.error or (verdict.turns, verdict.ascended) != (report.turn, is_a_win):
        cause = verdict.error or f"it ends on turn {verdict.turns}"
        raise SavescumError(f"plain nle disagrees ({cause}). The run is in {path}, unchecked")
    return verdict
