"""The names in a program's tables, found by the pointers to them."""

import array
import io
import itertools
import math
import re
import struct
from collections.abc import Collection

from elftools.elf.elffile import ELFFile

from savescum.binary.program import Program

_RELOCATION, _RELATIVE = struct.Struct("<QQq"), 8
_NAME = re.compile(rb"[ -~]{1,60}(?=\0)")
# The spare labels of scrolls have no name (objects.c).
_LONGEST_GAP = 40
_NEIGHBOURS = 6


class Tables:
    def __init__(self, program: Program) -> None:
        sections = {
            it.name: it for it in ELFFile(io.BytesIO(program.path.read_bytes())).iter_sections()
        }
        pointers: dict[int, int] = {}
        for name in sections.keys() & {".rodata", ".data.rel.ro", ".data"}:
            content = sections[name].data()
            words = array.array("Q", content[: len(content) // 8 * 8])
            pointers.update(zip(itertools.count(sections[name]["sh_addr"], 8), words))
        relocations = sections[".rela.dyn"].data() if ".rela.dyn" in sections else b""
        entries = _RELOCATION.iter_unpack(relocations)
        pointers |= {place: target for place, kind, target in entries if kind == _RELATIVE}
        start, constants = sections[".rodata"]["sh_addr"], sections[".rodata"].data()
        self._names = {
            place: text[0].decode()
            for place, target in pointers.items()
            if start <= target < start + len(constants)
            if (text := _NAME.match(constants, target - start))
        }

    def like(self, known: Collection[str], member: str, *, has_blanks: bool = False) -> list[str]:
        """The column, of any table, that has `member` and the most other known names."""
        places = [place for place, name in self._names.items() if name in known]
        gap = _LONGEST_GAP if has_blanks else 0
        columns = (
            self._column(place, stride, known, gap)
            for place in places
            if self._names[place] == member
            for stride in itertools.accumulate(
                sorted({abs(other - place) for other in places} - {0})[:_NEIGHBOURS], math.gcd
            )
        )
        return max(columns, key=lambda it: len(set(it).intersection(known)), default=[])

    def _column(self, place: int, stride: int, known: Collection[str], gap: int) -> list[str]:
        first, last = (self._end(place, step, known, gap) for step in (-stride, stride))
        return [self._names[at] for at in range(first, last + 1, stride) if at in self._names]

    def _end(self, place: int, step: int, known: Collection[str], gap: int) -> int:
        end = at = place
        while abs(at - end) <= gap * abs(step):
            at += step
            if at in self._names and (at == end + step or self._names[at] in known):
                end = at
        return end
