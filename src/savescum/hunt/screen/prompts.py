"""What a tty NetHack is asking, and what is around the hero, from its screen."""

import enum
import re
from typing import NamedTuple

from savescum.hunt.screen.subject import Scene
from savescum.seeing.terminal import COLUMNS, ROWS, Screen

WAYS = {
    "h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1),
    "y": (-1, -1), "u": (-1, 1), "b": (1, -1), "n": (1, 1),
}  # fmt: skip
_KEYS = {offset: key for key, offset in WAYS.items()}
_MAP = range(COLUMNS, (ROWS - 2) * COLUMNS)
_MONSTER = re.compile(rb"[A-Za-z@&;:'~]")
_SIGHT = 8
# wintty.c: process_menu_window, dmore, getret
_MENU_END = re.compile(r"\((?:end|\d+ of \d+)\) ?$")
_PAUSE = re.compile(r"(--More--|Hit \w+ to \w+[:.]) *$")
_ENTRY = re.compile(r"(\S) [-+#*] (.*\S)")
# topl.c: tty_yn_function, invent.c: getobj. Any other text in brackets is advice for a line.
_CHOICES = re.compile(r" \[(?!type|yes)([^\]]*)\]( \(.\))?$")
_GAINED = re.compile(r"(?:^|  )([a-zA-Z$#]) - ")


class Asks(enum.StrEnum):
    COMMAND = enum.auto()
    PAUSE = enum.auto()
    CHOICE = enum.auto()
    ITEM = enum.auto()
    DIRECTION = enum.auto()
    LINE = enum.auto()
    MENU = enum.auto()
    POSITION = enum.auto()


class Prompt(NamedTuple):
    asks: Asks
    question: str = ""
    choices: str = ""  # as the game puts them
    entries: tuple[tuple[str, str], ...] = ()  # of a menu: each key, and its text


def prompt_of(scene: Scene) -> Prompt:
    if scene.wants_command:
        return Prompt(Asks.COMMAND)
    row, column = scene.screen.cursor
    text = scene.screen.characters[: row * COLUMNS + column + 1].decode("latin-1")
    line = text[row * COLUMNS :].rstrip()
    # It may be split between two rows.
    if _PAUSE.search(line) or text[:-1].endswith("--More--"):
        return Prompt(Asks.PAUSE)
    if end := _MENU_END.search(line):
        lines = [it[end.start() :].strip() for it in scene.rows[:row]]
        entries = tuple((it[1], it[2]) for it in map(_ENTRY.match, lines) if it)
        return Prompt(
            Asks.MENU, "" if not lines or _ENTRY.match(lines[0]) else lines[0], "", entries
        )
    # Only a long question runs on to the second row.
    if row > 1 or (row == 1 and not text[COLUMNS - 20 : COLUMNS].strip()):
        return Prompt(Asks.POSITION)
    question = " ".join(text.split())
    if "direction" in question:
        return Prompt(Asks.DIRECTION, question)
    if choices := _CHOICES.search(question):
        asks = Asks.ITEM if choices[1].endswith("*") else Asks.CHOICE
        return Prompt(asks, question[: choices.start()], choices[1])
    return Prompt(Asks.LINE, question)


def letter_gained(scene: Scene) -> str | None:
    """invent.c: prinv"""
    top = scene.screen.characters[:COLUMNS].decode("latin-1")
    return next((it[1] for it in map(_GAINED.search, (*scene.said, top)) if it), None)


def hero_cell(screen: Screen) -> int:
    """At the command prompt."""
    return screen.cursor[0] * COLUMNS + screen.cursor[1]


def offset(origin: int, cell: int) -> tuple[int, int]:
    return cell // COLUMNS - origin // COLUMNS, cell % COLUMNS - origin % COLUMNS


def distance(origin: int, cell: int) -> int:
    return max(map(abs, offset(origin, cell)))


def cells_like(screen: Screen, pattern: re.Pattern[bytes]) -> list[int]:
    return [it.start() for it in pattern.finditer(screen.characters, _MAP.start, _MAP.stop)]


def monsters_near(screen: Screen) -> list[int]:
    """The nearest first."""
    hero = hero_cell(screen)
    found = ((distance(hero, it), it) for it in cells_like(screen, _MONSTER))
    return [cell for away, cell in sorted(found) if 0 < away <= _SIGHT]


def way_to(origin: int, cell: int) -> str:
    down, across = offset(origin, cell)
    return _KEYS.get(((down > 0) - (down < 0), (across > 0) - (across < 0)), ".")


def cursor_keys(origin: int, cell: int) -> str:
    """A capital moves it eight squares (do_name.c: getpos)."""
    keys = ""
    for length, back, on in zip(offset(origin, cell), "kh", "jl", strict=True):
        leaps, steps = divmod(abs(length), 8)
        key = on if length > 0 else back
        keys += key.upper() * leaps + key * steps
    return keys
