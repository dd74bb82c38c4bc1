"""What each kind of square costs to enter, in half turns (native/engine/play/paths.h)."""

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


def _table(*, rock: int, liquid: int, shut: int, stuck_boulder: int, squeeze: int) -> bytes:
    terrain = dict.fromkeys(OPEN, STEP) | dict.fromkeys(SHUT, shut) | {Terrain.CLOSED_DOOR: 4}
    terrain |= dict.fromkeys(ROCK, rock) | dict.fromkeys(LIQUID, liquid)
    loose_boulder, hostile, peaceful, shop = 6, 3, 6, 20
    return bytes(
        [
            *(terrain.get(kind, _NEVER) for kind in Terrain),
            0,
            *(_TRAPS.get(kind, 10) for kind in TrapKind),
            *(loose_boulder, stuck_boulder, hostile, peaceful, shop, squeeze),
        ]
    )


_TABLES = {
    (can_wish, slim): _table(
        rock=5 if can_wish else _NEVER,
        liquid=3 if can_wish else _NEVER,
        shut=5,
        stuck_boulder=6 if can_wish else 120,
        squeeze=0 if slim else _NEVER,
    )
    for can_wish in (False, True)
    for slim in (False, True)
}


def costs_for(*, can_wish: bool, load: int) -> bytes:
    """Wishes bring wands and levitation."""
    return _TABLES[can_wish, load <= WIDEST_LOAD]
