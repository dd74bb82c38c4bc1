"""Random keys, the baseline for the fuzzer: `python benchmarks/random_keys.py MINUTES WORKERS`.

They get the fuzzer's new games, breakpoints and detectors, and none of its sense.
"""

import random
import sys
import time

from savescum.engine import timeline
from savescum.engine.functions import functions
from savescum.engine.machine import Machine
from savescum.engine.probes import Probe, plant, probing, take_reached
from savescum.hunt.examine import Checks
from savescum.hunt.faults import take_faults
from savescum.hunt.fuzz.coverage import blocks, packed
from savescum.hunt.fuzz.situations import new_run
from savescum.support.executor import open_executor, run_all

KEYS_PER_GAME, KEYS_PER_CHECK = 20_000, 200


def mash(seconds: float) -> tuple[int, set[int], dict[str, int]]:
    """The keys pressed, the blocks reached, and the keys before each distinct fault."""
    dice, deadline = random.Random(), time.monotonic() + seconds
    keys, reached, faults = 0, set(), {}
    with probing(Probe.ALARMS):
        plant(packed(blocks()))
        while time.monotonic() < deadline:
            run = new_run(dice, for_route=False)
            machine = Machine(timeline.begin(run, drawn=True, fenced=dice.random() < 0.3))
            # Half of the games get only the keys that most commands and answers use.
            alphabet = range(dice.choice((128, 256)))
            for _ in range(KEYS_PER_GAME // KEYS_PER_CHECK):
                pressed = machine.press(bytes(dice.choices(alphabet, k=KEYS_PER_CHECK)))
                keys += pressed
                reached.update(take_reached())
                found = take_faults() + Checks(sanity=True).faults_at(machine.snapshot())
                take_reached()
                faults |= {fault.cause: fault.pressed for fault in found}
                if found or pressed < KEYS_PER_CHECK:
                    break
    return keys, reached, faults


def main(minutes: float, workers: int) -> None:
    keys, reached, faults = 0, set(), {}
    # By its importable name, so that the workers can find it.
    from random_keys import mash

    with open_executor(workers) as executor:
        for done in run_all(executor, mash, [60 * minutes] * workers):
            if done.failure:
                raise SystemExit(done.failure)
            keys += done.result[0]
            reached |= done.result[1]
            faults |= done.result[2]
    share = len(functions().keys() & reached) / len(functions())
    print(f"{keys:,} keys: {share:.1%} of functions, {len(reached) / len(blocks()):.1%} of blocks")
    print(f"{len(faults)} faults", *faults.items(), sep="\n")


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
