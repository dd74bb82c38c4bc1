"""Screens as the trail holds them: the rows that changed, and a digest of the whole."""

import hashlib
from typing import Any

from savescum.seeing.terminal import COLUMNS, ROWS, Screen

_BLANK = b" " * (ROWS * COLUMNS)


class ScreenEncoder:
    def __init__(self, last: Screen | None = None) -> None:
        self._last = last.characters if last else _BLANK

    def fields(self, screen: Screen) -> dict[str, Any]:
        before, after = self._last, screen.characters
        self._last = after
        rows = {
            str(at // COLUMNS): row.decode("latin-1").rstrip(" ")
            for at in range(0, ROWS * COLUMNS, COLUMNS)
            if (row := after[at : at + COLUMNS]) != before[at : at + COLUMNS]
        }
        return {"rows": rows, "seen": digest(screen)}


def digest(screen: Screen) -> str:
    """Colours and the cursor count too."""
    return hashlib.sha256(screen.characters + screen.colors + bytes(screen.cursor)).hexdigest()[:16]
