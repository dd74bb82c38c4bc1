"""`savescum ascend`, through the real command. Plain nle is the judge of every run."""

import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from games import ESC, SAMPLES, WALK, environment
from terminals import Viewer

from savescum import Game, Run
from savescum.ascent.route.plan import MILESTONES
from savescum.verify import verify

COMMAND = [sys.executable, "-m", "savescum", "ascend"]
# A real SIGINT, sent at the first milestone so that the search cannot win before it comes.
INTERRUPTED = """
import runpy, signal
from savescum.cli.progress import Progress
Progress.passed = lambda *_: signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("savescum", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ascend(*arguments, command=COMMAND):
    command = [*command, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)


def reach(*arguments):
    result = ascend(*arguments, "--json")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    report = json.loads(result.stdout)
    return report, Run.load(report["file"])


def complaint(result):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result
    return result.stderr


@pytest.mark.parametrize("rng", ["stock", "tempered", "sealed"])
def test_it_ascends(rng):
    report, run = reach("--character", "Val Dwa Fem Law", "--seed", 7, "--rng", rng)
    verdict = verify(run)
    assert verdict.ascended
    assert (run.character, run.seed, run.rng) == ("val-dwa-law-fem", 7, rng)
    assert report["ascended"]
    assert (report["turns"], report["rng_digest"]) == (verdict.turns, verdict.rng_digest)
    assert tuple(passed["name"] for passed in report["milestones"]) == MILESTONES


def test_one_worker_always_finds_the_same_run():
    (first, run), (second, again) = (reach("--seed", 3, "--workers", 1) for _ in range(2))
    assert first["file"] != second["file"]
    assert (run, first["keys_tried"]) == (again, second["keys_tried"])


def test_it_stops_at_a_milestone_and_carries_on_from_there():
    half, start = reach("--seed", 5, "--until", "quest", "--out", "half.json")
    assert (half["reached"], half["ascended"]) == (True, False)
    assert half["milestones"][-1]["name"] == "quest"
    assert not verify(start).over
    rest, run = reach("--from", "half.json")
    assert rest["milestones"][0]["name"] == "bell"
    assert run.keys.startswith(start.keys)
    assert verify(run).ascended


def test_it_carries_on_from_a_strangers_game_with_a_pet_and_autopickup():
    game = Game(character="sam-hum-law-mal", seed=11, options=("autopickup", "pettype:dog"))
    game.press(ESC * 3 + WALK + ESC + "i")
    start = game.to_run()
    start.save("theirs.json")
    _, run = reach("--from", "theirs.json")
    assert run.keys.startswith(start.keys)
    assert run.options == start.options
    assert verify(run).ascended


@pytest.mark.parametrize(
    ("character", "asked", "logged"),
    [
        ("val", "zen", {"blind"}),
        ("val", "pacifist,atheist", {"pacifist", "atheist"}),
        ("val", "wishless", {"wishless"}),
        ("monk", "weaponless,vegan,atheist,nudist", {"weaponless", "vegan", "atheist", "nudist"}),
    ],
    ids=["zen", "godless pacifist", "wishless", "ascetic monk"],
)
def test_it_keeps_conducts(character, asked, logged):
    _, run = reach("--character", character, "--seed", 1, "--conduct", asked)
    verdict = verify(run)
    assert verdict.ascended
    assert logged <= set(verdict.conducts)


@pytest.mark.parametrize(
    ("character", "rng", "seed"),
    [
        pytest.param("ran-hum-cha-mal", "tempered", 23842, id="stuck boulder"),
        pytest.param("cav-hum-law-mal", "sealed", 11475, id="re-rolls cost a caveman turns"),
        pytest.param("cav-dwa-law-fem", "sealed", 11918, id="re-rolls cost a dwarf turns"),
        pytest.param("pri-hum-neu-mal", "stock", 31572, id="a long detour for a bottle"),
    ],
)
def test_a_hard_start_has_a_way_out(character, rng, seed):
    report, _ = reach("--character", character, "--rng", rng, "--seed", seed, "--until", "wishes")
    assert [passed["name"] for passed in report["milestones"]] == ["wishes"]


@pytest.mark.parametrize(
    ("conduct", "character", "rng", "seed"),
    [
        pytest.param("pacifist", "kni-hum-law-mal", "stock", 50031, id="a zombie at the fountain"),
        pytest.param("pacifist", "bar-orc-cha-fem", "stock", 50237, id="a lichen in the way"),
        pytest.param("weaponless", "pri-hum-law-fem", "sealed", 50624, id="a fox at the fountain"),
    ],
)
def test_a_hero_who_cannot_fight_gets_a_first_wish(conduct, character, rng, seed):
    game = "--character", character, "--rng", rng, "--seed", seed
    _, run = reach(*game, "--conduct", conduct, "--until", "wishes")
    conducts = Game.from_run(run).state.hero.conducts
    assert (conduct in conducts, "wishless" in conducts) == (True, False)


def test_a_heavy_pack_is_lightened_to_pass_the_gaps_of_a_cave():
    game = "--character", "cav-hum-law-mal", "--rng", "sealed", "--seed", 30017
    report, _ = reach(*game, "--conduct", "zen")
    assert report["ascended"]


def test_a_wishless_hero_is_provisioned_for_a_deep_place():
    game = "--seed", 3, "--rng", "tempered", "--conduct", "wishless"
    _, run = reach(*game, "--until", "castle")
    state = Game.from_run(run).state
    assert state.hero.level == state.dungeon.special_levels["castle"]
    assert "wishless" in state.hero.conducts


def test_a_timeout_saves_the_furthest_run():
    result = ascend("--seed", 7, "--time-limit", 1e-9, "--out", "run.json")
    assert (result.returncode, result.stderr) == (1, "")
    assert "Out of time: stalled before wishes" in result.stdout
    assert verify(Run.load("run.json")).error is None


def test_ctrl_c_saves_the_furthest_run():
    command = [sys.executable, "-c", INTERRUPTED, "ascend"]
    result = ascend("--seed", 7, "--out", "run.json", command=command)
    assert (result.returncode, result.stderr) == (1, "")
    stall = re.search(r"Interrupted: stalled before wait, on turn (\d+)", result.stdout)
    assert stall, result.stdout
    assert verify(Run.load("run.json")).turns == int(stall[1])


def test_with_no_flags_it_prints_its_seed(tmp_path):
    result = ascend()
    seed = re.match(r"val-dwa-law-fem, seed (\d+), stock\n", result.stdout)[1]
    (path,) = tmp_path.iterdir()
    assert Run.load(path).seed == int(seed)
    assert result.stdout.endswith(f" is in {path.name}\n")


def test_it_overwrites_only_the_file_it_was_told_to(tmp_path):
    taken = tmp_path / "val-dwa-law-fem-7-stock.json"
    taken.write_text("mine")
    _, run = reach("--seed", 7, "--until", "wishes")
    assert taken.read_text() == "mine"
    reach("--seed", 7, "--until", "wishes", "--out", taken)
    assert Run.load(taken) == run


def test_a_pipe_gets_a_plain_line_for_each_milestone():
    result = ascend("--seed", 7, "--until", "outfit")
    assert result.stdout.replace("\n", "").isprintable()
    lines = result.stdout.splitlines()
    assert [line.split()[2] for line in lines[1:-2]] == ["wishes", "wait", "outfit"]
    assert lines[-2].startswith("Reached outfit in ")


def test_a_terminal_shows_the_milestone_in_hand_and_then_clears_it():
    with contextlib.closing(Viewer(*COMMAND, "--seed", 7, "--until", "outfit")) as viewer:
        assert viewer.exit_code() == 0
    assert b"...  wait" in viewer.output
    assert [row.split()[2] for row in viewer.screen.display[1:4]] == ["wishes", "wait", "outfit"]
    assert "..." not in "".join(viewer.screen.display)
    assert viewer.screen.buffer[1][viewer.screen.display[1].index("wishes")].fg == "green"


def test_it_refuses_number_pad_by_name():
    Run(seed=1, character="val-dwa-law-fem", options=("number_pad:1",)).save("pad.json")
    assert "number_pad" in complaint(ascend("--from", "pad.json"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--from", SAMPLES / "stock-val.json"), "the game in that run is over"),
        (("--from", SAMPLES / "stock-val.json", "--rng", "sealed"), "--rng contradicts"),
        (("--from", "absent.json"), "cannot be read"),
        (("--conduct", "wishless,pacifist"), "no route for the conduct pacifist with wishless"),
        (("--conduct", "wishless", "--sight", "screen"), "cannot keep the conduct wishless"),
        (("--fewest-turns", "--until", "quest"), "--fewest-turns cannot be used with --until"),
        (("--conduct", "wishless", "--kit", "classic"), "wishless cannot be used with --kit"),
        (("--count", 2, "--out", "runs", "--until", "depth:99"), "this game has depths 1 to"),
        (("--rewind-into",), "--rewind-into needs --from"),
        (("--count", 2), "--count needs --out"),
        (("--count", 0, "--out", "runs"), "--count"),
        (("--count", 2, "--out", "runs", "--tree", "tree.json"), "cannot be used with --tree"),
        (("--conduct", "sober"), "unknown conduct 'sober'"),
        (("--character", "val-orc"), "val-dwa-law-fem"),
        (("--seed", "-1"), "--seed"),
        (("--until", "lunch"), "--until"),
        (("--time-limit", "nan"), "--time-limit"),
        (("--out", "."), "is a folder"),
        (("--out", "absent/run.json"), "there is no folder"),
    ],
)
def test_bad_input_is_one_line_and_leaves_no_file(arguments, cause, tmp_path):
    assert cause in complaint(ascend("--time-limit", 1, *arguments))
    assert not list(tmp_path.iterdir())


def test_explore_mode_is_refused_by_name():
    game = Game(seed=7, options=["!legacy"])
    game.press(ESC + "#exploremode\ryes\ry" + ESC * 2)
    game.to_run().save("explorer.json")
    assert "explore mode" in complaint(ascend("--from", "explorer.json"))


def test_output_that_cannot_be_written_is_a_failure_but_does_not_cost_the_run():
    command = [*COMMAND, "--seed", "7", "--until", "Level_14", "--out", "kept.json"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, env=environment(), stdout=full, check=False)
    assert result.returncode == 1
    assert Game.from_run(Run.load("kept.json")).state.hero.experience_level == 14


def test_a_replaced_file_keeps_its_permissions():
    Path("private.json").touch(mode=0o600)
    reach("--seed", 7, "--until", "wishes", "--out", "private.json")
    assert Path("private.json").stat().st_mode & 0o777 == 0o600


def test_a_name_too_long_is_bad_input():
    assert "too long" in complaint(ascend("--out", "x" * 300))


def test_dropped_bottles_are_picked_up_again():
    _, run = reach("--seed", 7, "--until", "quest")
    run.replace(keys=run.keys + "DA\r" + ESC * 30).save("dropped.json")
    report, _ = reach("--from", "dropped.json", "--until", "bell")
    assert "wishes" in [passed["name"] for passed in report["milestones"]]


def test_a_long_worm_met_by_its_tail_can_be_fought():
    report, _ = reach("--character", "monk", "--seed", 7000047, "--rng", "sealed")
    assert report["ascended"]


def test_a_fault_in_a_tactic_shows_its_traceback_and_still_saves_the_furthest_run():
    broken = (
        "import runpy; from savescum.ascent.tactics import quest;"
        "quest.gain_level = lambda view: 1 / 0;"
        "runpy.run_module('savescum', run_name='__main__')"
    )
    game = "--seed", "7", "--rng", "tempered"
    command = [sys.executable, "-c", broken, "ascend", *game, "--out", "x.json"]
    result = ascend(command=command)
    assert result.returncode == 1
    assert "stalled before level-14" in result.stdout
    assert "ZeroDivisionError" in result.stdout
    assert re.fullmatch(
        r"Traceback .* in <lambda>\n.*ZeroDivisionError.*", result.stderr, re.DOTALL
    )
    as_json = ascend("--json", command=command)
    report = json.loads(as_json.stdout)
    assert (as_json.returncode, as_json.stderr) == (1, result.stderr)
    assert (report["stopped"], report["stalled_at"]) == ("crashed", "level-14")
    assert report["stall"] == "a bug in savescum: ZeroDivisionError('division by zero')"
    assert Game.from_run(Run.load("x.json")).state.hero.turn >= 2000
