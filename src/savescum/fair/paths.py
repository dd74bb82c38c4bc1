"""Ways across the remembered map."""

import re
from collections.abc import Iterator

from savescum.seeing import drifting, grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import DOORS, SOKOBAN, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

# Teleporters, fire traps and polymorph traps, by colour (drawing.c: defsyms).
_WORST_TRAPS = (5, 9, 10, 13)
_VICTIM = re.compile(r"^an? (elf|dwarf|orc|gnome|human) corpse")
_DEEPEST_VICTIM, _LEAST_FOR_A_TRAP = 4, 22  # a depth, and hit points
EASY, AWKWARD, DESPERATE = range(3)


def passable(belief: Belief) -> Iterator[int]:
    """The squares that may be crossed, with ever less fuss: EASY, AWKWARD, then DESPERATE."""
    level = belief.level
    ground = level.squares(*WALKABLE) & ~level.blocked
    if level.label == "Water":
        ground = drifting.air(belief)
    elif belief.floats:
        ground |= level.squares(Terrain.WATER, Terrain.LAVA)
    if level.branch == SOKOBAN:
        # A pit can be climbed out of on its far side (trap.c: climb_pit).
        ground &= ~(level.boulders | grid.set_of(level.traps) & ~(level.pits * level.forsaken))
    if level.watched:
        ground &= ~level.locked
    ground &= ~(level.locked & grid.beside(level.notices))
    others = [c for c in belief.creatures if c.attitude != "tame"]
    in_the_way = grid.set_of(
        c.square for c in others if not c.is_threat or grid.distance(c.square, belief.square) == 1
    )
    traps = grid.set_of(level.traps) | _baits(belief)
    yield ground & ~(in_the_way | level.lurkers | level.boulders | level.locked | traps)
    rooted = grid.set_of(c.square for c in others if not c.is_threat and not c.is_friendly)
    worst = grid.set_of(at for at, color in level.traps.items() if color in _WORST_TRAPS)
    yield ground & ~(rooted | level.lurkers | worst)
    yield ground


def _baits(belief: Belief) -> int:
    """On the first levels, a trap may lie under its last victim (mklev.c: mktrap)."""
    level = belief.level
    if level.depth > _DEEPEST_VICTIM or belief.hit_points >= _LEAST_FOR_A_TRAP:
        return 0
    food = (at for at, symbol in level.objects.items() if symbol == "%" and at not in level.corpses)
    suspects = (at for at in food if not level.piles.get(at) or _VICTIM.search(level.piles[at][0]))
    return grid.set_of(suspects) & ~level.visited


def corners(belief: Belief) -> tuple[int, int | None]:
    """The `doors` and `gaps` that limit diagonal steps."""
    level = belief.level
    if level.branch == SOKOBAN:
        return level.squares(*DOORS), level.squares(*WALKABLE) & ~level.boulders
    is_tight = belief.too_wide and level.label not in ("Air", "Water")
    gaps = level.squares(*WALKABLE, Terrain.WATER, Terrain.LAVA) if is_tight else None
    return level.squares(*DOORS), gaps


def route(belief: Belief, goals: int, fuss: int = DESPERATE) -> list[int] | None:
    """The squares up to the nearest goal, by the least troublesome kind of way that there is."""
    if goals:
        for _, allowed in zip(range(fuss + 1), passable(belief), strict=False):
            path = grid.shortest_path(belief.square, goals, allowed, *corners(belief))
            if path is not None:
                return path
    return None


def frontier(belief: Belief) -> int:
    """The squares from which something new may be seen."""
    level = belief.level
    liquid = level.squares(Terrain.WATER, Terrain.LAVA) if belief.floats else 0
    return edge_of(level, level.squares(*WALKABLE) | liquid)


def edge_of(level: Level, ground: int) -> int:
    unseen = level.squares(Terrain.UNSEEN) & ~level.seen_closely
    pointless = level.visited | level.shops | grid.set_of(level.traps)
    return grid.around(unseen) & ground & ~pointless
