"""The engine's C sources: their layers, their globals, and the constants that Python repeats."""

import graphlib
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from savescum.ascent.tactics import costs, moves
from savescum.engine import retry
from savescum.engine.probes import Probe
from savescum.engine.views import state
from savescum.env import rules
from savescum.runs.run import RNG_MODES
from savescum.state import Deed, PromptKind, Terrain, TrapKind, Trouble

ENGINE = Path(__file__).parents[1] / "native/engine"
LAYERS = ("nle_build", "library", "instance", "hooks", "play", "python")
COMPILER = (
    "cc",
    "-std=gnu11",
    "-D_GNU_SOURCE",
    f"-I{ENGINE}",
    f"-I{sysconfig.get_path('include')}",
)


def unit(path):
    """A source and its header count as one."""
    return f"{path.parent.name}/{path.stem}"


@pytest.fixture(scope="module")
def symbols(tmp_path_factory):
    """Rows of a unit, a symbol, and nm's letter for its kind."""
    built = tmp_path_factory.mktemp("objects") / "unit.o"
    rows = []
    for source in ENGINE.rglob("*.c"):
        # In position-independent code a constant table of pointers would count as a variable.
        subprocess.run([*COMPILER, "-fno-pic", "-c", source, "-o", built], check=True)
        listing = subprocess.check_output(["nm", "--portability", built], text=True)
        rows += [(unit(source), *line.split()[:2]) for line in listing.splitlines()]
    return rows


@pytest.fixture(scope="module")
def needs(symbols):
    """For each unit, those that it includes or links to."""
    sources = list(ENGINE.rglob("*.[ch]"))
    graph = {unit(source): set() for source in sources}
    for source in sources:
        graph[unit(source)].update(re.findall(r'#include "(.*)\.h"', source.read_text()))
    owners = {name: owner for owner, name, kind in symbols if kind.isupper() and kind != "U"}
    for user, name, kind in symbols:
        if kind == "U" and name in owners:
            graph[user].add(owners[name])
    return {user: used - {user} for user, used in graph.items()}


def test_no_file_depends_on_itself_through_others(needs):
    assert "instance/arena" in needs["hooks/heap"]
    graphlib.TopologicalSorter(needs).prepare()


def test_no_file_depends_on_a_higher_layer(needs):
    height = {name: LAYERS.index(name.partition("/")[0]) for name in needs}
    assert [(a, b) for a in needs for b in needs[a] if height[b] > height[a]] == []


def test_below_python_only_what_belongs_to_the_process_is_outside_the_instance(symbols):
    variables = {
        name.partition(".")[0]
        for owner, name, kind in symbols
        if kind in "bBCdD" and not owner.startswith("python/")
    }
    assert variables == {"running", "displaced", "installed", "thread_key", "windows_tried"}


PROMPT_NAMES = {"EXTENDED_COMMAND": "EXTENDED", "NONE": "END"}
ENUMS = {
    "probe": {f"PROBE_{probe.name}": probe.value for probe in Probe},
    "rng_mode": {mode.upper(): number for number, mode in enumerate(RNG_MODES)},
    "prompt": {f"AT_{PROMPT_NAMES.get(kind.name, kind.name)}": kind.value for kind in PromptKind},
    "trouble": {trouble.name: trouble.bit_length() - 1 for trouble in Trouble},
    "deed": {deed.name: deed.bit_length() - 1 for deed in Deed},
    "reward": {reward.name: reward.value for reward in rules.Reward},
    "goal": {goal.name: goal.value for goal in rules.Goal},
    "order": {order.name: order.value for order in rules.Order},
    "penalty": {
        mode.upper().replace("EXP", "EXPONENTIAL"): number
        for number, mode in enumerate(rules.PENALTY_MODES)
    },
    "outcome": {
        "ENDED" if outcome is None else outcome.name: number
        for number, outcome in enumerate(state._OUTCOMES)
    }
    # No snapshot is taken of an abandoned try.
    | {"ABANDONED": len(state._OUTCOMES)},
}
CONSTANTS = {
    **{f"NH_{name}": Terrain[name] for name in ("STONE", "TREE", "POOL")},
    **{f"TILE_{name}_DOOR": Terrain[f"{name}_DOOR"] for name in ("OPEN", "CLOSED", "LOCKED")},
    "NH_DOOR": Terrain.DOORWAY,
    "TILE_KINDS": len(Terrain),
    "NH_MAGIC_PORTAL": TrapKind.MAGIC_PORTAL,
    "NH_TRAPNUM": max(TrapKind) + 1,
    "IMPASSABLE": costs._NEVER,
    "ANY_QUESTION": moves.reply(b"", b"")[0],
    "OFF_SCRIPT": retry.OFF_SCRIPT,
    "TOO_PAINFUL": retry.TOO_PAINFUL,
}


def complaints(values, code=""):
    """What the compiler says to the claim that these names have these values."""
    headers = ("python/batch", "hooks/probes", "play/episode", "play/paths", "play/retry")
    lines = [f'#include "{name}.h"' for name in headers]
    lines += [f'_Static_assert({name} == {value:d}, "{name}");' for name, value in values.items()]
    command = [*COMPILER, "-fsyntax-only", "-Wswitch", "-xc", "-"]
    source = "\n".join([*lines, code])
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False).stderr


@pytest.mark.parametrize("name", ENUMS)
def test_an_enum_has_the_same_members_in_python_and_in_c(name):
    cases = " ".join(f"case {member}:" for member in ENUMS[name])
    assert complaints(ENUMS[name], f"void f(enum {name} it) {{ switch (it) {{ {cases}; }} }}") == ""


def test_a_constant_has_the_same_value_in_python_and_in_c():
    assert complaints(CONSTANTS) == ""
