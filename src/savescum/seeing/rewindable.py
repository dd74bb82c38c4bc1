"""All that a search by the screen is given: a terminal that can go back."""

from typing import NamedTuple, Protocol

from savescum.seeing.terminal import COLUMNS, Screen


class Frame(NamedTuple):
    screen: Screen
    over: bool
    handle: object  # the terminal's own, which nobody else looks into


class Rewindable(Protocol):
    def press(self, frame: Frame, keys: str) -> Frame:
        """Go back to a frame, and type."""

    def headline(self, frame: Frame, keys: str) -> bytes:
        """The same, when only the top line is wanted."""
        return self.press(frame, keys).screen.characters[:COLUMNS]

    def hold(self, frame: Frame) -> None:
        """A hint that this frame is about to be returned to."""
        return
