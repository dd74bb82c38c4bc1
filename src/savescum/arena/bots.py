"""A bot as data: the files of its folder, which travel with each game to the worker."""

import dataclasses
import functools
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Self

from savescum.errors import InputError

MOST_BYTES, MOST_ENTRIES = 256 * 2**20, 10_000
RESULTS_FILE, EVOLUTION_FILE = "results.sqlite", "evolution.sqlite"
_BUILT_IN = Path(__file__).with_name("builtin")
# All that the built-in bot imports. It is part of the bot, so that it can be bred.
_PLAYER = (
    "agent/*.py", "fair/**/*.py", "seeing/**/*.py", "nethack/*.py", "__init__.py", "errors.py",
    "support/__init__.py", "support/checks.py", "support/memory_files.py", "support/scratch.py",
    "support/text.py", "support/user_code.py",
)  # fmt: skip
ENTRY_FILES = ("bot.py", "submission_config.py")
_NOT_PART_OF_A_BOT = ("pyvenv.cfg", "conda-meta", RESULTS_FILE, EVOLUTION_FILE)
# numba trusts its cache only for a source file whose time is unchanged.
_FILE_TIME = 1_000_000_000

ActionTable = Literal["current", "2021"]


class BotFile(NamedTuple):
    path: str
    content: bytes
    executable: bool


@dataclasses.dataclass(frozen=True)
class Bot:
    name: str
    files: tuple[BotFile, ...] = dataclasses.field(repr=False)
    python: str | None = None  # None for the worker's own
    action_table: ActionTable = "current"

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        python: str | None = None,
        action_table: ActionTable = "current",
    ) -> Self:
        """Read a folder, or a built-in bot by name. Later edits do not reach the result."""
        try:
            folder = find_folder(source)
            is_built_in = folder.resolve().parent == _BUILT_IN.resolve()
            files = tuple(sorted([*_read_files(folder), *(_player() if is_built_in else ())]))
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from None
        return cls(folder.resolve().name, files, python and _interpreter(python), action_table)

    @functools.cached_property
    def digest(self) -> str:
        hashes = [(each.path, hashlib.sha256(each.content).hexdigest()) for each in self.files]
        return hashlib.sha256(ascii(hashes).encode()).hexdigest()[:16]

    @property
    def is_starter_kit(self) -> bool:
        """Whether it is laid out as in the NetHack Challenge."""
        return all(each.path != "bot.py" for each in self.files)

    def unpack(self, folder: Path) -> None:
        for path, content, executable in self.files:
            target = folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            target.chmod(0o755 if executable else 0o644)
            os.utime(target, (_FILE_TIME, _FILE_TIME))


def find_folder(source: str | os.PathLike[str]) -> Path:
    """A bot folder of the user's comes before a built-in bot of the same name."""
    path = Path(source)
    if path.name in ENTRY_FILES and path.is_file():
        path = path.parent
    if any((path / name).is_file() for name in ENTRY_FILES):
        return path
    built_in = {entry.parent.name: entry.parent for entry in _BUILT_IN.glob("*/bot.py")}
    if folder := built_in.get(os.fspath(source).strip().lower()):
        return folder
    if path.is_dir():
        raise InputError(f"{path}: a bot's folder needs a bot.py that defines make_agent()")
    raise InputError(f"{path}: neither a bot's folder nor a built-in bot ({', '.join(built_in)})")


def _player() -> Iterator[BotFile]:
    """In a folder of their own, so that they hide the installed package from the bot alone."""
    package = Path(__file__).parent.parent
    for path in (path for pattern in _PLAYER for path in package.glob(pattern)):
        name = f"player/{path.relative_to(package.parent).as_posix()}"
        yield BotFile(name, path.read_bytes(), executable=False)


def _read_files(folder: Path) -> Iterator[BotFile]:
    size = entries = 0
    waiting = [folder]
    while waiting:
        for path in waiting.pop().iterdir():
            if path.name.startswith(".") or path.name == "__pycache__":
                continue
            entries += 1
            size += path.stat().st_size if path.is_file() else 0
            if size > MOST_BYTES or entries > MOST_ENTRIES:
                raise InputError(
                    f"{folder}: a bot is at most {MOST_BYTES >> 20} MiB in {MOST_ENTRIES:,} files"
                )
            if path.is_file():
                name = path.relative_to(folder).as_posix()
                yield BotFile(name, path.read_bytes(), bool(path.stat().st_mode & 0o100))
            elif path.is_dir() and not any((path / sign).exists() for sign in _NOT_PART_OF_A_BOT):
                waiting.append(path)


def _interpreter(python: str) -> str:
    path = Path(os.path.expanduser(python.strip()))  # noqa: PTH111 (Path's raises for a bad user)
    if path.is_dir():
        path = path / "bin" / "python"
    # Links are left alone: a virtual environment's python is one.
    return str(path.absolute()) if "/" in python or len(path.parts) > 1 else str(path)
