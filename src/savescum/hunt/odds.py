"""Play the same keys from one moment again and again, each time under fresh luck."""

from collections.abc import Callable

from savescum.engine.builds import NLE, Build, replayed
from savescum.engine.timeline import AnyMachine
from savescum.engine.views import Outcome
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.support.checks import check_integer

DEFAULT_TRIALS = 10_000
MOST_TRIALS = 100_000_000
MAX_SEED = 2**32 - 1

# The game after a trial, every message of that trial, and whether the game has stopped.
Judge = Callable[[AnyMachine, tuple[str, ...], bool], None]


def play_trials(
    run: Run, keys: str | bytes, judge: Judge, *, trials: int, seed: int, build: Build = NLE
) -> None:
    """Trials depend on nothing but these arguments, and no two seeds share one."""
    trials = check_integer("trials", trials, 1, MOST_TRIALS)
    seed = check_integer("seed", seed, 0, MAX_SEED)
    strokes = _strokes(run, keys)
    machine = _end_of(build, run)
    start = machine.snapshot()
    with build.listening() as type_all:
        for trial in range(trials):
            machine.restore(start)
            machine.reseed(seed << 32 | trial)
            judge(machine, *type_all(machine, strokes))


def _strokes(run: Run, keys: str | bytes) -> list[bytes]:
    text = keys.decode("latin-1") if isinstance(keys, bytes) else keys
    if not run.replace(keys=text, reseed=()).keys:  # Run checks them.
        raise InputError("there are no keys to try")
    return [key.encode("latin-1") for key in text]


def _end_of(build: Build, run: Run) -> AnyMachine:
    # A run has one reseed at most for each key, and the next key's is the trial's.
    earlier = [entry for entry in run.reseed if entry[0] < len(run.keys)]
    end = replayed(build, run.replace(reseed=earlier), drawn=False)
    if (outcome := build.state_of(end).outcome) is not Outcome.PLAYING:
        raise InputError(f"the game is already over ({outcome}), so no key can be tried")
    return end
