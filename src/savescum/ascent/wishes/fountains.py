"""The first wish: a water demon grants one to 19 drinks in 3,000 (fountain.c: dowaterdemon)."""

from savescum.ascent.tactics import combat, luck, supplies, tools, travel, walking
from savescum.ascent.tactics.moves import Check, Move, Moves, Sign, answer, at_least, command
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.wishes.wishing import AT_WISH, WishAct, wish
from savescum.engine.views import Terrain
from savescum.engine.views.gauges import Gauge

# The demon's gratitude falls with depth, to nothing at 20.
_DEEPEST = 8
# What a new level costs, in the units of a walk.
_EFFORT_OF_DESCENDING = 40
# Where re-rolls take turns, the hero looks up this often.
_TURNS_AT_A_TIME = 12
_SHORT_WALK = 40


def _fountains(view: Situation) -> tuple[int, ...]:
    # A magic fountain has no demon (rm.h: blessedftn).
    squares = view.level.squares_of(Terrain.FOUNTAIN)
    return tuple(square for square in squares if not view.tile(square).horizontal)


def _next_level(view: Situation) -> int | None:
    """Where to look instead, unless this level's fountain is the better bet."""
    hero = view.hero
    if hero.depth > _DEEPEST or hero.level > _DEEPEST:
        return _DEEPEST - 1
    elsewhere = hero.level + 1 if hero.depth < _DEEPEST else hero.level - 1
    stairs = travel.next_leg(view, elsewhere).squares
    effort_here = walking.effort_to(view, _fountains(view))
    if effort_here <= walking.effort_to(view, stairs) + _EFFORT_OF_DESCENDING:
        return None if walking.way_to(view, _fountains(view)) else elsewhere
    return elsewhere


def _needs_tool(view: Situation) -> bool:
    """One who cannot fight well would not last at the fountain until the luck turned."""
    is_meek = view.rules.keeps("pacifist") or view.rules.keeps("weaponless")
    can_choose = view.hero.level < _DEEPEST and not view.needs_eyes
    return is_meek and can_choose and not luck.rolls_are_free(view)


def _effort_to_tool(view: Situation) -> int:
    level = view.hero.level
    if tool := tools.lying_near(view):
        return walking.effort_to(view, (tool.square,)) + 100_000 * (_DEEPEST - level)
    return travel.effort_to(view, level + 1) + 100_000 * (_DEEPEST - level)


def _get_tool(view: Situation) -> Moves:
    if tool := tools.lying_near(view):
        return tools.fetch(view, tool)
    near = (lambda there: tools.lying_near(there, _SHORT_WALK) is not None), 40
    return travel.travel(view, view.hero.level + 1, (near, *travel.ANY_ARRIVAL))


def effort_to_first_wish(view: Situation) -> int:
    if _needs_tool(view):
        return 100_000 + _effort_to_tool(view)
    level = _next_level(view)
    if level is None:
        effort = walking.effort_to(view, _fountains(view))
        # Each turn at the fountain is another draw in the lottery, so waiting is progress.
        return effort or -view.hero.turn
    return travel.effort_to(view, level) + 10_000 * max(0, _DEEPEST - view.hero.depth)


def _fountain_within(effort: int) -> Check:
    return lambda view: walking.effort_to(view, _fountains(view)) <= effort


def first_wish(view: Situation) -> Moves:
    level = _next_level(view)
    if _needs_tool(view):
        yield from _get_tool(view)
    elif level is not None:
        near, anywhere = (_fountain_within(24), 24), (_fountain_within(200), 24)
        yield from travel.travel(view, level, (near, anywhere, *travel.ANY_ARRIVAL))
    elif view.hero.square not in _fountains(view):
        yield from walking.go_to(view, _fountains(view))
    else:
        yield from _drink(view)


def _drink(view: Situation) -> Moves:
    free = luck.rolls_are_free(view)
    yield Move(
        WishAct.DRINK,
        (command(b"q"), answer(b"Drink from the fountain", b"y")),
        tries=2000 if free else _TURNS_AT_A_TIME,
        sign=Sign(("You unleash", "You feel the presence", "Wow!")),
        ends_at=AT_WISH,
        then=wish(view, supplies.FIRST_BOTTLES, bottles_used=0),
    )
    for enemy in combat.enemies_beside(view):
        yield from combat.strike(view, enemy.square, enemy)
    later = at_least(Gauge.TURN, view.hero.turn + 1)
    yield Move(WishAct.LINGER, (command(b"%ds" % _TURNS_AT_A_TIME),), (later,))
