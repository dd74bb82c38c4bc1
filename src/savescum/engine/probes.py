"""Listen to the game as it plays. A probe changes nothing in it (native/engine/hooks/probes.h)."""

import contextlib
import enum
from collections.abc import Iterator

from savescum.engine import _native, library
from savescum.engine._native import (
    check_sanity,
    plant,
    take_alarms,
    take_draws,
    take_messages,
    take_reached,
)  # fmt: skip

__all__ = [
    "Probe", "check_sanity", "plant", "probing", "take_alarms", "take_draws", "take_messages",
    "take_reached",
]  # fmt: skip


class Probe(enum.IntFlag):
    MESSAGES = 1
    DRAWS = 2
    ALARMS = 4
    FREES = 8


@contextlib.contextmanager
def probing(probes: Probe) -> Iterator[None]:
    """Exactly these probes are on inside. Their logs are empty at the start and at the end."""
    library.load()
    _empty_logs()
    before = _native.probe(probes)
    try:
        yield
    finally:
        _native.probe(before)
        _empty_logs()


def _empty_logs() -> None:
    take_messages()
    take_draws()
    take_alarms()
