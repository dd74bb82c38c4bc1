"""What another program's process reports, as faults."""

import re
from collections.abc import Iterable

from savescum.binary.code import Code, Place
from savescum.binary.moment import Alarm, Moment
from savescum.binary.protocol import News, Stage
from savescum.hunt.faults import Fault, Kind, template_of, without_numbers

_SANITIZER = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)|runtime error: (.*)")
_FREED = re.compile(r"^freed by thread.*\n((?: +#.*\n)+)", re.MULTILINE)
_LIBC = re.compile(r"\*\*\* (.*) \*\*\*|^((?:free|malloc|double|corrupted|munmap).*)", re.MULTILINE)
_MEMORY = ("heap overflow", "double free", "invalid free", "buffer overflow")  # native/preload
# Every stack ends in these, which say nothing of the fault.
_OUTERMOST = ("main", "_start")


class Reader:
    def __init__(self, code: Code, path: str) -> None:
        self._code = code
        self._in_program = re.compile(rf"\({re.escape(path)}\+0x(\w+)\)")
        self._places: dict[int, list[Place]] = {}

    def faults_of(self, moment: Moment) -> tuple[Fault, ...]:
        faults = []
        for alarm in moment.alarms:
            if alarm.kind is News.STOPPED and moment.stage == Stage.ENDED:
                continue
            faults.append(self._fault(alarm, moment))
            if alarm.kind is News.PANIC:
                break  # The abort that follows is the game's own doing (end.c: panic).
        return tuple(faults)

    def _fault(self, alarm: Alarm, moment: Moment) -> Fault:
        stack, message = self._stack(alarm.stack), alarm.text
        if alarm.kind is not News.STOPPED:
            kind = Kind.PANIC if alarm.kind is News.PANIC else Kind.IMPOSSIBLE
            if any(frame.split()[0] == "sanity_check" for frame in stack):
                kind = Kind.SANITY
            return Fault(kind, message, template_of(alarm.template, message), moment.pressed, stack)
        if moment.stage == Stage.HUNG:
            return Fault(Kind.HANG, message, message, moment.pressed, stack)
        if report := _SANITIZER.search(alarm.template) or _LIBC.search(alarm.template):
            message = report[1] or report[2]
        freed = _FREED.search(alarm.template)
        freed_by = self._stack(
            int(it, 16) for it in self._in_program.findall(freed[1] if freed else "")
        )
        kind = Kind.MEMORY if report or message in _MEMORY else Kind.CRASH
        return Fault(kind, message, without_numbers(message), moment.pressed, stack, freed_by)

    def _stack(self, addresses: Iterable[int]) -> tuple[str, ...]:
        addresses = list(addresses)
        if unknown := [it for it in addresses if it not in self._places]:
            self._places.update(zip(unknown, self._code.places(unknown), strict=True))
        return tuple(
            f"{place.function} at {place.line or hex(address)}"
            for address in addresses
            for place in self._places[address]
            if place.function not in _OUTERMOST
        )
