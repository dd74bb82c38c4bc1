"""Read the end of a file, and write one so that nobody ever leaves or sees half of it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO

from savescum.support.scratch import ScratchError, ScratchFile


def read_tail(stream: IO[bytes], most_bytes: int) -> bytes:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - most_bytes))
    return stream.read(most_bytes)


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file's contents in one step, following a symbolic link to its target."""
    with writing_atomically(path) as stream:
        stream.write(data)


@contextlib.contextmanager
def writing_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """The same for contents that come in pieces. An exception leaves the file as it was."""
    named = Path(path)
    if named.exists() and not named.is_file():
        # Renaming over a pipe or /dev/null would destroy it.
        with naming(path), named.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(named))
    with naming(path), ScratchFile(target.parent) as draft:
        with draft.open("wb") as stream:
            yield stream
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def rename_exclusively(draft: Path, target: Path) -> None:
    """Raises FileExistsError if the name is taken, even by a process that is doing the same."""
    if draft.is_dir():
        target.mkdir()
    else:
        target.touch(exist_ok=False)
    draft.replace(target)


@contextlib.contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Blame this file: a failed write names none, and a draft's name means nothing to the user."""
    try:
        yield
    except ScratchError:
        raise
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
