"""What differs between a search that reads memory and one that sees only the screen."""

from collections.abc import Callable
from typing import NamedTuple

from savescum.ascent.tactics.reroller import Reroller, Rerolling
from savescum.ascent.tactics.situation import Situation
from savescum.engine import timeline
from savescum.runs.run import Run

SIGHTS = ("memory", "screen")


class Sight(NamedTuple):
    reroller: Callable[[int], Rerolling]  # given its luck
    run_to: Callable[[Situation], Run]
    keys_between: Callable[[Situation, Situation], str]
    keep: Callable[[Situation], None] = lambda _end: None  # told where the reported run ends


MEMORY = Sight(
    Reroller,
    lambda view: timeline.run_to(view.snapshot),
    lambda before, after: timeline.keys_between(before.snapshot, after.snapshot),
)
