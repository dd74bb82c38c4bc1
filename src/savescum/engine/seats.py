"""Games that nle's observations are made of: many at once, and packed small (python/seat.h)."""

import functools

from savescum.engine import _native, library
from savescum.engine._native import Batch, Seat, Snapshot, pack, trail, unpack

__all__ = ["Batch", "Seat", "blank", "new_seat", "pack", "trail", "unpack"]


def new_seat() -> Seat:
    library.load()
    return Seat()


@functools.lru_cache(64)
def blank(nhdat: bytes) -> Snapshot:
    """The library before any game. Games with the same data file share one copy of it."""
    library.load()
    return _native.blank(nhdat)
