"""The steps toward a win that the rating `ascent` counts, and what each is worth.

Results store the steps by name, and are rated when they are read. So a change to a name or to a
number here would change stored ratings: make another rating instead.
"""

from collections.abc import Iterable
from typing import NamedTuple

# Every game that has been judged has this step, which tells it from one that has not.
START = "start"
# The Quest's leader asks for this level (quest.h: MIN_QUEST_LEVEL). Later ones add less.
_SEASONED = 14
_POINTS_A_LEVEL, _POINTS_A_LATER_LEVEL = 1.0, 0.25
_POINTS_A_FLOOR, _FLOORS_A_LEVEL = 0.2, 2


class Step(NamedTuple):
    points: float
    # A place can be fallen into. A hero below this experience level gets only a part of its points.
    experience: int = 1


STEPS = {
    START: Step(0),
    # Strength
    "ac3": Step(1), "ac0": Step(1), "ac-5": Step(1), "ac-10": Step(1), "ac-20": Step(1),
    "artifact": Step(2),
    # Resistances and their like
    "poison": Step(2), "fire": Step(0.5), "cold": Step(0.5), "sleep": Step(0.5),
    "shock": Step(0.5), "disintegration": Step(0.5), "magic": Step(3), "reflection": Step(3),
    "telepathy": Step(1), "speed": Step(1), "free-action": Step(1),
    # The branches and their prizes
    "minetown": Step(1, 6), "mines-end": Step(1, 10), "luckstone": Step(3),
    "sokoban": Step(1, 6), "sokoban-prize": Step(4),
    "quest-home": Step(2, _SEASONED), "quest": Step(3), "bell": Step(5),
    # The way down, and back
    "medusa": Step(3, _SEASONED), "castle": Step(4, _SEASONED), "gehennom": Step(4, _SEASONED),
    "candelabrum": Step(5), "book": Step(5), "invocation": Step(5), "amulet": Step(5),
    "planes": Step(5), "astral": Step(5), "ascension": Step(100),
}  # fmt: skip


def ascent_points(steps: Iterable[str], depth: int, experience: int) -> float:
    """`depth` and `experience` are the greatest reached."""
    strength = _POINTS_A_LEVEL * (min(experience, _SEASONED) - 1)
    strength += _POINTS_A_LATER_LEVEL * max(0, experience - _SEASONED)
    floors = min(depth, _FLOORS_A_LEVEL * experience) - 1
    taken = (STEPS[name] for name in steps)
    earned = sum(step.points * min(1, experience / step.experience) ** 2 for step in taken)
    return max(0, strength + _POINTS_A_FLOOR * floors) + earned
