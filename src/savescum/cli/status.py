"""Progress on standard error: one live line on a terminal, and an occasional line in a pipe."""

import sys
import time
from typing import Self

from savescum.cli.text import say
from savescum.support.text import printable

CLEAR_LINE = "\r\x1b[K"
# The exit code after Ctrl-C, as a shell gives it.
INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 10


class StatusLine:
    def __init__(self, *, in_pipes: bool = True) -> None:
        self._in_pipes = in_pipes
        self._live = sys.stderr.isatty()
        self._printed = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, text: str) -> None:
        """The next status replaces it."""
        if self._live:
            say(CLEAR_LINE + printable(text), err=True, newline=False)
        elif self._in_pipes and time.monotonic() > self._printed + _SECONDS_BETWEEN_LINES:
            self._printed = time.monotonic()
            self.say(text)

    def say(self, text: str) -> None:
        """A line that stays."""
        self.clear()
        say(printable(text), err=True)

    def clear(self) -> None:
        if self._live:
            say(CLEAR_LINE, err=True, newline=False)
