"""Time and weigh what a planner uses: `python benchmarks/planning.py archive recording starts`."""

import argparse
import multiprocessing
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium

from savescum import Run
from savescum.env import Archive

ID = "savescum.env:savescum/NetHackScore-v0"
STEPS_BETWEEN_SNAPSHOTS = 10


def resident_gigabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def build_archive(count: int, path: Path) -> None:
    """From a random entry, recent ones more often, take 50 random steps. Default observations."""
    env: Any = gymnasium.make(ID)
    archive, chance, began = Archive(), random.Random(0), time.perf_counter()
    env.reset(seed=0)
    archive[0] = env.snapshot()
    while len(archive) < count:
        env.restore(archive[int(len(archive) * chance.random() ** 0.1)])
        for step in range(1, 51):
            if env.step(chance.randrange(env.action_space.n))[2]:
                break
            if step % STEPS_BETWEEN_SNAPSHOTS == 0:
                archive[len(archive)] = env.snapshot()
    seconds = time.perf_counter() - began
    archive.save(path)
    print(
        f"archive: {len(archive):,} snapshots built in {seconds:.0f} s, "
        f"peak {resident_gigabytes():.2f} GB, file {path.stat().st_size / 1e6:.1f} MB"
    )


def open_archive(path: Path) -> None:
    env: Any = gymnasium.make(ID)
    began = time.perf_counter()
    archive = Archive.load(path)
    opened = time.perf_counter()
    for key in random.Random(0).choices(range(len(archive)), k=1000):
        env.restore(archive[key])
    print(
        f"archive: opened in {opened - began:.0f} s, peak {resident_gigabytes():.2f} GB; "
        f"fetch and restore {(time.perf_counter() - opened) * 1000:.0f} us"
    )


def time_archive(folder: Path, count: int) -> None:
    path = folder / "archive.json"
    for work, arguments in ((build_archive, (count, path)), (open_archive, (path,))):
        process = multiprocessing.Process(target=work, args=arguments)
        process.start()
        process.join()


def episode_seconds(env: Any, seed: int) -> float:
    """With the reset that follows, which is when a recording is written."""
    chance, began = random.Random(seed), time.process_time()
    env.reset(seed=seed)
    while not env.step(chance.randrange(env.action_space.n))[2]:
        pass
    return time.process_time() - began


def time_recording(folder: Path) -> None:
    for task in (ID, ID.replace("Score", "Challenge")):
        sides = gymnasium.make(task), gymnasium.make(task, save_ttyrec_every=1, savedir=folder)
        times = [[episode_seconds(env, seed) for env in sides] for seed in range(30)]
        plain, recorded = map(sum, zip(*times, strict=True))
        print(f"recording: {task.partition('/')[2]} takes {recorded / plain:.2f} times as long")
        sides[1].close()


def reset_seconds(env: Any) -> float:
    began = time.perf_counter()
    env.reset()
    return time.perf_counter() - began


def time_starts(given: Path) -> None:
    ours, theirs = (
        gymnasium.make(ID, start=given, reseed=True),
        gymnasium.make("nle:NetHackScore-v0"),
    )
    files, began = sorted(given.glob("*.json")), time.perf_counter()
    for file in files:
        ours.reset(options={"start": file})
    loading = time.perf_counter() - began
    times = [[reset_seconds(env) for env in (ours, theirs)] for _ in range(1000)]
    reset, their_reset = (statistics.mean(each) * 1000 for each in zip(*times, strict=True))
    keys = statistics.median(len(Run.load(file).keys) for file in files)
    print(
        f"starts: {len(files):,} of {keys:,.0f} keys, "
        f"first used in {loading / len(files) * 1000:.0f} ms each, "
        f"peak {resident_gigabytes():.2f} GB; reset {reset:.2f} ms, nle {their_reset:.2f} ms"
    )
    theirs.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=("archive", "recording", "starts"))
    parser.add_argument("--snapshots", type=int, default=100_000)
    parser.add_argument("--starts", type=Path, help="a folder of run files")
    arguments = parser.parse_args()
    if "starts" in arguments.parts and arguments.starts is None:
        parser.error("starts needs --starts, from `savescum ascend --count N --until ...`")
    with tempfile.TemporaryDirectory() as folder:
        if "archive" in arguments.parts:
            time_archive(Path(folder), arguments.snapshots)
        if "recording" in arguments.parts:
            time_recording(Path(folder))
        if "starts" in arguments.parts:
            time_starts(arguments.starts)


if __name__ == "__main__":
    main()
