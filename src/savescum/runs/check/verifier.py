"""Start, question and end the child process that replays a run."""

import contextlib
import marshal
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

from savescum.errors import InputError, SavescumError
from savescum.runs.check.verdict import Verdict, judge, logged
from savescum.runs.run import Run

_FOLDER = Path(__file__).absolute().parent
_PRELOAD = "_outside.abi3.so"
# What the interpreter may need to start. Other variables, such as ROGUEOPTS, change the game.
_PASSED_ON = ("LD_LIBRARY_PATH", "PYTHONHOME")
_MEMORY_FOLDER = "/dev/shm"
_SCRATCH_BYTES = 16 * 2**20
_BASE_SECONDS, _SECONDS_PER_KEY = 60, 0.01


def verify(run: Run, *, screen: bool = False, time_limit: float | None = None) -> Verdict:
    """Replay a run in plain nle, in a fresh process. See `Verifier.verify`."""
    with Verifier() as verifier:
        return verifier.verify(run, screen=screen, time_limit=time_limit)


class Verifier:
    """A replay process started ahead of time, so that it gets ready while a search runs."""

    def __init__(self) -> None:
        self._child = _start_child()
        self._spent = False
        self._fed: Run | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def verify(self, run: Run, *, screen: bool = False, time_limit: float | None = None) -> Verdict:
        """Replay a run and judge it. Each call after the first starts a new process.

        `screen` asks for the last screen. `time_limit` is in seconds: by default 60, plus 0.01
        a key. A crash or a timeout is not raised, but returned as the verdict's `error`.
        """
        if time_limit is None:
            time_limit = _default_time_limit(run)
        elif not time_limit > 0:
            raise InputError(f"the time limit must be above 0 seconds, not {time_limit}")
        self._feed(run, screen=screen, time_limit=time_limit, last=True)
        self._spent = True
        return _verdict(run, _report(self._child), time_limit)

    def warm_up(self, run: Run) -> None:
        """Start replaying, in the background, keys that the run to verify will begin with.

        A wrong guess costs only time: the replay then starts again.
        """
        self._feed(run, screen=False, time_limit=_default_time_limit(run), last=False)

    def _feed(self, run: Run, *, screen: bool, time_limit: float, last: bool) -> None:
        fed = self._fed
        if self._spent or (fed and (screen or not _extends(run, fed))):
            self.close()
            self._child, self._spent, fed = _start_child(), False, None
        if fed is None:
            _send(self._child, _opening(run, screen))
        keys = run.keys[len(fed.keys) if fed else 0 :].encode("latin-1")
        _send(self._child, {"keys": keys, "time_limit": time_limit, "last": last})
        self._fed = run

    def close(self) -> None:
        """End the process, and wait until it has removed its scratch folder."""
        self._spent = True
        _end(self._child)


def record(run: Run, recording: dict[str, Any]) -> tuple[Verdict, str]:
    """Replay a run under a `Recorder` with these arguments, for its verdict and its xlogfile."""
    return _replay_with(run, {"recording": recording})


def verify_sanity(run: Run) -> Verdict:
    """Replay a run, then call the checks of debug mode. Only what they log is of use."""
    return _replay_with(run, {"sanity_check": True})[0]


def _replay_with(run: Run, extras: dict[str, Any]) -> tuple[Verdict, str]:
    time_limit = _default_time_limit(run)
    child = _start_child()
    try:
        _send(child, _opening(run, screen=False) | extras)
        _send(child, {"keys": run.keys.encode("latin-1"), "time_limit": time_limit, "last": True})
        report = _report(child)
    finally:
        _end(child)
    return _verdict(run, report, time_limit), report.get("xlogfile", "")


def _start_child() -> subprocess.Popen[bytes]:
    if not (_FOLDER / _PRELOAD).exists():
        raise SavescumError(f"{_FOLDER / _PRELOAD} is not built: install savescum with pip")
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # LD_PRELOAD splits at spaces and colons, so it gets a name relative to the child's folder.
    environment |= {"LD_PRELOAD": f"./{_PRELOAD}", "TZ": "UTC0", "OPENBLAS_NUM_THREADS": "1"}
    # -S skips site-packages' start-up hooks; the child is told where packages are instead.
    interpreter = [sys.executable, "-S", "-P"]
    search_path = [str(Path(entry).absolute()) for entry in sys.path]
    return subprocess.Popen(
        [*interpreter, "child.py", str(os.getpid()), _scratch_root(), *search_path],
        cwd=_FOLDER,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
    )


def _end(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    # Leaving the block closes the pipes, which fails if the child left a request unread.
    with contextlib.suppress(BrokenPipeError), child:
        pass


def _scratch_root() -> str:
    """In memory unless the user says otherwise: each change of level writes files."""
    if chosen := os.environ.get("TMPDIR"):
        return str(Path(chosen).absolute())
    if os.access(_MEMORY_FOLDER, os.W_OK):
        space = os.statvfs(_MEMORY_FOLDER)
        if space.f_bavail * space.f_frsize >= _SCRATCH_BYTES:
            return _MEMORY_FOLDER
    return "/tmp"


def _default_time_limit(run: Run) -> float:
    return round(_BASE_SECONDS + _SECONDS_PER_KEY * len(run.keys))


def _extends(run: Run, start: Run) -> bool:
    return run.keys.startswith(start.keys) and (
        _opening(run, screen=False) == _opening(start, screen=False)
    )


def _opening(run: Run, screen: bool) -> dict[str, Any]:
    return {
        "seed": run.seed,
        "clock": run.clock,
        "options": ",".join([*run.nethack_options(), "name:Agent"]),
        "rng": run.rng,
        "describe": run.describe,
        "reseed": run.reseed,
        "screen": screen,
    }


def _send(child: subprocess.Popen[bytes], message: dict[str, Any]) -> None:
    assert child.stdin is not None
    # A child that gave up early has still left its reason to be read.
    with contextlib.suppress(BrokenPipeError):
        marshal.dump(message, child.stdin)
        child.stdin.flush()


def _report(child: subprocess.Popen[bytes]) -> dict[str, Any]:
    assert child.stdout is not None
    try:
        report: dict[str, Any] = marshal.load(child.stdout)
    except EOFError:
        return {"error": f"the replay ended without a report (exit code {child.wait()})"}
    return report


def _verdict(run: Run, report: dict[str, Any], time_limit: float) -> Verdict:
    paniclog = report.get("paniclog", "")
    panic, complaints = next(iter(logged(paniclog, "panic")), None), logged(paniclog, "impossible")
    if "pressed" not in report:
        error = _failure(report, time_limit) if panic is None else f"the game panicked: {panic}"
        return Verdict(error=error, panic=panic, complaints=complaints)
    replayed = Verdict(
        keys=len(run.keys),
        pressed=report["pressed"],
        over=report["over"],
        turns=report["turns"],
        rng_digest=report["rng_digest"],
        panic=panic,
        complaints=complaints,
        screen=report["screen"] and tuple(report["screen"]),
        seconds=report["seconds"],
    )
    return judge(run, replayed, report["xlogfile"])


def _failure(report: dict[str, Any], time_limit: float) -> str:
    if "error" in report:
        return str(report["error"])
    status = report["status"]
    if status == -signal.SIGALRM:
        return f"the replay did not finish in {time_limit:g} seconds"
    if status < 0:
        return f"the game crashed with signal {-status}"
    return f"the game exited with code {status}"
