"""Follow a game from outside, by typing the keys of its trail into a copy of it."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from savescum.harness.backends import open_backend
from savescum.harness.backends.installation import trusted_binary
from savescum.harness.record.events import Event
from savescum.harness.record.folder import TRAIL, games_in, is_game, read_game
from savescum.harness.record.follower import Follower
from savescum.harness.record.results import describe
from savescum.seeing.terminal import BRIGHT, COLUMNS, INVERSE, ROWS, Screen

_POLL_SECONDS, _SILENT_SECONDS = 0.05, 3
# The bits of a cell's colour (nle.c: vt_char_color_extract).
_HUE = 7


class View(NamedTuple):
    screen: Screen
    caption: str

    def rows(self, *, colored: bool) -> list[str]:
        """Nothing that the game or a player wrote can act on the terminal."""
        text = "".join(chr(byte) if 32 <= byte < 127 else "?" for byte in self.screen.characters)
        starts = range(0, ROWS * COLUMNS, COLUMNS)
        rows = [text[at : at + COLUMNS] for at in starts]
        if not colored:
            return [row.rstrip() for row in rows]
        return [_paint(row, self.screen.colors[at:]) for row, at in zip(rows, starts, strict=True)]


def follow(folder: Path, binary: str | None) -> Iterator[View]:
    """A view whenever the game has moved on. In a folder of games, of the one played last."""
    if is_game(folder):
        yield from _follow_game(folder, binary)
        return
    shown = None
    while True:
        if (game := _played_last(folder)) and game != shown:
            shown = game
            yield from _follow_game(game, binary, among=folder)
        time.sleep(_POLL_SECONDS)


def _played_last(folder: Path) -> Path | None:
    return max(games_in(folder), key=lambda game: (game / TRAIL).stat().st_mtime, default=None)


def _follow_game(folder: Path, binary: str | None, among: Path | None = None) -> Iterator[View]:
    """Until it ends, or falls silent while another `among` its neighbours is played."""
    record = read_game(folder)
    follower = Follower(folder / TRAIL)
    caption = f"{folder.name}: {record.setup.model}"
    first, program = record.setup.run(record.seed), trusted_binary(record.setup.binary, binary)
    with contextlib.closing(open_backend(first, program)) as backend:
        heard = time.monotonic()
        while True:
            if events := follower.fresh_events():
                heard = time.monotonic()
                backend.send("".join(event["keys"] for event in events if event["kind"] == "keys"))
                caption = next(filter(None, map(_caption, reversed(events))), caption)
                yield View(backend.screen(), caption)
                if events[-1]["kind"] == "end":
                    return
            silent = time.monotonic() > heard + _SILENT_SECONDS
            if among and silent and _played_last(among) != folder:
                return
            time.sleep(_POLL_SECONDS)


def _caption(event: Event) -> str | None:
    if event["kind"] == "end":
        return f"over: {describe(event['result'])}"
    return (
        f"{event['verb']} {event['text']}" if event["kind"] == "intent" and event["text"] else None
    )


def _paint(row: str, colors: bytes) -> str:
    runs = itertools.groupby(zip(colors, row, strict=False), key=lambda cell: cell[0])
    painted = (_style(color) + "".join(cell[1] for cell in cells) for color, cells in runs)
    return "".join(painted) + "\x1b[0m"


def _style(color: int) -> str:
    hue = color & _HUE
    # Black and white take the terminal's own colour, which shows on any background.
    codes = f";3{hue}" if 0 < hue < _HUE else ""
    codes += (";1" if hue else ";2") if color & BRIGHT else ""
    return f"\x1b[0{codes}{';7' if color & INVERSE else ''}m"
