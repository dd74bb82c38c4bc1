"""The first wand of create monster lies on a level that is made again until it has one."""

from savescum.ascent.tactics import luck, supplies, travel, walking
from savescum.ascent.tactics.moves import Moves, at_least
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item
from savescum.engine.views.gauges import Gauge

# One new level in about 150 has the wand, and one in three has some tool or wand.
_TRIES_FOR_WAND, _TRIES_FOR_TOOL = 1500, 12
_LONGEST_WALK = 150
_HEAVIEST_TOOL = 30
_DEEPEST = 10


def _within_reach(view: Situation, item: Item) -> bool:
    return (
        not view.tile(item.square).shop and walking.effort_to(view, (item.square,)) <= _LONGEST_WALK
    )


def _wand(view: Situation) -> Item | None:
    wand = view.on_floor(supplies.CREATE_MONSTER)
    return wand if wand and _within_reach(view, wand) else None


def _tool(view: Situation) -> Item | None:
    """Where levels are not reseeded, re-rolls need something to apply."""
    light = (item for item in view.floor if item.weight <= _HEAVIEST_TOOL)
    tools = (item for item in light if item.object_class in ("tool", "wand"))
    return next((item for item in tools if _within_reach(view, item)), None)


def _needs_tool(view: Situation) -> bool:
    return view.rules.rng == "sealed" and not luck.rolls_are_free(view)


def _sought(view: Situation) -> Item | None:
    return _wand(view) or (_tool(view) if _needs_tool(view) else None)


def _next_level(view: Situation) -> int:
    return min(view.hero.level + 1, _DEEPEST)


def effort_to_first_wand(view: Situation) -> int:
    item = _sought(view)
    here = (
        walking.effort_to(view, (item.square,))
        if item
        else travel.effort_to(view, _next_level(view))
    )
    return here + 100_000 * (_DEEPEST - view.hero.depth + _DEEPEST * _needs_tool(view))


def first_wand(view: Situation) -> Moves:
    if item := _sought(view):
        yield from walking.fetch(view, Supply(item.name, supplies.ANY), item)
    elif view.hero.level != _DEEPEST:
        choosy = _is_stocked, _TRIES_FOR_TOOL if _needs_tool(view) else _TRIES_FOR_WAND
        # The engine tests this far more quickly than the check is made.
        wand = at_least(Gauge.LYING, 1, of=view.rules.kinds[supplies.CREATE_MONSTER])
        for move in travel.travel(view, _next_level(view), (choosy, *travel.ANY_ARRIVAL)):
            is_for_wand = move.tries == _TRIES_FOR_WAND
            yield move._replace(accept=(*move.accept, wand)) if is_for_wand else move


def _is_stocked(view: Situation) -> bool:
    return _sought(view) is not None
