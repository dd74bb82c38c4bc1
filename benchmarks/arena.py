"""What the process boundary costs a bot: `python benchmarks/arena.py`.

Trivial bots play the same seeds inside plain nle's environment and in the arena. The target is
half of plain nle's steps a second. The arena's time includes starting a process for each game.
"""

import argparse
import functools
import itertools
import runpy
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from nle import nethack
from nle.env.tasks import NetHackChallenge

from savescum.arena import games
from savescum.arena.bots import Bot
from savescum.arena.records import Limits
from savescum.arena.suites import Deal, Protocol
from savescum.arena.table import OPTIONS

CHARACTER = "val-dwa-law-fem"
BOT = """
import itertools

class Bot:
    def reset(self, observation):
        self.actions = itertools.cycle({actions})

    def act(self, observation):
        return next(self.actions)

make_agent = Bot
"""
# The keys that each repeats. Escape is the game's cheapest, so the boundary weighs most there.
BOTS = {"walks": "hhhjjjlllkkk\r", "searches": "s\r", "escapes": "\x1b" * 31 + "s"}


@functools.cache
def plain_environment() -> NetHackChallenge:
    return NetHackChallenge(character=CHARACTER, options=OPTIONS)


def in_plain_nle(folder: Path, seed: int, most: int) -> int:
    environment = plain_environment()
    nethack.Nethack.set_initial_seeds(environment.nethack, seed, seed, False)
    bot = runpy.run_path(str(folder / "bot.py"))["make_agent"]()
    observation, _ = environment.reset()
    bot.reset(observation)
    steps, over = 0, False
    while not over and steps < most:
        observation, _, over, _, _ = environment.step(bot.act(observation))
        steps += 1
    return steps


def in_the_arena(folder: Path, seed: int, most: int) -> int:
    match = games.Match(Bot.load(folder), Deal(seed, CHARACTER), Protocol(most), Limits())
    return games.play(match)[0].actions


def clocks() -> tuple[float, float]:
    """Wall time, and the CPU time of this process and all below it."""
    below = psutil.Process().children(recursive=True)
    return time.perf_counter(), time.process_time() + sum(
        sum(each.cpu_times()[:4]) for each in below
    )


def steps_a_second(play: Callable[[Path, int, int], int], folder: Path, steps: int) -> list[float]:
    """By each of the clocks."""
    play(folder, 0, 1)  # A worker pays for its imports once.
    started, left = clocks(), steps
    for seed in itertools.count():
        left -= play(folder, seed, left)
        if not left:
            break
    return [steps / (end - start) for start, end in zip(started, clocks(), strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=30_000, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        folder = Path(tempfile.mkdtemp())
        for name, keys in BOTS.items():
            actions = [nethack.ACTIONS.index(key) for key in keys.encode()]
            (folder / "bot.py").write_text(BOT.format(actions=actions))
            rounds = [
                [
                    steps_a_second(play, folder, options.steps)
                    for play in (in_plain_nle, in_the_arena)
                ]
                for _ in range(options.rounds)
            ]
            for clock, unit in enumerate(("second", "CPU second")):
                plain, arena = (
                    statistics.median(each[side][clock] for each in rounds) for side in (0, 1)
                )
                figures = f"plain nle {plain:7,.0f}, arena {arena:7,.0f}, ratio {arena / plain:.2f}"
                print(f"{name:<9} steps a {unit:<11} {figures}")


if __name__ == "__main__":
    main()
