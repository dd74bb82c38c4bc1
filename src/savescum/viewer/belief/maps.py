"""The believed map and the true one, drawn in the same symbols, with a verdict on each square."""

import functools
from typing import NamedTuple

from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.squares import in_game, on_screen
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import State, TrapKind
from savescum.engine.views import Terrain as Ground
from savescum.engine.views.squares import ROWS
from savescum.nethack.monsters import all_species
from savescum.seeing import grid
from savescum.seeing.screen.symbols import BLUE, BROWN, CYAN, GRAY, MAGENTA, RED, WHITE, Terrain
from savescum.seeing.terminal import BRIGHT, COLUMNS
from savescum.viewer.belief.places import TREASURES, lying_at, true_stairs, vibrating_square
from savescum.viewer.belief.verdict import Verdict

_YELLOW = BROWN + BRIGHT
# One that has only been felt, or warned of.
_ANY_CREATURE = "I012345"


class _Cell(NamedTuple):
    symbol: str
    color: int = GRAY


_HERO, _TRAP = _Cell("@", WHITE), _Cell("^", CYAN)
_PORTAL, _VIBRATING = _Cell("^", MAGENTA + BRIGHT), _Cell("~", MAGENTA)
_TREASURES = dict(zip(TREASURES, (_Cell(symbol, _YELLOW) for symbol in '((+"'), strict=True))
_LOOKS = {terrain: _Cell(chr(terrain)) for terrain in Terrain} | {
    Terrain.OPEN_DOOR: _Cell("'", BROWN), Terrain.CLOSED_DOOR: _Cell("+", BROWN),
    Terrain.STAIRS_UP: _Cell("<", WHITE), Terrain.STAIRS_DOWN: _Cell(">", WHITE),
    Terrain.FOUNTAIN: _Cell("{", BLUE + BRIGHT), Terrain.THRONE: _Cell("\\", _YELLOW),
    Terrain.GRAVE: _Cell("|", WHITE), Terrain.WATER: _Cell("}", BLUE),
    Terrain.LAVA: _Cell("}", RED), Terrain.BARRIER: _Cell("#", CYAN),
}  # fmt: skip
# What a belief would call each, having seen it for what it is. The rest are floor.
_CALLED: dict[int, Terrain] = {
    **dict.fromkeys(range(Ground.VERTICAL_WALL, Ground.DRAWBRIDGE_WALL), Terrain.WALL),
    **dict.fromkeys((Ground.STONE, Ground.AIR), Terrain.UNSEEN),
    **dict.fromkeys((Ground.POOL, Ground.MOAT, Ground.WATER), Terrain.WATER),
    **dict.fromkeys((Ground.DRAWBRIDGE_WALL, Ground.TREE, Ground.IRON_BARS), Terrain.BARRIER),
    **dict.fromkeys((Ground.CORRIDOR, Ground.SINK, Ground.CLOUD), Terrain.CORRIDOR),
    **dict.fromkeys((Ground.CLOSED_DOOR, Ground.LOCKED_DOOR), Terrain.CLOSED_DOOR),
    Ground.SECRET_DOOR: Terrain.CLOSED_DOOR, Ground.SECRET_CORRIDOR: Terrain.CORRIDOR,
    Ground.RAISED_DRAWBRIDGE: Terrain.WATER, Ground.LAVA: Terrain.LAVA,
    Ground.FOUNTAIN: Terrain.FOUNTAIN, Ground.THRONE: Terrain.THRONE, Ground.GRAVE: Terrain.GRAVE,
    Ground.ALTAR: Terrain.ALTAR, Ground.OPEN_DOOR: Terrain.OPEN_DOOR,
}  # fmt: skip
# Kinds of ground past the game's own, which does not say where stairs lead.
_UP, _DOWN = len(Ground), len(Ground) + 1
_CALLED |= {_UP: Terrain.STAIRS_UP, _DOWN: Terrain.STAIRS_DOWN}
# The Planes of Air and Water draw all that is out of sight as cloud or water.
_DISGUISES = (
    (Terrain.WALL, Ground.SECRET_DOOR), (Terrain.CORRIDOR, Ground.AIR), (Terrain.WATER, Ground.AIR),
)  # fmt: skip
_SIDE_WALLS = (Ground.VERTICAL_WALL, Ground.LEFT_T_WALL, Ground.RIGHT_T_WALL)

_Things = dict[int, _Cell]
_Square = tuple[_Cell, _Cell, Verdict]


def maps_of(believed: ScreenSituation, true: Situation) -> tuple[list[str], list[str]]:
    """A row is 80 symbols, then their colours, then their verdicts, each as `0` plus its number."""
    known, ground = believed.belief.level.terrain, bytearray(true.level.terrain)
    for stairs, way in zip(true_stairs(true), (_UP, _DOWN), strict=True):
        for square in stairs:
            ground[square] = way
    supposed = {
        c.square: _Cell(c.symbol, c.color % (2 * BRIGHT)) for c in believed.belief.creatures
    }
    species = all_species()
    real = {
        on_screen(monster.square): _Cell((kind := species[monster.species]).symbol, kind.color)
        for monster in State(true.snapshot).monsters
        if monster.square >= ROWS  # A vault's guard waits off the map.
    }
    # The list of monsters has only the head of a long worm.
    real |= {
        at: it
        for at, it in supposed.items()
        if it.symbol == "~" and at not in real and true.monster_on(in_game(at))
    }
    layers = [
        (_fixtures(believed), _fixtures(true)),
        (supposed, real),
        ({believed.belief.square: _HERO}, {on_screen(true.hero.square): _HERO}),
    ]
    things: list[list[tuple[int, _Cell | None, _Cell | None]]] = [[] for _ in range(ROWS)]
    for ours, theirs in layers:
        for square in sorted(ours.keys() | theirs.keys()):
            x, y = grid.position(square)
            things[y - 1].append((x, ours.get(square), theirs.get(square)))
    pairs = [
        _rows(known[at : at + COLUMNS], bytes(ground[ROWS + y :: ROWS]), tuple(things[y]))
        for y, at in enumerate(range(grid.FIRST, grid.END, COLUMNS))
    ]
    return [ours for ours, _ in pairs], [theirs for _, theirs in pairs]


def _fixtures(view: Situation) -> _Things:
    found = dict.fromkeys(view.traps(), _TRAP)
    found |= dict.fromkeys(view.traps(TrapKind.MAGIC_PORTAL), _PORTAL)
    found[vibrating_square(view)] = _VIBRATING
    found |= {lying_at(view, treasure): cell for treasure, cell in _TREASURES.items()}
    return {on_screen(square): cell for square, cell in found.items() if square}


@functools.lru_cache(maxsize=1024)
def _rows(
    known: bytes, ground: bytes, things: tuple[tuple[int, _Cell | None, _Cell | None], ...]
) -> tuple[str, str]:
    """A thing is a column, what is believed to be there, and what is. The last is on top."""
    squares = list(map(_compared, known, ground + bytes([Ground.STONE])))
    for x, supposed, real in things:
        ours, theirs, verdict = squares[x]
        if supposed and real:
            fits = supposed.symbol in real.symbol + _ANY_CREATURE
            verdict = Verdict.RIGHT if fits else Verdict.WRONG
        else:
            verdict = Verdict.WRONG if supposed else max(verdict, Verdict.UNKNOWN)
        squares[x] = supposed or ours, real or theirs, verdict
    believed, true, verdicts = zip(*squares, strict=True)
    return _text(believed, verdicts), _text(true, verdicts)


@functools.cache
def _compared(known: int, ground: int) -> _Square:
    believed, true = Terrain(known), _CALLED.get(ground, Terrain.FLOOR)
    is_hidden = (believed, ground) in _DISGUISES
    if believed == true or (believed == Terrain.FLOOR and ground == Ground.AIR):
        verdict = Verdict.RIGHT
    elif is_hidden or believed in (Terrain.UNSEEN, Terrain.COVERED):
        verdict = Verdict.UNKNOWN
    else:
        verdict = Verdict.WRONG
    # A belief does not say which way a wall runs, and the map is easier to read with it.
    wall = {Terrain.WALL: _Cell("|" if ground in _SIDE_WALLS else "-")}
    return wall.get(believed, _LOOKS[believed]), wall.get(true, _LOOKS[true]), verdict


def _text(cells: tuple[_Cell, ...], verdicts: tuple[Verdict, ...]) -> str:
    symbols, colors = zip(*cells, strict=True)
    return "".join(symbols) + bytes(ord("0") + code for code in colors + verdicts).decode()
