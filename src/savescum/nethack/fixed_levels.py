"""The levels that are laid out the same in every game, read from nle's data file."""

import functools
import struct
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from savescum.nethack.installed import game_library

Position = tuple[int, int]  # the game's x and y

# sp_lev.h: opcode_defs, and the types of what is pushed
_MONSTER, _OBJECT, _ALTAR, _TRAP, _NON_DIGGABLE, _MAP, _PUSH = 2, 3, 10, 14, 20, 23, 40
_STAIRS, _DRAWBRIDGE = (8, 9), 18
_NOTHING, _NUMBER, _COORDINATE, _REGION, _SPECIES, _KIND = 0, 1, 4, 5, 7, 8
_TEXTS = (2, 3, 9)
_RANDOM_COORDINATE = 1 << 24
_HEADER_BYTES = 40  # global.h: version_info
_ROWS, _LAST_MAZE_X, _LAST_MAZE_Y = 21, 78, 20
_TERRAIN_TYPES = 36  # rm.h: MAX_TYPE
# A crosswall only bounds a region, and ends as floor (sp_lev.c: remove_boundary_syms).
_BECOMES = {7: 24}


class FixedLevel(NamedTuple):
    """What the level's description places itself. Chance adds to it, and may alter a little."""

    terrain: Mapping[Position, int]  # rm.h: levl_typ_types
    undiggable: frozenset[Position]
    monsters: Mapping[int, Position]  # the first of each species, by its place in the table
    altars: tuple[Position, ...]
    traps: Mapping[Position, int]  # trap.h: trap_types
    corner: Position
    stairs_up: tuple[Position, ...]  # ladders too
    stairs_down: tuple[Position, ...]
    drawbridges: tuple[Position, ...]
    boulders: tuple[Position, ...]


@functools.cache
def fixed_level(name: str) -> FixedLevel:
    """By its name in dat/dungeon.def. Only its first map is read."""
    terrain: dict[Position, int] = {}
    undiggable: set[Position] = set()
    monsters: dict[int, Position] = {}
    altars, traps, drawbridges, boulders = [], {}, [], []
    stairs: tuple[list[Position], ...] = [], []
    left = top = 0
    for opcode, pushed in _instructions(_data_file(f"{name}.lev")):
        last = dict(pushed)
        packed = last.get(_COORDINATE, _RANDOM_COORDINATE)
        if opcode == _MAP and not terrain:
            (_, cells), (_, height), (_, width) = pushed[-3:]
            assert isinstance(cells, bytes)
            assert isinstance(height, int)
            assert isinstance(width, int)
            left, top = _corner(packed, width, height)
            for index, cell in enumerate(cells):
                if cell <= _TERRAIN_TYPES:
                    terrain[left + index % width, top + index // width] = _BECOMES.get(
                        cell - 1, cell - 1
                    )
        elif opcode == _NON_DIGGABLE and isinstance(region := last.get(_REGION), int):
            x1, y1, x2, y2 = region.to_bytes(4, "little")
            undiggable |= {
                (left + x, top + y) for x in range(x1, x2 + 1) for y in range(y1, y2 + 1)
            }
        elif isinstance(packed, int) and not packed & _RANDOM_COORDINATE:
            position = left + (packed & 0xFF), top + (packed >> 16 & 0xFF)
            if opcode == _MONSTER and isinstance(species := last.get(_SPECIES), int):
                monsters.setdefault((species >> 8 & 0xFFFF) - 10, position)
            elif opcode == _OBJECT and isinstance(kind := last.get(_KIND), int):
                boulders += [position] * (kind & 0xFF == ord("`"))
            elif opcode == _ALTAR:
                altars.append(position)
            elif opcode == _TRAP and isinstance(kind := last.get(_NUMBER), int):
                traps[position] = kind
            elif opcode in _STAIRS:
                stairs[bool(last.get(_NUMBER))].append(position)
            elif opcode == _DRAWBRIDGE:
                drawbridges.append(position)
    return FixedLevel(
        terrain, frozenset(undiggable), monsters, tuple(altars), traps, (left, top),
        tuple(stairs[True]), tuple(stairs[False]), tuple(drawbridges), tuple(boulders),
    )  # fmt: skip


def _corner(alignment: int | bytes, width: int, height: int) -> Position:
    """sp_lev.c: spo_map"""
    assert isinstance(alignment, int)
    room = _LAST_MAZE_X - 2 - width
    lefts = {1: 1, 2: 2 + room // 4, 3: 2 + int(room / 2), 4: 2 + room * 3 // 4, 5: room + 1}
    tops = {1: 3, 3: 2 + int((_LAST_MAZE_Y - 2 - height) / 2), 5: _LAST_MAZE_Y - height - 1}
    left, top = lefts[alignment & 0xFF] | 1, tops[alignment >> 16 & 0xFF] | 1
    return left, (0 if height == _ROWS else top - 2) if top + height > _ROWS else top


def _instructions(code: bytes) -> Iterator[tuple[int, list[tuple[int, int | bytes]]]]:
    """Each opcode, with the types and values pushed for it (sp_lev.c: sp_level_loader)."""
    (count,), at = struct.unpack_from("q", code, _HEADER_BYTES), _HEADER_BYTES + 8
    pushed: list[tuple[int, int | bytes]] = []
    for _ in range(count):
        (opcode,), at = struct.unpack_from("i", code, at), at + 4
        if opcode != _PUSH:
            yield opcode, pushed
            pushed = []
            continue
        kind, at = code[at], at + 1
        if kind in _TEXTS:
            (size,), at = struct.unpack_from("i", code, at), at + 4
            pushed.append((kind, code[at : at + size]))
            at += size
        elif kind != _NOTHING:
            pushed.append((kind, struct.unpack_from("q", code, at)[0]))
            at += 8


def _data_file(name: str) -> bytes:
    """From the start of a file in the library to the library's end (dlb.c: readlibdir)."""
    library = _library()
    start = library.index(f"\nn{name} ".encode())
    return library[int(library[start : start + 60].split()[1]) :]


@functools.cache
def _library() -> bytes:
    return (game_library().parent / "nethackdir/nhdat").read_bytes()
