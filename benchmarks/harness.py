"""What the agent harness costs: recording a scripted game, and a shell call late in a game.

python benchmarks/harness.py [--games 10] [--intents 10000] [--binary nethack-console]
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from savescum.fair.pilot import OPTIONS, Pilot
from savescum.fair.scripted import Scripted
from savescum.harness.backends import open_backend
from savescum.harness.record.audit import audit
from savescum.harness.record.folder import TRAIL, Setup, create_game, read_game
from savescum.harness.session import DO, KEYS, Session

MOST_INTENTS = 5000
# So that the long game's hero is still alive.
INTENTS_BEFORE_THE_END = 20


def play_unrecorded(setup: Setup, seed: int) -> int:
    """Returns how many intents it took."""
    with contextlib.closing(open_backend(setup.run(seed), setup.binary)) as terminal:
        pilot, script, intents = Pilot(terminal), Scripted({"most_turns": 5000}), 0
        while not terminal.is_over() and intents < MOST_INTENTS:
            pilot.do(script.choose(pilot.belief).intent)
            intents += 1
    return intents


def play_recorded(folder: Path, setup: Setup, seed: int, intents: int, padding: int = 0) -> None:
    create_game(folder, setup, seed)
    script = Scripted({"most_turns": 5000})
    with contextlib.closing(Session(folder, syncing=False)) as session:
        for _ in range(intents):
            session.act(DO, script.choose(session.pilot.belief).intent)
        for _ in range(padding):
            session.act(KEYS, "i\x1b" * 5)
        session.save()


def seconds_of(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "savescum", "game", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--intents", type=int, default=10_000)
    parser.add_argument("--binary")
    flags = parser.parse_args()
    setup = Setup(
        model="scripted",
        purpose="analysis",
        character="val-dwa-law-fem",
        options=OPTIONS,
        binary=flags.binary,
    )
    with tempfile.TemporaryDirectory() as scratch:
        games = {seed: Path(scratch, str(seed)) for seed in range(flags.games)}
        play_unrecorded(setup, flags.games)  # Fills the caches.
        marks = [time.process_time()]
        lengths = {seed: play_unrecorded(setup, seed) for seed in games}
        marks.append(time.process_time())
        for seed, folder in games.items():
            play_recorded(folder, setup, seed, lengths[seed])
        marks.append(time.process_time())
        assert all(audit(folder).fault is None for folder in games.values())
        marks.append(time.process_time())
        for index, name in enumerate(("unrecorded", "recorded", "audit")):
            print(f"{name}: {(marks[index + 1] - marks[index]) / len(games):.2f} s of CPU a game")
        size = statistics.fmean((folder / TRAIL).stat().st_size for folder in games.values())
        print(f"a game: {statistics.fmean(lengths.values()):.0f} intents, {size / 1000:.0f} KB")

        new, long = Path(scratch, "new"), Path(scratch, "long")
        create_game(new, setup, 0)
        seed = max(lengths, key=lengths.__getitem__)
        played = max(0, lengths[seed] - INTENTS_BEFORE_THE_END)
        play_recorded(long, setup, seed, played, flags.intents - played)
        began = time.process_time()
        Session(long).close()
        print(f"resuming the long game: {time.process_time() - began:.1f} s of CPU")
        for folder in (new, long):
            first, *later = (seconds_of("keys", ":", "--dir", folder) for _ in range(11))
            keys = len(read_game(folder).run().keys)
            print(
                f"game keys after {keys:,} keys: {first:.2f} s at first, "
                f"then a median of {statistics.median(later):.2f} s"
            )
            seconds_of("end", "--dir", folder)


if __name__ == "__main__":
    main()
