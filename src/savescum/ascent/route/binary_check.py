"""Judge a run of another executable by that game's own xlogfile."""

import dataclasses
import time

from savescum.binary.host import Host
from savescum.binary.moment import Moment
from savescum.binary.program import Program
from savescum.binary.protocol import News
from savescum.nethack import xlogfile
from savescum.runs.check.verdict import Verdict, judge
from savescum.runs.run import Run

# Meta-q works under any option, and `yes` under any paranoia (cmd.c: paranoid_query).
_ESCAPE, _QUIT = b"\x1b", b"\xf1yes\n"
_MOST_ESCAPES = 1000


class BinaryChecker:
    """Each replay has a new process and libc's own heap, and restores nothing on its way."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def verify(self, run: Run) -> Verdict:
        with Host(self._program, forks=True) as host:
            return verdict_on(host, run)

    def warm_up(self, run: Run) -> None:
        """A replay is short beside the search."""

    def close(self) -> None:
        """No process outlives its replay."""


def verdict_on(host: Host, run: Run) -> Verdict:
    """Even that of an unfinished game has its turns, conducts and mode of play."""
    started = time.perf_counter()
    end = host.replay(run)
    seconds = time.perf_counter() - started
    if faults := [alarm.text for alarm in end.alarms if alarm.kind != News.IMPOSSIBLE]:
        return Verdict(error=f"the game stopped: {faults[0]}")
    # The game logs nothing until it is over, so one that could go on is quit.
    last = _backed_out(host, end)
    if could_go_on := not last.is_over:
        last = _backed_out(host, host.press(last, _QUIT))
    line = host.read_file(last, "xlogfile")
    if not (entry := xlogfile.parse(line)):
        return Verdict(error="the game wrote nothing in its xlogfile")
    replayed = Verdict(
        keys=len(run.keys),
        pressed=end.pressed,
        over=end.is_over,
        turns=int(entry["turns"]),
        seconds=seconds,
    )
    verdict = judge(run, replayed, line)
    return dataclasses.replace(verdict, death=None) if could_go_on else verdict


def _backed_out(host: Host, moment: Moment) -> Moment:
    """At the prompt for a command, or else past the closing screens."""
    for _ in range(_MOST_ESCAPES):
        moment = host.press(moment, _ESCAPE)  # at least one, since a count shows no prompt
        if moment.is_over or moment.wants_command:
            break
    return moment
