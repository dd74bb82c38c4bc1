"""The tree file, the page's data, and what `savescum view` refuses."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest
from games import CRASH, ESC, EXPECTED, PANIC, QUIET, debug_game, sample

from savescum import Game, InputError, Run
from savescum.engine import color
from savescum.runs import tree
from savescum.runs.tree import Tree
from savescum.viewer import film, multiverse
from savescum.viewer.page import page_of

START = Run(character="val-dwa-law-fem", seed=1, options=QUIET, keys=ESC)


def small_tree():
    return Tree(
        START,
        ["castle"],
        best=3,
        parent=[-1, 0, 0, 2],
        keys=["", "s", "kk", "h\xff"],
        move=["start", "wait", "walk", "walk"],
        effort=[0, 1, 3, 5],
        passed=[0, 0, 0, 1],
        turn=[1, 2, 3, 4],
        depth=[1, 1, 1, 1],
        dead_end=[None, "no progress", None, None],
    )


def colored_game(run):
    return Game.from_run(run.replace(options=list(dict.fromkeys([*run.options, "color"]))))


def data_of(run, search=None):
    packed = re.search(rb'id="data">([^<]*)<', page_of(run, search))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def screen_of(data, moment):
    album = data["album"]
    return [album["rows"][row][:80] for row in album["screens"][album["moments"]["screen"][moment]]]


def test_a_tree_survives_its_file(tmp_path):
    small_tree().save(tmp_path / "tree")
    assert Tree.load(tmp_path / "tree") == small_tree()
    assert small_tree().run_to(3) == START.replace(keys=ESC + "kkh\xff")


@pytest.mark.parametrize(("asked", "version"), [("", 1), ("any-any-any-any", 2)])
def test_a_tree_has_the_oldest_format_that_holds_its_start(tmp_path, asked, version):
    tree = small_tree()
    tree.start = START.replace(asked=asked)
    tree.save(tmp_path / "tree")
    stored = json.loads((tmp_path / "tree").read_text())
    assert (stored["format"], "asked" in stored["start"]) == (version, bool(asked))
    assert Tree.load(tmp_path / "tree") == tree


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 4, "novel": 1}, "format 4 is newer"),
        ({"format": 2}, "start: missing field: asked"),
        ({"format": True}, "format must be 1"),
        ({"novel": 1}, "unknown field 'novel'"),
        ({"start": []}, "start: expected `object`, got `array`"),
        ({"start": {"seed": 1}}, "start: missing field: clock"),
        ({"best": 4}, "best must be an integer from 0 to 3"),
        ({"parent": []}, "holds 1 to 1,000,000 nodes"),
        ({"parent": [-1, 2, 1, 2]}, r"parent\[1\] must be"),
        ({"parent": [-1, -1, 0, 2]}, r"parent\[1\] must be"),
        ({"parent": [0, 0, 0, 2]}, r"parent\[0\] must be"),
        ({"turn": [1]}, "turn has 1 entries, but parent has 4"),
        ({"move": "walk"}, "move: expected `array`, got `str`"),
        ({"keys": ["", None, "", ""]}, r"keys\[1\]: expected `str`, got `null`"),
        ({"keys": ["", "\u0100", "", ""]}, r"not U\+0100"),
        ({"dead_end": [None, 1, None, None]}, r"dead_end\[1\]: expected `str \| null`, got `int`"),
        ({"passed": [0, 0, 0, 2]}, r"passed\[3\] must be"),
        ({"effort": [0, 1, 2.5, 3]}, r"effort\[2\]: expected `int`, got `float`"),
        ({"milestones": ["a"] * 1001}, "at most 1,000 milestones"),
    ],
)
def test_a_faulty_tree_is_refused_by_its_cause(tmp_path, changes, complaint):
    path = tmp_path / "tree"
    small_tree().save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{complaint}"):
        Tree.load(path)


@pytest.mark.parametrize(
    ("limit", "complaint"),
    [("MAX_NODES", "nodes, not 4"), ("MAX_FILE_BYTES", "too large"), ("MAX_KEYS", "to node 3")],
)
def test_a_tree_has_limits(tmp_path, monkeypatch, limit, complaint):
    small_tree().save(tmp_path / "tree")
    monkeypatch.setattr(tree, limit, 3)
    with pytest.raises(InputError, match=complaint):
        Tree.load(tmp_path / "tree")


@pytest.mark.parametrize("keys", ["", "s", "kkh\xff", "kkh\xff and on"])
def test_a_tree_goes_with_any_of_its_timelines(tmp_path, keys):
    small_tree().save(tmp_path / "tree")
    assert Tree.load(tmp_path / "tree", START.replace(keys=ESC + keys)) == small_tree()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("run", "Missing option '--out'"),
        ("absent --out page", "absent: cannot be read"),
        ("run --out absent/page", "there is no folder"),
        ("run --out run", "--out needs a file of its own"),
        ("run --tree tree --out ./tree", "--out needs a file of its own"),
        ("run --tree absent --out page", "absent: cannot be read"),
        ("run --tree run --out page", "a run, not a tree"),
        ("run --tree cut --out page", "cut: not valid JSON"),
        ("stranger --tree tree --out page", "another game: it differs from the run in seed (1, "),
        ("stray --tree tree --out page", "another search of this game"),
    ],
)
def test_bad_input_gets_one_line_and_no_page(tmp_path, monkeypatch, savescum, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    small_tree().save("tree")
    small_tree().run_to(3).save("run")
    START.replace(seed=2).save("stranger")
    START.replace(keys=ESC + "kkj").save("stray")
    (tmp_path / "cut").write_text((tmp_path / "tree").read_text()[:50])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, error = savescum("view", *arguments.split())
    [line] = error.splitlines()
    assert status == 2
    assert complaint in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("described-wiz.json", "died"),
        ("reseeded-val.json", "end"),
        ("sealed-mon.json", "end"),
        ("debug-tour.json", "ascension"),
    ],
)
def test_any_run_is_filmed_to_its_end(name, ending):
    run = sample(name)
    data = data_of(run)
    assert data["run"]["cause"] == EXPECTED[name]["death"]
    assert data["marks"][-1] == [len(run.keys), ending]
    assert data["album"]["moments"]["turn"][-1] == EXPECTED[name]["turns"]
    # The last key of a finished game brings only the list of scores, which nle garbles.
    shown = run if ending == "end" else run.replace(keys=run.keys[:-1])
    assert screen_of(data, len(run.keys)) == colored_game(shown).screen
    assert data["album"]["inventories"][data["album"]["moments"]["inventory"][-1]]


@pytest.mark.parametrize(
    ("keys", "ending"), [(PANIC, "panicked"), (CRASH, "crashed")], ids=["panic", "crash"]
)
def test_a_film_stops_where_the_game_does(keys, ending):
    run = debug_game().to_run().replace(keys=ESC + keys + "s" * 20)
    pressed, name = data_of(run)["marks"][-1]
    assert name == ending
    assert pressed <= len(run.keys) - 20


def test_a_win_ends_on_its_farewell_even_between_frames(monkeypatch):
    monkeypatch.setattr(film, "MOST_FRAMES", 3)
    last = "\n".join(screen_of(data_of(sample("debug-tour.json")), -1))
    assert "You went to your reward" in last


def test_a_wish_is_shown_without_its_padding_or_its_tail():
    game = debug_game()
    asked = len(game.to_run().keys) + 1
    long, short = "wet " * 13 + "3 blessed potions of speed", "wet " * 14 + "apple"
    game.press(f"\x17{long}\n\x17{short}\n")
    assert game.screen[2].startswith("ple")
    assert "of speed" in game.screen[2]
    data = data_of(game.to_run())
    for typed, shown in (0, ""), (6, ""), (55, "3 b"), (len(long), "3 blessed potions of speed"):
        top, *others = screen_of(data, asked + typed)
        assert top == f"For what do you wish? {shown}".ljust(80)
        assert others == screen_of(data, asked)[1:]
        assert data["album"]["moments"]["cursor"][asked + typed] == 22 + len(shown)
    assert screen_of(data, -2)[0].rstrip() == "For what do you wish? apple"
    assert screen_of(data, -2)[1:] == screen_of(data, -1)[1:] == screen_of(data, asked)[1:]


def test_the_heading_says_how_far_an_unfinished_run_has_come():
    game = debug_game()
    castle = game.state.dungeon.depth(game.state.dungeon.special_levels["castle"])
    for keys, deed in (
        ("", "sets out"),
        ("s", "reaches turn 2"),
        ("\x163\n", "reaches depth 3"),
        (f"\x16{castle}\n", "reaches the Castle"),
    ):
        game.press(keys + ESC * 3)
        assert f"<em>{deed}</em>".encode() in page_of(game.to_run())


def test_a_run_off_the_route_is_marked_by_its_arrivals():
    game = debug_game()
    castle = game.state.dungeon.depth(game.state.dungeon.special_levels["castle"])
    game.press(f"\x163\n{ESC * 3}\x162\n{ESC * 3}\x16{castle}\n{ESC * 3}")
    names = [name for _, name in data_of(game.to_run())["marks"]]
    assert names == ["start", "depth 3", "The Castle", "end"]


@pytest.mark.parametrize(
    ("win", "in_order"),
    [
        ("records/fewest-turns", ["wishes", "outfit", "candelabrum", "book", "wait", "bell"]),
        ("conducts/wishless", ["quest", "bell", "candelabrum", "book", "amulet"]),
    ],
)
def test_milestones_are_marked_in_the_order_of_the_run(win, in_order):
    run = Run.load(Path(__file__).parent.parent / f"examples/wins/{win}.json")
    assert [name for _, name in data_of(run)["marks"] if name in in_order] == in_order


def test_a_tree_adds_its_own_milestones():
    marks = data_of(small_tree().run_to(3), small_tree())["marks"]
    assert marks == [[0, "start"], [5, "castle"], [5, "end"]]


def test_a_long_run_gets_evenly_spaced_frames_and_its_last(monkeypatch):
    monkeypatch.setattr(film, "MOST_FRAMES", 7)
    run = sample("reseeded-val.json")
    data = data_of(run)
    assert data["run"]["positions"] == [*range(0, 600, 86), 600]
    assert screen_of(data, 7) == colored_game(run).screen


def test_a_large_tree_keeps_the_screens_that_matter(monkeypatch):
    monkeypatch.setattr(multiverse, "MOST_SCREENS", 3)
    data = data_of(START, small_tree())
    moments = data["tree"]["moment"]
    assert moments[2] == multiverse.NO_MOMENT
    for node in (0, 1, 3):
        assert screen_of(data, moments[node]) == colored_game(small_tree().run_to(node)).screen


def test_colour_is_added_only_if_the_game_stays_the_same(monkeypatch):
    grey = START.replace(options=(*QUIET, "!color"))
    assert color.in_color(grey) == grey
    run = START.replace(options=QUIET)
    assert color.in_color(run).options == (*QUIET, "color")
    monkeypatch.setattr(color, "_ending", lambda run: run.options)
    assert color.in_color(run) == run
