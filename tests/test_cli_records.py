"""`savescum ascend` with --count, --rewind-into and --fewest-turns."""

import itertools
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from games import ESC, SAMPLES, environment
from test_cli_ascend import COMMAND, ascend, complaint, reach

from savescum import Game, Run
from savescum.ascent.route import errands, goals, start
from savescum.ascent.route.ascent import Listener
from savescum.ascent.route.fewest_turns import fewest_turns
from savescum.ascent.route.request import Request
from savescum.ascent.tactics import walking
from savescum.ascent.tactics.reroller import Reroller
from savescum.engine.views import Trouble
from savescum.engine.views.squares import around
from savescum.runs.run import DEFAULT_CLOCK
from savescum.verify import verify

POLYMORPHED = Path(__file__).parent.parent / "examples/findings/impossible-select_off-99051a.json"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_count_makes_the_runs_that_single_commands_would():
    game = "--character", "random", "--rng", "tempered"
    result = ascend(*game, "--seed", 20, "--count", 3, "--out", "runs", "--json")
    assert (result.returncode, result.stderr) == (0, "")
    report = json.loads(result.stdout)
    assert (report["reached"], [it["seed"] for it in report["runs"]]) == (3, [20, 21, 22])
    assert {it["file"] for it in report["runs"]} == set(map(str, Path("runs").iterdir()))
    last = Run.load(report["runs"][-1]["file"])
    assert last == reach(*game, "--seed", 22)[1]
    assert verify(last).ascended


def test_count_makes_starts_and_keeps_what_the_folder_held():
    for _ in range(2):
        result = ascend("--seed", 1, "--count", 2, "--until", "wishes", "--out", "starts")
        assert result.returncode == 0
        assert "starts a core-second" in result.stdout
    assert len(list(Path("starts").iterdir())) == 4


def test_count_names_each_seed_that_it_lost():
    result = ascend("--seed", 1, "--count", 2, "--time-limit", 1e-9, "--out", "runs")
    assert result.returncode == 1
    assert "seed 2: out of time" in result.stdout
    assert "0 of 2" in result.stdout
    assert not list(Path("runs").iterdir())


def test_a_signal_keeps_the_runs_that_count_has_made():
    command = [*COMMAND, "--seed", "1", "--count", "100000", "--until", "wait", "--out", "runs"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as child:
        first = child.stdout.readline().strip()
        child.send_signal(signal.SIGTERM)
        rest = child.stdout.read()
    assert child.returncode == 130
    assert "a core-second" in rest
    assert verify(Run.load(first)).turns == 2000


def test_a_polymorphed_hero_goes_on_to_win():
    report, run = reach("--from", POLYMORPHED)
    assert (report["ascended"], report["rewound_keys"]) == (True, 0)
    assert run.keys.startswith(Run.load(POLYMORPHED).keys)


def test_a_game_that_is_over_is_rescued_only_when_asked():
    given = Run.load(SAMPLES / "stock-val.json")
    assert "is over" in complaint(ascend("--from", SAMPLES / "stock-val.json"))
    report, run = reach("--from", SAMPLES / "stock-val.json", "--rewind-into")
    assert 0 < report["rewound_keys"] < len(given.keys)
    assert run.keys.startswith(given.keys[: -report["rewound_keys"]])
    assert verify(run).ascended


def test_a_rescue_goes_back_past_a_broken_conduct_and_says_how_far():
    game = Game(character="val-dwa-law-fem", seed=7, options=["!legacy"])
    game.press(ESC + "s" * 40 + "E- Elbereth\r" + ESC)
    assert "illiterate" not in game.state.hero.conducts
    game.to_run().save("literate.json")
    asked = "--from", "literate.json", "--conduct", "illiterate", "--until", "wishes"
    result = ascend(*asked, "--rewind-into", "--out", "saved.json")
    assert result.returncode == 0
    assert "Going back 2 of the run's keys" in result.stdout
    assert "takes back 2 of the given keys" in result.stdout
    saved = Run.load("saved.json")
    assert saved.keys.startswith(ESC + "sss")
    assert "illiterate" in Game.from_run(saved).state.hero.conducts


def test_a_rescue_takes_back_nothing_from_a_game_that_can_be_won():
    _, half = reach("--seed", 5, "--until", "quest", "--out", "half.json")
    report, run = reach("--from", "half.json", "--rewind-into")
    assert report["rewound_keys"] == 0
    assert run.keys.startswith(half.keys)


def test_the_sprint_beats_the_first_win_by_a_hundred_turns():
    run = start.new_run("val-dwa-law-fem", 1, "tempered", DEFAULT_CLOCK, frozenset())
    task = Request(frozenset(), "ascension", fewest_turns=True).task_after(run, float("inf"))
    wins, steps = [], itertools.count()

    def has_two_wins():
        return len(wins) == 2 or next(steps) > 100_000

    report = fewest_turns(task, 0, has_two_wins, Listener(on_win=wins.append))
    verdict = verify(report.run)
    assert verdict.ascended
    assert verdict.turns == wins[1] < wins[0] - 100


def test_fewest_turns_hands_in_a_win_when_the_time_is_up():
    report, run = reach("--seed", 1, "--rng", "tempered", "--fewest-turns", "--time-limit", 8)
    verdict = verify(run)
    assert verdict.ascended
    assert (report["turns"], report["stopped"]) == (verdict.turns, None)


def test_a_fault_in_the_sprint_does_not_cost_the_first_win():
    broken = (
        "import runpy; from savescum.ascent.tactics import forms;"
        "forms.become_whirlwind = lambda view: 1 / 0;"
        "runpy.run_module('savescum', run_name='__main__')"
    )
    game = "--seed", 1, "--rng", "tempered", "--out", "run.json"
    result = ascend(*game, "--fewest-turns", command=[sys.executable, "-c", broken, "ascend"])
    assert result.returncode == 0
    assert "ZeroDivisionError" in result.stderr
    assert verify(Run.load("run.json")).ascended


def test_an_errand_leaves_a_polymorphed_hero_as_it_is():
    view = start.situation_after(Run.load(POLYMORPHED), frozenset())
    square = next(it for it in around(view.hero.square) if walking.is_clear(view, it))
    end = errands.run_errand(view, errands.errand_for(goals.stand_on(square)), Reroller())
    assert (end.hero.square, end.hero.troubles) == (square, view.hero.troubles)
    assert end.hero.troubles & Trouble.POLYMORPHED
