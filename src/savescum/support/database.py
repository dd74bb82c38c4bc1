"""A command's output folder, kept in a versioned SQLite database so that the command can resume."""

import contextlib
import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from savescum.errors import InputError, SavescumError
from savescum.support.checks import check_format
from savescum.support.scratch import is_lack_of_room

_LOCK_POLL_SECONDS = 0.02
_FAULTS_OF_THE_DISK = ("SQLITE_FULL", "SQLITE_IOERR")


@contextlib.contextmanager
def claim_database(
    folder: Path, name: str, version: int, schema: Sequence[str], readable: Sequence[int] = ()
) -> Iterator[sqlite3.Connection]:
    """Begin in a new or empty folder, or carry on, and keep other commands out meanwhile."""
    with contextlib.ExitStack() as stack:
        with blaming(folder):
            folder.mkdir(parents=True, exist_ok=True)
        stack.enter_context(locked(folder))
        with blaming(folder):
            if not (folder / name).exists() and any(folder.iterdir()):
                raise InputError("holds other files: give an empty or new folder")
            database = sqlite3.connect(folder / name, timeout=60)
            stack.callback(database.close)
            if not database.execute("SELECT * FROM sqlite_master").fetchone():
                statements = ("BEGIN", f"PRAGMA user_version = {version}", *schema, "COMMIT")
                database.executescript(";".join(statements))
            check_format(
                database.execute("PRAGMA user_version").fetchone()[0], *readable or [version]
            )
        try:
            yield database
        except sqlite3.Error as error:
            raise SavescumError(f"{folder / name}: {error}") from None


@contextlib.contextmanager
def locked(folder: Path, patience_seconds: float = 0) -> Iterator[None]:
    """One writer at a time. The lock goes with the process, however that ends."""
    with blaming(folder):
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with blaming(folder):
            _lock(descriptor, time.monotonic() + patience_seconds)
        yield
    finally:
        os.close(descriptor)


def _lock(descriptor: int, deadline: float) -> None:
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(_LOCK_POLL_SECONDS)


@contextlib.contextmanager
def blaming(folder: Path) -> Iterator[None]:
    """Whatever goes wrong inside names the folder, and is an InputError unless the disk failed."""
    try:
        yield
    except BlockingIOError:
        raise InputError(f"{folder}: another savescum is using this folder") from None
    except FileExistsError:
        raise InputError(f"{folder}: not a folder") from None
    except OSError as error:
        kind = SavescumError if is_lack_of_room(error.errno) else InputError
        raise kind(f"{folder}: {error.strerror}") from None
    except (InputError, sqlite3.Error) as error:
        is_the_disks = getattr(error, "sqlite_errorname", "").startswith(_FAULTS_OF_THE_DISK)
        raise (SavescumError if is_the_disks else InputError)(f"{folder}: {error}") from None
