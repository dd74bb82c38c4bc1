"""`savescum view --belief`: its data, its panel in Chromium, and what it refuses."""

import base64
import json
import re
import zlib

import pytest
from games import ESC
from playwright.sync_api import expect
from viewed import searched_and_viewed

from savescum import Game, Run
from savescum.engine.views import TrapKind
from savescum.runs.tree import Tree
from savescum.viewer.belief.following import beliefs_in
from savescum.viewer.belief.verdict import Verdict
from savescum.viewer.page import page_of

LOOK = ESC + "\x18>" + ESC + "i" + ESC
NEW = Run(
    character="val-dwa-law-fem",
    seed=1,
    options=("!legacy", "pettype:none", "color", "time"),
    keys=LOOK,
)
VERDICTS = "all => all.flatMap(span => [...span.textContent].map(_ => span.classList[1]))"


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    options = "--sight screen --seed 1 --rng tempered --until invocation"
    return searched_and_viewed(tmp_path_factory.mktemp("search"), options, "--belief")


def data_in(html):
    return json.loads(zlib.decompress(base64.b64decode(re.search(rb'id="data">([^<]*)<', html)[1])))


def facts(page):
    """By name: the belief, the truth and the verdict."""
    rows = page.eval_on_selector_all(
        "#belief-facts tbody tr",
        "all => all.map(row => [...[...row.cells].map(cell => cell.textContent), row.className])",
    )
    return {name: tuple(rest) for name, *rest in rows}


def square(page, box, position):
    """Its symbol and verdict."""
    x, y = position
    row = page.locator(f"{box} > div").nth(y)
    return row.text_content()[x - 1], row.locator("span").evaluate_all(VERDICTS)[x - 1]


def state_shown(page, run):
    keys = int(re.sub(r"\D", "", page.inner_text("#belief-age")))
    return Game.from_run(run.replace(keys=run.keys[:keys])).state


def at(square):
    return "{},{}".format(*divmod(square, 21))


def test_at_first_the_player_knows_only_what_is_in_view(visit):
    page, game = visit(page_of(NEW, belief=True), f"#key={len(LOOK)}"), Game.from_run(NEW)
    state, known = game.state, facts(page)
    stairs = divmod(state.level.stairs_down, 21)
    assert ">" not in "".join(game.screen)
    assert known["Stairs down"] == ("unknown", at(state.level.stairs_down), "unknown")
    assert square(page, "#believed-map", stairs) == (" ", "unknown")
    assert square(page, "#true-map", stairs) == (">", "unknown")
    for box in ("#believed-map", "#true-map"):
        assert square(page, box, state.hero.position) == ("@", "right")
    assert page.locator("#belief-maps .wrong").count() == 0
    castle = state.dungeon.special_levels["castle"]
    assert castle != 29
    assert known["The Castle"] == ("depth 29", f"depth {castle}", "wrong")
    assert known["Luck"] == ("0", "0", "right")
    backgrounds = page.eval_on_selector_all(
        "#belief-facts tbody tr", "all => all.map(row => getComputedStyle(row).backgroundColor)"
    )
    assert len(set(backgrounds)) == 3
    page.keyboard.press("Home")
    expect(page.locator("#belief-none")).to_be_visible()
    expect(page.locator("#belief-maps")).to_be_hidden()


def test_the_panel_follows_the_player(visit, search):
    page = visit(search.html)
    page.get_by_role("button", name="Invocation", exact=True).click()
    state, known = state_shown(page, search.run), facts(page)
    place = at(state.level.vibrating_square)
    assert known["Vibrating square"] == (place, place, "right")
    assert known["Bell"] == ("in the pack", "in the pack", "right")
    assert known["Alignment record"] == ("20 or more", str(state.hero.alignment_record), "right")
    assert known["The Castle"][2] == "right"
    wands = [item for item in state.inventory if item.object_class == "wand"]
    assert wands
    for wand in wands:
        believed, true, verdict = known[f"{wand.letter} - {wand.name}"]
        assert true.startswith(f"{wand.enchantment} charge")
        assert (verdict == "right") == (believed == true)

    page.get_by_role("button", name="Quest", exact=True).click()
    state = state_shown(page, search.run)
    (portal,) = (trap for trap in state.traps if trap.kind == TrapKind.MAGIC_PORTAL)
    assert facts(page)["Portal"] == (at(portal.square), at(portal.square), "right")
    assert facts(page)["Bell"][:2] == ("\N{EN DASH}",) * 2
    (leader,) = (it for it in state.monsters if it.species == state.dungeon.leader_species)
    assert square(page, "#believed-map", leader.position) == ("@", "right")


def test_a_wrong_square_is_marked_on_both_maps(visit):
    # A blind hero feels the pet, which then walks off and leaves its mark behind.
    run = NEW.replace(options=("!legacy", "blind", "color", "time"), keys=LOOK + "ss")
    page, game = visit(page_of(run, belief=True), f"#key={len(run.keys)}"), Game.from_run(run)
    (mark,) = ((row.index("I") + 1, y) for y, row in enumerate(game.screen[1:22]) if "I" in row)
    (pet,) = (monster for monster in game.state.monsters if monster.tame)
    assert pet.position != mark
    assert square(page, "#believed-map", mark) == ("I", "wrong")
    assert square(page, "#true-map", mark) == (".", "wrong")
    assert square(page, "#true-map", pet.position)[1] == "unknown"


def test_it_says_when_the_map_is_of_the_level_before(visit, search):
    data = data_in(search.html)
    arrival = next(at for at, depth in enumerate(data["album"]["moments"]["depth"]) if depth > 1)
    page = visit(search.html, f"#key={data['run']['positions'][arrival]}")
    assert page.inner_text("#belief-age").endswith(", on the level before")
    page.keyboard.press("End")
    assert "before" not in page.inner_text("#belief-age")


def test_each_keeper_is_found_where_it_is(search):
    found = {
        true.partition(" at ")[0]
        for _, name, _, true, verdict in data_in(search.html)["beliefs"]["facts"]
        if name == "Keeper" and verdict == Verdict.RIGHT
    }
    assert {"Lord Surtur", "Vlad the Impaler", "Wizard of Yendor"} <= found


def test_it_fits_a_phone(visit, search):
    page = visit(search.html)
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="Invocation", exact=True).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = page.locator("#belief :is(pre, table, .bar > *)").all()
    assert all(0 < (box := it.bounding_box())["x"] < box["x"] + box["width"] < 390 for it in boxes)
    widths = [page.locator(box).bounding_box()["width"] for box in ("#screen", "#true-map")]
    assert widths[0] == widths[1]


def test_the_panel_is_dimmed_on_an_abandoned_timeline(visit):
    tree = Tree(
        NEW, ["castle"], best=1, parent=[-1, 0, 0], keys=["", "9s", "s"], move=["start", "a", "b"],
        effort=[0, 1, 2], passed=[0] * 3, turn=[1] * 3, depth=[1] * 3, dead_end=[None] * 3,
    )  # fmt: skip
    page = visit(page_of(tree.run_to(1), tree, belief=True), "#node=2")
    expect(page.locator("#belief-maps")).to_have_css("opacity", "0.45")
    page.keyboard.press("End")
    expect(page.locator("#belief-maps")).to_have_css("opacity", "1")


def test_a_page_without_the_flag_has_no_panel():
    assert b'id="belief"' in page_of(NEW, belief=True)
    assert not re.search(rb"#belief|\"belief", page_of(NEW))


def test_re_rolls_add_nothing_to_the_page():
    assert beliefs_in(NEW.replace(keys=LOOK + "a-" * 200)) == beliefs_in(NEW)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"options": ("color",)}, "lacks the option time"),
        ({"options": (*NEW.options, "number_pad:1")}, "has the option number_pad:1"),
        ({"reseed": [(1, 5)]}, "has reseed entries"),
        ({"keys": ESC + "sss"}, "never looks at Ctrl-X"),
    ],
)
def test_a_run_of_another_kind_is_refused(savescum, tmp_path, changes, cause):
    NEW.replace(**changes).save(run := tmp_path / "run")
    status, _, errors = savescum("view", run, "--belief", "--out", tmp_path / "page")
    assert (status, errors.count("\n"), (tmp_path / "page").exists()) == (2, 1, False)
    assert cause in errors
