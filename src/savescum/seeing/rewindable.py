"""All that a search by the screen is given: a terminal that can go back."""

from typing import NamedTuple, Protocol

from savescum.seeing.terminal import Screen


class Frame(NamedTuple):
    screen: Screen
    over: bool
    handle: object  # the terminal's own, which nobody else looks into


def keys_of_roll(reroll: str, numbered: bool, roll: int) -> str:
    return f"{roll - 1}{reroll}" if numbered and roll else reroll * roll


class LongShot(NamedTuple):
    """Keys that seldom come off, and how the last one's first message begins when they do.

    A question is no message.
    """

    keys: str
    openings: tuple[str, ...]  # `?` stands for any character
    wanted: bool  # if False, it begins in any other way
    reroll: str
    numbered: bool

    def in_front(self, roll: int) -> str:
        return keys_of_roll(self.reroll, self.numbered, roll)

    def shows_on(self, screen: Screen) -> bool:
        top = screen.characters.decode("latin-1")
        return self.wanted == any(
            all(letter in ("?", shown) for letter, shown in zip(opening, top, strict=False))
            for opening in self.openings
        )


class Rewindable(Protocol):
    def press(self, frame: Frame, keys: str) -> Frame:
        """Go back to a frame, and type."""

    def count_misses(self, frame: Frame, shot: LongShot, first_roll: int, tries: int) -> int:
        """How many rolls in a row fail, at most `tries`. A terminal may know a quicker way."""
        return misses_on_screen(self, frame, shot, range(first_roll, first_roll + tries))

    def hold(self, frame: Frame) -> None:
        """A hint that this frame is about to be returned to."""
        return


def misses_on_screen(
    terminal: Rewindable, frame: Frame, shot: LongShot, rolls: range, rolls_per_frame: int = 16
) -> int:
    """A frame is asked for after every few re-rolls, so that none is typed again too often."""
    typed = 0
    for count, roll in enumerate(rolls):
        if not shot.numbered and roll - typed >= rolls_per_frame:
            frame, typed = terminal.press(frame, shot.in_front(roll - typed)), roll
        if shot.shows_on(terminal.press(frame, shot.in_front(roll - typed) + shot.keys).screen):
            return count
    return len(rolls)
