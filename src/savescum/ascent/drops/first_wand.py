"""The first wand of create monster lies on a level that is made again until it has one."""

from savescum.ascent.tactics import luck, supplies, tools, travel, walking
from savescum.ascent.tactics.moves import Moves, at_least
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Item
from savescum.engine.views.gauges import Gauge

# One new level in about 150 has the wand.
_TRIES_FOR_WAND, _TRIES_FOR_TOOL = 1500, 12
_DEEPEST = 10


def _wand(view: Situation) -> Item | None:
    wand = view.on_floor(supplies.CREATE_MONSTER)
    return wand if wand and tools.is_within_reach(view, wand) else None


def _needs_tool(view: Situation) -> bool:
    """Where levels are not reseeded, re-rolls need something to apply."""
    return view.rules.rng == "sealed" and not luck.rolls_are_free(view)


def _sought(view: Situation) -> Item | None:
    return _wand(view) or (tools.lying_near(view) if _needs_tool(view) else None)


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
        yield from tools.fetch(view, item)
    elif view.hero.level != _DEEPEST:
        choosy = _is_stocked, _TRIES_FOR_TOOL if _needs_tool(view) else _TRIES_FOR_WAND
        # The engine tests this far more quickly than the check is made.
        wand = at_least(Gauge.LYING, 1, of=view.rules.kinds[supplies.CREATE_MONSTER])
        for move in travel.travel(view, _next_level(view), (choosy, *travel.ANY_ARRIVAL)):
            is_for_wand = move.tries == _TRIES_FOR_WAND
            yield move._replace(accept=(*move.accept, wand)) if is_for_wand else move


def _is_stocked(view: Situation) -> bool:
    return _sought(view) is not None
