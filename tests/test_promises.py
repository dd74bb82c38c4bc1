"""A program written against the first release keeps working. See released/README.md."""

import json
import re
import runpy
import shutil
from pathlib import Path

import click
import pytest
from public_surface import breaches, command_surface, describe, describe_command, python_surface
from released.programs.terminal import ScreenTerminal, Terminal, play_out

from savescum import Game, InputError, Run
from savescum.agent.pilot import OPTIONS, Pilot
from savescum.goals import Reach, Stalled, solve
from savescum.odds import measure
from savescum.verify import Verifier

RELEASED = Path(__file__).absolute().parent / "released"
PROGRAMS = RELEASED / "programs"
SKILLS = PROGRAMS / "skills.py"
SKILL_STEPS = list(map(json.loads, (RELEASED / "skills.jsonl").read_text().splitlines()))
# A kitten and an enemy are in view on the first turn.
SEED = 5
# click does not know these, so commands.json lacks them.
UNDECLARED_CHOICES = {
    "ascend --until": "wishes wait outfit level-14 alignment quest bell candelabrum book "
    "invocation amulet earth air fire water astral ascension minetown mines-end sokoban medusa "
    "castle valley depth:N",
    "ascend --conduct": "foodless vegan vegetarian atheist weaponless pacifist illiterate "
    "polypileless polyselfless artiwishless genocideless zen nudist",
    "ascend --character": "arc bar cav hea kni mon pri ran rog sam tou val wiz hum elf dwa gno orc "
    "law neu cha mal fem random",
    "bench --rng": "stock tempered sealed",
    "evaluate scripted --out scores --objective": "random all character role race align gender",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("SAVESCUM_GAME", raising=False)


def new_pilot(**arguments):
    return Pilot(Terminal(Game(seed=SEED, options=OPTIONS)), **arguments)


@pytest.mark.parametrize(
    ("record", "surface"), [("python.json", python_surface), ("commands.json", command_surface)]
)
def test_all_that_was_offered_still_is(record, surface):
    assert list(breaches(json.loads((RELEASED / record).read_text()), surface())) == []


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (lambda run, keys="s", tries=1, *, seed=0, more=None: None, []),
        (lambda run=None, keys="s", seed=0: None, []),
        (lambda run, keys="s": None, ["f lost seed by keyword", "f lost seed = 0"]),
        (lambda run, keys="x", *, seed=0: None, ["f lost keys = 's'"]),
        (lambda run, *, keys="s", seed=0: None, ["f lost keys at 1"]),
        (lambda run, tries=1, keys="s", *, seed=0: None, ["f lost keys at 1"]),
        (lambda run, keys="s", *, seed=0, more: None, ["f now requires more"]),
    ],
)
def test_a_function_may_only_gain(later, expected):
    released = describe("f", lambda run, keys="s", *, seed=0: None)
    assert list(breaches(released, describe("f", later))) == expected


@pytest.mark.parametrize(
    ("names", "settings", "expected"),
    [
        (["--games", "-g", "-n"], {"type": click.IntRange(0)}, []),
        (["--games"], {}, ["c -g is gone"]),
        (["--games", "-g"], {"required": True}, ["c now requires --games"]),
        (
            ["--games", "-g"],
            {"type": click.IntRange(1, 5)},
            ["c --games now takes only 1 to 5", "c -g now takes only 1 to 5"],
        ),
    ],
)
def test_a_command_may_only_gain(names, settings, expected):
    def surface(names, settings):
        option = click.Option(names, **{"type": click.IntRange(1, 9)} | settings)
        command = click.Command("c", params=[option])
        return describe_command("c", command, click.Context(command))

    assert list(breaches(surface(["--games", "-g"], {}), surface(names, settings))) == expected


@pytest.mark.parametrize(("command", "words"), UNDECLARED_CHOICES.items(), ids=UNDECLARED_CHOICES)
def test_a_refusal_still_lists_each_choice(savescum, command, words):
    status, _, refusal = savescum(*command.split(), "zz")
    assert status == 2
    assert [word for word in words.split() if not re.search(rf"\b{word}\b", refusal)] == []


def test_a_file_of_skills_works_in_a_pilot():
    pilot = new_pilot(skill_files=[SKILLS])
    for step in SKILL_STEPS:
        report = pilot.do(step["intent"])
        assert (report.cause, report.turns) == (step["cause"], step["turns"]), step["intent"]
        if "reason" in step:
            assert report.reason == step["reason"]
        assert report.finished == (step["cause"] is None)
    assert "sign TEXT: Write in the dust underfoot.\n" in pilot.describe_skills()
    with pytest.raises(InputError):
        pilot.check("echo 40,12")


def test_a_file_of_skills_works_from_a_shell(savescum):
    assert savescum("game", "new", "--seed", SEED, "--skills", SKILLS)[0] == 0
    assert "sign TEXT: Write in the dust underfoot.\n" in savescum("game", "guide")[1]
    for step in SKILL_STEPS:
        status, printed, _ = savescum("game", "do", *step["intent"].split())
        report = printed.splitlines()[0]
        assert status == 0
        assert report.startswith(f"{'Stopped' if step['cause'] else 'Done'} after {step['turns']} ")
        # What the hero has seen move is not kept between calls.
        if "reason" in step and step["intent"] != "company":
            assert report.endswith(f": {step['reason']}")
    assert savescum("audit")[0] == 0


def test_an_observation_has_its_parts():
    pilot = new_pilot()
    pilot.do("survey")
    seen = pilot.look()
    x, y = seen.cursor
    assert (seen.rows[y][x], seen.status.level, seen.over) == ("@", "Dlvl:1", False)
    assert (seen.menu, seen.prompt) == (None, None)
    assert seen.inventory[0] == "a - a +1 long sword (weapon in hand)"
    pet = seen.monsters[0]
    assert tuple(pet) == (pet.x, pet.y, pet.symbol, pet.name) == (14, 18, "f", "tame kitten")
    assert seen.features
    assert all(seen.rows[y][x] in (symbol, "@") for x, y, symbol, _ in seen.features + seen.objects)
    assert "tame kitten (f) 14,18" in seen.text()

    pilot.keys("i")
    menu = pilot.look().menu
    assert (menu.page, menu.pages, menu.entries[0].key) == (1, 1, "a")
    pilot.keys("\x1b#pray\r")
    prompt = pilot.look().prompt
    assert (prompt.kind, prompt.choices, prompt.default) == ("choice", "yn", "n")
    assert prompt.question.startswith("Are you sure you want to pray?")
    assert pilot.keys("y").messages[0] == "You begin praying to Tyr."


@pytest.mark.parametrize("kind", [Terminal, ScreenTerminal])
def test_the_script_plays_through_a_users_terminal(kind):
    terminal = kind(Game(seed=3, options=OPTIONS))
    pilot = Pilot(terminal)
    play_out(
        terminal, pilot, {"shelter_health": 0.6, "most_turns": 1000, "experience_per_depth": 0}
    )
    result = pilot.result()
    assert result.death is not None
    assert 100 < result.turns < 2000
    assert result.score > 0
    assert result.depth > 1


def test_a_copy_of_the_built_in_bot_plays(savescum):
    shutil.copytree(PROGRAMS / "scripted", "mine")
    Path("mine/settings.json").write_text('{"most_turns": 1000, "experience_per_depth": 0}')
    command = "evaluate mine --protocol screen --objective role:val --games 1 --workers 1"
    status, printed, _ = savescum(*command.split(), "--out", "scores", "--json")
    result = json.loads(printed)
    assert (status, result["failed"], result["standing"]) == (0, 0, "replayed")
    assert 100 < result["results"][0]["turns"] < 2000
    assert result["results"][0]["score"] > 0
    assert result["results"][0]["depth"] > 1


def test_a_file_of_properties_finds_its_fault(savescum):
    for name, keys in {"tidy.json": "\x1bs", "untidy.json": "\x1bdb"}.items():
        Run(seed=1, character="val-dwa-law-fem", options=("!legacy",), keys=keys).save(name)
    properties = "--properties", PROGRAMS / "properties.py"
    assert savescum("diagnose", "tidy.json", *properties)[0] == 0
    status, report, _ = savescum("diagnose", "untidy.json", *properties)
    assert status == 1
    assert "always_tidy" in report


@pytest.mark.parametrize(
    ("example", "is_reached"),
    [
        ("excalibur", lambda state: any(item.artifact == "Excalibur" for item in state.inventory)),
        ("polymorph", lambda state: state.hero.experience_level >= 10),
    ],
)
def test_an_example_reaches_its_goal(example, is_reached):
    state = Game.from_run(runpy.run_path(str(PROGRAMS / f"{example}.py"))["run"]).state
    assert is_reached(state)
    with Verifier() as verifier:
        assert verifier.verify(Run.load(f"{example}.json")).turns == state.hero.turn


def test_a_stalled_search_gives_its_run():
    with pytest.raises(Stalled) as caught:
        solve(
            Run(character="val-dwa-law-fem", seed=7),
            tactics=[lambda state: [Reach("wishes")]],
            value=lambda state: 0,
            done=lambda state: False,
            time_limit=0,
        )
    assert caught.value.run.seed == 7


def test_a_trial_has_its_messages():
    game = Game(seed=1, options=["!legacy"])
    game.press("\x1b")
    rates = measure(game, ":", lambda trial: (trial.messages, trial.hero.turn), trials=3)
    assert rates[("There is a staircase up here.",), 1].hits == 3
    assert rates["never"].rate == 0
