"""Trips to gear, a fountain, an altar or a temple on another level."""

from collections.abc import Callable

from savescum.fair.policy import campaign, journey, patrol, worship
from savescum.fair.policy.equipment import sword_to_dip
from savescum.fair.policy.learning import is_worth_an_altar
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.paper import count_to_blank
from savescum.fair.policy.progress import head_for
from savescum.seeing import grid
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import MAIN_DUNGEON, SOKOBAN, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

# In flights of stairs.
_TO_A_FOUNTAIN, _TO_AN_ALTAR, _TO_A_TEMPLE, _TO_A_SHRINE, _TO_GEAR = 8, 2, 6, 16, 4
# A place that the hero has just left may have been of no use.
_TURNS_BETWEEN_VISITS = 300
_SCROLLS_WORTH_A_TRIP = 3
_WORTH_A_TRIP = 0.6  # in armor class, or damage


def run_errands(now: Outlook) -> Decisions:
    if now.level.branch == SOKOBAN or campaign.is_under_way(now):
        return
    yield from _visit(now, lambda it: _has_gear(now, it), _TO_GEAR, "better gear lies there")
    if sword_to_dip(now):
        yield from _visit(now, _has_fountain, _TO_A_FOUNTAIN, "a fountain may give Excalibur")
    if count_to_blank(now) >= _SCROLLS_WORTH_A_TRIP:
        yield from _visit(now, _has_fountain, 2 * _TO_A_FOUNTAIN, "a fountain blanks scrolls")
    if is_worth_an_altar(now, 2):
        yield from _visit(now, _has_altar, _TO_AN_ALTAR, "an altar shows curses")
    if now.status.gold >= worship.price_of_protection(now):
        yield from _visit(now, _has_temple, _TO_A_TEMPLE, "a donation buys protection")
    if worship.keeps_vigil(now) and _has_altar(now.level):
        yield from patrol.keep_watch(now)
    elif worship.seeks_a_gift(now):
        yield from _visit(
            now,
            lambda level: worship.is_fit_for_a_vigil(now, level) and _has_altar(level),
            _TO_A_SHRINE,
            "an offering may bring a weapon",
        )


def _has_gear(now: Outlook, level: Level) -> bool:
    """That was left behind, before a theft made it worth having."""
    is_robbed_since = now.belief.last_robbed > level.left_on and level is not now.level
    if not is_robbed_since or level.haunted or level.branch != MAIN_DUNGEON or now.belief.wishes:
        return False
    spots = grid.set_of(
        square
        for square, pile in level.piles.items()
        if any(now.packing.gain_from(parse_item(text)) >= _WORTH_A_TRIP for text in pile)
    )
    return _is_within_reach(level, spots & ~(level.shops | level.lurkers))


def _has_fountain(level: Level) -> bool:
    return level.branch == MAIN_DUNGEON and _is_within_reach(level, level.squares(Terrain.FOUNTAIN))


def _has_altar(level: Level) -> bool:
    return _is_within_reach(level, level.squares(Terrain.ALTAR))


def _has_temple(level: Level) -> bool:
    return level.has_priest and _has_altar(level)


def _is_within_reach(level: Level, spots: int) -> bool:
    ground = level.squares(*WALKABLE) & ~(grid.set_of(level.traps) | level.locked | level.boulders)
    return bool(spots and spots & grid.flood(grid.set_of(level.exits), ground))


def _visit(now: Outlook, serves: Callable[[Level], bool], farthest: int, reason: str) -> Decisions:
    ways, fitness = journey.ways_from_here(now), journey.fitness(now)
    near = [
        ways[level.key]
        for level in now.belief.levels
        if level.key in ways and ways[level.key][0] <= farthest and serves(level)
        if journey.need_for(now, level.branch, level.depth) <= fitness
        if level is now.level or now.since(level.left_on) > _TURNS_BETWEEN_VISITS
    ]
    flights, stairs = min(near, default=(0, 0))
    if flights:
        yield from head_for(now, stairs, reason)
