"""Find the installed nle's game library, check that it is the build we know, and load it."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from savescum.engine import _native
from savescum.errors import SavescumError
from savescum.nethack.installed import game_library

_BUILD_NAME, _REQUIREMENT, _CODE_START, _CODE_END, _CODE_SHA256 = _native.BUILD
_CODE = slice(_CODE_START, _CODE_END)

# Processor seconds for one key. The slowest honest one, a search of 32,767 turns, takes a few.
HANG_SECONDS = 10.0


def check_build(library: Path) -> None:
    """Refuse a library that native/engine/nle_build does not describe."""
    if hashlib.sha256(memoryview(library.read_bytes())[_CODE]).hexdigest() != _CODE_SHA256:
        raise SavescumError(
            f"{library} is not the game from {_BUILD_NAME}: "
            f"run `pip install --force-reinstall --only-binary nle {_REQUIREMENT}`"
        )


def machine_code() -> tuple[int, bytes]:
    """The offset at which the game's code starts, and the code."""
    return _CODE.start, game_library().read_bytes()[_CODE]


def constants() -> bytes:
    """What follows the code, which starts with the game's strings."""
    return game_library().read_bytes()[_CODE.stop :]


@contextlib.contextmanager
def hang_limit(seconds: float) -> Iterator[None]:
    load()
    _native.set_hang_seconds(min(seconds, HANG_SECONDS))
    try:
        yield
    finally:
        _native.set_hang_seconds(HANG_SECONDS)


@functools.cache
def load() -> None:
    library = game_library()
    check_build(library)
    _native.set_hang_seconds(HANG_SECONDS)
    _native.load(os.fsencode(library), (library.parent / "nethackdir/nhdat").read_bytes())
