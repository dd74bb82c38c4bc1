"""Turn what a program writes to its terminal into a `Screen`."""

import pyte
from pyte.screens import Char

from savescum.seeing.terminal import BRIGHT, COLUMNS, INVERSE, ROWS, Screen

TERM = "linux"  # The terminal that pyte emulates.
_CLEAR = b"\x1b[H\x1b[J"
_HUES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_BLACK, _GRAY = 0, 7


class Emulator:
    def __init__(self) -> None:
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self._stream.use_utf8 = False
        self._unread = bytearray()
        self._characters = [b""] * ROWS
        self._colors = [b""] * ROWS

    def feed(self, output: bytes) -> None:
        self._unread += output

    def screen(self) -> Screen:
        # pyte is far slower than the game, so a replay skips what was wiped before it was seen.
        self._stream.feed(bytes(self._unread[max(0, self._unread.rfind(_CLEAR)) :]))
        self._unread.clear()
        for row in self._screen.dirty.intersection(range(ROWS)):
            line = self._screen.buffer[row]
            cells = [line[column] for column in range(COLUMNS)]
            text = "".join(cell.data[:1] or " " for cell in cells)
            self._characters[row] = text.encode("latin-1", "replace")
            self._colors[row] = bytes(map(_color, cells))
        self._screen.dirty.clear()
        cursor = self._screen.cursor
        position = cursor.y, min(cursor.x, COLUMNS - 1)
        return Screen(b"".join(self._characters), b"".join(self._colors), position)


def _color(cell: Char) -> int:
    """As nle numbers it (nle.c: vt_char_color_extract)."""
    if cell.fg in _HUES:
        color = _HUES.index(cell.fg) + BRIGHT * cell.bold
    else:
        color = _BLACK if cell.data == " " else _GRAY
    return color + INVERSE * cell.reverse
