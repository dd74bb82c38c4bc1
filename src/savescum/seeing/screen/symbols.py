"""What a character of some colour on the map stands for (drawing.c: defsyms, def_oc_syms)."""

import enum
import functools

from savescum.seeing.terminal import INVERSE

RED, GREEN, BROWN, BLUE, MAGENTA, CYAN, GRAY, DARK_GRAY = range(1, 9)
WHITE = 15


class Terrain(enum.IntEnum):
    """Each value is a character, so that a remembered map is readable text."""

    UNSEEN = ord(" ")
    COVERED = ord("?")  # never seen without something on it
    FLOOR = ord(".")
    CORRIDOR = ord("#")
    WALL = ord("|")
    OPEN_DOOR = ord("'")
    CLOSED_DOOR = ord("+")
    STAIRS_UP = ord("<")
    STAIRS_DOWN = ord(">")
    ALTAR = ord("_")
    FOUNTAIN = ord("{")
    THRONE = ord("\\")
    GRAVE = ord("G")
    WATER = ord("}")
    LAVA = ord("L")
    BARRIER = ord("B")  # a tree, iron bars or a raised drawbridge


class Cover(enum.Enum):
    CREATURE = enum.auto()
    OBJECT = enum.auto()
    BOULDER = enum.auto()
    TRAP = enum.auto()


OBJECT_NAMES = {
    ")": "weapon", "[": "armor", "=": "ring", '"': "amulet", "(": "tool", "%": "food",
    "!": "potion", "?": "scroll", "+": "spellbook", "/": "wand", "$": "gold", "*": "gem or rock",
    "`": "boulder", "0": "iron ball", "_": "iron chain",
}  # fmt: skip
_PLAIN = {chr(terrain): terrain for terrain in Terrain if chr(terrain) in " .<>{\\"}
# drawing.c: init_r_symbols, def_r_oc_syms. Its `%` is either staircase.
_ROGUE: dict[str, Terrain | Cover] = {
    "+": Terrain.OPEN_DOOR, "%": Terrain.STAIRS_DOWN, ":": Cover.OBJECT, "]": Cover.OBJECT,
}  # fmt: skip


@functools.cache
def meaning(symbol: str, color: int, rogue_level: bool = False) -> Terrain | Cover:
    color %= INVERSE
    if rogue_level and symbol in _ROGUE:
        return _ROGUE[symbol]
    match symbol:
        case "|" | "-" if color == BROWN:
            return Terrain.OPEN_DOOR
        case "|" if color == WHITE:
            return Terrain.GRAVE
        case "|" | "-":
            return Terrain.WALL
        case "+" if color == BROWN:
            return Terrain.CLOSED_DOOR
        case "#":
            return Terrain.BARRIER if color in (GREEN, CYAN, BROWN) else Terrain.CORRIDOR
        case "}":
            return Terrain.LAVA if color == RED else Terrain.WATER
        case "_" if color != CYAN:
            return Terrain.ALTAR
        case "^":
            return Cover.TRAP
        case '"' if color == GRAY:
            return Cover.TRAP
        case "~" if color == MAGENTA:
            return Terrain.FLOOR  # the vibrating square
        case "`" | "0" if color != CYAN:
            return Cover.BOULDER
        case "0":
            return Cover.OBJECT  # Warnings begin at 1 (allmain.c: newgame).
    if symbol in _PLAIN:
        return _PLAIN[symbol]
    return Cover.CREATURE if symbol.isalnum() or symbol in "@&';:~]" else Cover.OBJECT
