"""Have a child process replay a run, and turn its report into a verdict."""

import contextlib
import signal
from pathlib import Path
from typing import Any, NamedTuple, Self

from savescum.errors import InputError
from savescum.runs.check.process import ReplayProcess
from savescum.runs.check.verdict import Verdict, judge, logged
from savescum.runs.run import Run, check_is_nles

_BASE_SECONDS, _SECONDS_PER_KEY = 60, 0.01


def verify(run: Run, *, screen: bool = False, time_limit: float | None = None) -> Verdict:
    """Replay a run in plain nle, in a fresh process. See `Verifier.verify`."""
    with Verifier() as verifier:
        return verifier.verify(run, screen=screen, time_limit=time_limit)


class Verifier:
    """A replay process started ahead of time, so that it gets ready while a search runs."""

    def __init__(self) -> None:
        self._child = ReplayProcess()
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
        A failure that says nothing of the run, such as a full disk, raises SavescumError.
        """
        if time_limit is None:
            time_limit = _default_time_limit(run)
        elif not time_limit > 0:
            raise InputError(f"the time limit must be above 0 seconds, not {time_limit}")
        # The child is sent only Python's own types.
        self._feed(run, screen=bool(screen), time_limit=float(time_limit), last=True)
        self._spent = True
        return _verdict(run, self._child.report(len(run.keys)), time_limit)

    def warm_up(self, run: Run) -> None:
        """Start replaying, in the background, keys that the run to verify will begin with.

        A wrong guess costs only time: the replay then starts again.
        """
        self._feed(run, screen=False, time_limit=_default_time_limit(run), last=False)

    def _feed(self, run: Run, *, screen: bool, time_limit: float, last: bool) -> None:
        fed = self._fed
        if self._spent or (fed and (screen or not _extends(run, fed))):
            self.close()
            self._child, self._spent, fed = ReplayProcess(), False, None
        if fed is None:
            self._child.send(_opening(run, screen))
        keys = run.keys[len(fed.keys) if fed else 0 :].encode("latin-1")
        self._child.send({"keys": keys, "time_limit": time_limit, "last": last})
        self._fed = run

    def close(self) -> None:
        """End the process, and wait until it has removed its scratch folder."""
        self._spent = True
        self._child.close()


class Settings(NamedTuple):
    """Those of nle's that no run can hold. The defaults are the run format's game."""

    spawn_monsters: bool = True
    fix_moon_phase: bool = False
    seeds: tuple[int, int, bool, int | None] | None = None


AS_IN_RUNS = Settings()


class Recorded(NamedTuple):
    verdict: Verdict
    xlogfile: str
    answers: int
    """The keys before the run's first, which let the game pick the character."""


def record(
    run: Run, recording: dict[str, Any], place: Path, settings: Settings = AS_IN_RUNS
) -> Recorded:
    """Replay a run under a `Recorder` with these arguments. An error names `place` as theirs."""
    request = _opening(run, screen=False, settings=settings) | {"recording": recording}
    return _replay(run, request, place)


def verify_sanity(run: Run) -> Verdict:
    """Replay a run, then call the checks of debug mode. Only what they log is of use."""
    return _replay(run, _opening(run, screen=False) | {"sanity_check": True}).verdict


def _replay(run: Run, request: dict[str, Any], *places: Path) -> Recorded:
    time_limit = _default_time_limit(run)
    with contextlib.closing(ReplayProcess(*places)) as child:
        child.send(request)
        child.send({"keys": run.keys.encode("latin-1"), "time_limit": time_limit, "last": True})
        report = child.report(len(run.keys))
    verdict = _verdict(run, report, time_limit)
    return Recorded(verdict, report.get("xlogfile", ""), report.get("answers", 0))


def _default_time_limit(run: Run) -> float:
    return round(_BASE_SECONDS + _SECONDS_PER_KEY * len(run.keys))


def _extends(run: Run, start: Run) -> bool:
    return run.keys.startswith(start.keys) and (
        _opening(run, screen=False) == _opening(start, screen=False)
    )


def _opening(run: Run, screen: bool, settings: Settings = AS_IN_RUNS) -> dict[str, Any]:
    check_is_nles(run)
    sealed = (run.seed, run.seed, False, None) if run.rng == "sealed" else None
    return {
        "seed": run.seed,
        "clock": run.clock,
        "options": ",".join([*run.nethack_options(), "name:Agent"]),
        "picks": bool(run.asked),
        "spawn_monsters": settings.spawn_monsters,
        "fix_moon_phase": settings.fix_moon_phase,
        "seeds": settings.seeds or sealed,
        "rng": run.rng,
        "describe": run.describe,
        "reseed": run.reseed,
        "screen": screen,
    }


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
