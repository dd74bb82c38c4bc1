"""The current level's map and traps."""

import enum
from typing import NamedTuple

from savescum.engine.views.squares import position_of, square_at


class Terrain(enum.IntEnum):
    """The game's terrain types (rm.h), with doors told apart by their state."""

    STONE = 0
    VERTICAL_WALL = enum.auto()
    HORIZONTAL_WALL = enum.auto()
    TOP_LEFT_CORNER = enum.auto()
    TOP_RIGHT_CORNER = enum.auto()
    BOTTOM_LEFT_CORNER = enum.auto()
    BOTTOM_RIGHT_CORNER = enum.auto()
    CROSS_WALL = enum.auto()
    UP_T_WALL = enum.auto()
    DOWN_T_WALL = enum.auto()
    LEFT_T_WALL = enum.auto()
    RIGHT_T_WALL = enum.auto()
    DRAWBRIDGE_WALL = enum.auto()
    TREE = enum.auto()
    SECRET_DOOR = enum.auto()
    SECRET_CORRIDOR = enum.auto()
    POOL = enum.auto()
    MOAT = enum.auto()
    WATER = enum.auto()
    RAISED_DRAWBRIDGE = enum.auto()
    LAVA = enum.auto()
    IRON_BARS = enum.auto()
    DOORWAY = enum.auto()
    CORRIDOR = enum.auto()
    FLOOR = enum.auto()
    STAIRS = enum.auto()
    LADDER = enum.auto()
    FOUNTAIN = enum.auto()
    THRONE = enum.auto()
    SINK = enum.auto()
    GRAVE = enum.auto()
    ALTAR = enum.auto()
    ICE = enum.auto()
    LOWERED_DRAWBRIDGE = enum.auto()
    AIR = enum.auto()
    CLOUD = enum.auto()
    OPEN_DOOR = enum.auto()
    CLOSED_DOOR = enum.auto()
    LOCKED_DOOR = enum.auto()


class TrapKind(enum.IntEnum):
    """trap.h: trap_types"""

    ARROW = 1
    DART = enum.auto()
    FALLING_ROCK = enum.auto()
    SQUEAKY_BOARD = enum.auto()
    BEAR = enum.auto()
    LAND_MINE = enum.auto()
    ROLLING_BOULDER = enum.auto()
    SLEEPING_GAS = enum.auto()
    RUST = enum.auto()
    FIRE = enum.auto()
    PIT = enum.auto()
    SPIKED_PIT = enum.auto()
    HOLE = enum.auto()
    TRAP_DOOR = enum.auto()
    TELEPORTER = enum.auto()
    LEVEL_TELEPORTER = enum.auto()
    MAGIC_PORTAL = enum.auto()
    WEB = enum.auto()
    STATUE = enum.auto()
    MAGIC = enum.auto()
    ANTI_MAGIC = enum.auto()
    POLYMORPH = enum.auto()
    VIBRATING_SQUARE = enum.auto()


class Trap(NamedTuple):
    square: int
    kind: TrapKind
    seen: bool

    @property
    def position(self) -> tuple[int, int]:
        return position_of(self.square)


class Level(NamedTuple):
    """A staircase or other feature that the level lacks has the square 0."""

    terrain: bytes  # one Terrain value for each square
    allows_teleport: bool
    hard_floor: bool
    stairs_up: int
    stairs_down: int
    branch_stairs: int
    vibrating_square: int

    def terrain_at(self, x: int, y: int) -> Terrain:
        return Terrain(self.terrain[square_at(x, y)])

    def squares_of(self, terrain: Terrain) -> tuple[int, ...]:
        found = [self.terrain.find(terrain)]
        while found[-1] >= 0:
            found.append(self.terrain.find(terrain, found[-1] + 1))
        return tuple(found[:-1])
