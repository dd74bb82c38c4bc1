"""Launch a player, give a verdict each tick, and have the player fixed when it degenerates."""

import contextlib
import dataclasses
import enum
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from savescum.harness.supervisor.vitals import Vitals
from savescum.support import children
from savescum.support.files import read_tail, write_atomically

LOGS = "logs"
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 5
_LOG_TAIL_BYTES = 8192


class Verdict(enum.StrEnum):
    HEALTHY = "HEALTHY"
    DEGENERATE = "DEGENERATE"
    IDLE = "IDLE"
    DONE = "DONE"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Plan:
    """Times are in seconds."""

    out: Path
    player: Sequence[str]
    scenarios: Sequence[str]
    fixer: Sequence[str] | None
    budget: float
    most_extension: float
    deep: int
    tick: float
    idle: float
    most_fixes: int


class Supervisor:
    def __init__(
        self, plan: Plan, announce: Callable[[Verdict, str], None], remark: Callable[[str], None]
    ) -> None:
        self._plan, self._announce, self._remark = plan, announce, remark
        self._logs = plan.out.absolute() / LOGS
        self._deadline = time.monotonic() + plan.budget

    def run(self) -> Verdict:
        """The last verdict: DONE, or DEGENERATE if the player was left stopped."""
        self._logs.mkdir(parents=True, exist_ok=True)
        fixes = 0
        while True:
            vitals = Vitals(self._plan.out)
            verdict = None
            while verdict is None:
                verdict = self._watch_player(vitals)
            if verdict is Verdict.DONE:
                return verdict
            if refusal := self._repair(self._write_report(vitals), fixes):
                self._remark(f"Not relaunched: {refusal}. The logs are in {self._logs}")
                return verdict
            self._remark("The scenarios pass: relaunching.")
            fixes += 1

    def _watch_player(self, vitals: Vitals) -> Verdict | None:
        """From one launch to a last verdict, or to a crash that is worth another try."""
        with self._launched(self._plan.player, "player") as player:
            last_sign = time.monotonic()
            while True:
                ended = _wait(player, min(self._plan.tick, self._time_left(vitals)))
                if vitals.refresh():
                    last_sign = time.monotonic()
                finished = ended and _stop(player) == 0
                if ended and not finished:
                    vitals.note_crash(self._cause_of_death(player, "player"))
                verdict, reason = self._judge(vitals, finished, time.monotonic() - last_sign)
                last = verdict in (Verdict.DEGENERATE, Verdict.DONE)
                if ended and not last:
                    verdict, reason = Verdict.IDLE, "the player crashed, and is started again"
                self._announce(verdict, reason)
                if last or ended:
                    return verdict if last else None

    def _judge(self, vitals: Vitals, finished: bool, quiet: float) -> tuple[Verdict, str]:
        facts = f"games finished: {vitals.finished}"
        if game := vitals.deepest_under_way():
            facts += f"; under way: depth {game.depth}, turn {game.turn}"
        if fallbacks := sum(each.fallbacks for each in vitals.games.values()):
            facts += f"; the script chose {fallbacks:,} of the steps"
        if vitals.sickness:
            return Verdict.DEGENERATE, vitals.sickness
        if finished:
            return Verdict.DONE, f"the player has finished; {facts}"
        if self._time_left(vitals) <= 0:
            return Verdict.DONE, f"the budget is spent; {facts}"
        if time.monotonic() >= self._deadline:
            facts += "; the deadline is extended for this deep game"
        if quiet >= self._plan.idle:
            return Verdict.IDLE, f"nothing recorded for {quiet:.0f} s; {facts}"
        return Verdict.HEALTHY, facts

    def _time_left(self, vitals: Vitals) -> float:
        game = vitals.deepest_under_way()
        extension = self._plan.most_extension if game and game.depth >= self._plan.deep else 0
        return self._deadline + extension - time.monotonic()

    def _repair(self, report: Path, fixes: int) -> str | None:
        """Why the player stays stopped, if it does."""
        if self._plan.fixer is None:
            return "there is no --fixer"
        if fixes >= self._plan.most_fixes:
            return f"--max-fixes {fixes} is used up"
        # A shell opens the report, since a child is started with no standard input.
        fixer = ["/bin/sh", "-c", 'exec "$@" <"$0"', str(report), *self._plan.fixer]
        for name, command in (("fixer", fixer), ("scenarios", self._plan.scenarios)):
            self._remark(f"Running the {name}.")
            with self._launched(command, name) as process:
                if not _wait(process, self._deadline - time.monotonic()):
                    return f"the budget ran out during the {name}"
                if _stop(process) != 0:
                    return f"the {name} failed ({self._cause_of_death(process, name)})"
        return None

    def _write_report(self, vitals: Vitals) -> Path:
        lines = [f"{Verdict.DEGENERATE}: {vitals.sickness}", f"Games: {self._logs.parent}"]
        if suspect := vitals.suspect or max(vitals.games, default=None):
            lines += ["", f"The last events of {suspect.absolute()}:"]
            lines += (json.dumps(event) for event in vitals.games[suspect].latest)
        with (self._logs / "player.log").open("rb") as log:
            tail = read_tail(log, _LOG_TAIL_BYTES).decode(errors="replace")
        lines += ["", "The end of the player's output:", tail]
        report = self._logs / "report.txt"
        write_atomically(report, "\n".join(lines).encode(errors="replace"))
        return report

    def _cause_of_death(self, process: subprocess.Popen[bytes], name: str) -> str:
        with (self._logs / f"{name}.log").open("rb") as log:
            return f"{children.cause_of_death(process.returncode, log):.300}"

    @contextlib.contextmanager
    def _launched(self, command: Sequence[str], name: str) -> Iterator[subprocess.Popen[bytes]]:
        variables = {"SAVESCUM_OUT": str(self._logs.parent), "SAVESCUM_LOGS": str(self._logs)}
        with (self._logs / f"{name}.log").open("ab") as log:
            process = children.start(command, stdout=log, stderr=log, env=os.environ | variables)
        try:
            yield process
        finally:
            _stop(process)


def _wait(process: subprocess.Popen[bytes], seconds: float) -> bool:
    """Whether it ended in time."""
    deadline = time.monotonic() + seconds
    while not children.has_ended(process):
        if (left := deadline - time.monotonic()) <= 0:
            return False
        time.sleep(min(left, _POLL_SECONDS))
    return True


def _stop(process: subprocess.Popen[bytes]) -> int:
    """Its exit status, once neither it nor anything that it started is left."""
    if process.returncode is None:
        children.kill(process, signal.SIGTERM)
        _wait(process, _GRACE_SECONDS)
        children.kill(process)
    return process.wait()
