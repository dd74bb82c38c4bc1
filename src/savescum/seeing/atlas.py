"""The levels that are laid out the same in every game, as a well-read player recognises them."""

import functools
from collections.abc import Container, Iterable
from typing import NamedTuple

from savescum.nethack.fixed_levels import fixed_level
from savescum.nethack.monsters import all_species
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import (
    ENDGAME,
    GEHENNOM,
    MAIN_DUNGEON,
    MINES,
    QUEST,
    TOWER,
    WALKABLE,
    Level,
)
from savescum.seeing.screen.symbols import Terrain

# rm.h: levl_typ_types
_BOUNDARY = 7  # It becomes floor (sp_lev.c: remove_boundary_syms).
_SOLID, _GROUND = {*range(14)} - {_BOUNDARY}, {*range(22, 36), _BOUNDARY}
_SECRET, _LIQUID = (14, 15), (16, 17, 18, 20)
_TRAP_DOOR = 14  # trap.h: trap_types
MEDUSAS = ("medusa-1", "medusa-2", "medusa-3", "medusa-4")
WIZARDS = ("wizard3", "wizard2", "wizard1")  # from the bottom
MIMICS, CELLAR, CATACOMBS = "minend-1", "minend-2", "minend-3"
_LAIRS = ("asmodeus", "baalz", "orcus", "fakewiz1")
_SHALLOWEST_MEDUSA = 21
# The rooms with a secret door somewhere in their walls (mkmaze.c: fixup_special, dat/yendor.des,
# dat/gehennom.des), by their corners.
_HIDDEN_ROOMS = {
    "sanctum": (15, 7, 21, 10), "wizard1": (12, 1, 20, 9), "wizard3": (20, 6, 26, 11),
    "baalz": (30, 5, 36, 7),
}  # fmt: skip
_WIZARDS_PORTAL = (25, 11)
# Where each map of Mines' End may have its luckstone (dat/mines.des).
_NICHES = {
    MIMICS: ((8, 16), (13, 7), (21, 8), (41, 14), (50, 4), (50, 16), (66, 1)),
    CELLAR: ((70, 5),),
    CATACOMBS: ((1, 15), (68, 6), (1, 13)),
}
_CELLARS_BACK_DOOR = (52, 5)  # It is there in half the games.
_SHALLOWEST_MINES_END, _ALTERED_BY_CHANCE = 10, 12  # a depth, and squares
_LEAST_LIKENESS, _WORTH_OF_A_DIFFERENCE = 24, 8


class Plan(NamedTuple):
    name: str = ""
    origin: int = 0  # the square of its map's first row and column
    ground: int = 0
    liquid: int = 0
    solid: int = 0
    secret: int = 0  # where a secret door is, or may be
    undiggable: int = 0
    stairs_up: int = 0
    stairs_down: int = 0
    drawbridges: int = 0
    altars: int = 0
    trap_doors: int = 0
    niches: int = 0

    def at(self, x: int, y: int) -> int:
        """By the coordinates of the level's description."""
        return self.origin + grid.square_at(x, y)

    def area(self, left: int, top: int, right: int, bottom: int) -> int:
        x, y = grid.position(self.origin)
        return grid.rectangle(x + left, y + top, x + right, y + bottom)

    def post_of(self, species: str) -> int:
        """As a set: where the level puts this monster, if that is fixed."""
        posts = fixed_level(self.name).monsters if self.name else {}
        named = (number for number, it in enumerate(all_species()) if it.name == species)
        return _squares(posts[number] for number in named if number in posts)


@functools.cache
def plan_named(name: str) -> Plan:
    fixed = fixed_level(name)

    def of(kinds: Container[int]) -> int:
        return _squares(at for at, kind in fixed.terrain.items() if kind in kinds)

    left, top = fixed.corner
    plan = Plan(
        name, grid.square_at(left - 1, top + 1), of(_GROUND), of(_LIQUID), of(_SOLID), of(_SECRET),
        _squares(fixed.undiggable), _squares(fixed.stairs_up),
        _squares(fixed.stairs_down), _squares(fixed.drawbridges),
        _squares(fixed.altars),
        _squares(at for at, kind in fixed.traps.items() if kind == _TRAP_DOOR),
    )  # fmt: skip
    # Until it is seen to be up, a drawbridge is taken to be down.
    gates = plan.drawbridges | grid.beside(plan.drawbridges) & plan.solid
    plan = plan._replace(
        ground=plan.ground | gates, solid=plan.solid & ~gates, liquid=plan.liquid & ~gates
    )
    if name in _HIDDEN_ROOMS:
        walls = grid.beside(plan.area(*_HIDDEN_ROOMS[name])) & plan.solid
        doors = walls & _between(plan.ground, 1) | walls & _between(plan.ground, grid.STRAIGHT[3])
        plan = plan._replace(secret=plan.secret | doors)
    return plan._replace(ground=grid.MAP) if name == "air" else plan


def _squares(positions: Iterable[tuple[int, int]]) -> int:
    return grid.set_of(grid.square_at(x - 1, y + 1) for x, y in positions if x) & grid.MAP


def _between(squares: int, step: int) -> int:
    return squares << step & squares >> step


@functools.cache
def wizards_tower() -> int:
    """Its walls, and all within, on each of the three levels that it takes up."""
    return plan_named(WIZARDS[0]).area(0, 0, 27, 12)


@functools.cache
def mines_end(name: str) -> Plan:
    """It has no name, since the hero fights and flees there as on any other level of the Mines."""
    plan = plan_named(name)
    plan = plan._replace(name="", niches=grid.set_of(plan.at(*at) for at in _NICHES[name]))
    if name == CELLAR:
        return plan._replace(secret=plan.secret | 1 << plan.at(*_CELLARS_BACK_DOOR))
    # A maze is carved through the rock of the catacombs.
    return plan._replace(solid=plan.solid & plan.undiggable) if name == CATACOMBS else plan


def mines_end_named(level: Level) -> str:
    """By its stairs and its walls. Empty for any other level."""
    is_deep = level.branch == MINES and level.depth >= _SHALLOWEST_MINES_END
    if not is_deep or level.squares(Terrain.STAIRS_DOWN):
        return ""
    stairs, walls = level.squares(Terrain.STAIRS_UP), level.squares(Terrain.WALL)
    floor = level.squares(Terrain.FLOOR)
    misfits = {
        name: (walls & plan.ground | floor & plan.solid & plan.undiggable).bit_count()
        for name in _NICHES
        if (plan := mines_end(name)).stairs_up == stairs
    }
    best = min(misfits, key=misfits.__getitem__, default="")
    return best if best and misfits[best] <= _ALTERED_BY_CHANCE else ""


def top_boulders(level: Level) -> int:
    """Where the real ones of Sokoban's top level begin. None once they have been pushed about."""
    layouts = (_squares(fixed_level(name).boulders) for name in ("soko1-1", "soko1-2"))
    return next((it for it in layouts if (it & ~level.boulders).bit_count() <= 2), 0)


def plan_of(belief: Belief, level: Level) -> Plan:
    """An empty one for a level that is random, or not recognised yet."""
    if name := _known_by_place(belief, level):
        return plan_named(name)
    if name := mines_end_named(level):
        return mines_end(name)
    names: tuple[str, ...] = ()
    if level.branch == MAIN_DUNGEON and level.depth >= _SHALLOWEST_MEDUSA:
        names = (*MEDUSAS, "castle")
    elif level.branch == QUEST and level.floor > 4:
        names = (f"{belief.role[:3]}-goal",)
    elif level.branch == GEHENNOM:
        names = _LAIRS
    plan = _known_by_sight(level.terrain, names)
    if level.branch == GEHENNOM and not plan.name and level.hard_rock & wizards_tower():
        return Plan(solid=wizards_tower(), undiggable=wizards_tower())
    return plan


def _known_by_place(belief: Belief, level: Level) -> str | None:
    if level.branch == ENDGAME:
        return level.label.removeprefix("Plane of ").split()[0].lower()
    if level.branch == QUEST:
        part = {1: "strt", 3: "loca", 6: "goal"}.get(level.floor)
        return part and f"{belief.role[:3]}-{part}"
    if level.branch not in (GEHENNOM, TOWER):
        return None
    branch = [other for other in belief.levels if other.branch == level.branch]
    if level.branch == TOWER:
        return f"tower{3 + level.depth - max(other.depth for other in branch)}"
    if level.depth == min(other.depth for other in branch):
        return "valley"
    portal = plan_named(WIZARDS[0]).at(*_WIZARDS_PORTAL)
    for other in branch:
        if other.vibrating and level.depth > other.depth:
            return "sanctum"
        if other.portals >> portal & 1 and 0 <= other.depth - level.depth < len(WIZARDS):
            return WIZARDS[other.depth - level.depth]
    return None


@functools.lru_cache(maxsize=128)
def _known_by_sight(terrain: bytes, names: tuple[str, ...]) -> Plan:
    seen = Level(terrain=terrain)
    ground = seen.squares(*WALKABLE) & ~seen.squares(Terrain.COVERED)
    walls, liquid = seen.squares(Terrain.WALL), seen.squares(Terrain.WATER, Terrain.LAVA)

    def likeness(plan: Plan) -> int:
        """Any maze has much in common with any plan, so only the rest counts."""
        unlike_a_maze = ground & plan.ground & _PILLARS | walls & plan.solid & _CELLS
        alike = 2 * unlike_a_maze.bit_count() + 4 * (liquid & plan.liquid).bit_count()
        different = ground & (plan.solid | plan.liquid) | walls & (plan.ground | plan.liquid)
        different |= liquid & (plan.ground | plan.solid)
        return alike - _WORTH_OF_A_DIFFERENCE * different.bit_count()

    best = max(map(plan_named, names), key=likeness, default=Plan())
    return best if likeness(best) >= _LEAST_LIKENESS else Plan()


def _lattice(parity: int) -> int:
    return _squares((x, y) for x in range(2 + parity, 80, 2) for y in range(parity, 21, 2))


# In a maze these are always floor, and those always wall (mkmaze.c: create_maze).
_CELLS, _PILLARS = _lattice(1), _lattice(0)
