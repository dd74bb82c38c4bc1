"""All that a fair player is given: a keyboard and a screen."""

from typing import NamedTuple, Protocol

ROWS, COLUMNS = 24, 80
# Added to a colour from 0 to 7.
BRIGHT, INVERSE = 8, 16
ESCAPE, ENTER, REDRAW = "\x1b", "\r", "\x12"


class Screen(NamedTuple):
    """Laid out as nle's `tty_chars`, `tty_colors` and `tty_cursor`, whatever the back end."""

    characters: bytes
    colors: bytes
    cursor: tuple[int, int]  # row, column


class Terminal(Protocol):
    def send(self, keys: str) -> None:
        """Type keys, and return when the game waits for the next. Ignored once it is over."""

    def screen(self) -> Screen: ...

    def is_over(self) -> bool:
        """The game takes no more keys."""
