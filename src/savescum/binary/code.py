"""What can be learnt from a program's file, even a stripped one."""

import bisect
import functools
import io
import re
import shutil
import struct
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from savescum.binary.program import Program
from savescum.errors import InputError

# The table of functions, in the one encoding that linkers write for x86-64.
_TABLE_HEADER, _TABLE_ENCODING = struct.Struct("<4s4xI"), b"\x01\x1b\x03\x3b"
# `lea` from the next instruction's address, and `mov` of a fixed one, into any register.
_RELATIVE = re.compile(rb"[\x48\x4c]\x8d[\x05\x0d\x15\x1d\x25\x2d\x35\x3d](?=(....))", re.DOTALL)
_ABSOLUTE = rb"[\xb8-\xbf]"


class Place(NamedTuple):
    function: str
    line: str  # such as `do.c:120`, or empty


class Code:
    """Addresses are as in the file."""

    def __init__(self, program: Program) -> None:
        self._path = program.path
        try:
            elf = ELFFile(io.BytesIO(program.path.read_bytes()))
            sections = {it.name: it for it in elf.iter_sections()}
            self.start, self.text = sections[".text"]["sh_addr"], sections[".text"].data()
            self._constants_start = sections[".rodata"]["sh_addr"]
            self.constants: bytes = sections[".rodata"].data()
            table_start, table = (
                sections[".eh_frame_hdr"]["sh_addr"],
                sections[".eh_frame_hdr"].data(),
            )
            encoding, count = _TABLE_HEADER.unpack_from(table)
            entries = struct.unpack_from(f"<{2 * count}i", table, _TABLE_HEADER.size)
        except (ELFError, KeyError, struct.error) as error:
            raise InputError(f"{program.path} is damaged, or lacks a section: {error}") from None
        if elf["e_machine"] != "EM_X86_64" or encoding != _TABLE_ENCODING:
            raise InputError(f"{program.path} is not a program for x86-64")
        self._end = self.start + len(self.text)
        starts = (table_start + it for it in entries[::2])
        self.functions = [it for it in starts if self.start <= it < self._end]
        self.has_lines = ".debug_line" in sections
        self._has_symbols = ".symtab" in sections
        self._has_names = self._has_symbols or ".gnu_debuglink" in sections
        self.impossible = self._function_that_says(b"impossible called impossible")
        self.panic = self._function_that_says(b"\r\nOops...")

    @functools.cached_property
    def blocks(self) -> frozenset[int]:
        from savescum.support.machine_code import basic_blocks  # only a hunt needs capstone

        return basic_blocks(self.text, self.start, self.functions)

    def function_around(self, address: int) -> tuple[int, int]:
        """Its start and its end."""
        after = bisect.bisect(self.functions, address)
        return self.functions[max(after - 1, 0)], [*self.functions[after : after + 1], self._end][0]

    def places(self, addresses: Iterable[int]) -> list[list[Place]]:
        """For each, the functions that it is in, the innermost of any inlined ones first.

        A function with no name goes by its address. Names and lines need binutils' `addr2line`.
        """
        addresses = list(addresses)
        named = self._named(addresses) if self._has_names and shutil.which("addr2line") else {}
        return [
            named.get(it) or [Place(f"function_{self.function_around(it)[0]:x}", "")]
            for it in addresses
        ]

    def _named(self, addresses: list[int]) -> dict[int, list[Place]]:
        command = ["addr2line", "--addresses", "--functions", "--inlines", "--basenames", "-e"]
        asked = "".join(f"{it:x}\n" for it in addresses)
        answer = subprocess.run(
            [*command, self._path],
            input=asked,
            capture_output=True,
            encoding="latin-1",
            check=False,
        ).stdout
        named = {}
        for entry in re.split(r"^0x", answer, flags=re.MULTILINE)[1:]:
            address, *rest = entry.splitlines()
            named[int(address, 16)] = [
                Place(function, line.split()[0] if re.match(r"[^?]+:[1-9]", line) else "")
                for function, line in zip(rest[::2], rest[1::2], strict=False)
                # With no debug file, addr2line gives the nearest of the few exported names.
                if function != "??" and (self._has_symbols or not line.startswith("?"))
            ]
        return named

    def _function_that_says(self, text: bytes) -> tuple[int, int]:
        """(0, 0) if there is none."""
        if (at := self.constants.find(text + b"\0")) < 0:
            return 0, 0
        address = self._constants_start + at
        use = self._uses.get(address)
        fixed = _ABSOLUTE + re.escape(address.to_bytes(4, "little"))
        if use is None and (found := re.search(fixed, self.text)):
            use = self.start + found.start()
        return (0, 0) if use is None else self.function_around(use)

    @functools.cached_property
    def _uses(self) -> dict[int, int]:
        """By an address, a place that takes it."""
        return {
            self.start + it.end() + 4 + int.from_bytes(it[1], "little", signed=True): self.start
            + it.start()
            for it in _RELATIVE.finditer(self.text)
        }


@functools.cache
def code_of(program: Program) -> Code:
    return Code(program)
