"""Draw a frame of the game, with a status line under it, through curses."""

import contextlib
import curses
import itertools
import sys
from collections.abc import Sequence

from savescum.tui.layout import visible_rows
from savescum.tui.tape import COLUMNS, Frame

# The bits of a cell's colour (nle.c: vt_char_color_extract).
_HUE, _BRIGHT, _REVERSED = 7, 8, 16


def is_available() -> bool:
    """Whether there is a keyboard, and a terminal that can move its cursor."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        curses.setupterm()
    except curses.error:
        return False
    return curses.tigetstr("cup") is not None


class Canvas:
    def __init__(self, window: curses.window) -> None:
        self._window = window
        self._palette = _palette()

    @property
    def size(self) -> tuple[int, int]:
        """The rows and columns that may be drawn on."""
        height, width = self._window.getmaxyx()
        return height, min(width, COLUMNS)

    def draw(
        self, frame: Frame, status: Sequence[str], *, page: Sequence[str] = (), typing: bool = False
    ) -> None:
        """A `page` covers the game. While `typing`, the cursor is in the status line."""
        height, width = self.size
        status = status[:height]
        rows = visible_rows(frame, height - len(status), width)
        self._window.erase()
        cursor = 0, 0
        for line, text in enumerate(status, len(rows)):
            self._put(line, 0, text.ljust(width)[:width], curses.A_REVERSE)
            cursor = line, min(len(text), width - 1)
        if page:
            for line, text in enumerate(page[: len(rows)]):
                self._put(line, 0, text[:width], curses.A_NORMAL)
        else:
            for line, (row, left) in enumerate(rows):
                self._draw_row(line, frame, row, range(left, left + width))
                column = frame.cursor[1] - left
                if row == frame.cursor[0] and 0 <= column < width and not typing:
                    cursor = line, column
        self._window.move(*cursor)
        self._window.refresh()

    def _draw_row(self, line: int, frame: Frame, row: int, columns: range) -> None:
        start = columns.start
        for color, cells in itertools.groupby(frame.colors[row * COLUMNS + at] for at in columns):
            stop = start + len(list(cells))
            attributes = self._palette[color % len(self._palette)]
            self._put(line, start - columns.start, frame.rows[row][start:stop], attributes)
            start = stop

    def _put(self, line: int, column: int, text: str, attributes: int) -> None:
        # curses writes the bottom right cell, then complains that the cursor has nowhere to go.
        with contextlib.suppress(curses.error):
            self._window.addstr(line, column, text, attributes)


def _palette() -> list[int]:
    """The curses attributes for each of nle's colours."""
    hues = [curses.A_NORMAL] * (_HUE + 1)
    # A terminal without colours keeps the plain attributes.
    with contextlib.suppress(curses.error):
        curses.use_default_colors()
        # Black and white take the terminal's own colour, which shows on any background.
        for hue in range(curses.COLOR_RED, curses.COLOR_WHITE):
            curses.init_pair(hue, hue, -1)
            hues[hue] = curses.color_pair(hue)
    return [
        hues[color & _HUE]
        | (curses.A_BOLD if color & _BRIGHT and color & _HUE else 0)
        | (curses.A_DIM if color & _BRIGHT and not color & _HUE else 0)
        | (curses.A_REVERSE if color & _REVERSED else 0)
        for color in range(2 * _REVERSED)
    ]
