"""What each kind of square costs to enter, in half turns (native/engine/play/paths.h)."""

import functools

from savescum.ascent.tactics.source import Abilities
from savescum.engine.views import Terrain, TrapKind

STEP = 2
_NEVER = 255
# Any more does not fit through a diagonal gap (hack.c: cant_squeeze_thru).
WIDEST_LOAD = 600

ROCK = frozenset(range(Terrain.STONE, Terrain.DRAWBRIDGE_WALL)) | {Terrain.TREE}
LIQUID = frozenset(
    (Terrain.POOL, Terrain.MOAT, Terrain.WATER, Terrain.LAVA, Terrain.RAISED_DRAWBRIDGE)
)
SHUT = frozenset((Terrain.SECRET_DOOR, Terrain.SECRET_CORRIDOR, Terrain.LOCKED_DOOR))
OPEN = frozenset(range(Terrain.DOORWAY, Terrain.CLOSED_DOOR))

_TRAPS = {
    TrapKind.SQUEAKY_BOARD: 2,
    TrapKind.VIBRATING_SQUARE: 0,
    TrapKind.FIRE: 30,
    TrapKind.BEAR: 40,
    TrapKind.PIT: 40,
    TrapKind.SPIKED_PIT: 40,
    TrapKind.WEB: 40,
    TrapKind.LAND_MINE: 40,
    TrapKind.SLEEPING_GAS: 40,
    TrapKind.HOLE: 200,
    TrapKind.TRAP_DOOR: 200,
    TrapKind.TELEPORTER: 200,
    TrapKind.LEVEL_TELEPORTER: 200,
    TrapKind.POLYMORPH: 200,
    TrapKind.MAGIC_PORTAL: _NEVER,
}


def costs_for(can: Abilities, load: int, *, is_meek: bool = False) -> bytes:
    """The meek have no way to shift a monster, and go round."""
    return _table(can, load <= WIDEST_LOAD, is_meek)


@functools.cache
def _table(can: Abilities, slim: bool, is_meek: bool) -> bytes:
    terrain = dict.fromkeys(OPEN, STEP) | dict.fromkeys(SHUT, 5) | {Terrain.CLOSED_DOOR: 4}
    terrain |= dict.fromkeys(ROCK, 5 if can.dig else _NEVER)
    terrain |= dict.fromkeys(LIQUID, 3 if can.levitate else _NEVER)
    stuck_boulder, squeeze = 6 if can.banish else 120, 0 if slim else _NEVER
    loose_boulder, hostile, peaceful, shop = 6, 60 if is_meek else 3, 6, 20
    return bytes(
        [
            *(terrain.get(kind, _NEVER) for kind in Terrain),
            0,
            *(_TRAPS.get(kind, 10) for kind in TrapKind),
            *(loose_boulder, stuck_boulder, hostile, peaceful, shop, squeeze),
        ]
    )
