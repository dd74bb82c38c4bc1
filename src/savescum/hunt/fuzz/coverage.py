"""The basic blocks of the game's code."""

import array
import functools
from collections.abc import Iterable

from savescum.engine import library
from savescum.engine.functions import functions
from savescum.support.machine_code import basic_blocks


@functools.cache
def blocks() -> frozenset[int]:
    offset, code = library.machine_code()
    return basic_blocks(code, offset, list(functions()))


def packed(offsets: Iterable[int]) -> bytes:
    return array.array("I", offsets).tobytes()
