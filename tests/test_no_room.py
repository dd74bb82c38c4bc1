"""A full disk is the machine's failure, never a verdict on a game or on the input."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from agent_games import BINARY, needs_binary
from bots import write_bot
from clusters import wait_until
from games import SAMPLES, TESTS, environment, run_python

from savescum import Run
from savescum.harness.scenarios.scenario import SHIPPED
from savescum.verify import verify

WIN = TESTS.parent / "examples/wins/roles/val.json"
FULL = "savescum: standard output: No space left on device\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def savescum(*arguments, most_bytes=resource.RLIM_INFINITY, **streams):
    result = subprocess.run(
        [sys.executable, "-B", "-m", "savescum", *map(str, arguments)],
        env=environment(),
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
    )
    return result.returncode, result.stdout, result.stderr


def no_room(place):
    return f"cannot write scratch files in {place}: File too large"


@pytest.mark.parametrize(
    "arguments",
    [("verify", WIN), ("replay", WIN, "--start=1"), ("game", "new"), ("--version",)],
    ids=lambda arguments: arguments[0],
)
def test_output_that_is_lost_is_a_failure(arguments):
    with Path("/dev/full").open("w") as full:
        assert savescum(*arguments, stdout=full) == (1, None, FULL)


def test_a_complaint_that_is_lost_keeps_its_exit_code():
    with Path("/dev/full").open("w") as full:
        assert savescum("verify", stderr=full)[0] == 2


def test_a_device_that_is_full_is_named():
    errors = savescum("trace", SAMPLES / "debug-ascension.json", "--out=/dev/full")[2]
    assert errors == "savescum: /dev/full: No space left on device\n"


@pytest.mark.parametrize("most_bytes", [0, 8192])
def test_verify_gives_no_verdict_without_room(scratch, most_bytes):
    result = savescum("verify", WIN, most_bytes=most_bytes)
    assert result == (1, "", f"savescum: {no_room(scratch)}\n")
    assert not any(scratch.iterdir())


def test_export_does_not_blame_the_run(scratch, tmp_path):
    Run.load(WIN).replace(options=["color"], keys="").save("run.json")
    result = savescum("export", "run.json", "--format=npz", "--out=a.npz", most_bytes=64)
    assert result == (1, "", f"savescum: {no_room(f'{scratch} or {tmp_path}')}\n")


def test_ascend_keeps_the_run_that_it_cannot_check(scratch):
    arguments = ("--seed=7", "--until=depth:3", "--out=run.json", "--time-limit=20")
    status, said, errors = savescum("ascend", *arguments, most_bytes=16384)
    assert (status, errors) == (
        1,
        f"savescum: {no_room(scratch)}. The run is in run.json, unchecked\n",
    )
    assert "searching again" not in said
    assert verify(Run.load("run.json")).turns > 1


def test_a_run_that_cannot_be_saved_leaves_no_empty_file(scratch, tmp_path):
    status, _, errors = savescum("ascend", "--seed=7", "--until=wishes", most_bytes=8)
    assert (status, errors) == (1, "savescum: val-dwa-law-fem-7-stock.json: File too large\n")
    assert list(tmp_path.iterdir()) == [scratch]


def test_agent_names_what_it_could_not_write():
    result = savescum("agent", "--seed=1", "--out=games", most_bytes=8192)
    assert result == (1, "", f"savescum: {no_room('memory')}\n")


def test_a_scenario_neither_passes_nor_fails_without_room():
    result = savescum("scenarios", SHIPPED / "guard-tin.json", most_bytes=8192)
    assert result == (1, "", f"savescum: {no_room('memory')}\n")


@pytest.mark.parametrize("command", ["evaluate bot --games=1", "evolve bot --mutator=true", "fuzz"])
def test_a_folder_of_results_with_no_room_is_not_bad_input(command):
    write_bot(Path("bot"), "return 0")
    result = savescum(*command.split(), "--workers=1", "--out=out", most_bytes=8192)
    assert result == (1, "", "savescum: out: disk I/O error\n")


def test_a_bot_with_no_room_for_its_copy_is_not_a_bad_bot():
    (write_bot(Path("bot"), "return 0") / "weights").write_bytes(bytes(10**5))
    status, _, errors = savescum("evaluate", "bot", "--workers=1", "--out=out", most_bytes=8192)
    assert (status, "cannot be loaded" in errors, "File too large" in errors) == (1, False, True)


def limited_late(most_bytes, *arguments):
    """The limit comes once the tables are loaded, as when a disk fills up."""
    script = f"""
        from savescum.cli import main
        from savescum.nethack import monsters
        monsters.all_species()
        resource.setrlimit(resource.RLIMIT_FSIZE, ({most_bytes}, resource.RLIM_INFINITY))
        main({arguments})
    """
    result = run_python(script, "-B", text=True)
    return result.returncode, result.stderr


def test_a_game_whose_trail_had_no_room_carries_on():
    arguments = ("agent", "--seed=1", "--max-turns=200", "--json")
    errors = "savescum: games/game-0001/trail.jsonl: File too large\n"
    assert limited_late(8192, *arguments, "--out=games") == (1, errors)
    resumed, whole = (json.loads(savescum(*arguments, "--out", out)[1]) for out in ("games", "new"))
    assert resumed | {"game": ""} == whole | {"game": ""}


@needs_binary
def test_an_installed_game_without_room_has_not_ended(scratch):
    assert savescum("game", "new", "--seed=1", "--binary", BINARY, "--dir=game")[0] == 0
    # Saving writes more than the trail holds.
    result = limited_late(12_000, "game", "keys", "--dir=game", "Sy ")
    assert result == (1, f"savescum: {no_room(scratch)}\n")
    status, said, _ = savescum("game", "look", "--dir=game")
    assert (status, "The game is over" in said) == (0, False)


def test_a_replay_that_is_killed_is_no_crash_of_the_game(scratch):
    Run.load(WIN).replace(keys="\x1b" * 10**7).save("long.json")
    command = [sys.executable, "-m", "savescum", "verify", "long.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        wait_until(
            lambda: [player for keeper in children(parent.pid) for player in children(keeper)]
        )
        os.kill(children(children(parent.pid)[0])[0], signal.SIGKILL)
        errors = parent.communicate()[1]
    assert errors == "savescum: the replay in plain nle was killed by signal 9\n"


def children(process):
    return list(map(int, Path(f"/proc/{process}/task/{process}/children").read_text().split()))
