"""Time the whole `ascend` command beside another installation's, seed by seed.

python benchmarks/against.py OTHER_PYTHON --first-seed N
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from savescum.bench import yardstick
from savescum.runs.run import RNG_MODES


class Trial(NamedTuple):
    won: bool
    seconds: float
    cpu_seconds: float
    keys: int


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ascend(python: str, rng: str, seed: int) -> Trial:
    command = [python, "-m", "savescum", "ascend", "--json", "--character=random", f"--rng={rng}"]
    with tempfile.TemporaryDirectory() as folder:
        started, cpu = time.perf_counter(), cpu_of_children()
        done = subprocess.run(
            [*command, f"--seed={seed}"], cwd=folder, capture_output=True, check=False
        )
        seconds = time.perf_counter() - started
    if done.returncode:
        return Trial(False, float("inf"), cpu_of_children() - cpu, sys.maxsize)
    return Trial(True, seconds, cpu_of_children() - cpu, json.loads(done.stdout)["keys"])


def describe(trials: list[Trial]) -> str:
    seconds = sorted(trial.seconds for trial in trials)
    return (
        f"{sum(trial.won for trial in trials)}/{len(trials)} won, "
        f"median {statistics.median(seconds):.3f} s, "
        f"p90 {seconds[-(-len(seconds) * 9 // 10) - 1]:.3f} s, "
        f"CPU {statistics.median(trial.cpu_seconds for trial in trials):.3f} s, "
        f"{statistics.median(trial.keys for trial in trials):,.0f} keys"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_python", type=Path)
    parser.add_argument("--first-seed", type=int, required=True)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--rng", nargs="+", choices=RNG_MODES, default=RNG_MODES)
    options = parser.parse_args()
    pythons = {"this": sys.executable, "other": str(options.other_python.absolute())}
    print(f"yardstick: {yardstick.measure(100_000):.2f} s", flush=True)
    for rng in options.rng:
        trials: dict[str, list[Trial]] = {name: [] for name in pythons}
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            # They take turns at going first.
            for name in sorted(pythons, reverse=seed % 2 == 1):
                trials[name].append(ascend(pythons[name], rng, seed))
        for name, its_trials in trials.items():
            print(f"{rng}, {name}: {describe(its_trials)}", flush=True)


if __name__ == "__main__":
    main()
