"""A game of the engine, as a terminal that can go back."""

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


class EngineRewindable:
    def __init__(self, run: Run) -> None:
        """`first` is the game before any key of the run."""
        start = timeline.begin(run, drawn=True)
        self._machine = Machine(start)
        self._now: _Place | None = None
        self.first = self._frame(_Place(start, b""))

    def press(self, frame: Frame, keys: str) -> Frame:
        place, typed = self._go_to(frame), keys.encode("latin-1")
        self._machine.press(typed)
        return self._frame(_Place(place.snapshot, place.keys + typed))

    def count_misses(self, frame: Frame, shot: LongShot, first_roll: int, tries: int) -> int:
        keys, openings, reroll = (
            text.encode("latin-1") for text in (shot.keys, "\n".join(shot.openings), shot.reroll)
        )
        start = self.snapshot_of(frame)
        return _native.count_misses(
            start, keys, openings, shot.wanted, reroll, shot.numbered, first_roll, tries
        )

    def hold(self, frame: Frame) -> None:
        self.snapshot_of(frame)

    def snapshot_of(self, frame: Frame) -> Snapshot:
        place = frame.handle
        assert isinstance(place, _Place)
        if place.keys:
            self._go_to(frame)
            place.snapshot, place.keys = self._machine.snapshot(), b""
        return place.snapshot

    def _go_to(self, frame: Frame) -> _Place:
        place = frame.handle
        assert isinstance(place, _Place)
        if place is not self._now:
            self._machine.restore(place.snapshot)
            if place.keys:
                self._machine.press(place.keys)
            self._now = place
        return place

    def _frame(self, place: _Place) -> Frame:
        self._now = place
        characters, colors, cursor, over = self._machine.screen()
        return Frame(Screen(characters, colors, cursor), over, place)
