"""Snapshots kept as their differences from others, which takes a fraction of the memory."""

import zlib
from typing import Self

from savescum.engine import seats
from savescum.env.moments import PortableSnapshot

# The nth snapshot of a line is kept against the one whose number is n with its last digit that is
# not zero made one less. So most differences are from the one before, and no chain is long.
_RADIX = 4


class Packed:
    __slots__ = ("__weakref__", "_base", "_delta", "_generation", "origin", "trail")

    def __init__(self, moment: PortableSnapshot, relative: Self | None = None) -> None:
        """`relative` is of the same game. The nearer it is, the less memory this takes."""
        self.origin, self.trail = moment.origin, seats.trail(moment.snapshot)
        self._generation: int = relative._generation + 1 if relative else 0
        self._base: Self | None = relative
        while self._base and self._base._generation > _base_generation(self._generation):
            self._base = self._base._base
        base = self._base.unpack().snapshot if self._base else self.origin.blank()
        delta = seats.pack(base, moment.snapshot)
        self._delta = delta if relative else zlib.compress(delta, 1)

    @property
    def size(self) -> int:
        return len(self._delta)

    def unpack(self) -> PortableSnapshot:
        deltas, link = [], self
        while link._base:
            deltas.append(link._delta)
            link = link._base
        deltas.append(zlib.decompress(link._delta))
        snapshot = seats.unpack(self.origin.blank(), deltas[::-1], self.trail)
        return PortableSnapshot(self.origin, snapshot)


def _base_generation(generation: int) -> int:
    step = 1
    while generation % (step * _RADIX) == 0:
        step *= _RADIX
    return generation - step
