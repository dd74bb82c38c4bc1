"""Each detector, on faults of the real game and on faults planted in it."""

import ctypes

import pytest
from faults import planted
from games import CRASH, DEBUG, ESC, PANIC, QUIET, WALK, sample

from savescum import InputError, Run
from savescum.engine import _native, library, timeline
from savescum.engine.functions import functions
from savescum.hunt.examine import examine
from savescum.hunt.faults import Kind
from savescum.hunt.fuzz.coverage import blocks, packed
from savescum.hunt.plain import Standing, standing_of
from savescum.hunt.properties import Properties
from savescum.hunt.writeup import write_up
from savescum.nethack.installed import game_library
from savescum.state import State

NONE = Properties()
DAGGER = 17


def run_of(keys, options=QUIET):
    return Run(character="val-dwa-law-fem", seed=1, options=options, keys=ESC + keys)


def address(symbol):
    library.load()
    game = ctypes.CDLL(str(game_library()))
    return ctypes.addressof(ctypes.c_char.in_dll(game, symbol))


def on_search(statements, folder):
    source = f"""
        void *real;
        int planted(void) {{
            volatile char *(*make)(int, int, int) = (void *){address("mksobj")};
            void (*release)(volatile char *) = (void *){address("dealloc_obj")};
            volatile char *item = make({DAGGER}, 0, 0);
            {statements};
            return 1;
        }}"""
    return planted("dosearch0", source, folder)


def test_a_sound_run_has_no_fault():
    assert examine(sample("tempered-sam.json"), NONE) is None


def test_a_panic_has_its_message_and_stack_and_plain_nle_agrees():
    failure = examine(run_of(WALK + PANIC, DEBUG), NONE)
    assert (failure.fault.kind, failure.fault.message) == (Kind.PANIC, "Crash test.")
    assert failure.fault.stack == ("wiz_panic", "doextcmd", "rhack", "moveloop")
    assert standing_of(failure) is Standing.SHOWN
    report = write_up(failure, Standing.SHOWN, "run.json", NONE)
    for part in ("debug mode", "    rhack", "Dlvl:1", "move west (h)", "panic Enter"):
        assert part in report


def test_an_overflow_is_blamed_on_the_recursion_and_ends_the_run():
    failure = examine(run_of(CRASH, DEBUG), NONE)
    assert (failure.fault.message, failure.fault.function) == ("stack overflow", "corpse_chance")
    assert len(failure.run.keys) == failure.fault.pressed < len(CRASH)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("release(item); (void)item[30]", "use after free"),
        ("release(item); item[30] = 1", "use after free"),
        ("item[96] = 1", "heap overflow"),
    ],
)
def test_the_fence_catches_what_the_plain_arena_lets_by(statements, message, tmp_path):
    run = run_of("hhsjj")
    with on_search(statements, tmp_path):
        failure = examine(run, NONE)
    assert (failure.fault.kind, failure.fault.message) == (Kind.MEMORY, message)
    assert failure.run.keys == ESC + "hhs"
    assert ("dealloc_obj" in failure.fault.freed_by or "rhack" in failure.fault.freed_by) == (
        message == "use after free"
    )


def test_a_fenced_game_is_the_same_game_however_it_is_rewound():
    run = sample("debug-tour.json")
    machine = _native.Machine(timeline.begin(run, drawn=False, fenced=True))
    keys = run.keys.encode("latin-1")
    for at in range(0, len(keys), 37):
        before = machine.snapshot()
        machine.press(b"\x1b\x1bda\x1b\x167\n\x1b\x1b20s")
        machine.restore(before)
        machine.press(keys[at : at + 37])
    plain = timeline.replay(run, drawn=False)
    assert machine.generator() == _native.Machine(plain).generator()
    assert State(machine.snapshot()).inventory == State(plain).inventory


def test_a_failed_sanity_check_that_plain_nle_passes_is_not_the_games(tmp_path):
    with on_search(f"*(volatile char **){address('thrownobj')} = item", tmp_path):
        failure = examine(run_of("hhsjj"), NONE)
    assert (failure.fault.kind, failure.fault.template) == (Kind.SANITY, "thrownobj sanity")
    assert standing_of(failure) is Standing.UNCONFIRMED


def properties(tmp_path, source):
    (tmp_path / "mine.py").write_bytes(source.encode())
    return Properties.load(str(tmp_path / "mine.py"))


@pytest.mark.parametrize("body", ["return state.hero.turn < 3", "assert state.hero.turn < 3"])
@pytest.mark.parametrize("dress", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_property_may_return_or_assert(body, dress, tmp_path):
    mine = properties(tmp_path, dress(f"def always_early(state):\n    {body}\n"))
    failure = examine(run_of("sssss"), mine)
    assert (failure.fault.message, failure.run.keys) == ("always_early does not hold", ESC + "ss")
    assert standing_of(failure) is Standing.SILENT


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def alive(state): ...", "no function is named always_"),
        ("\ndef always_(", "line 2: SyntaxError"),
        ("import nothing_here", "line 1: ModuleNotFoundError"),
        ("def always_x(state):\n  return state.hp", "line 2: AttributeError"),
    ],
)
def test_bad_properties_are_named(source, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        examine(run_of("s"), properties(tmp_path, source))


def test_breakpoints_report_each_block_once_and_change_nothing():
    run = sample("stock-wiz.json")
    digest = timeline.rng_digest(run)
    _native.plant(packed(blocks()))
    try:
        assert timeline.rng_digest(run) == digest
        reached = _native.take_reached()
        timeline.rng_digest(run)
        assert _native.take_reached() == []
    finally:
        _native.plant(b"")
    names = {functions()[start] for start in functions().keys() & reached}
    assert len(reached) == len(set(reached)) > 10 * len(names)
    assert {"moveloop", "mklev"} <= names
    assert "mkinvokearea" not in names
