"""Write a file so that no reader, and no interruption, ever leaves or sees half of it."""

import os
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file's contents in one step, following a symbolic link to its target."""
    named = Path(path)
    if named.exists() and not named.is_file():
        named.write_bytes(data)  # Renaming over a pipe or /dev/null would destroy it.
        return
    target = Path(os.path.realpath(named))
    draft = target.with_name(f".savescum-{os.urandom(6).hex()}.tmp")
    try:
        try:
            with draft.open("xb") as stream:
                stream.write(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
