"""The constant tables of nle's NetHack library.

nle's bindings leave out attacks, damage and armour class, so the tables are read directly. This
copy of the library never plays, and so holds no game's secrets.
"""

import ctypes
import functools
import os
import shutil
from ctypes import c_byte, c_char, c_char_p, c_short, c_ubyte, c_uint, c_ulong, c_ushort
from typing import Any

from savescum.nethack.installed import game_library
from savescum.support.memory_files import create_memory_file
from savescum.support.scratch import writing_scratch


class Permonst(ctypes.Structure):
    """permonst.h"""

    _fields_ = (
        ("name", c_char_p), ("symbol", c_byte), ("level", c_byte), ("speed", c_byte),
        ("ac", c_byte), ("mr", c_byte), ("alignment", c_byte), ("geno", c_ushort),
        ("attacks", c_ubyte * 4 * 6), ("weight", c_ushort), ("nutrition", c_ushort),
        ("sound", c_ubyte), ("size", c_ubyte), ("resists", c_ubyte), ("conveys", c_ubyte),
        ("flags1", c_ulong), ("flags2", c_ulong), ("flags3", c_ushort),
        ("difficulty", c_ubyte), ("color", c_ubyte),
    )  # fmt: skip


class Objclass(ctypes.Structure):
    """objclass.h"""

    _fields_ = (
        ("indices", c_short * 2), ("called", c_char_p), ("flags", c_uint, 8), ("big", c_uint, 1),
        ("tough", c_uint, 1), ("direction", c_uint, 2), ("material", c_uint, 5),
        ("spare", c_uint, 7), ("subtype", c_uint, 8), ("property", c_ubyte), ("group", c_byte),
        ("delay", c_byte), ("color", c_ubyte), ("chance", c_short), ("weight", c_ushort),
        ("cost", c_short), ("small_damage", c_byte), ("large_damage", c_byte),
        ("bonus", c_byte), ("level", c_byte), ("nutrition", c_ushort),
    )  # fmt: skip


class Objdescr(ctypes.Structure):
    """objclass.h"""

    _fields_ = (("name", c_char_p), ("appearance", c_char_p))


class ClassSym(ctypes.Structure):
    """objclass.h"""

    _fields_ = (("symbol", c_char), ("name", c_char_p), ("explanation", c_char_p))


def table(name: str, row: type[ctypes.Structure]) -> Any:
    """A C array, which does not know its own length."""
    return ctypes.pointer(row.in_dll(_library(), name))


@functools.cache
def _library() -> ctypes.CDLL:
    # Loading the file itself would give the copy that the engine plays in, with its shuffled items.
    # The descriptor stays open, so that no later library is taken for this one by its name.
    copy = f"/proc/{os.getpid()}/fd/{create_memory_file('libnethack.so')}"
    library = game_library()
    with writing_scratch("memory"):
        shutil.copyfile(library, copy)
    return ctypes.CDLL(copy)
