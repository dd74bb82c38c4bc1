"""How deep the scripted strategist gets, and what a game costs.

    python benchmarks/scripted.py [--character val] [--seed 1000000] [--games 50]

The targets are a median depth of 7, a best of 12, and at most 2 yardsticks a game.
"""

import argparse
import statistics
import time

from savescum.bench import yardstick
from savescum.fair.pilot import OPTIONS, Pilot, Result
from savescum.fair.scripted import Scripted
from savescum.harness.backends.engine import EngineTerminal
from savescum.nethack.character import parse_character
from savescum.runs.run import Run


def play(character: str, seed: int) -> tuple[Result, float]:
    began = time.process_time()
    run = Run(seed=seed, character=parse_character(character, seed), options=OPTIONS)
    terminal = EngineTerminal(run)
    pilot, script = Pilot(terminal), Scripted()
    while not terminal.is_over():
        pilot.do(script.choose(pilot.belief).intent)
    return pilot.result(), time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--character", default="val-dwa-law-fem")
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--games", type=int, default=50)
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.games)
    results, seconds = zip(*(play(given.character, seed) for seed in seeds), strict=True)
    depths = [result.depth for result in results]
    print(
        f"{given.character}, seeds {seeds[0]} to {seeds[-1]}: "
        f"median depth {statistics.median(depths):g}, mean {statistics.mean(depths):.1f}, "
        f"best {max(depths)}; gave up {sum(result.death == 'quit' for result in results)}"
    )
    unit = yardstick.measure()
    for name, cost in (("mean", statistics.mean(seconds)), ("longest", max(seconds))):
        print(f"{name} game: {cost:.2f} s of CPU, {cost / unit:.2f} yardsticks of {unit:.1f} s")


if __name__ == "__main__":
    main()
