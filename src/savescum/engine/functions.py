"""The game's functions, by their offsets in the library."""

import bisect
import functools
import re

from savescum.engine import _native, library

_METHOD = re.compile(r"_ZN10nethack_rl9NetHackRL(\d+)(.*)")


@functools.cache
def functions() -> dict[int, str]:
    """By rising offset.

    A static function has no symbol. scripts/name_functions.py names most; the rest go by offset.
    """
    library.load()
    code_start, _ = library.machine_code()
    static = dict(_native.static_names())
    return {
        start: _readable(symbol) if symbol else static.get(start, f"static_{start:x}")
        for start, symbol in _native.functions()
        if start >= code_start
    }


@functools.cache
def function_at(offset: int) -> str:
    starts = _starts()
    return functions()[starts[max(bisect.bisect(starts, offset) - 1, 0)]]


@functools.cache
def _starts() -> list[int]:
    return list(functions())


def _readable(symbol: str) -> str:
    method = _METHOD.match(symbol)
    return f"NetHackRL::{method[2][: int(method[1])]}" if method else symbol
