"""Which game a command means when it is given none, and where new games go."""

import contextlib
import itertools
import os
from pathlib import Path

from savescum.errors import InputError
from savescum.support.files import write_atomically


def current_game() -> Path:
    try:
        folder = Path(os.fsdecode((_home() / "current").read_bytes()))
    except FileNotFoundError:
        raise InputError("there is no game yet: start one with `savescum game new`") from None
    if not folder.is_dir():
        raise InputError(f"the last game, in {folder}, is gone: start one with `savescum game new`")
    return folder


def make_current(folder: Path) -> None:
    _home().mkdir(parents=True, exist_ok=True)
    write_atomically(_home() / "current", os.fsencode(folder.absolute()))


def claim_folder(parent: Path | None = None) -> Path:
    """Creating the folder takes the name, even against another savescum."""
    parent = parent or _home() / "games"
    parent.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(1)
    while True:
        folder = numbered_game(parent, next(numbers))
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            return folder


def numbered_game(parent: Path, number: int) -> Path:
    return parent / f"game-{number:04}"


def _home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "savescum")
