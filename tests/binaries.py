"""Other executables for the tests: Debian's two games, and toy_nethack.c."""

import functools
import subprocess
from pathlib import Path

import pytest

from savescum.binary.host import Host
from savescum.binary.program import find_program
from savescum.binary.status import read_status
from savescum.nethack.installed import on_search_path

NETHACK, SLASHEM = "nethack-console", "slashem"
DEBUG = ("playmode:debug", "!legacy", "time")
VALKYRIE = "val-dwa-law-fem"

# The toy's keys.
CRASH, HANG, VANISH, ECHO, DOUBLE_FREE, RECURSE, OVERFLOW, FLOOD, CHATTER, FAIL, FREE_STATIC = (
    bytes([key]) for key in range(0x81, 0x8C)
)


def needs(name):
    return pytest.mark.skipif(not on_search_path(name), reason=f"{name} is not installed")


GAMES = [pytest.param(name, marks=needs(name)) for name in (NETHACK, SLASHEM)]
each_game = pytest.mark.parametrize("name", GAMES)


@functools.cache
def host_of(name, forks=False):
    return Host(find_program(name), forks=forks)


def started(host, seed=1, options=DEBUG):
    return host.type(host.begin(host.new_run(VALKYRIE, seed, options)), b"")


def depth_of(moment):
    return read_status(moment.status_line).depth


def build_toy(folder, *flags):
    toy, source = folder / "toy", Path(__file__).with_name("toy_nethack.c")
    built = subprocess.run(["cc", "-w", "-g", *flags, source, "-o", toy], check=False)
    if built.returncode and "-fsanitize=address" in flags:
        pytest.skip("the compiler has no AddressSanitizer")
    built.check_returncode()
    return toy
