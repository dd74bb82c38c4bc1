"""Time the vector environments beside nle's: `python benchmarks/vector.py`.

Every side plays random actions, with its resets. They take turns in short stretches, so that a
change in the machine's speed falls on all alike. Times are by the clock: run nothing else.
"""

import argparse
import resource
import time
import warnings
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

FEW_KEYS = ("glyphs", "blstats", "message")
STRETCH_SECONDS = 0.5
# Every game begins young, and so is cheaper than it will be on average.
WARM_UP_STEPS = 300


class Side:
    def __init__(self, name: str, games: int, mode: str, **arguments: Any) -> None:
        self.envs = gymnasium.make_vec(name, games, mode, **arguments)
        self.envs.reset()
        choices = self.envs.single_action_space.n
        self.actions = np.random.default_rng(0).integers(choices, size=(9973, games))
        self.batches, self.seconds = 0, 0.0
        for actions in self.actions[-WARM_UP_STEPS:]:
            self.envs.step(actions)

    def play(self) -> None:
        began = time.perf_counter()
        while time.perf_counter() - began < STRETCH_SECONDS:
            self.envs.step(self.actions[self.batches % len(self.actions)])
            self.batches += 1
        self.seconds += time.perf_counter() - began

    @property
    def rate(self) -> float:
        return self.batches * self.envs.num_envs / self.seconds


def compare(task: str, games: int, seconds: float, **arguments: Any) -> None:
    ours = f"savescum.env:savescum/{task}"
    module = "minihack" if task.startswith("MiniHack") else "nle"
    sides = theirs, sync, one, two = (
        Side(f"{module}:{task}", games, "sync", **arguments),
        Side(ours, games, "sync", **arguments),
        Side(ours, games, "vector_entry_point", **arguments),
        Side(ours, games, "vector_entry_point", threads=2, **arguments),
    )
    for _ in range(max(round(seconds / STRETCH_SECONDS), 1)):
        for side in sides:
            side.play()
    print(
        f"{task}, {'three' if arguments else 'default'} keys: {module} {theirs.rate:,.0f} steps/s; "
        f"our sync {sync.rate / theirs.rate:.2f} times; "
        f"one thread {one.rate:,.0f} = {one.rate / theirs.rate:.2f} times; "
        f"two {two.rate:,.0f} = {two.rate / one.rate:.2f} times one",
        flush=True,
    )
    for side in sides:
        side.envs.close()


def resident_megabytes() -> float:
    """Proportional, so that the code that all games share counts once."""
    rollup = Path("/proc/self/smaps_rollup").read_text()
    return int(rollup.partition("Pss:")[2].split()[0]) * 1024 / 1e6


def weigh(games: int, steps: int = 3000) -> None:
    name = "savescum.env:savescum/NetHackScore-v0"
    first = Side(name, 1, "vector_entry_point")
    before = resident_megabytes()
    side = Side(name, games, "vector_entry_point")
    for actions in side.actions[:steps]:
        side.envs.step(actions)
    each = (resident_megabytes() - before - side.actions.nbytes / 1e6) / games
    print(f"memory, default keys, after {steps:,} steps: {each:.2f} MB a game")
    first.envs.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=["NetHackScore-v0", "NetHackChallenge-v0"])
    parser.add_argument("--games", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=15, help="for each side of each row")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    # Each of nle's games holds files open.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    weigh(arguments.games)
    for task in arguments.tasks:
        compare(task, arguments.games, arguments.seconds, observation_keys=FEW_KEYS)
        compare(task, arguments.games, arguments.seconds)


if __name__ == "__main__":
    main()
