"""The cheapest way for a hero who will dig, float, search and trust the unseen to get there."""

from typing import NamedTuple

from savescum.fair import paths
from savescum.seeing import grid
from savescum.seeing.atlas import Plan
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import RIDERS
from savescum.seeing.level import DOORS, ENDGAME, WALKABLE
from savescum.seeing.screen.symbols import Terrain

# In turns, roughly.
_LIQUID, _LOCK, _BOULDER, _UNKNOWN, _ROCK, _SECRET, _CREATURE, _UNLIKELY = 2, 6, 5, 5, 9, 8, 12, 40
# By colour: those that lead off the level, or do lasting harm (drawing.c: defsyms).
_TRAP, _BAD_TRAPS = 15, {3: 50, 5: 60, 9: 30, 10: 60, 13: 400}
_CLOUD = 2
UNDER_A_FLOATER = (0, 3, 8)


class Means(NamedTuple):
    floats: bool
    digs: bool
    bores: bool  # with a wand, whose charges are few
    breaks: bool  # boulders
    opens: bool  # drawbridges
    pushes: bool  # boulders, as no one who must float can


def cheapest(belief: Belief, plan: Plan, means: Means, goals: int) -> list[int] | None:
    """The squares after the hero's own."""
    level = belief.level
    rock = level.squares(Terrain.WALL) | level.squares(Terrain.UNSEEN) & level.seen_closely
    doors, gaps = paths.corners(belief)
    if gaps is not None:
        gaps |= level.squares(Terrain.UNSEEN) & ~(rock | plan.solid)
    prices = _prices(belief, plan, means, rock)
    way = grid.cheapest_path(belief.square, goals, prices, doors | rock | plan.secret, gaps)
    return way and way[1]


def secrets(belief: Belief, plan: Plan) -> int:
    return plan.secret & belief.level.squares(Terrain.WALL, Terrain.UNSEEN)


def _prices(belief: Belief, plan: Plan, means: Means, rock: int) -> dict[int, int]:
    level = belief.level
    unseen = level.squares(Terrain.UNSEEN) & ~rock
    # A swimmer or a ghost may have been seen there.
    unseen |= level.squares(Terrain.COVERED) & ~level.visited & (plan.liquid | plan.solid)
    if plan.name == "air":  # It is drawn blank.
        unseen, rock = level.squares(Terrain.UNSEEN), 0
    diggable = ~(plan.undiggable | level.hard_rock | grid.around(level.shops))
    diggable *= (means.digs or means.bores) and not level.watched
    liquid = level.squares(Terrain.WATER, Terrain.LAVA) | unseen & plan.liquid
    bridges = level.squares(Terrain.BARRIER) & grid.beside(plan.drawbridges)
    stuck = level.boulders & level.blocked if means.pushes else level.boulders
    # The first price of a square holds.
    classes = [
        *((_CREATURE, 1 << c.square) for c in belief.creatures if c.attitude == "peaceful"),
        *_crowds(belief),
        (_UNLIKELY, grid.set_of(c.square for c in belief.creatures if c.symbol == "n")),
        *((_price_of_trap(means, color), 1 << at) for at, color in level.traps.items()),
        *((_price_of_secret(belief, at), 1 << at) for at in grid.members(secrets(belief, plan))),
        (_ROCK + _BOULDER, stuck if means.digs or means.breaks else 0),
        (_UNLIKELY, level.blocked & ~rock | bridges * (means.opens and means.floats)),
        (
            _CREATURE,
            grid.set_of(c.square for c in belief.creatures if not (c.is_threat or c.is_friendly)),
        ),
        (_BOULDER, level.boulders),
        # Thunder halts whoever is in a cloud for three turns (timeout.c: do_storms).
        (_CLOUD, level.squares(Terrain.CORRIDOR) * (plan.name == "air")),
        (_UNLIKELY if level.watched else _LOCK, level.locked & level.squares(*DOORS)),
        (1, level.squares(*WALKABLE) & ~unseen | unseen & plan.ground),
        (_LIQUID, liquid * means.floats),
        (_ROCK if means.digs else _UNLIKELY, (rock | unseen & plan.solid) & diggable),
        (_UNKNOWN, unseen & ~(plan.solid | plan.liquid)),
    ]
    prices: dict[int, int] = {}
    left = (
        grid.MAP & ~(0 if means.floats else liquid) & ~(0 if means.digs or means.breaks else stuck)
    )
    for price, squares in classes:
        prices[price] = prices.get(price, 0) | squares & left
        left &= ~squares
    return {price: squares for price, squares in prices.items() if squares}


def _crowds(belief: Belief) -> list[tuple[int, int]]:
    """On the Planes, enemies are better passed than fought, and the Riders given a wide berth."""
    if belief.level.branch != ENDGAME:
        return []
    riders = grid.set_of(c.square for c in belief.creatures if c.name in RIDERS)
    enemies = grid.set_of(c.square for c in belief.creatures if c.is_threat)
    ground = belief.level.squares(*WALKABLE)
    return [(_UNLIKELY, riders), (_BOULDER, enemies & ~riders), (3, grid.around(riders) & ground)]


def _price_of_trap(means: Means, color: int) -> int:
    return 3 if means.floats and color in UNDER_A_FLOATER else _BAD_TRAPS.get(color, _TRAP)


def _price_of_secret(belief: Belief, square: int) -> int:
    searches = belief.level.searches.items()
    return _SECRET + 2 * sum(turns for at, turns in searches if grid.distance(at, square) == 1)
