"""One `ascend` command, timed from outside, from its start to its exit."""

import dataclasses
import hashlib
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from savescum import children
from savescum.bench.settings import Case, Settings

# Beyond its time limit, for start-up and the final check.
_GRACE_SECONDS = 60


@dataclasses.dataclass(frozen=True, kw_only=True)
class Trial:
    """A field is None if the command never reported it."""

    character: str
    seed: int
    rng: str
    seconds: float
    peak_megabytes: float  # of the largest process, so of one worker
    run_hash: str | None = None  # only a win has one
    keys_tried: int | None = None
    turns: int | None = None
    search_seconds: float | None = None
    replay_seconds: float | None = None
    # The time from the milestone before.
    milestone_seconds: dict[str, float] = dataclasses.field(default_factory=dict)
    stalled_at: str | None = None  # a milestone, "crash" or "hang"
    stall: str | None = None

    @property
    def case(self) -> Case:
        return Case(self.character, self.seed, self.rng)

    @property
    def role(self) -> str:
        return self.character.partition("-")[0]

    @property
    def won(self) -> bool:
        return self.run_hash is not None


class Attempt:
    """A command under way. It can be given to `select`, and must be closed."""

    def __init__(self, case: Case, settings: Settings, folder: Path) -> None:
        self._case = case
        self.run_file = folder / f"{case.character}-{case.seed}-{case.rng}.json"
        self._output = b""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (see close)
        arguments = _arguments(case, settings, self.run_file)
        self._started = time.perf_counter()
        self.deadline = self._started + settings.time_limit + _GRACE_SECONDS
        self._child = children.start_module("savescum", arguments, self._errors)

    def fileno(self) -> int:
        assert self._child.stdout is not None
        return self._child.stdout.fileno()

    def read(self) -> Trial | None:
        """Take the output that is waiting. Its end is the end of the command."""
        if chunk := os.read(self.fileno(), 2**16):
            self._output += chunk
            return None
        trial = self._reap()
        try:
            result = json.loads(self._output)
        except ValueError:
            result = None
        if result and self._child.returncode == (0 if result["reached"] else 1):
            return _with_result(trial, result, self.run_file)
        cause = children.cause_of_death(self._child.returncode, self._errors)
        return dataclasses.replace(trial, stalled_at="crash", stall=cause)

    def give_up(self) -> Trial:
        children.kill(self._child)
        cause = f"killed {_GRACE_SECONDS} s after its time limit"
        return dataclasses.replace(self._reap(), stalled_at="hang", stall=cause)

    def close(self) -> None:
        with self._errors, self._child:
            children.kill(self._child)

    def _reap(self) -> Trial:
        # Popen.wait would discard the resource usage.
        _, status, usage = os.wait4(self._child.pid, 0)
        seconds = time.perf_counter() - self._started
        self._child.returncode = os.waitstatus_to_exitcode(status)
        megabytes = usage.ru_maxrss * 1024 / 1e6
        return Trial(
            **self._case._asdict(), seconds=round(seconds, 4), peak_megabytes=round(megabytes, 1)
        )


def _arguments(case: Case, settings: Settings, run_file: Path) -> list[str]:
    options = [
        *case._asdict().items(),
        ("out", run_file),
        ("time-limit", settings.time_limit),
        ("workers", settings.workers),
        ("clock", settings.clock),
        *(("conduct", name) for name in settings.conducts),
        *(("without", name) for name in settings.without),
    ]
    return ["ascend", "--json", *(f"--{name}={value}" for name, value in options)]


def _with_result(trial: Trial, result: dict[str, Any], run_file: Path) -> Trial:
    milestone_seconds, previous = {}, 0.0
    for milestone in result["milestones"]:
        milestone_seconds[milestone["name"]] = round(milestone["seconds"] - previous, 4)
        previous = milestone["seconds"]
    return dataclasses.replace(
        trial,
        run_hash=hashlib.sha256(run_file.read_bytes()).hexdigest() if result["ascended"] else None,
        keys_tried=result["keys_tried"],
        turns=result["turns"],
        search_seconds=result["search_seconds"],
        replay_seconds=result["replay_seconds"],
        milestone_seconds=milestone_seconds,
        stalled_at=result["stalled_at"],
        stall=result["stall"],
    )
