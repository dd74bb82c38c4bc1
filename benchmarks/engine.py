"""Time a rewind in savescum and in plain nle, and weigh snapshots: `python benchmarks/engine.py`.

Both sides play the same sealed game to the same position, draw its terminal, and try the key `s`
(search for one turn) from there again and again. savescum restores a snapshot and presses the key
through the public `Game`. Plain nle forks; the child steps and exits; the parent waits.
"""

import argparse
import multiprocessing
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

from savescum import Game, Run
from savescum.runs.check import child

KEY = b"s"
ESC = "\x1b"
OPTIONS = ("playmode:debug", "!legacy", "pettype:none", "time")
TARGETS = {1: 50, 40: 25}  # by the number of levels visited
RESTORES_PER_ROUND, FORKS_PER_ROUND = 4000, 100
SNAPSHOTS = 2000


def position(levels: int) -> Game:
    """A game that has visited so many levels, and is back on the first."""
    game = Game(seed=1, rng="sealed", options=OPTIONS)
    game.press(ESC * 2)
    visited = {game.state.hero.level}
    for depth in (*range(2, levels + 1), 1):
        game.press(f"\x16{depth}\n{ESC * 4}")
        visited.add(game.state.hero.level)
    if len(visited) != levels:
        raise SystemExit(f"the tour reached {len(visited)} levels, not {levels}")
    return game


def seconds_each(action: Callable[[], object], count: int) -> float:
    began = time.perf_counter()
    for _ in range(count):
        action()
    return (time.perf_counter() - began) / count


def serve_plain_nle(run: Run, playground: str, pipe: Connection) -> None:
    """Time a round of forks on each request. Its own process, since a larger one forks slower."""
    # The leanest plain nle: no Gymnasium, no threads in numpy, and one observation.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import numpy as np

    nle_folder, pynethack = child.load_nle()
    os.chdir(playground)
    child.furnish_playground(nle_folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # nle warns at each level it makes
    options = ",".join([*run.nethack_options(), "name:Agent"])
    game = pynethack.Nethack(f"{nle_folder}/libnethack.so", ".", options, True, False)
    screen = np.zeros(child.SCREEN_SHAPE, np.uint8)
    game.set_buffers(tty_chars=screen)
    game.set_initial_seeds(run.seed, run.seed, False, None)
    game.reset()
    for key in run.keys.encode("latin-1"):
        game.step(key)
    pipe.send([bytes(row).decode("latin-1") for row in screen])

    def fork_and_step() -> None:
        if (pid := os.fork()) == 0:
            game.step(KEY[0])
            os._exit(0)
        os.waitpid(pid, 0)

    while pipe.recv():
        pipe.send(seconds_each(fork_and_step, FORKS_PER_ROUND))
    game.close()


def rewinder(game: Game) -> Callable[[], None]:
    start = game.snapshot()

    def restore_and_press() -> None:
        game.restore(start)
        game.press(KEY)

    return restore_and_press


def compare(levels: int, rounds: int, playground: str) -> None:
    game = position(levels)
    pipe, their_end = multiprocessing.Pipe()
    plain = multiprocessing.get_context("spawn").Process(
        target=serve_plain_nle, args=(game.to_run(), playground, their_end), daemon=True
    )
    plain.start()
    their_end.close()
    # Plain nle reads the real clock, so its message line may tell of the moon.
    if pipe.recv()[1:] != game.screen[1:]:
        print("warning: plain nle reached another position (the moon changes luck)")
    rewind, ours, theirs = rewinder(game), [], []
    # The two sides take turns, so that a busy machine slows both alike.
    for _ in range(rounds):
        ours.append(seconds_each(rewind, RESTORES_PER_ROUND))
        pipe.send(True)
        theirs.append(pipe.recv())
    pipe.send(False)
    plain.join()
    restore, fork = statistics.median(ours), statistics.median(theirs)
    print(
        f"levels visited: {levels:2}  restore and key {restore * 1e6:5.1f} us  "
        f"fork and step {fork * 1e6:6.0f} us  {fork / restore:4.0f}x (target {TARGETS[levels]}x)"
    )


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def weigh_snapshots(levels: int) -> None:
    game = position(levels)
    rewind, kept, seconds = rewinder(game), [], []
    before = resident_bytes()
    for _ in range(SNAPSHOTS):
        rewind()
        seconds.append(seconds_each(lambda: kept.append(game.snapshot()), 1))
    typical = statistics.median(seconds)
    print(
        f"levels visited: {levels:2}  snapshot after a key {typical * 1e6:5.1f} us  "
        f"{(resident_bytes() - before) / SNAPSHOTS / 1024:.0f} KiB each",
        flush=True,
    )


def watch_memory(restores: int) -> None:
    rewind = rewinder(position(max(TARGETS)))
    rewind()
    sizes = [resident_bytes()]
    for _ in range(4):
        seconds_each(rewind, restores // 4)
        sizes.append(resident_bytes())
    quarters = ", ".join(f"{size / 2**20:.2f}" for size in sizes)
    print(f"resident MiB at the start and each quarter of {restores:,} restores: {quarters}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="timed rounds; the median is shown")
    parser.add_argument("--restores", type=int, default=1_000_000, help="for the memory test")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or arguments.restores < 1:
        parser.error("--rounds and --restores must be at least 1")
    print(f"key {KEY.decode()!r} (search), sealed, debug mode, terminal drawn", flush=True)
    for levels in TARGETS:
        with tempfile.TemporaryDirectory() as playground:
            compare(levels, arguments.rounds, playground)
    for levels in TARGETS:
        # A new process each time, or the second would reuse the memory that the first freed.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            fresh.submit(weigh_snapshots, levels).result()
    watch_memory(arguments.restores)


if __name__ == "__main__":
    main()
