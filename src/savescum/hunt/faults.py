"""What can go wrong in a game, and when two faults count as the same."""

import enum
import re
from collections import Counter
from typing import NamedTuple

from savescum.engine.functions import function_at
from savescum.engine.probes import take_alarms


class Kind(enum.StrEnum):
    PANIC = "panic"
    IMPOSSIBLE = "impossible"
    CRASH = "crash"
    HANG = "hang"
    MEMORY = "memory"
    SANITY = "sanity"
    PROPERTY = "property"


# fence.c
_MEMORY_FAULTS = ("use after free", "heap overflow", "double or invalid free")
# Every stack ends in these, which say nothing of the fault.
_OUTERMOST = "unixmain"
# An address may or may not begin with 0x (alloc.c: fmt_ptr).
_NUMBERS = re.compile(r"\b(?:0x)?[0-9a-f]{8,}\b|-?\d+")


class Fault(NamedTuple):
    kind: Kind
    message: str
    template: str  # the message before its blanks were filled in
    pressed: int  # keys, counting the one that it came on
    stack: tuple[str, ...] = ()  # innermost first: a function, and perhaps ` at ` and its place
    freed_by: tuple[str, ...] = ()

    @property
    def function(self) -> str:
        """The function to blame, or nothing if the stack cannot tell."""
        if not self.stack or self.kind is Kind.HANG:
            return ""
        functions = [frame.partition(" at ")[0] for frame in self.stack]
        if self.message == "stack overflow":
            # Any function can be the last straw, but the recursion is the same each time.
            depths = Counter(functions)
            return min((name for name in depths if depths[name] > 2), default="")
        return functions[0]

    @property
    def cause(self) -> str:
        """Equal for faults that are the same."""
        where = f" in {self.function}" if self.function else ""
        return f"{self.kind}{where}: {self.template}"

    @property
    def is_fatal(self) -> bool:
        return self.kind in (Kind.PANIC, Kind.CRASH, Kind.HANG, Kind.MEMORY)


def take_faults() -> list[Fault]:
    """The alarms since the last call, in order. The alarm probe must be on."""
    return [_fault(*alarm) for alarm in take_alarms()]


def without_numbers(message: str) -> str:
    """Addresses, for one, differ between processes."""
    return _NUMBERS.sub("N", message)


def template_of(format_string: str, message: str) -> str:
    if format_string.startswith("%"):
        # The words that tell such complaints apart are in the first blank (mkobj.c: insane_object).
        return " ".join(without_numbers(message).split()[:2])
    return format_string


def _fault(
    name: str,
    template: str,
    message: str,
    pressed: int,
    from_sanity_check: bool,
    stack: list[int],
    freed_by: list[int],
) -> Fault:
    kind = Kind.MEMORY if message in _MEMORY_FAULTS else Kind(name)
    template = template_of(template, message)
    kind = Kind.SANITY if from_sanity_check else kind
    return Fault(kind, message, template, pressed, _named(stack), _named(freed_by))


def _named(offsets: list[int]) -> tuple[str, ...]:
    names = [function_at(offset) for offset in offsets]
    return tuple(names[: names.index(_OUTERMOST)] if _OUTERMOST in names else names)
