"""`savescum ascend --binary`, against Debian's own NetHack."""

import gc
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from savescum.ascent.route import binary_check, start
from savescum.ascent.route.checked import checked_ascent
from savescum.ascent.route.request import Request
from savescum.binary.host import Host
from savescum.binary.program import find_program
from savescum.binary.rewindable import BinaryRewindable, shared_host
from savescum.errors import InputError
from savescum.runs.check import Verdict
from savescum.runs.run import DEFAULT_CLOCK, Run
from savescum.runs.tree import Tree
from savescum.search.race import race
from savescum.seeing.rewindable import LongShot, misses_on_screen

NETHACK, SLASHEM = "/usr/games/nethack-console", "/usr/games/slashem"
pytestmark = pytest.mark.skipif(not Path(NETHACK).exists(), reason="needs nethack-console")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    gc.unfreeze()  # as the command leaves it
    gc.enable()


@pytest.fixture(scope="module")
def program():
    return find_program(NETHACK)


@pytest.fixture
def new(program):
    nles = start.new_run("val-dwa-law-fem", 1, "stock", DEFAULT_CLOCK, frozenset(), by_screen=True)
    return shared_host(program).new_run(nles.character, nles.seed, nles.options)


def task_after(program, run, *conducts):
    request = Request(frozenset(conducts), "wishes", by_screen=True, program=program)
    return request.task_after(run, math.inf)


def ascend(*arguments, binary=NETHACK):
    """In a process of its own, since a search takes over the signals."""
    command = [sys.executable, "-m", "savescum", "ascend", "--binary", binary]
    command += map(str, arguments)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout, done.stderr


def test_it_carries_on_from_a_milestone_to_a_win_in_the_games_own_log(program):
    status, said, _ = ascend("--seed", 1, "--until", "wishes", "--out", "a.json", "--tree", "t")
    assert status == 0
    assert "checked by the xlogfile of a fresh NetHack 3.6" in said
    assert "nle" not in said
    half = Run.load("a.json")
    Tree.load("t", half)

    status, said, _ = ascend(
        "--from", "a.json", "--conduct", "vegan", "--json", "--time-limit", 300
    )
    result = json.loads(said)
    assert (status, result["ascended"], result["game"]) == (0, True, half.game)
    assert "vegan" in result["conducts"]
    won = Run.load(result["file"])
    assert won.keys.startswith(half.keys)
    with Host(program, forks=True) as host:
        assert "\tdeath=ascended\t" in host.read_file(host.replay(won), "xlogfile")


def test_a_seed_gives_the_same_run_alone_and_in_a_batch():
    status, said, _ = ascend("--seed", 1, "--until", "wishes", "--count", 1, "--out", "runs")
    assert status == 0
    assert "each checked by the xlogfile" in said
    ascend("--seed", 1, "--until", "wishes", "--out", "alone.json")
    assert Run.load("alone.json") == Run.load("runs/val-dwa-law-fem-1-stock.json")


@pytest.mark.parametrize(
    "other",
    ["--sight memory", "--rng tempered", "--rng sealed", "--terminal x", "--kit classic",
     "--fewest-turns"],
)  # fmt: skip
def test_what_needs_nles_build_is_refused(savescum, other):
    status, _, error = savescum("ascend", "--binary", NETHACK, *other.split())
    assert (status, error.count("\n")) == (2, 1)
    assert f"--binary cannot be used with {other.split()[0]}" in error


@pytest.mark.skipif(not Path(SLASHEM).exists(), reason="needs slashem")
def test_a_variant_is_refused():
    status, _, error = ascend(binary=SLASHEM)
    assert (status, error.count("\n")) == (2, 1)
    assert "knows only NetHack 3.6" in error


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"game": "", "game_hash": ""}, "the run is of nle's build"),
        ({"character": "val-random-law-fem"}, "names its character"),
        ({"keys": "\x1b\x1b#quit\ny"}, "is over: quit"),
        ({"keys": "\x1b\x1b#exploremode\n yes\n"}, "explore mode"),
        ({"keys": "\x1b\x1b#pray\n"}, "already broken the conduct atheist"),
    ],
)
def test_a_run_that_cannot_be_won_is_refused(program, new, changes, cause):
    with pytest.raises(InputError, match=cause):
        task_after(program, new.replace(**changes), "atheist")


@pytest.mark.parametrize("sight", ["memory", "screen"])
@pytest.mark.parametrize("options", [(), ("playmode:debug",)])
def test_its_run_needs_its_program(savescum, new, options, sight):
    new.replace(options=options).save("run.json")
    status, _, error = savescum("ascend", "--from", "run.json", "--sight", sight)
    assert status == 2
    assert "name its program with --binary" in error


def test_an_unfinished_game_is_judged_by_quitting_it(program, new):
    verdict = binary_check.BinaryChecker(program).verify(new.replace(keys="\x1b\x1bsssi"))
    assert (verdict.ascended, verdict.death, verdict.over) == (False, None, False)
    assert (verdict.turns, verdict.normal_play) == (4, True)
    assert "foodless" in verdict.conducts


def test_a_game_that_keeps_no_log_is_refused_before_the_search(program, new, monkeypatch):
    monkeypatch.setattr(Host, "read_file", lambda *_: "")
    with pytest.raises(InputError, match="nothing in its xlogfile"):
        task_after(program, new)


def test_a_run_that_the_replay_disowns_is_searched_for_again(program, new, monkeypatch):
    verify, lies = binary_check.BinaryChecker.verify, [Verdict(error="no")]
    monkeypatch.setattr(
        binary_check.BinaryChecker, "verify", lambda *given: lies.pop() if lies else verify(*given)
    )
    task, faults = task_after(program, new), []
    report, verdict = checked_ascent(task, 1, lambda: False, lambda _: None, faults.append)
    assert (faults, report.stalled_at, verdict.turns) == (["no"], None, report.turn)


def test_misses_do_not_depend_on_how_often_a_frame_is_kept(program, new):
    game = BinaryRewindable(program, new)
    ready = game.press(game.first, "\x1b\x1b")
    shot = LongShot("\x04h", ("Dumb move", "Ouch"), True, "s", False)
    counts = [game.count_misses(ready, shot, roll, 40) for roll in range(0, 40, 8)]
    assert counts == [
        misses_on_screen(game, ready, shot, range(roll, roll + 40), 100) for roll in range(0, 40, 8)
    ]


def test_a_forked_worker_plays_in_a_process_of_its_own(program, new):
    game = BinaryRewindable(program, new)
    ready = game.press(game.first, "\x1b\x1b")

    def job(_worker, give_up):
        give_up()  # starts the rival
        return [game.press(ready, "s" * turns).screen for turns in range(50)]

    ours, theirs = race(job, 2, lambda _: False, lambda: False, 0)
    assert ours == theirs


def test_an_ascent_in_nles_build_does_not_import_the_host():
    code = "import sys, savescum.cli.ascend; sys.exit('savescum.binary' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
