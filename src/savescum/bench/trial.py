"""One `ascend` command, timed from outside, from its start to its exit."""

import dataclasses
import hashlib
import json
import os
import subprocess
import tempfile
import time
from multiprocessing.connection import wait
from pathlib import Path
from typing import IO, Any

from savescum.bench.settings import Case, Settings
from savescum.support import children

# Beyond its time limit, for start-up and the final check.
_GRACE_SECONDS = 60
# poll cannot wait for as long as a time limit can be.
_LONGEST_WAIT = 3600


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


def attempt(task: tuple[Case, Settings]) -> tuple[Trial, bytes | None]:
    """The trial, and the run file if the command left one."""
    case, settings = task
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        run_file = Path(folder, "run.json")
        trial = _time_command(case, settings, run_file, errors)
        return trial, run_file.read_bytes() if run_file.exists() else None


def _time_command(case: Case, settings: Settings, run_file: Path, errors: IO[bytes]) -> Trial:
    arguments = _arguments(case, settings, run_file)
    started = time.perf_counter()
    with children.start_module("savescum", arguments, errors) as child:
        try:
            output = _read_output(child, started + settings.time_limit + _GRACE_SECONDS)
            if output is None:
                children.kill(child)
            trial = _reap(case, child, started)
        finally:
            children.kill(child)
    if output is None:
        cause = f"killed {_GRACE_SECONDS} s after its time limit"
        return dataclasses.replace(trial, stalled_at="hang", stall=cause)
    try:
        result = json.loads(output)
    except ValueError:
        result = None
    if result and child.returncode == (0 if result["reached"] else 1):
        return _with_result(trial, result, run_file)
    cause = children.cause_of_death(child.returncode, errors)
    return dataclasses.replace(trial, stalled_at="crash", stall=cause)


def _read_output(child: subprocess.Popen[bytes], deadline: float) -> bytes | None:
    """Its end is the end of the command. None if the deadline comes first."""
    assert child.stdout is not None
    output = b""
    while (left := deadline - time.perf_counter()) > 0:
        if wait([child.stdout.fileno()], min(left, _LONGEST_WAIT)):
            if not (chunk := os.read(child.stdout.fileno(), 2**16)):
                return output
            output += chunk
    return None


def _reap(case: Case, child: subprocess.Popen[bytes], started: float) -> Trial:
    # Popen.wait would discard the resource usage.
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss * 1024 / 1e6
    return Trial(**case._asdict(), seconds=round(seconds, 4), peak_megabytes=round(megabytes, 1))


def _arguments(case: Case, settings: Settings, run_file: Path) -> list[str]:
    options = [
        *case._asdict().items(),
        ("out", run_file),
        ("time-limit", settings.time_limit),
        ("workers", settings.workers),
        ("clock", settings.clock),
        ("sight", settings.sight),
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
