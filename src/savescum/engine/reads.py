"""What tools read from the game besides its `State`."""

from typing import NamedTuple

from savescum.engine import _native
from savescum.engine._native import Snapshot, dump, dump_fields

__all__ = [
    "Terminal",
    "character_of",
    "commands",
    "dump",
    "dump_fields",
    "form_of",
    "terminal_of",
    "xlogfile_of",
]

# In the order of role.c: roles, races, aligns and genders.
_PARTS = (
    "arc bar cav hea kni mon pri rog ran sam tou val wiz",
    "hum elf dwa gno orc",
    "law neu cha",
    "mal fem",
)


class Terminal(NamedTuple):
    """The screen as nle's `tty_chars`, `tty_colors` and `tty_cursor` hold it."""

    characters: bytes  # 24 rows of 80
    colors: bytes
    cursor: tuple[int, int]  # row, column


class Form(NamedTuple):
    species: int
    riding: int


class Command(NamedTuple):
    name: str
    key: int  # 0 if it has none
    debug_only: bool


def terminal_of(snapshot: Snapshot) -> Terminal | None:
    """None if the game is not drawn."""
    screen = _native.screen(snapshot)
    return screen and Terminal._make(screen)


def form_of(snapshot: Snapshot) -> Form:
    return Form._make(_native.form(snapshot))


def character_of(snapshot: Snapshot) -> str:
    """As the game began."""
    numbers = _native.character(snapshot)
    return "-".join(part.split()[number] for part, number in zip(_PARTS, numbers, strict=True))


def xlogfile_of(snapshot: Snapshot) -> str:
    return _native.file(snapshot, "xlogfile").decode("latin-1")


def commands() -> list[Command]:
    return list(map(Command._make, _native.commands()))
