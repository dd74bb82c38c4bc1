"""Find something to apply, without which each re-roll takes a turn (see luck.py)."""

from savescum.ascent.tactics import supplies, walking
from savescum.ascent.tactics.moves import Moves
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Item

_LONGEST_WALK = 150
_HEAVIEST = 30


def is_within_reach(view: Situation, item: Item, effort: int = _LONGEST_WALK) -> bool:
    return not view.tile(item.square).shop and walking.effort_to(view, (item.square,)) <= effort


def lying_near(view: Situation, effort: int = _LONGEST_WALK) -> Item | None:
    """One new level in three has a tool or a wand."""
    light = (item for item in view.floor if item.weight <= _HEAVIEST)
    tools = (item for item in light if item.object_class in ("tool", "wand"))
    return next((item for item in tools if is_within_reach(view, item, effort)), None)


def fetch(view: Situation, item: Item) -> Moves:
    return walking.fetch(view, supplies.Supply(item.name, supplies.ANY), item)
