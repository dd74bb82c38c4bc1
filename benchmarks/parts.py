"""Show what each part of the search is worth: `python benchmarks/parts.py`.

The parts matter on a few seeds in a hundred, so this plays many, in this process and with no
final check. It counts keys and moves, not seconds, and gives the same figures on any machine.
"""

import itertools
from concurrent.futures import ProcessPoolExecutor

from savescum.ascent.route import start
from savescum.ascent.route.ascent import Listener, Task, ascend
from savescum.ascent.route.destinations import route_to
from savescum.nethack.character import parse_character
from savescum.runs.run import DEFAULT_CLOCK, RngMode
from savescum.search.timelines import PART_NAMES, Parts

FIRST_SEED = 9_300_000
# A win takes about 600.
MOST_MOVES = 3000
WORKLOADS: tuple[tuple[str, RngMode, int, frozenset[str]], ...] = (
    ("wishes", "stock", 30, frozenset({"pacifist"})),
    ("invocation", "tempered", 150, frozenset()),
)


def play(
    until: str, rng: RngMode, conducts: frozenset[str], seed: int, parts: Parts
) -> tuple[bool, int]:
    run = start.new_run(parse_character("random", seed), seed, rng, DEFAULT_CLOCK, conducts)
    view = start.situation_after(run, conducts)
    moves = itertools.count()
    task = Task(view, route_to(until, view.rules.dungeon), parts)
    report = ascend(task, 0, lambda: next(moves) > MOST_MOVES, Listener())
    return report.stalled_at is None, report.keys_tried


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for (until, rng, count, conducts), off in itertools.product(WORKLOADS, (None, *PART_NAMES)):
            parts = Parts(**{off: False}) if off else Parts()
            seeds = range(FIRST_SEED, FIRST_SEED + count)
            jobs = [pool.submit(play, until, rng, conducts, seed, parts) for seed in seeds]
            reached, keys = zip(*(job.result() for job in jobs), strict=True)
            print(
                f"until {', '.join((until, rng, *conducts))}, without {off or 'nothing'}: "
                f"{count - sum(reached)} of {count} failed; "
                f"keys tried: mean {sum(keys) // count:,}, most {max(keys):,}"
            )


if __name__ == "__main__":
    main()
