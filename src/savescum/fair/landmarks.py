"""The goals of `ascend --until` that the scripted player can tell from its screens."""

from collections.abc import Callable

from savescum.errors import InputError
from savescum.seeing.belief import Belief
from savescum.seeing.level import DOORS, GEHENNOM, MAIN_DUNGEON, MINES, SOKOBAN

_SEASONED = 14
_TOWN_LEVELS = (3, 4)  # of the Mines (dat/dungeon.def)


def _is_in_minetown(belief: Belief) -> bool:
    """The caves have no doors."""
    level = belief.level
    if level.branch != MINES:
        return False
    top = min(other.depth for other in belief.levels if other.branch == MINES)
    return level.depth - top + 1 in _TOWN_LEVELS and (level.watched or level.squares(*DOORS) != 0)


LANDMARKS: dict[str, Callable[[Belief], bool]] = {
    "minetown": _is_in_minetown,
    "sokoban": lambda belief: belief.level.branch == SOKOBAN,
    "level-14": lambda belief: belief.result.experience >= _SEASONED,
    "ascension": lambda belief: belief.result.ascended,
}


def landmark(name: str) -> Callable[[Belief], bool]:
    if name.startswith("depth:") and (depth := int(name.removeprefix("depth:"))):
        return lambda it: it.level.branch in (MAIN_DUNGEON, GEHENNOM) and it.level.depth >= depth
    if name not in LANDMARKS:
        choices = ", ".join([*LANDMARKS, "depth:N"])
        raise InputError(f"the scripted player cannot stop at {name}: --until takes {choices}")
    return LANDMARKS[name]
