"""Read the end of a file, and write one so that nobody ever leaves or sees half of it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO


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
        with named.open("wb") as stream:  # Renaming over a pipe or /dev/null would destroy it.
            yield stream
        return
    target = Path(os.path.realpath(named))
    draft = target.with_name(f".savescum-{os.urandom(6).hex()}.tmp")
    try:
        try:
            with draft.open("xb") as stream:
                yield stream
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
