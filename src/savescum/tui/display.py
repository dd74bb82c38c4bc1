"""The loop that shows a recorded run."""

import curses
import signal
import sys
import time
from typing import NoReturn

from savescum.tui.canvas import Canvas
from savescum.tui.controls import HELP, Controls
from savescum.tui.layout import status_line

_FRAME_MILLISECONDS, _IDLE_MILLISECONDS = 16, 500
# After a suspension or a slow key, carry on from the same place instead of catching up.
_LONGEST_FRAME_SECONDS = 0.1


def play(controls: Controls) -> None:
    """Show the run until the viewer quits. The terminal is restored however that happens."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, _exit)
    curses.wrapper(_loop, controls)


def _exit(number: int, _frame: object) -> NoReturn:
    sys.exit(128 + number)


def _loop(window: curses.window, controls: Controls) -> None:
    curses.set_escdelay(50)
    canvas = Canvas(window)
    while not controls.finished:
        began = time.monotonic()
        frame = controls.tape.frame()
        canvas.draw(
            frame,
            [status_line(controls, frame, canvas.size[1])],
            page=HELP if controls.showing_help else (),
            typing=controls.typed_place is not None,
        )
        window.timeout(_FRAME_MILLISECONDS if controls.playing else _IDLE_MILLISECONDS)
        key = window.getch()
        controls.let_pass(min(time.monotonic() - began, _LONGEST_FRAME_SECONDS))
        if key not in (curses.ERR, curses.KEY_RESIZE):
            controls.obey(curses.keyname(key).decode("ascii", "replace"))
