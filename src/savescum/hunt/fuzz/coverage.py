"""The basic blocks of the game's code, found by disassembly."""

import array
import functools
from collections.abc import Iterable

import capstone

from savescum.engine import library
from savescum.engine.functions import functions

_ENDS_FLOW = ("jmp", "ret", "ud2")
_PADDING = ("nop", "xchg", "int3")


@functools.cache
def blocks() -> frozenset[int]:
    """Where a function starts, where a branch goes, and what follows a branch or a return.

    The last takes in the cases of jump tables, unless another case falls through to them.
    """
    offset, code = library.machine_code()
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    starts = list(functions())
    found = set(starts)
    for start, end in zip(starts, [*starts[1:], offset + len(code)], strict=True):
        begins_block = False
        for address, _, name, operand in decoder.disasm_lite(
            code[start - offset : end - offset], start
        ):
            if begins_block and name not in _PADDING:
                found.add(address)
                begins_block = False
            if name[0] == "j" or name in _ENDS_FLOW:
                begins_block = True
                if operand.startswith("0x") and int(operand, 16) >= offset:
                    found.add(int(operand, 16))
    return frozenset(found)


def packed(offsets: Iterable[int]) -> bytes:
    return array.array("I", offsets).tobytes()
