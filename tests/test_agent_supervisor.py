"""`savescum supervise`, over real players that misbehave. No verdict here rests on a race."""

import dataclasses
import json
import shlex
import sys

import pytest
from agent_games import events, in_process, new_game  # noqa: F401
from games import environment
from model_server import HANG, completion, serving

from savescum.cli.duration import duration
from savescum.harness.supervisor.loop import Plan, Supervisor, Verdict
from savescum.harness.supervisor.vitals import Vitals

LONG = ("supervise", "--budget", "5m", "--tick", "0.1", "--out", "o", "--json")


def ticks(out):
    return [(tick["verdict"], tick["reason"]) for tick in map(json.loads, out.splitlines())]


def model(url):
    return "--model", "m", "--base-url", url, "--seed", 3, "--games", 1


def plan(tmp_path, player, **changes):
    usual = Plan(
        out=tmp_path / "o", player=["sh", "-c", player], scenarios=["true"], fixer=None,
        budget=300, most_extension=0, deep=10, tick=0.05, idle=300, most_fixes=2,
    )  # fmt: skip
    return dataclasses.replace(usual, **changes)


def supervise(plan):
    verdicts, remarks = [], []
    last = Supervisor(plan, lambda *tick: verdicts.append(tick), remarks.append).run()
    return last, verdicts, remarks


def test_a_sound_batch_is_healthy_and_then_done(savescum):
    status, out, _ = savescum(
        *LONG, "--tick", "10ms", "--games", 2, "--max-turns", 200, "--seed", 1
    )
    *before, last = ticks(out)
    assert (status, {verdict for verdict, _ in before}) == (0, {"HEALTHY"})
    assert last == ("DONE", "the player has finished; games finished: 2")
    assert savescum("audit", "o")[0] == 0


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        (['{"keys": "<esc>"}'] * 400, "repeated action"),
        (['{"keys": "i"}', '{"keys": "<esc>"}'] * 200, "no turns passing"),
    ],
)
def test_a_model_that_gets_nowhere_is_degenerate(savescum, tmp_path, answers, reason):
    with serving(answers) as (url, _):
        status, out, err = savescum(*LONG, *model(url), "--fixer", "cat >given.txt; exit 3")
    assert (status, ticks(out)[-1][0]) == (1, "DEGENERATE")
    assert reason in ticks(out)[-1][1]
    assert "the fixer failed (exit code 3)" in err
    given = (tmp_path / "given.txt").read_text()
    assert reason in given
    assert '"kind": "intent"' in given


def test_one_action_that_takes_turns_is_no_loop(tmp_path):
    vitals = Vitals(tmp_path)
    new_game(tmp_path / "game", *[("keys", "s")] * 30)
    assert (vitals.refresh(), vitals.sickness) == (61, None)


def test_the_events_of_finished_games_are_let_go(tmp_path):
    games = [new_game(tmp_path / name, ("keys", "s"), ("end",)) for name in "abc"]
    vitals = Vitals(tmp_path)
    assert [len(vitals.games[game].latest) for game in games] == [0, 0, len(events(games[2]))]


def test_a_player_that_hangs_is_idle_until_the_budget_is_spent(savescum):
    with serving([HANG]) as (url, _):
        status, out, _ = savescum(*LONG, *model(url), "--budget", "3s", "--idle", "10ms")
    assert (status, ticks(out)[-1][0]) == (0, "DONE")
    assert "the budget is spent" in ticks(out)[-1][1]
    assert "IDLE" in dict(ticks(out))


def test_a_player_that_keeps_dying_is_a_crash_loop(savescum):
    status, out, err = savescum(*LONG, "--player", "echo out of cheese; kill -SEGV $$")
    assert (status, ticks(out)[-1][0]) == (1, "DEGENERATE")
    assert "crash loop: 3 crashes in a row, the last with signal 11: out of cheese" in out
    assert "there is no --fixer" in err


def test_games_that_keep_crashing_are_a_crash_loop(savescum, monkeypatch):
    script = (
        "from savescum.agent.scripted import Scripted; Scripted.choose = lambda *_: 1 / 0;"
        "from savescum.cli import main; main(['agent', '--games=3', '--out=o'])"
    )
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    status, out, _ = savescum(*LONG, "--player", shlex.join([sys.executable, "-c", script]))
    assert (status, ticks(out)[-1][0]) == (1, "DEGENERATE")
    assert "ZeroDivisionError" in out


@pytest.mark.parametrize(
    ("fix", "scenarios", "last", "launches", "remark"),
    [
        ("touch", "true", Verdict.DONE, 4, "relaunching"),
        ("touch", "false", Verdict.DEGENERATE, 3, "the scenarios failed"),
        ("echo", "true", Verdict.DEGENERATE, 9, "--max-fixes 2 is used up"),
    ],
)
def test_a_relaunch_needs_the_scenarios(tmp_path, fix, scenarios, last, launches, remark):
    player = 'echo launched; test -e "$SAVESCUM_OUT/fixed"'
    fixer = ["sh", "-c", f'{fix} "$SAVESCUM_OUT/fixed"']
    verdict, _, remarks = supervise(plan(tmp_path, player, fixer=fixer, scenarios=[scenarios]))
    assert verdict is last
    assert remark in remarks[-1]
    assert (tmp_path / "o/logs/player.log").read_text().count("launched") == launches


def test_a_relaunch_needs_the_users_own_scenarios_too(savescum, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/torn.json").write_text("{")
    status, _, err = savescum(*LONG, "--player", "false", "--fixer", "true", "--scenarios", "mine")
    assert status == 1
    assert "the scenarios failed" in err
    assert "torn.json" in (tmp_path / "o/logs/scenarios.log").read_text()


@pytest.mark.parametrize(("deep", "extended"), [(1, True), (2, False)])
def test_only_a_deep_game_extends_the_deadline_and_only_to_the_cap(
    tmp_path, monkeypatch, deep, extended
):
    new_game(tmp_path / "o/game", ("keys", "s"))
    now = [0.0]
    clock = {"monotonic": lambda: now[0], "sleep": lambda seconds: now.append(now.pop() + seconds)}
    monkeypatch.setattr("savescum.harness.supervisor.loop.time", type("Clock", (), clock))
    times = {"budget": 60, "most_extension": 30, "tick": 10}
    last, verdicts, _ = supervise(plan(tmp_path, "sleep 600", deep=deep, **times))
    assert (last, len(verdicts)) == (Verdict.DONE, 9 if extended else 6)
    assert any("extended" in reason for _, reason in verdicts) == extended


@pytest.mark.parametrize(
    ("text", "seconds"), [("90", 90), (" 1H30m ", 5400), ("2 hours", 7200), (".5s", 0.5)]
)
def test_durations(text, seconds):
    assert duration(text) == seconds


@pytest.mark.parametrize(
    "flags",
    [
        *(("--budget", text) for text in ("", "0", "-1", "nan", "1h30", "1e9", "999d", "5 apples")),
        ("--player", "true", "--games", 2),
        ("--fixer", " "),
        ("--model", "m"),
    ],
)
def test_bad_input_launches_nothing(savescum, tmp_path, flags):
    status, out, err = savescum(*LONG, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert not (tmp_path / "o/logs").exists()


def test_a_verdict_counts_the_steps_that_the_script_chose_for_a_model(savescum):
    with serving([completion(None)] * 2, then='{"keys": "#quit<enter>y"}') as (url, _):
        out = savescum(*LONG, *model(url))[1]
    assert ticks(out)[-1][1].endswith("games finished: 1; the script chose 1 of the steps")
