"""The dungeon as it is believed to be, and the levels whose maps every player knows."""

import functools
from types import MappingProxyType

from savescum.ascent.screen.lore import Layout
from savescum.ascent.screen.squares import at_position
from savescum.engine.views.dungeon import Branch, Dungeon, branch_of
from savescum.engine.views.level import Terrain as Ground
from savescum.engine.views.level import TrapKind
from savescum.engine.views.names import names
from savescum.nethack.fixed_levels import fixed_level
from savescum.nethack.quests import QUESTS
from savescum.seeing import grid
from savescum.seeing.level import GEHENNOM, MINES, SOKOBAN, Level
from savescum.seeing.screen.symbols import Terrain

# Floor 0 of each branch, in the order of dat/dungeon.def.
MAIN, HELL, MINE, QUEST, PUZZLE, FORT, TOWER, PLANES = range(0, 8 << 8, 1 << 8)
HOME, ASTRAL, WATER, AIR = QUEST + 1, PLANES + 1, PLANES + 2, PLANES + 4
FIRE_TRAP_COLOR = 9

_PLANES = ("astral", "water", "fire", "air", "earth")
_SHOWN_AS: dict[int, Terrain] = {
    **dict.fromkeys(range(Ground.VERTICAL_WALL, Ground.TREE), Terrain.WALL),
    **dict.fromkeys((Ground.POOL, Ground.MOAT, Ground.WATER), Terrain.WATER),
    **dict.fromkeys((Ground.TREE, Ground.IRON_BARS), Terrain.BARRIER),
    **dict.fromkeys((Ground.STONE, Ground.SECRET_CORRIDOR), Terrain.UNSEEN),
    Ground.SECRET_DOOR: Terrain.WALL,
    Ground.LAVA: Terrain.LAVA,
    Ground.DOORWAY: Terrain.CLOSED_DOOR,
}


@functools.lru_cache(maxsize=256)
def dungeon_for(role: str, layout: Layout) -> Dungeon:
    castle, quest_from, tower_from = layout.castle, layout.quest_from, layout.tower_from
    mines_from = layout.mines_from
    branches = (
        Branch("The Dungeons of Doom", castle, 1, 0, 1),
        Branch(GEHENNOM, layout.gehennom_floors, castle + 1, castle, HELL + 1),
        Branch("The Gnomish Mines", layout.mines_floors, mines_from + 1, mines_from, MINE + 1),
        Branch("The Quest", layout.quest_floors, quest_from, quest_from, HOME),
        Branch(SOKOBAN, 4, layout.sokoban_from - 4, layout.sokoban_from, PUZZLE + 4),
        Branch("Fort Ludios", 1, 18, 18, FORT + 1),
        Branch("Vlad's Tower", 3, castle + tower_from - 3, HELL + tower_from, TOWER + 3),
        Branch("The Elemental Planes", 6, -5, 1, PLANES + 5),
    )
    special = {
        "minetn": MINE + layout.minetown,
        "minend": MINE + layout.mines_floors,
        "soko4": PUZZLE + 4,
        "medusa": layout.medusa,
        "castle": castle,
        "valley": HELL + 1,
        "wizard1": HELL + layout.wizard,
        "sanctum": HELL + layout.gehennom_floors,
        "tower1": TOWER + 1,
        f"{role.title()}-strt": HOME,
        f"{role.title()}-goal": QUEST + layout.quest_floors,
    } | {name: PLANES + floor for floor, name in enumerate(_PLANES, 1)}
    leader, nemesis = (names().species_numbers[name] for name in QUESTS[role][:2])
    return Dungeon(branches, MappingProxyType(special), leader, nemesis)


def number_of(level: Level, layout: Layout) -> int:
    """The level as the game numbers it."""
    if level.label.startswith("Home"):
        return QUEST + int(level.label.split()[1])
    if (plane := level.label.split()[0].lower()) in _PLANES:
        return PLANES + _PLANES.index(plane) + 1
    if level.branch == GEHENNOM:
        return HELL + level.depth - layout.castle
    if level.branch == MINES:
        return MINE + level.depth - layout.mines_from
    if level.branch == "Vlad's Tower":
        return TOWER + level.depth - (layout.castle + layout.tower_from - 4)
    if level.branch == SOKOBAN:
        return PUZZLE + 5 + level.depth - layout.sokoban_from
    return level.depth or FORT + 1


def fixed_name(number: int, dungeon: Dungeon) -> str | None:
    """The name of a level that is known by its place alone."""
    if branch_of(number) == branch_of(PLANES):
        return _PLANES[number - PLANES - 1]
    known = (name for name, at in dungeon.special_levels.items() if at == number)
    return next((n for n in known if n in ("sanctum", "tower1") or n.endswith("-strt")), None)


def is_astral(level: Level) -> bool:
    return level.label.startswith("Astral")


def is_the_wizards(level: Level) -> bool:
    """Given its magic map."""
    moat = _squares_with("wizard1", Ground.MOAT)
    water = level.squares(Terrain.WATER)
    # To one with telepathy, eels hide some of it.
    return not water & ~moat and 2 * water.bit_count() > moat.bit_count()


def secret_ways(name: str) -> int:
    return _squares_with(name, Ground.SECRET_DOOR, Ground.SECRET_CORRIDOR)


@functools.cache
def _squares_with(name: str, *grounds: Ground) -> int:
    terrain = fixed_level(name).terrain
    return grid.set_of(at_position(at) for at, kind in terrain.items() if kind in grounds)


def with_fixed_map(level: Level, name: str) -> Level:
    """What has been seen stands."""
    fixed, terrain = fixed_level(name), bytearray(level.terrain)
    if name == "air":  # It reaches past its map (mkmaze.c: setup_waterlevel).
        for square in grid.members(level.squares(Terrain.UNSEEN)):
            terrain[square] = Terrain.FLOOR
    for position, ground in fixed.terrain.items():
        if terrain[square := at_position(position)] == Terrain.UNSEEN:
            terrain[square] = _SHOWN_AS.get(ground, Terrain.FLOOR)
    for square in map(at_position, fixed.altars):
        terrain[square] = Terrain.ALTAR
    fires = (at for at, kind in fixed.traps.items() if kind == TrapKind.FIRE)
    return level.replace(
        terrain=bytes(terrain),
        seen_closely=grid.MAP,
        hard_rock=grid.set_of(map(at_position, fixed.undiggable)) & grid.MAP,
        traps={**dict.fromkeys(map(at_position, fires), FIRE_TRAP_COLOR), **level.traps},
    )
