"""Basic blocks of x86-64 code, found by disassembly."""

import capstone

_ENDS_FLOW = ("jmp", "ret", "ud2")
_PADDING = ("nop", "xchg", "int3")


def basic_blocks(code: bytes, offset: int, starts: list[int]) -> frozenset[int]:
    """Where a function starts, where a branch goes, and what follows a branch or a return.

    The last takes in the cases of jump tables, unless another case falls through to them. `code`
    lies at `offset`, and `starts` are those of its functions, in order.
    """
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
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
