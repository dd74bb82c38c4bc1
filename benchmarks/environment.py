"""Time savescum's environments beside nle's, and compare them: `python benchmarks/environment.py`.

Both sides play the same random actions in the same sealed games, with the task's default
observations. They take turns, and the times are processor times. Resets are timed apart.
"""

import argparse
import random
import resource
import runpy
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium

from savescum import Run

TASKS = {"NetHackScore": "score", "NetHackChallenge": "challenge"}
CHARACTER = "mon-hum-neu-mal"
STEPS = 1000
COMPARISON = Path(__file__).resolve().parent.parent / "tests/env_comparison.py"


def make(task: str, **arguments: Any) -> Any:
    return gymnasium.make(f"savescum.env:savescum/{task}-v0", character=CHARACTER, **arguments)


def microseconds(action: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    began = time.thread_time()
    action(*arguments, **keywords)
    return (time.thread_time() - began) * 1e6


def mean_step(env: Any, seed: int, *, branching: bool = False) -> float:
    """Over one episode. A branch is a restore after another step was tried, and then a step."""
    chance, spent, count, over = random.Random(seed), 0.0, 0, False
    while count < STEPS and not over:
        action = chance.randrange(env.action_space.n)
        if branching:
            here = env.snapshot()
            env.step(count % env.action_space.n)
        began = time.thread_time()
        if branching:
            env.restore(here)
        over = env.step(action)[2]
        spent += time.thread_time() - began
        count += 1
    return spent / count * 1e6


def time_task(task: str, rounds: int) -> None:
    ours, theirs = make(task), gymnasium.make(f"nle:{task}-v0", character=CHARACTER)
    samples = []
    for seed in range(rounds):
        # NetHackChallenge forbids seeding, but only at the surface.
        theirs.unwrapped.nethack._pynethack.set_initial_seeds(seed, seed, False, None)
        their_reset, their_step = microseconds(theirs.reset), mean_step(theirs, seed)
        reset, step = microseconds(ours.reset, seed=seed), mean_step(ours, seed)
        ours.reset(seed=seed)
        samples.append(
            (step, their_step, mean_step(ours, seed, branching=True), reset, their_reset)
        )
    theirs.close()
    step, their_step, branch, reset, their_reset = map(
        statistics.median, zip(*samples, strict=True)
    )
    print(
        f"{task}: step {step:.1f} us, nle {their_step:.1f} us; "
        f"branch {branch:.1f} us = {branch / step:.2f} steps (target 2); "
        f"reset {reset:.0f} us, nle {their_reset:.0f} us"
    )


def time_vectors(task: str, rounds: int, size: int = 4) -> None:
    names = f"savescum.env:savescum/{task}-v0", f"nle:{task}-v0"
    sides = [gymnasium.make_vec(name, size, "sync", character=CHARACTER) for name in names]
    samples: list[list[float]] = [[], []]
    for envs in sides:
        envs.reset()
    for _ in range(rounds):
        for envs, times in zip(sides, samples, strict=True):
            times += [microseconds(envs.step, envs.action_space.sample()) for _ in range(50)]
    ours, theirs = (statistics.mean(times) / size for times in samples)
    print(f"{task}: step in a sync vector of {size} {ours:.1f} us, nle {theirs:.1f} us")
    for envs in sides:
        envs.close()


def time_start(task: str, start: Path, rounds: int) -> None:
    env = make(task, start=start, reseed=True)
    loading, resets, steps = microseconds(env.reset, seed=0), [], []
    for seed in range(rounds):
        steps.append(mean_step(env, seed))
        resets.append(microseconds(env.reset))
    print(
        f"{task}: start of {len(Run.load(start).keys):,} keys loads in {loading / 1000:.0f} ms; "
        f"reset {statistics.median(resets):.0f} us (target 1000); "
        f"step {statistics.median(steps):.1f} us"
    )


def resident_mebibytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def watch_memory(resets: int) -> None:
    env, sizes = make("NetHackScore"), []
    for count in range(resets + 1):
        env.reset()
        env.step(1)
        if count % max(resets // 4, 1) == 0:
            sizes.append(f"{resident_mebibytes():.1f}")
    print(f"resident MiB at the start and each quarter of {resets:,} resets: {', '.join(sizes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=21, help="episodes; the median is shown")
    parser.add_argument("--resets", type=int, default=10_000, help="for the memory test; 0 skips")
    parser.add_argument("--compare", type=int, default=100_000, help="steps to compare; 0 skips")
    parser.add_argument("--start", type=Path, help="a run file to time as a start state")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or min(arguments.resets, arguments.compare) < 0:
        parser.error("--rounds must be at least 1, and no number negative")
    for task in TASKS:
        time_task(task, arguments.rounds)
        time_vectors(task, arguments.rounds)
        if arguments.start:
            time_start(task, arguments.start, arguments.rounds)
    if arguments.resets:
        watch_memory(arguments.resets)
    for task, case in TASKS.items() if arguments.compare else ():
        episodes, _ = runpy.run_path(str(COMPARISON))["compare"](case, arguments.compare)
        print(f"{task}: equal to nle over {arguments.compare:,} steps in {episodes} episodes")


if __name__ == "__main__":
    main()
