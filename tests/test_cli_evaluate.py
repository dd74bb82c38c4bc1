"""`savescum evaluate` and `savescum compare`, as commands."""

import contextlib
import json
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from bots import typing, write_bot
from clusters import is_alive, running_cluster, wait_until
from nle import nethack

from savescum.arena.bots import Bot
from savescum.arena.evaluation import Entry, evaluate
from savescum.arena.games import bot_seed
from savescum.arena.records import Ending
from savescum.arena.store import claim_store, read_result
from savescum.arena.suites import Suite
from savescum.arena.table import ACTION_TABLES
from savescum.runs.run import Run
from savescum.support.executor import open_executor

WANDERS = """
quitting = "\\x1b\\x1b\\xf1y "[self.step % 5]
return KEYS[random.choice("hjkl\\r") if self.step < 300 else quitting]
"""
QUICK = ["--games=3", "--workers=1", "--protocol=Screen"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def sql(folder, statement):
    with contextlib.closing(sqlite3.connect(f"{folder}/results.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def run_files(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "runs").glob("*.json")}


def test_evaluate_verify_and_compare(savescum):
    write_bot(Path("good bot"), typing("sss"))
    write_bot(Path("bad"), "print('oh'); raise ValueError('\\x1b[31m')")
    status, out, _ = savescum("evaluate", "good bot", *QUICK, "--out=a", "--json")
    report = json.loads(out)
    assert (status, report["standing"], report["finished"]) == (0, "replayed", 3)
    assert len(run_files("a")) == 3

    status, out, _ = savescum("evaluate", "good bot", *QUICK, "--out=a", "--json", "--verify")
    verified = json.loads(out)
    assert (status, verified["standing"], verified["results"]) == (0, "verified", report["results"])
    assert verified["rerun"]["digest"] != report["digest"]

    status, out, err = savescum("evaluate", "bad", *QUICK, "--out=b")
    assert status == 0
    assert "0 finished (0 ascended), 0 censored, 3 failed" in out
    assert "printed in 3" in out
    assert "\x1b" not in out + err
    assert "Traceback" in next(Path("b/logs").iterdir()).read_text()

    assert savescum("compare", "a", "b")[1].endswith("A is better.\n")
    comparison = json.loads(savescum("compare", "b", "a", "--json")[1])
    assert (comparison["better"], comparison["difference"]["rating"]["value"]) == ("b", -1)
    status, _, err = savescum("compare", "a", "a/rerun")
    assert (status, "different digests" in err) == (2, True)

    assert "share no seed" in savescum("compare", "a", "a/rerun", "--shared-seeds")[2]
    savescum("evaluate", "bad", *QUICK, "--seed=1", "--out=later")
    assert savescum("compare", "a", "later")[0] == 2
    shared = json.loads(savescum("compare", "a", "later", "--shared-seeds", "--json")[1])
    assert [(shared[side]["seed"], shared[side]["played"]) for side in "ab"] == [(1, 2), (1, 2)]
    assert shared["difference"]["rating"]["value"] == 1

    sql("a", "UPDATE games SET depth = 30 WHERE seed = '1'")
    status, out, err = savescum("compare", "a", "b", "--replay")
    assert (status, "depth 1, not 30" in err, "self-reported" in out) == (1, True, True)

    sql("b", "DELETE FROM games WHERE seed = '1'")
    assert "played 2 of 3" in savescum("compare", "a", "b")[2]
    for damage, complaint in [
        ("UPDATE games SET seed = '9' WHERE seed = '0'", "not of its objective"),
        ("UPDATE games SET depth = 'deep'", "cannot use"),
        ("PRAGMA user_version = 3", "newer"),
    ]:
        sql("b", damage)
        status, _, err = savescum("compare", "a", "b")
        assert (status, complaint in err) == (2, True)


def test_a_bot_that_knows_its_seeds_is_not_verified(savescum):
    seeds = [bot_seed(seed) for seed in range(3)]
    known = f"KNOWN = random.getstate() in [random.Random(seed).getstate() for seed in {seeds}]"
    write_bot(Path("bot"), "assert KNOWN\n" + typing("s"), known)
    status, out, _ = savescum("evaluate", "bot", *QUICK, "--out=a", "--verify")
    assert (status, out.startswith("bot: replayed"), "does not confirm" in out) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["absent"], "neither a bot's folder nor a built-in bot (scripted)"),
        (["."], "needs a bot.py"),
        (["broken"], "SyntaxError"),
        (["empty"], "make_agent"),
        (["bot", "--python=absent/python"], "cannot run"),
        (["bot", "--python=false"], "exit code 1"),
        (["bot", "--objective=role:elf"], "no role"),
        (["bot", "--seed=-1"], "first seed"),
        (["bot", f"--seed={2**64 - 1}"], "first seed"),
        (["bot", "--action-seconds=nan"], "an action"),
        (["bot", "--memory=1"], "memory"),
        (["bot", "--out=broken"], "holds other files"),
        (["bot", "--out=bot/bot.py"], "not a folder"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(savescum, arguments, complaint):
    write_bot(Path("bot"), "return 0")
    write_bot(Path("broken"), "return (")
    Path("empty").mkdir()
    Path("empty/bot.py").touch()
    status, out, err = savescum("evaluate", "--out=out", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err
    assert not Path("out").exists()


def test_a_folder_holds_one_evaluation(savescum):
    entry = Entry(Bot.load(write_bot(Path("bot"), "return 0")), Suite(), Path("out"))
    with claim_store(entry.folder, entry.bot, entry.suite, entry.limits, entry.rating):
        assert "is using this folder" in savescum("evaluate", "bot", "--out=out")[2]
    assert "seed 0, not 5" in savescum("evaluate", "bot", "--out=out", "--seed=5")[2]
    write_bot(Path("bot"), "return 1")
    complaint = savescum("evaluate", "bot", "--out=out")[2]
    assert "bot digest" in complaint
    assert "its files differ, as a built-in bot's may after an upgrade" in complaint


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_same_command_carries_on(interruption, tmp_path):
    starts = tmp_path / "starts"
    # The second game to start never ends.
    top = f"""
        def note():
            with open({str(starts)!r}, "a+") as starts:
                print(os.getpid(), file=starts, flush=True)
                starts.seek(0)
                if len(starts.readlines()) == 2:
                    signal.pause()
    """
    write_bot(Path("bot"), "if self.step == 1: note()\n" + typing("s"), top)
    starts.touch()
    command = [sys.executable, "-m", "savescum", "evaluate", "bot", *QUICK, "--out=out", "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as first:
        wait_until(lambda: starts.read_text().count("\n") == 2)
        first.send_signal(interruption)
        out, _ = first.communicate()
    wait_until(lambda: not is_alive(starts.read_text().split()[1]))
    if interruption != signal.SIGKILL:
        assert (first.returncode, json.loads(out)["played"]) == (130, 1)
    assert read_result("out").standing == "self-reported"

    report = json.loads(subprocess.check_output(command))
    assert [game["seed"] for game in report["results"]] == [0, 1, 2]
    assert (report["finished"], len(starts.read_text().split())) == (3, 4)


def test_a_cluster_plays_the_same_games(savescum, tmp_path_factory):
    write_bot(Path("bot"), WANDERS)
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        assert (
            savescum("evaluate", "bot", *QUICK, "--out=remote", f"--cluster={cluster.address}")[0]
            == 0
        )
    assert savescum("evaluate", "bot", *QUICK, "--out=local")[0] == 0
    assert read_result("remote") == read_result("local")
    assert run_files("remote") == run_files("local")
    assert min(game.turns for game in read_result("local").games) > 20


def test_entries_share_an_executor_and_a_lost_game_is_played_again():
    bot, suite = Bot.load(write_bot(Path("bot"), typing("s"))), Suite(games=2, seed=2**64 - 2)
    without_python = Entry(Bot.load("bot", "absent/python"), suite, Path("b"))
    with open_executor(1) as executor:
        fine, lost = evaluate([Entry(bot, suite, Path("a")), without_python], executor)
        assert [game.ending for game in lost.games] == [Ending.LOST] * 2
        assert fine.standing == "self-reported"
        assert evaluate([Entry(bot, suite, Path("b"))], executor) == [fine]


def test_the_table_of_2021_is_todays_without_what_nle_has_changed_since():
    added = ("AMULET", "ARMOR", "GOLD", "RINGS", "SPELLS", "TOOLS", "WEAPON")
    names = {"SHELL", *(f"SEE{name}" for name in added)}
    old = [each for each in nethack.ACTIONS if each.name not in names]
    old[36:41] = [nethack.Command[name] for name in ("ESC", "ENGRAVE", "ENHANCE", "FIRE", "FIGHT")]
    assert list(ACTION_TABLES["2021"]) == old
    assert (len(old), sum(map(int.__ne__, old, nethack.ACTIONS))) == (113, 41)


def test_an_agent_of_2021_plays_by_its_own_table(savescum):
    Path("kit").mkdir()
    Path("kit/submission_config.py").write_text("""
class Agent:
    def __init__(self, num_envs, num_actions):
        self.actions = iter([36, 39, 36, 75, 79, num_actions])
    def batched_step(self, *_):
        return [next(self.actions)]
class SubmissionConfig:
    AGENT = Agent
""")
    flags = ("kit", "--games=1", "--workers=1")
    status, out, err = savescum("evaluate", *flags, "--action-table=2021", "--out=a")
    assert (status, "--action-table" in err) == (0, False)
    assert "113 is not an index from 0 to 112" in out
    assert Run.load(next(Path("a/runs").iterdir())).keys.endswith("\x1bf\x1bsx")
    status, _, err = savescum("evaluate", *flags, "--out=a")
    assert (status, "action table 2021, not current" in err) == (2, True)
    status, _, err = savescum("evaluate", *flags, "--out=b")
    assert (status, "--action-table 2021" in err) == (0, True)
    sql("b", "DELETE FROM facts WHERE name = 'action_table'")
    assert savescum("evaluate", *flags, "--out=b")[0] == 0
