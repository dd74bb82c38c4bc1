"""Bring a level's map up to date with the squares that changed on the screen."""

from typing import NamedTuple

from savescum.seeing import grid
from savescum.seeing.level import Level, without
from savescum.seeing.screen.display import Display
from savescum.seeing.screen.symbols import Cover, Terrain, meaning
from savescum.seeing.terminal import INVERSE

_AMBIGUOUS = frozenset((Terrain.CLOSED_DOOR, Terrain.STAIRS_UP))
_NO_SIGN_OF_GROUND = "12345XE"  # warnings, and those who pass through rock
_ANY = bytes([0] + [1] * 255)


class Charted(NamedTuple):
    """The screen last read into the map. Two large integers compare far quicker than a loop."""

    text: int = int.from_bytes(b" " * grid.END)
    colors: int = 0
    occupied: int = 0  # the squares that show a creature, or a statue of one


def chart(level: Level, last: Charted, display: Display) -> tuple[Level, Charted]:
    """The hero is at the cursor."""
    text, colors, rogue_level = display.text, display.colors, display.on_rogue_level
    shown = int.from_bytes(text[: grid.END].encode("latin-1")), int.from_bytes(colors[: grid.END])
    changed = (shown[0] ^ last.text | shown[1] ^ last.colors).to_bytes(grid.END).translate(_ANY)
    occupied, square = last.occupied, grid.FIRST - 1
    # A new map, or a turn among clouds, changes hundreds of squares that have nothing on them.
    marks = level.boulders | level.statues | level.blocked | level.locked | occupied
    known, plain = level.terrain, []
    while (square := changed.find(1, square + 1)) > 0:
        is_marked = marks >> square & 1 or square in level.objects or square in level.traps
        if is_marked:
            occupied &= ~(1 << square)
        if text[square] == " ":
            continue
        seen = meaning(text[square], colors[square], rogue_level)
        if (
            type(seen) is Terrain
            and not is_marked
            and seen not in _AMBIGUOUS
            and known[square] not in _AMBIGUOUS
        ):
            plain.append((square, seen))
        else:
            level = _see(level, square, seen, display)
            occupied |= (seen is Cover.CREATURE) << square
    if plain:
        terrain = bytearray(level.terrain)
        for square, kind in plain:
            terrain[square] = kind
        level = level.replace(terrain=bytes(terrain))
    return _stand(level, display.cursor), Charted(*shown, occupied)


def _stand(level: Level, hero: int) -> Level:
    if not level.visited >> hero & 1:
        level = level.replace(visited=level.visited | 1 << hero)
    if level.terrain[hero] == Terrain.CLOSED_DOOR:
        return level.with_terrain(hero, Terrain.OPEN_DOOR)
    if level.terrain[hero] in (Terrain.UNSEEN, Terrain.WALL):
        return level.with_terrain(hero, Terrain.COVERED)
    return level


def _see(level: Level, square: int, seen: Terrain | Cover, display: Display) -> Level:
    known, bit = level.terrain[square], 1 << square
    if level.boulders & bit and seen is not Cover.BOULDER:
        level = level.replace(boulders=level.boulders ^ bit, blocked=level.blocked & ~bit)
    if seen is Terrain.CLOSED_DOOR and known == Terrain.FLOOR:
        seen = Cover.OBJECT  # a brown spellbook
    if isinstance(seen, Terrain):
        if not (known == Terrain.STAIRS_UP and display.on_rogue_level):
            level = level.with_terrain(square, seen)
        if level.statues & bit or square in level.traps:
            level = level.replace(statues=level.statues & ~bit, traps=without(level.traps, square))
        return level.without_objects(square)
    if known == Terrain.UNSEEN and display.text[square] not in _NO_SIGN_OF_GROUND:
        is_fish = display.text[square] == ";"
        level = level.with_terrain(square, Terrain.WATER if is_fish else Terrain.COVERED)
    elif known == Terrain.CLOSED_DOOR:
        level = level.with_terrain(square, Terrain.OPEN_DOOR)
    if seen is Cover.BOULDER:
        return level.replace(boulders=level.boulders | bit)
    if seen is Cover.TRAP:
        traps = {**level.traps, square: display.colors[square] % INVERSE}
        return level.replace(traps=traps).without_objects(square)
    if seen is Cover.OBJECT and (old := level.objects.get(square)) != display.text[square]:
        # A pile that was read from above, with no symbol, is the one that now shows.
        piles = level.piles if old == "" else without(level.piles, square)
        return level.replace(objects={**level.objects, square: display.text[square]}, piles=piles)
    return level
