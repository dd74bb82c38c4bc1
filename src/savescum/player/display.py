"""The player's loop, and all that touches the terminal."""

import contextlib
import curses
import itertools
import signal
import sys
import time
from typing import NoReturn

from savescum.player.controls import HELP, Controls
from savescum.player.layout import status_line, visible_rows
from savescum.player.tape import COLUMNS, Frame

_FRAME_MILLISECONDS, _IDLE_MILLISECONDS = 16, 500
# After a suspension or a slow key, carry on from the same place instead of catching up.
_LONGEST_FRAME_SECONDS = 0.1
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


def play(controls: Controls) -> None:
    """Show the run until the viewer quits. The terminal is restored however that happens."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, _exit)
    curses.wrapper(_loop, controls)


def _exit(number: int, _frame: object) -> NoReturn:
    sys.exit(128 + number)


def _loop(window: curses.window, controls: Controls) -> None:
    curses.set_escdelay(50)
    palette = _palette()
    while not controls.finished:
        began = time.monotonic()
        _draw(window, controls, palette)
        window.timeout(_FRAME_MILLISECONDS if controls.playing else _IDLE_MILLISECONDS)
        key = window.getch()
        controls.let_pass(min(time.monotonic() - began, _LONGEST_FRAME_SECONDS))
        if key not in (curses.ERR, curses.KEY_RESIZE):
            controls.obey(curses.keyname(key).decode("ascii", "replace"))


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


def _draw(window: curses.window, controls: Controls, palette: list[int]) -> None:
    height, width = window.getmaxyx()
    width = min(width, COLUMNS)
    frame = controls.tape.frame()
    rows = visible_rows(frame, height - 1, width)
    window.erase()
    status = status_line(controls, frame, width)
    _put(window, len(rows), 0, status.ljust(width)[:width], curses.A_REVERSE)
    cursor = len(rows), min(len(status), width - 1)
    if controls.showing_help:
        for line, text in enumerate(HELP[: len(rows)]):
            _put(window, line, 0, text[:width], curses.A_NORMAL)
    else:
        for line, (row, left) in enumerate(rows):
            _draw_row(window, line, frame, row, range(left, left + width), palette)
            column = frame.cursor[1] - left
            if row == frame.cursor[0] and 0 <= column < width and controls.typed_place is None:
                cursor = line, column
    window.move(*cursor)
    window.refresh()


def _draw_row(
    window: curses.window, line: int, frame: Frame, row: int, columns: range, palette: list[int]
) -> None:
    start = columns.start
    for color, cells in itertools.groupby(frame.colors[row * COLUMNS + at] for at in columns):
        stop = start + len(list(cells))
        text = frame.rows[row][start:stop]
        _put(window, line, start - columns.start, text, palette[color % len(palette)])
        start = stop


def _put(window: curses.window, line: int, column: int, text: str, attributes: int) -> None:
    # curses writes the bottom right cell, then complains that the cursor has nowhere to go.
    with contextlib.suppress(curses.error):
        window.addstr(line, column, text, attributes)
