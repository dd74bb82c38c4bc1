"""The unit of time that carries across machines: 100,000 fixed random steps of plain nle."""

import importlib
import random
import sys
import tempfile
import time
from typing import Any

from savescum.errors import SavescumError
from savescum.support import children

STEPS = 100_000


def measure(steps: int = STEPS) -> float:
    """Seconds, taken in a fresh process. Any other number of steps gives a scaled estimate."""
    with (
        tempfile.TemporaryFile() as errors,
        children.start_module(__name__, [str(steps)], errors) as child,
    ):
        try:
            output, _ = child.communicate()
        finally:
            children.kill(child)
        if child.returncode:
            cause = children.cause_of_death(child.returncode, errors)
            raise SavescumError(f"cannot take the yardstick: {cause}")
    return round(float(output.split()[-1]) * STEPS / steps, 4)


def _time_steps(steps: int) -> float:
    import gymnasium  # Only the child pays for these.

    importlib.import_module("nle")  # Registers the task.
    task: Any = gymnasium.make("NetHackScore-v0", fix_moon_phase=True).unwrapped
    actions = random.Random(1)
    playing = False
    started = time.perf_counter()
    for number in range(steps):
        if not playing:
            task.seed(number, number, reseed=False)
            task.reset()
        _, _, terminated, truncated, _ = task.step(actions.randrange(task.action_space.n))
        playing = not (terminated or truncated)
    return time.perf_counter() - started


if __name__ == "__main__":
    print(_time_steps(int(sys.argv[1])))
