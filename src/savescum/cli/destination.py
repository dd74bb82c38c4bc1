"""Where a command saves its result. No file is replaced unless the user named it."""

import contextlib
import itertools
import os
from pathlib import Path

from savescum.errors import InputError
from savescum.runs.run import Run


def check(out: str | None) -> None:
    """Call before the work, so that its result cannot be lost."""
    try:
        _check(out)
    except OSError as error:
        raise InputError(f"cannot save to {out!r:.80}: {error.strerror}") from None


def check_apart(out: str, *sources: str | None) -> None:
    """As `check`, for a result that must not replace the files that it is made from."""
    check(out)
    if any(os.path.realpath(out) == os.path.realpath(source) for source in sources if source):
        raise InputError(f"--out needs a file of its own: the result would replace {out}")


def _check(out: str | None) -> None:
    if out is not None and (Path(out).is_dir() or out.endswith("/")):
        raise InputError(f"cannot save to {out!r}: it is a folder")
    if out is not None and Path(out).exists():
        if not os.access(out, os.W_OK):
            raise InputError(f"cannot save to {out}: it is read-only")
        if not Path(out).is_file():
            return
    folder = Path(os.path.realpath(out)).parent if out else Path.cwd()
    if not folder.is_dir():
        raise InputError(f"cannot save: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot save: {folder} is not writable")


def writable_folder(name: str, contents: str = "games") -> Path:
    """Made if it is missing."""
    if not name:
        raise InputError("the folder's name is empty")
    try:
        Path(name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot keep {contents} in {name:.200}: {cause}") from None
    if not os.access(name, os.W_OK):
        raise InputError(f"cannot keep {contents} in {name}: it is not writable")
    return Path(name)


def save(run: Run, out: str | None) -> str:
    """Returns the file's name."""
    if out:
        run.save(out)
    return out or save_in(run, Path())


def save_in(run: Run, folder: Path) -> str:
    path = _claim(str(folder / f"{run.character}-{run.seed}-{run.rng}"))
    try:
        run.save(path)
    except OSError:
        Path(path).unlink()
        raise
    return path


def _claim(stem: str) -> str:
    """Creating the file takes the name, even against another savescum."""
    copies = itertools.count(2)
    path = f"{stem}.json"
    while True:
        with contextlib.suppress(FileExistsError):
            Path(path).touch(exist_ok=False)
            return path
        path = f"{stem}-{next(copies)}.json"
