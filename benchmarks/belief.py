"""What it costs to fork a player's belief late in a game, beside the engine's restore."""

import argparse
import statistics
import timeit
import tracemalloc

from savescum.fair.pilot import OPTIONS, Pilot
from savescum.fair.scripted import Scripted
from savescum.harness.backends.engine import EngineTerminal
from savescum.runs.run import Run
from savescum.seeing.perception import perceive

REPEATS = 2000


def microseconds(action: object) -> float:
    return min(timeit.repeat(action, number=REPEATS, repeat=5)) / REPEATS * 1e6


def measure(seed: int) -> dict[str, float]:
    terminal = EngineTerminal(Run(seed=seed, character="val-dwa-law-fem", options=OPTIONS))
    game, pilot, script = terminal.game, Pilot(terminal), Scripted({"most_turns": 5000})
    beliefs = []
    tracemalloc.start()
    while not terminal.is_over():
        beliefs.append(pilot.belief)
        last = game.snapshot()
        pilot.do(script.choose(pilot.belief).intent)
    late, intents, held = beliefs[-1], len(beliefs), tracemalloc.get_traced_memory()[0]
    beliefs.clear()
    held -= tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()

    def fork_and_go_back() -> None:
        kept = pilot.belief
        pilot.belief = kept

    def restore_and_press() -> None:
        game.restore(last)
        game.press("\x1b")

    # With a key after it, since a fork that put its copying off would pay there.
    pilot.belief = late
    restore_and_press()
    screen = terminal.screen()
    return {
        "levels known": len(late.levels),
        "fork and go back, us": microseconds(fork_and_go_back),
        "perceive the next key, us": microseconds(lambda: perceive(late, "\x1b", screen)),
        "engine's restore and a key, us": microseconds(restore_and_press),
        "a kept belief, KB": held / intents / 1000,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=7_700_000)
    parser.add_argument("--games", type=int, default=10)
    flags = parser.parse_args()
    games = [measure(seed) for seed in range(flags.seed, flags.seed + flags.games)]
    for name in games[0]:
        figures = [game[name] for game in games]
        print(f"{name:32} median {statistics.median(figures):6.2f}, most {max(figures):6.2f}")


if __name__ == "__main__":
    main()
