"""The cheapest way over a remembered map, under the same costs as native/engine/play/paths.h."""

from savescum.engine.views.level import Terrain as Ground
from savescum.engine.views.level import TrapKind
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import DOORS, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_NEVER = 255
# What may be floor is worth a look, but not before a known way of twice the length or more.
_UNKNOWN = 7
_TRAPS_AT = len(Ground)
# Of the traps of each colour, the one to be feared (drawing.c: defsyms).
TRAP_OF_COLOR = {
    0: TrapKind.PIT, 1: TrapKind.LAND_MINE, 3: TrapKind.TRAP_DOOR, 4: TrapKind.RUST,
    5: TrapKind.TELEPORTER, 6: TrapKind.DART, 7: TrapKind.WEB, 8: TrapKind.PIT, 9: TrapKind.FIRE,
    10: TrapKind.POLYMORPH, 12: TrapKind.MAGIC, 13: TrapKind.MAGIC_PORTAL,
}  # fmt: skip

Prices = dict[int, int]  # the squares that cost so much to enter


def cheapest_way(
    belief: Belief, costs: bytes, goals: int, secret: int
) -> tuple[int, list[int]] | None:
    """The cost, and the screen's squares after the hero's own. `secret` doors look like walls."""
    level = belief.level
    ground, blank = level.squares(*WALKABLE), level.squares(Terrain.UNSEEN)
    unknown = blank & ~level.seen_closely
    rock = (level.squares(Terrain.WALL) | blank ^ unknown) & ~secret
    straight = rock | secret | level.squares(*DOORS)
    is_wide = costs[-1] == _NEVER or belief.too_wide
    gaps = ground | unknown | level.squares(Terrain.WATER, Terrain.LAVA) if is_wide else None
    # Walls that cannot be dug come in blocks, so after the first it is better to go round.
    diggable = [rock & ~level.hard_rock]
    if level.hard_rock.bit_count() < 20 and level.hard_rock:
        diggable.insert(
            0, rock & ~grid.flood(level.hard_rock, level.squares(Terrain.WALL)) & ~level.hard_rock
        )
    for walls in diggable:
        prices = _prices(belief, costs, goals, secret, walls, unknown)
        if way := grid.cheapest_path(belief.square, goals, prices, straight, gaps):
            return way
    return None


def _prices(
    belief: Belief, costs: bytes, goals: int, secret: int, walls: int, unknown: int
) -> Prices:
    level = belief.level
    shut = level.squares(Terrain.CLOSED_DOOR)
    _, stuck_boulder, hostile, peaceful, shop, _ = costs[-6:]
    prices: Prices = {}
    for cost, squares in (
        (
            costs[Ground.FLOOR],
            level.squares(*WALKABLE) & ~shut & ~(level.blocked & ~level.boulders),
        ),
        (costs[Ground.CLOSED_DOOR], shut & ~level.locked),
        (costs[Ground.LOCKED_DOOR], shut & level.locked | secret),
        (costs[Ground.POOL], level.squares(Terrain.WATER, Terrain.LAVA)),
        (costs[Ground.STONE], walls),
        (min(_UNKNOWN, costs[Ground.STONE]), unknown),
    ):
        if squares and cost != _NEVER:
            prices[cost] = prices.get(cost, 0) | squares
    extras = {
        min(stuck_boulder, 20): level.boulders & ~level.blocked,
        shop: level.shops,
    }
    surcharges = [
        (stuck_boulder, level.boulders & level.blocked),
        *(
            (costs[_TRAPS_AT + TRAP_OF_COLOR.get(color, 1)], 1 << at)
            for at, color in level.traps.items()
        ),
        *((peaceful if c.is_friendly else hostile, 1 << c.square) for c in belief.creatures),
    ]
    for extra, squares in surcharges:
        extras[extra] = extras.get(extra, 0) | squares
    for extra, squares in extras.items():
        prices = _surcharged(prices, extra, squares & ~goals)
    return prices


def _surcharged(prices: Prices, extra: int, dearer: int) -> Prices:
    if not dearer:
        return prices
    raised = {cost: squares & ~dearer for cost, squares in prices.items()}
    for cost, squares in prices.items():
        if squares & dearer and extra != _NEVER:
            raised[cost + extra] = raised.get(cost + extra, 0) | squares & dearer
    return raised
