"""Games and keys that several test files share."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import savescum
from savescum import Game, Run
from savescum.engine import _native

TESTS = Path(__file__).parent
SAMPLES = TESTS / "samples"
EXPECTED = {
    answer["file"]: answer
    for answer in map(json.loads, (SAMPLES / "expected.jsonl").read_text().splitlines())
}

QUIET = ("!legacy", "pettype:none")
DEBUG = ("playmode:debug", *QUIET)
ESC = "\x1b"
WALK = "hhhjjjlllkkk5s"

# Each of these starts from `debug_game()`.
PANIC = "#panic\ny"
# Explosions set each other off by recursion (explode.c: explode).
CRASH = "\x07gas spore\n\x1b" * 200 + ("Fh" + " " * 300) * 3
DEATH = "\x17wand of death\n\x1bze.  y" + ESC * 12
# A blue jelly has no speed, so with this amulet it never gets another move (allmain.c: moveloop).
# Walled in and unburdened, it waits some 20,000 turns to starve: seconds of play for one key.
HANG = (
    "\x17uncursed amulet of unchanging\n\x1b#wizintrinsic\n  j\n\x1b"
    "kkkk\x1bda\x1bdb\x1bdd\x1bTc\x1bdc\x1bkkk#polyself\nblue jelly\n\x1b\x1bPe\x1b"
)


def sample(name):
    return Run.load(SAMPLES / name)


def debug_game(**arguments):
    game = Game(**{"seed": 1, "options": DEBUG} | arguments)
    game.press(ESC)
    return game


def teleport(depth):
    return f"\x16{depth}\n" + ESC * 3


def generator(game):
    """The live generator. `Game.rng_digest` replays, so it cannot show a bad restore."""
    return _native.Machine(game.snapshot()).generator()


def views(game):
    state = game.state
    return (
        state.hero, state.inventory, state.floor_items, state.level, state.monsters, state.traps,
        state.dungeon, state.prompt, state.message, state.outcome, state.cause,
    )  # fmt: skip


def fingerprint(game):
    return generator(game), views(game), game.terminal


def environment(**variables):
    """For a child process that is to import the same savescum, and this file."""
    folders = Path(savescum.__file__).parent.parent, TESTS
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))} | variables


def run_python(script, *flags, check=False, **arguments):
    """Run a script in a new process, with the names of this file at hand."""
    preamble = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    command = [sys.executable, *flags, "-c", f"{preamble}from games import *\n"]
    command[-1] += textwrap.dedent(script)
    arguments = {"env": environment(), "capture_output": True, "timeout": 120} | arguments
    return subprocess.run(command, check=check, **arguments)
