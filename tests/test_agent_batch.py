"""`savescum agent` with the scripted strategist."""

import json
import shutil
import subprocess
import sys

import pytest
from agent_games import events, in_process, on_both_backends  # noqa: F401
from games import environment

from savescum.fair.scripted import Scripted
from savescum.fair.skills.exploring import survey
from savescum.nethack.progress import progress

SHORT = ("agent", "--max-turns", 300, "--json", "--seed", 1)
KILLED_AT_THE_NTH_KEY = """
import os, signal, sys
from savescum import Game
from savescum.cli import main
press, left = Game.press, [int(sys.argv[1])]
def counted(self, keys):
    left[0] -= len(keys)
    if left[0] < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return press(self, keys)
Game.press = counted
main(sys.argv[2:])
"""


def lines(out):
    return [json.loads(line) | {"game": None} for line in out.splitlines()]


def keys(game):
    return "".join(event["keys"] for event in events(game, "keys"))


@on_both_backends
def test_games_have_rising_seeds_and_pass_the_audit(savescum, binary):
    batch = (*SHORT, "--games", 2, "--out", "o", *["--binary", binary] * bool(binary))
    status, out, _ = savescum(*batch)
    assert (status, [line["seed"] for line in lines(out)]) == (0, [1, 2])
    for line in lines(out):
        assert line["progress"] == progress(line["depth"], line["experience"])
        assert line["death"] or (line["stopped"], line["turns"] >= 300) == ("turn limit", True)
        assert line["score"] >= 0
    assert savescum("audit", "o")[0] == 0
    assert savescum(*batch) == (0, out, "")


def test_a_killed_batch_ends_as_if_it_had_not_been(savescum, tmp_path):
    batch = (*SHORT, "--games", 2, "--out")
    whole = savescum(*batch, "whole")[1]
    first, second = (keys(game) for game in sorted((tmp_path / "whole").iterdir()))
    killed = [sys.executable, "-c", KILLED_AT_THE_NTH_KEY, len(first) + len(second) * 2 // 3]
    died = subprocess.run([*map(str, (*killed, *batch)), "cut"], env=environment(), check=False)
    assert died.returncode == -9
    assert lines(savescum(*batch, "cut")[1]) == lines(whole)
    assert keys(tmp_path / "cut/game-0002") == second
    assert "intents lost to a kill: 1" in savescum("audit", "cut")[1]


def test_workers_play_the_same_games(savescum):
    alone = lines(savescum(*SHORT, "--games", 3, "--out", "alone")[1])
    together = lines(savescum(*SHORT, "--games", 3, "--out", "together", "--workers", 2)[1])
    assert sorted(together, key=lambda line: line["seed"]) == alone


def test_the_trail_gives_the_reason_for_each_of_the_scripts_intents(savescum, tmp_path):
    savescum(*SHORT, "--out", "o")
    (trail,) = (tmp_path / "o").rglob("trail.jsonl")
    intents = events(trail.parent, "intent")
    assert all(intent["reason"] for intent in intents)
    assert {i["reason"] for i in intents if i["text"] == "explore 15"} == {
        "part of the level is unseen"
    }


@pytest.mark.parametrize(
    ("choose", "status", "stopped"),
    [
        (lambda *_: 1 / 0, 1, "crashed: ZeroDivisionError"),
        (lambda *_: survey.intent().because("idle"), 0, "stalled"),
    ],
)
def test_a_faulty_script_costs_one_game(savescum, monkeypatch, choose, status, stopped):
    monkeypatch.setattr(Scripted, "choose", choose)
    code, out, _ = savescum(*SHORT, "--games", 2, "--out", "o")
    assert code == status
    assert [line["stopped"].startswith(stopped) for line in lines(out)] == [True, True]
    assert savescum(*SHORT, "--games", 2, "--out", "o") == (0, out, "")
    assert savescum("audit", "o")[0] == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--seed", 2), "differs in seed"),
        (("--purpose", "training"), "differs in purpose"),
        (("--character", "wizard"), "differs in character"),
        (("--out", "o/game-0001"), "one game's folder"),
        (("--seed", 2**64 - 1, "--games", 2), "last seed"),
        (("--games", 0), "--games"),
        (("--time-limit", "soon"), "not a duration"),
        (("--base-url", "http://127.0.0.1:1"), "needs --model"),
        (("--model", "m"), "set OPENAI_API_KEY"),
        (("--model", "m", "--base-url", "localhost:8000"), "base URL"),
    ],
)
def test_bad_input_is_refused_before_play(savescum, tmp_path, flags, cause):
    savescum("agent", "--max-turns", 1, "--seed", 1, "--out", "o")
    before = shutil.copytree(tmp_path / "o", tmp_path / "before")
    status, out, err = savescum("agent", "--out", "o", *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert events(tmp_path / "o/game-0001") == events(before / "game-0001")
