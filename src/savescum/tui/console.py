"""The loop that joins a session to the terminal."""

import contextlib
import curses
import os
import select
import signal
from collections import deque

from savescum.tui import captions, keyboard
from savescum.tui.canvas import Canvas
from savescum.tui.keyboard import Key
from savescum.tui.session import CONTROL_C, Session

_INPUT, _OUTPUT = 0, 1
_BYTES_PER_READ = 4096
_ENDINGS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_STOP_KEYS = (Key(keyboard.ESCAPE), CONTROL_C)
_REDRAW = Key("\x12")


def play(session: Session) -> int | None:
    """Returns the signal that ended the game, if one did, with the terminal restored.

    Signals are only noted, now and afterwards, so none can cut into a key or a save.
    """
    inbox = _Inbox()
    try:
        curses.wrapper(lambda window: _Console(window, session, inbox).loop())
    except (curses.error, OSError):
        # A terminal that has hung up can be neither drawn on nor restored.
        if os.isatty(_INPUT):
            raise
        return inbox.ending or signal.SIGHUP
    return inbox.ending


class _Inbox:
    """Keys and signals, as they arrive."""

    def __init__(self) -> None:
        self.keys: deque[Key] = deque()
        self.ending: int | None = None
        self.resized = False
        self._decoder = keyboard.Decoder()
        self._alarm, bell = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(bell, warn_on_full_buffer=False)
        for number in (*_ENDINGS, signal.SIGWINCH):
            signal.signal(number, self._note_signal)

    def _note_signal(self, number: int, _frame: object) -> None:
        if number == signal.SIGWINCH:
            self.resized = True
        else:
            self.ending = self.ending or number

    def collect(self, *, wait: bool) -> None:
        patience = self._decoder.patience
        timeout = patience if wait or patience else 0
        ready = select.select([_INPUT, self._alarm], [], [], timeout)[0]
        if self._alarm in ready:
            os.read(self._alarm, _BYTES_PER_READ)
            return
        data = os.read(_INPUT, _BYTES_PER_READ) if ready else b""
        if ready and not data:
            self.ending = self.ending or signal.SIGHUP
        self.keys += self._decoder.feed(data)


class _Console:
    def __init__(self, window: curses.window, session: Session, inbox: _Inbox) -> None:
        self._window = window
        self._session = session
        self._inbox = inbox
        self._canvas = Canvas(window)
        self._note_shown = ""
        session.attend = self._attend

    def loop(self) -> None:
        # The game has uses for Ctrl-O, Ctrl-Y and Ctrl-V, and tells Enter from Ctrl-J.
        curses.raw()
        curses.nonl()
        curses.typeahead(-1)
        self._window.keypad(False)
        os.write(_OUTPUT, keyboard.ANNOUNCE_PASTES)
        try:
            while not (self._session.finished or self._inbox.ending):
                self._step()
        finally:
            with contextlib.suppress(OSError):
                os.write(_OUTPUT, keyboard.STOP_ANNOUNCING_PASTES)

    def _step(self) -> None:
        if self._inbox.keys:
            key = self._inbox.keys.popleft()
            if key == _REDRAW:
                self._window.clear()
            self._session.obey(key)
        else:
            self._session.look_around()
            self._draw()
            self._inbox.collect(wait=True)

    def _attend(self) -> bool:
        """Keys typed during a search wait their turn, unless a later one stops it."""
        inbox = self._inbox
        if self._session.note != self._note_shown or inbox.resized:
            self._draw()
        inbox.collect(wait=False)
        if not any(key in inbox.keys for key in _STOP_KEYS):
            return not inbox.ending
        while inbox.keys.popleft() not in _STOP_KEYS:
            pass
        return False

    def _draw(self) -> None:
        if self._inbox.resized:
            self._inbox.resized = False
            columns, rows = os.get_terminal_size(_OUTPUT)
            if rows and columns:
                curses.resize_term(rows, columns)
            self._window.clear()
        session, frame = self._session, self._session.tape.frame()
        height, width = self._canvas.size
        self._canvas.draw(
            frame,
            captions.status_lines(session, frame, height, width),
            page=captions.help_page(session, width) if session.showing_help else (),
            typing=session.number is not None,
        )
        self._note_shown = session.note
