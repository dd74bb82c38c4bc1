"""Find the executable that a name, a path or a wrapper script stands for."""

import functools
import hashlib
import os
import re
import string
from pathlib import Path
from typing import NamedTuple

from savescum.errors import InputError
from savescum.nethack.installed import on_search_path

_ELF = b"\x7fELF"
_LONGEST_WRAPPER = 1 << 16
_MOST_BYTES = 1 << 30
_ASSIGNMENT = re.compile(r"""^\s*(?:export\s+)?(\w+)=["']?([^"'\s;]*)""", re.MULTILINE)
# Data files are in one library, or else loose.
_SIGNS_OF_DATA = ("nhdat", "dungeon", "dungeon.lua")
_SANITIZERS = re.compile(rb"__asan_init|__ubsan_handle_")


class Program(NamedTuple):
    name: str  # as the user gave it
    path: Path
    data_folder: Path | None  # None leaves it to the program
    sha256: str
    is_sanitized: bool
    found_at: Path  # `path`, or the wrapper that led to it


def find_program(name: str | os.PathLike[str]) -> Program:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"binary must be a program's name or path, not {name!r:.40}")
    name = os.fspath(name)
    found = "\0" not in name and on_search_path(os.path.expanduser(name))  # noqa: PTH111
    if not found:
        raise InputError(f"there is no program {name!r:.200} to run")
    try:
        return _program(name, Path(found).resolve())
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def check_unchanged(program: Program) -> None:
    """Its addresses, and the hash in its runs, would be wrong for one that was built since."""
    try:
        facts = program.path.stat()
        digest = _digest(program.path, (facts.st_ino, facts.st_size, facts.st_ctime_ns))
    except OSError as error:
        raise InputError(f"cannot read {program.path}: {error.strerror}") from None
    if digest != program.sha256:
        raise InputError(f"{program.path} has changed while in use: work on a copy of it")


@functools.cache
def _digest(path: Path, _version: object) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _program(name: str, found: Path) -> Program:
    if not found.is_file():
        raise InputError(f"{name} is not a file")
    path, folder = _unwrapped(found)
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{name} stands for {path}, which is no file of at most 1 GiB")
    content = path.read_bytes()
    if not content.startswith(_ELF) or b"\0__libc_start_main\0" not in content:
        raise InputError(f"{path} is not a dynamically linked Linux program")
    if b"HACKOPTIONS" not in content and b"SLASHEMOPTIONS" not in content:
        raise InputError(f"{path} does not look like NetHack: it never reads NETHACKOPTIONS")
    has_data = any((folder / sign).is_file() for sign in _SIGNS_OF_DATA)
    digest = hashlib.sha256(content).hexdigest()
    is_sanitized = bool(_SANITIZERS.search(content))
    return Program(name, path, folder if has_data else None, digest, is_sanitized, found)


def _unwrapped(path: Path) -> tuple[Path, Path]:
    """The program and its folder. A wrapper is read, and never run (sys/unix/nethack.sh)."""
    with path.open("rb") as stream:
        start = stream.read(_LONGEST_WRAPPER)
    if start.startswith(_ELF):
        return path, path.parent
    settings: dict[str, str] = {}
    for name, value in _ASSIGNMENT.findall(os.fsdecode(start.replace(b"\0", b""))):
        settings[name] = string.Template(value).safe_substitute(settings)
    if "HACK" not in settings:
        raise InputError(f"{path} is neither an executable nor a script that sets HACK to one")
    program = path.parent / settings["HACK"]
    return program, path.parent / settings.get("HACKDIR", program.parent)
