"""`savescum scenarios`: users' own files, bad ones, and deaths."""

import json
from pathlib import Path

import pytest
from agent_games import in_process, new_game, play  # noqa: F401
from piloting import staged

from savescum import Game, Run
from savescum.harness.scenarios.facts import Check
from savescum.harness.scenarios.scenario import SHIPPED, Scenario

MOVE = json.loads((SHIPPED / "skill-move.json").read_text())
SKILL = """
from savescum.agent.skills import skill

@skill({usage!r})
def own(player, *arguments):
    print("chatter")
    {body}
"""


def write(name, **changes):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(json.dumps(MOVE | changes))


def test_names_choose_among_the_shipped(savescum):
    assert savescum("scenarios", " Skill-Quaff") == (
        0, "passed skill-quaff\n1 passed, 0 failed\n", "",
    )  # fmt: skip
    listed = savescum("scenarios", "--list")[1].splitlines()
    assert len(listed) == len(list(SHIPPED.iterdir()))
    write("own/a.json")
    assert len(savescum("scenarios", "own", "--shipped", "--list")[1].splitlines()) > len(listed)


def test_a_folder_of_ones_own_with_ones_own_skill(savescum):
    Path("own.py").write_text(SKILL.format(usage="hop", body="player.command('l')"))
    write("own/good.json", steps=[{"do": "hop", "check": "position != before"}])
    write("own/bad.JSON", steps=[{"keys": "s"}, {"do": "hop", "check": ["turns > 1", "hp > 0"]}])
    status, out, _ = savescum("scenarios", "own", "--skills", "own.py", "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [(line["scenario"], line["passed"], line["failures"]) for line in lines] == [
        ("own/bad.JSON", False, ["step 2, hop: expected turns > 1, but it is 1"]),
        ("own/good.json", True, []),
    ]


def test_a_skill_that_crashes_fails_a_step_with_no_check(savescum):
    Path("own.py").write_text(SKILL.format(usage="hop", body="1 / 0"))
    write("a.json", steps=[{"do": "hop"}])
    status, out, _ = savescum("scenarios", "a.json", "--skills", "own.py")
    assert status == 1
    assert "line 7: ZeroDivisionError" in out


def test_a_file_as_windows_saves_it(savescum):
    text = (SHIPPED / "skill-move.json").read_text().replace("\n", "\r\n")
    Path("a.json").write_text(f"\ufeff{text}\r\n", newline="")
    assert savescum("scenarios", "a.json")[0] == 0
    assert Check.parse("  HP>=Before ") == Check.parse("hp >= before")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "newer than"),
        ({"step": []}, "unknown field 'step'"),
        ({"steps": []}, "1 to 2,000 steps"),
        ({"steps": 3}, "steps must be a list"),
        ({"steps": ["move l"]}, "step 1: a step is one JSON object"),
        ({"steps": [{}]}, "exactly one of"),
        ({"steps": [{"do": 3}]}, "step 1: do: expected `str | null`, got `int`"),
        ({"steps": [{"do": "fly"}]}, "no skill 'fly'"),
        ({"steps": [{"do": "rest", "tries": 2, "between": [3]}]}, "between[0]: expected `str`"),
        ({"steps": [{"do": "rest", "tries": 0}]}, "tries must be"),
        ({"steps": [{"keys": ""}]}, "keys must be"),
        ({"steps": [{"script": True}]}, "script: expected `int | null`, got `bool`"),
        ({"steps": [{"do": "rest", "check": ["mana > 3"]}]}, "no fact 'mana'"),
        ({"steps": [{"do": "rest", "check": ["hp > lots"]}]}, "whole number"),
        ({"steps": [{"do": "rest", "check": ["pack > 3"]}]}, "pack takes one of"),
        ({"steps": [{"do": "rest", "check": [None]}]}, "a check is text"),
        ({"run": MOVE["run"] | {"seed": -1}}, "run: seed must be"),
        ({"memory": []}, "memory: expected `object | null`, got `array`"),
        ({"about": 1}, "about: expected `str`, got `int`"),
    ],
)
def test_a_bad_file_is_refused_before_any_is_played(savescum, changes, cause):
    write("a.json", **changes)
    status, out, error = savescum("scenarios", "skill-move", "a.json")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert error.startswith("savescum: a.json: ")
    assert cause in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing"], "is no file, folder or shipped scenario"),
        (["alive"], "there is no scenario in|not a scenario"),
        (["run.json"], "the field run is missing"),
        (["--out", "x.json"], "need --from-death"),
        (["--from-death", "run.json"], "needs --out"),
        (["--from-death", "run.json", "--out", "run.json"], "a file of its own"),
        (["--from-death", "run.json", "--out", "x.json"], "did not die"),
        (["--from-death", "alive", "--out", "x.json"], "did not die"),
        (["--from-death", ".", "--out", "x.json"], "is no game"),
    ],
)
def test_bad_arguments(savescum, arguments, cause):
    new_game(Path("alive"))
    Run(seed=1, character="val-dwa-law-fem").save("run.json")
    status, _, error = savescum("scenarios", *arguments)
    assert status == 2
    assert any(words in error for words in cause.split("|"))
    assert not Path("x.json").exists()


def test_a_death_by_intents_fails_until_the_skill_is_mended(savescum):
    folder = new_game(Path("game"), ("do", "rest 20"), ("do", "pray!"))
    for _ in range(60):
        if (folder / "run.json").exists():
            break
        play(folder, ("do", "rest! 300"))
    status, out, _ = savescum("scenarios", "--from-death", "game", "--out", "s.json", "--json")
    assert (status, json.loads(out)["passed"]) == (0, False)
    scenario = Scenario.load(Path("s.json"))
    assert scenario.memory["last_prayer"] is not None
    assert {step.do for step in scenario.steps} == {"rest! 300"}
    status, out, _ = savescum("scenarios", "s.json")
    assert status == 1
    assert scenario.about.partition(": ")[2] in out
    Path("own.py").write_text(SKILL.format(usage="rest [COUNT]", body="pass"))
    assert savescum("scenarios", "s.json", "--skills", "own.py")[0] == 0


def test_a_death_in_a_run_file_is_given_to_the_script(savescum):
    game = Game(seed=3)
    # With the god angry and the only ration eaten, nothing can feed the hero.
    game.press("\x1b\x1b#pray\ny\x1b\x1bed")
    while game.outcome == "playing":
        game.press("\x1b20s")
    game.to_run().save("run.json")
    made = savescum("scenarios", "--from-death", "run.json", "--out", "s.json", "--turns", 10)
    assert made[0] == 0
    scenario = Scenario.load(Path("s.json"))
    start, end = Game.from_run(scenario.run).state.hero.turn, game.state.hero.turn
    assert scenario.steps[0].script == end - start + 20
    assert game.state.cause in scenario.about
    assert savescum("scenarios", "s.json")[0] == 1


def test_the_scripts_own_deaths_all_recur(savescum):
    lines = savescum(
        "agent", "--games", 4, "--seed", 3, "--out", "o", "--json", "--character", "wiz"
    )[1]
    deaths = [line for line in map(json.loads, lines.splitlines()) if "killed" in line["death"]]
    assert len(deaths) >= 3
    for line in deaths:
        assert savescum("scenarios", "--from-death", line["game"], "--out", "s.json")[0] == 0
        assert (
            Game.from_run(Scenario.load(Path("s.json")).run).state.hero.turn <= line["turns"] - 30
        )
        status, out, _ = savescum("scenarios", "s.json")
        assert status == 1
        assert f"on turn {line['turns']}: {line['death']}" in out


def test_a_death_that_does_not_recur_makes_no_scenario(savescum):
    game, _ = staged("\x17wand of death\r")
    game.send(f"z{game.game.state.inventory[-1].letter}.  y")
    game.to_run().save("run.json")
    status, _, error = savescum("scenarios", "--from-death", "run.json", "--out", "s.json")
    assert (status, Path("s.json").exists()) == (1, False)
    assert "would test nothing" in error


def test_debug_mode_does_not_save_the_hero(savescum):
    game, _ = staged("\x17wand of death\r")
    steps = [{"do": f"zap {game.game.state.inventory[-1].letter} ."}]
    game.to_run().save("run.json")
    write("a.json", run=json.loads(Path("run.json").read_text()), steps=steps)
    status, out, _ = savescum("scenarios", "a.json")
    assert status == 1
    assert "death ray" in out
