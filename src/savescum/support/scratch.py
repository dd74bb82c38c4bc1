"""Scratch files and folders that even `kill -9` does not leave behind for good.

Each is locked while its maker lives. The next process to make one in the same place removes
those that are not locked.
"""

import contextlib
import errno
import fcntl
import functools
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from savescum.errors import SavescumError

PREFIX = ".savescum-"
# On a shared file system, another machine's locks may not show.
_MACHINE = hash(int.from_bytes(os.fsencode(os.uname().nodename)))  # the same in every process
_OUR_PREFIX = f"{PREFIX}{_MACHINE:x}-"
_SUFFIX = ".tmp"


class ScratchError(SavescumError, OSError):
    """The machine's failure, which says nothing of a game or of the user's input."""

    def __str__(self) -> str:
        return str(self.strerror)


def is_lack_of_room(number: int | None) -> bool:
    return number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def no_scratch(number: int | None, place: object) -> ScratchError:
    cause = os.strerror(number or 0)
    return ScratchError(number, f"cannot write scratch files in {place}: {cause}")


@contextlib.contextmanager
def writing_scratch(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise no_scratch(error.errno, place) from None


class _Scratch:
    def __init__(self, parent: Path, create: Callable[[Path], None]) -> None:
        lock = None
        # Until it is locked, another process may take it for abandoned.
        while lock is None:
            self.path = parent / f"{_OUR_PREFIX}{os.urandom(6).hex()}{_SUFFIX}"
            create(self.path)
            lock = _hold(self.path)
        self._lock: int | None = lock
        _sweep(parent)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.cleanup()

    def cleanup(self) -> None:
        lock, self._lock = self._lock, None
        if lock is not None:
            _remove(self.path)
            os.close(lock)


class ScratchFile(_Scratch):
    """An empty file. To keep it, rename it."""

    def __init__(self, parent: Path) -> None:
        super().__init__(parent, lambda path: path.touch(exist_ok=False))


class ScratchFolder(_Scratch):
    """An empty folder, by default among the system's temporary files."""

    def __init__(self, parent: Path | None = None) -> None:
        if parent is None:
            import tempfile  # slow to import, and `ascend` has no use for it

            parent = Path(tempfile.gettempdir())
        with writing_scratch(parent):
            super().__init__(parent, lambda path: path.mkdir(0o700))
        self.name = str(self.path)


def _hold(path: Path) -> int | None:
    """A descriptor that holds the lock, or None if the path was swept away first."""
    try:
        descriptor = _open(path)
    except FileNotFoundError:
        return None
    # A file system that has no locks is never swept either.
    with contextlib.suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    if os.path.lexists(path):
        return descriptor
    os.close(descriptor)
    return None


def _open(path: Path) -> int:
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)


# Once is enough, and filling a folder with files would otherwise take quadratic time.
@functools.lru_cache
def _sweep(parent: Path) -> None:
    with contextlib.suppress(OSError), os.scandir(parent) as entries:
        for entry in entries:
            if entry.name.startswith(_OUR_PREFIX) and entry.name.endswith(_SUFFIX):
                with contextlib.suppress(OSError):
                    _remove_if_abandoned(parent / entry.name)


def _remove_if_abandoned(path: Path) -> None:
    descriptor = _open(path)
    try:
        if os.fstat(descriptor).st_uid == os.geteuid():
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _remove(path)
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    """What cannot be removed now is left to a later sweep."""
    with contextlib.suppress(OSError):
        if stat.S_ISDIR(path.lstat().st_mode):
            _remove_folder(path)
        else:
            path.unlink()


def _remove_folder(top: Path) -> None:
    import shutil  # slow to import, and `ascend` has no use for it

    # A bot or a mutator may have made its folders read-only.
    top.chmod(0o700)
    for folder, inner, _ in os.walk(top):
        for path in (Path(folder, name) for name in inner):
            if not path.is_symlink():
                path.chmod(0o700)
    shutil.rmtree(top, ignore_errors=True)
