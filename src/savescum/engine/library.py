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

# The .text section of libnethack.so, which all x86-64 wheels of nle 1.3.0 share.
_CODE = slice(0x58C70, 0x58C70 + 0x2220DA)
_CODE_SHA256 = "e7140e34b3ec2ddfc1e485ca3084941a4a1b96b8f5d54186e3c12fa65cf45096"

# Processor seconds for one key. The slowest honest one, a search of 32,767 turns, takes a few.
HANG_SECONDS = 10.0


def check_build(library: Path) -> None:
    """Refuse a library whose structs may not lie where layout.h says."""
    if hashlib.sha256(memoryview(library.read_bytes())[_CODE]).hexdigest() != _CODE_SHA256:
        raise SavescumError(
            f"{library} is not the game from the x86-64 Linux wheel of nle 1.3.0: "
            "run `pip install --force-reinstall --only-binary nle nle==1.3.0`"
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
