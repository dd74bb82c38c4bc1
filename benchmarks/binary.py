"""Time a rewind of another NetHack executable: `python benchmarks/binary.py [PROGRAM...]`.

Two hosts play the same game to the same position, and try the key `s` (search for one turn) from
there again and again. One copies a snapshot back. The other ends its process and forks another, as
it does for a sanitizer's build. Both times include the way there and back from Python.
Processor time, which is summed over all the processes, depends less on what else is running.
"""

import argparse
import contextlib
import os
import time
from pathlib import Path
from statistics import mean, median

from savescum.binary.host import Host
from savescum.binary.moment import Moment
from savescum.binary.program import find_program
from savescum.binary.status import read_status
from savescum.errors import SavescumError

KEY = b"s"
OPTIONS = ("playmode:debug", "!legacy", "pettype:none", "time")
LEVELS, TARGET = (1, 30), 5
RESTORES_PER_ROUND, FORKS_PER_ROUND = 1000, 100


def position(host: Host, levels: int) -> Moment:
    """A game that has visited so many levels, and is back on the first."""
    moment = host.type(host.begin(host.new_run("val-dwa-law-fem", 1, OPTIONS)), b"")
    for depth in (*range(2, levels + 1), 1):
        moment = host.type(moment, b"\x16%d\n" % depth)
        if not moment.wants_command or read_status(moment.status_line).depth != depth:
            raise SystemExit(f"the tour did not reach level {depth}: {moment.rows[0].strip()}")
    return moment


def processor_seconds() -> float:
    """Of all the processes below this one, living or ended."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields, process = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            parents[process], ticks[process] = int(fields[1]), sum(map(int, fields[11:15]))
    family = [os.getpid()]
    for member in family:
        family += [process for process, parent in parents.items() if parent == member]
    return sum(ticks[process] for process in family[1:]) / os.sysconf("SC_CLK_TCK")


def seconds_each(host: Host, start: Moment, count: int) -> tuple[float, float]:
    """By the clock, and of processor time."""
    theirs, ours, began = processor_seconds(), time.process_time(), time.perf_counter()
    for _ in range(count):
        host.press(start, KEY)
    elapsed, ours = time.perf_counter() - began, time.process_time() - ours
    return elapsed / count, (ours + processor_seconds() - theirs) / count


def compare(copying: Host, forking: Host, levels: int, rounds: int) -> None:
    ours, theirs = position(copying, levels), position(forking, levels)
    # The first return to a moment takes its snapshot.
    for _ in range(2):
        if copying.press(ours, KEY).screen != forking.press(theirs, KEY).screen:
            raise SystemExit("the two hosts reached different positions")
    restores, forks = [], []
    # The two sides take turns, so that a busy machine slows both alike.
    for _ in range(rounds):
        restores.append(seconds_each(copying, ours, RESTORES_PER_ROUND))
        forks.append(seconds_each(forking, theirs, FORKS_PER_ROUND))
    print(f"{copying.game}, levels visited: {levels}")
    # The kernel counts processor time in coarse ticks, so it is averaged.
    for at, (name, middle) in enumerate({"clock": median, "processor": mean}.items()):
        restore, fork = (middle(it[at] for it in side) for side in (restores, forks))
        print(
            f"  {name:9}  restore and key {restore * 1e6:5.1f} us  "
            f"fork and key {fork * 1e6:5.0f} us  {fork / restore:4.1f}x (target {TARGET}x)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=["nethack-console", "slashem"])
    parser.add_argument("--rounds", type=int, default=15, help="timed rounds")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        for program in map(find_program, arguments.programs):
            if program.is_sanitized:
                parser.error(f"{program.name} has a sanitizer, so it can only be forked")
            for levels in LEVELS:
                with Host(program) as copying, Host(program, forks=True) as forking:
                    compare(copying, forking, levels, arguments.rounds)
    except SavescumError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
