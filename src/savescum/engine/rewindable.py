"""A game of the engine, as a terminal that can go back."""

from typing import NamedTuple

from savescum.engine import _native, timeline
from savescum.engine._native import Machine, Snapshot
from savescum.runs.run import Run
from savescum.seeing.rewindable import Frame, LongShot
from savescum.seeing.terminal import Screen


class _Place:
    """A frame's handle. Most frames are never returned to, so a snapshot waits until one is."""

    __slots__ = ("keys", "snapshot")

    def __init__(self, snapshot: Snapshot, keys: bytes) -> None:
        self.snapshot, self.keys = snapshot, keys  # typed since the snapshot


class _Shortcut(NamedTuple):
    """Re-rolls that were typed in counting misses. One more draws over all that they printed."""

    start: _Place
    reroll: bytes
    rolls: int
    end: Snapshot

    def taken(self, place: _Place, keys: bytes) -> tuple[_Place, bytes]:
        rolls = len(keys) // len(self.reroll)
        if place is self.start and 0 < self.rolls < rolls and keys == self.reroll * rolls:
            return _Place(self.end, b""), self.reroll * (rolls - self.rolls)
        return place, keys


class EngineRewindable:
    def __init__(self, run: Run) -> None:
        """`first` is the game before any key of the run."""
        start = timeline.begin(run, drawn=True)
        self._machine = Machine(start)
        self._now: _Place | None = None
        self._shortcut: _Shortcut | None = None
        self.first = self._frame(_Place(start, b""))

    def press(self, frame: Frame, keys: str) -> Frame:
        place, typed = _place_of(frame), keys.encode("latin-1")
        if self._shortcut:
            place, typed = self._shortcut.taken(place, typed)
        self._go_to(place)
        self._machine.press(typed)
        return self._frame(_Place(place.snapshot, place.keys + typed))

    def count_misses(self, frame: Frame, shot: LongShot, first_roll: int, tries: int) -> int:
        keys, openings, reroll = (
            text.encode("latin-1") for text in (shot.keys, "\n".join(shot.openings), shot.reroll)
        )
        start = self.snapshot_of(frame)
        misses, rolls, end = _native.count_misses(
            start, keys, openings, shot.wanted, reroll, shot.numbered, first_roll, tries
        )
        self._shortcut = _Shortcut(_place_of(frame), reroll, rolls, end)
        return misses

    def hold(self, frame: Frame) -> None:
        self.snapshot_of(frame)

    def snapshot_of(self, frame: Frame) -> Snapshot:
        place = _place_of(frame)
        if place.keys:
            self._go_to(place)
            place.snapshot, place.keys = self._machine.snapshot(), b""
        return place.snapshot

    def _go_to(self, place: _Place) -> None:
        if place is not self._now:
            self._machine.restore(place.snapshot)
            if place.keys:
                self._machine.press(place.keys)
            self._now = place

    def _frame(self, place: _Place) -> Frame:
        self._now = place
        characters, colors, cursor, over = self._machine.screen()
        return Frame(Screen(characters, colors, cursor), over, place)


def _place_of(frame: Frame) -> _Place:
    assert isinstance(frame.handle, _Place)
    return frame.handle
