"""Places off the route, kits and the recorded tree, through the real command."""

import json
from pathlib import Path

import pytest
from test_cli_ascend import ascend, complaint, reach

from savescum import Game, Run
from savescum.ascent.route.kit import CLASSIC
from savescum.engine.views.items import WIELDED
from savescum.runs.tree import Tree

LEVELS = {
    "minetown": "minetn",
    "Mines End": "minend",
    "sokoban": "soko4",
    "medusa": "medusa",
    "castle": "castle",
    "valley": "valley",
    "water": "water",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def state_after(*arguments):
    return Game.from_run(reach("--seed", 7, *arguments)[1]).state


@pytest.mark.parametrize(("place", "level"), LEVELS.items())
def test_it_reaches_a_place(place, level):
    state = state_after("--until", place)
    assert state.hero.level == state.dungeon.special_levels[level]


@pytest.mark.parametrize("depth", [1, 12, 40])
def test_it_reaches_a_depth(depth):
    state = state_after("--until", f"depth:{depth}")
    assert state.hero.depth == depth
    assert state.dungeon.branch(state.hero.level).name in ("The Dungeons of Doom", "Gehennom")


@pytest.mark.parametrize("place", ["depth:0", "depth:99", "depth:x", "narnia"])
def test_a_place_that_is_not_there_is_refused(place):
    assert "depth" in complaint(ascend("--until", place))


@pytest.mark.parametrize(("character", "place"), [("barbarian", "castle"), ("wizard", "fire")])
def test_the_classic_kit_is_carried_and_worn(character, place):
    state = state_after("--character", character, "--until", place, "--kit", "classic")
    in_use = {item.name: item for item in state.inventory if item.worn}
    assert in_use["silver saber"].worn == WIELDED
    assert in_use["helm of telepathy"].enchantment == 5
    assert {"gray dragon scale mail", "amulet of life saving", "ring of free action"} <= set(in_use)
    assert {"bag of holding", "unicorn horn", "wax candle"} <= {i.name for i in state.inventory}
    assert len(state.inventory) > len(CLASSIC.strip().splitlines())


def test_a_kit_as_people_save_it_gives_the_same_run():
    Path("clean").write_text("3 blessed scrolls of genocide\n+4 orcish helm\n")
    messy = "\ufeff# mine\r\n\r\n  3  blessed scrolls of genocide \t\r\n+4 orcish helm # hat"
    Path("messy").write_text(messy, newline="")
    clean, saved = (
        reach("--seed", 7, "--until", "wishes", "--kit", k)[1] for k in ("clean", "messy")
    )
    assert clean == saved
    items = {item.name: item for item in Game.from_run(clean).state.inventory}
    assert (items["scroll of genocide"].quantity, items["scroll of genocide"].blessing) == (3, 1)
    assert (items["orcish helm"].enchantment, bool(items["orcish helm"].worn)) == (4, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("vorpal teapot", "gives nothing"),
        ("armor", "no one item"),
        ("+7 katana", "more than +5"),
        ("magic lamp", "oil lamp"),
        ("wand of wishing", "empty wand"),
        ("épée", "ASCII"),
    ],
)
def test_a_line_that_no_wish_gives_is_refused_by_number(line, cause):
    Path("kit").write_text(f"apple\n\n{line}\n")
    message = complaint(ascend("--seed", 7, "--kit", "kit"))
    assert "kit, line 3" in message
    assert cause in message


def test_the_tree_holds_the_saved_run_and_recording_it_changes_nothing():
    arguments = "--seed", 7, "--rng", "sealed", "--until", "quest"
    _, run = reach(*arguments, "--tree", "tree.json")
    assert reach(*arguments)[1] == run
    tree = Tree.load("tree.json")
    assert tree.run_to(tree.best) == run
    middle = len(tree.parent) // 2
    assert Game.from_run(tree.run_to(middle)).state.hero.turn == tree.turn[middle]
    assert json.loads(Path("tree.json").read_text())["format"] == 1
    assert tree.run_to(0) == Run(**vars(run) | {"keys": tree.start.keys})
