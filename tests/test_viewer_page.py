"""The page, opened from a file in Chromium, and once in Firefox."""

import re
import shutil

import pytest
from games import ESC, sample
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from viewed import searched_and_viewed

from savescum import Game, Run
from savescum.ascent.route.plan import MILESTONES
from savescum.engine.views.names import names
from savescum.runs.tree import Tree
from savescum.verify import verify
from savescum.viewer import multiverse
from savescum.viewer.page import page_of

GOLD, WHITE = (255, 200, 87), (255, 255, 255)
# The canvas's pixels of one colour, as the count and the mean x and y.
PIXELS = """(canvas, [red, green, blue]) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, x, y] = [0, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
        if (Math.hypot(data[at] - red, data[at + 1] - green, data[at + 2] - blue) > 12) continue;
        if (data[at + 3] < 128) continue;
        count++;
        x += (at / 4) % canvas.width;
        y += Math.floor(at / 4 / canvas.width);
    }
    return [count, x / count, y / count];
}"""
# The text of whatever is wider than its box, or stands out of the window.
CUT_OFF = """() => [...document.querySelectorAll(".bar > :not(#typed), #readings b, #controls > *")]
    .filter(it => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > innerWidth)
    .map(it => it.textContent)"""


@pytest.fixture(scope="module")
def win(tmp_path_factory):
    options = "--character monk --conduct weaponless,nudist --seed 1 --rng tempered"
    return searched_and_viewed(tmp_path_factory.mktemp("win"), options)


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so this one is driven by Marionette."""
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if binary is None:
        pytest.skip("there is no firefox on PATH")
    log, offline = str(tmp_path / "firefox.log"), {"network.dns.disabled": True}
    driver = Marionette(bin=binary, headless=True, port=0, prefs=offline, gecko_log=log)
    driver.start_session()
    yield driver
    driver.cleanup()


def colored_game(run):
    return Game.from_run(run.replace(options=list(dict.fromkeys([*run.options, "color"]))))


def game_at(run, keys):
    reseed = [entry for entry in run.reseed if entry[0] <= keys]
    return colored_game(run.replace(keys=run.keys[:keys], reseed=reseed))


def screen(page, box="#screen"):
    return page.locator(f"{box} > div").all_text_contents()


def position(page):
    return int(re.match(r"Key ([\d,]+)", page.inner_text("#position"))[1].replace(",", ""))


def selected(page):
    return int(re.sub(r"\D", "", page.inner_text("#node-title")))


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Run.load(download.value.path())


def pixels(page, canvas, color):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(canvas).evaluate(PIXELS, list(color))


def test_it_shows_the_game_as_it_was(visit, win):
    assert len(win.html) < 3_000_000
    page, game = visit(win.html, "#key=2000"), game_at(win.run, 2000)
    assert re.fullmatch(r"The \w+ human Monk ascends", page.inner_text("h1"))
    assert screen(page) == game.screen
    colors = page.eval_on_selector_all(
        "#screen span",
        "all => all.flatMap(span => [...span.textContent].map(_ => span.classList[0]))",
    )
    assert colors == [f"c{color % 16}" for color in game.terminal.colors]
    inks = page.eval_on_selector_all(
        "#screen span", "all => all.map(s => getComputedStyle(s).color)"
    )
    assert len(set(inks)) == len(set(colors) - {"c8"}) > 2  # Both blacks are drawn dark grey.
    lines = page.locator("#inventory li").all_text_contents()
    for line, item in zip(lines, game.state.inventory, strict=True):
        assert line.startswith(item.letter)
        assert (item.artifact or item.name) in line
    hero = game.state.hero
    assert page.inner_text("#health") == f"{hero.hit_points} of {hero.max_hit_points}"
    assert page.inner_text("#depth") == str(hero.depth)
    for plotted in (92, 200, 255), (255, 113, 137), (111, 224, 168):
        assert pixels(page, "#plots", plotted)[0] > 500


def test_keys_buttons_and_the_scrubber_move_through_the_run(visit, win):
    page, length = visit(win.html), len(win.run.keys)
    for key, expected in ("End", length), ("ArrowLeft", length - 1), ("Home", 0), ("ArrowRight", 1):
        page.keyboard.press(key)
        assert position(page) == expected
    page.click("#forward")
    assert position(page) == 2
    page.fill("#scrubber", "1234")
    assert screen(page) == game_at(win.run, 1234).screen
    page.click("#plots")
    assert position(page) == pytest.approx(length / 2, rel=0.01)

    page.click("#back")
    page.keyboard.press("Space")
    playing_from = page.inner_text("#position")
    expect(page.locator("#position")).not_to_have_text(playing_from)
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play"
    page.fill("#scrubber", str(length - 3))
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play from start")
    assert position(page) == length


def test_milestones_need_no_tree(visit, win):
    page = visit(page_of(win.run))
    expect(page.locator("#multiverse")).to_be_hidden()
    marks = [name.lower() for name in page.locator("#marks button").all_text_contents()]
    assert marks[-9:] == list(MILESTONES[-9:])
    page.get_by_role("button", name="Amulet", exact=True).click()
    carried = [item.name for item in game_at(win.run, position(page)).state.inventory]
    assert "Amulet of Yendor" in carried
    expect(page.locator("#messages")).to_contain_text("Amulet of Yendor")
    page.keyboard.press("]")
    assert page.inner_text("#place") == "The Plane of Earth"
    page.keyboard.press("[")
    assert page.inner_text("#place") == "Moloch's Sanctum"


def test_every_dead_end_has_its_cause_screen_and_run(visit, win):
    page, tree = visit(win.html), win.tree
    dead_ends = [node for node, cause in enumerate(tree.dead_end) if cause]
    assert dead_ends
    assert pixels(page, "#map", GOLD)[0] > 500
    page.press("#map", "PageDown")
    for node in dead_ends[:4]:
        page.keyboard.press("ArrowUp")
        assert selected(page) == node
        assert page.text_content("#node-fate") == f"Dead end: {tree.dead_end[node]}"
        assert tree.dead_end[node] in page.inner_text("#legend")
        assert screen(page, "#node-screen") == colored_game(tree.run_to(node)).screen
    assert downloaded(page, "#save-node") == tree.run_to(node)

    page.press("#map", "PageUp")
    assert page.text_content("#node-fate") == "Winning line"
    assert verify(downloaded(page, "#save-node")).ascended
    page.click("#watch-node")
    assert position(page) == len(win.run.keys)


def test_a_run_of_format_2_is_downloaded_as_that(visit):
    run = Run(seed=1, character="val-dwa-law-fem", asked="val-dwa-any-any", keys=ESC)
    assert downloaded(visit(page_of(run), "#key=1"), "#save-run") == run


def test_an_abandoned_node_opens_in_the_player(visit, win):
    page, tree = visit(win.html), win.tree
    node = selected(page)
    assert node not in tree.line_to(tree.best)
    game = colored_game(tree.run_to(node))
    page.click("#watch-node")
    assert screen(page) == game.screen
    assert page.inner_text("#position").startswith(f"Node {node:,} · Dead end")
    assert page.inner_text("#health").startswith(f"{game.state.hero.hit_points} of")
    assert page.locator("#inventory li").count() == len(game.state.inventory)
    assert downloaded(page, "#save-run") == tree.run_to(node)
    expect(page).to_have_url(re.compile(f"#node={node}$"))

    page.keyboard.press("ArrowLeft")
    assert screen(page) == colored_game(tree.run_to(tree.parent[node])).screen
    page.keyboard.press("Home")
    assert downloaded(page, "#save-run") == tree.run_to(0)
    # Until the address has changed, setting it back would do nothing.
    expect(page).to_have_url(re.compile("#key=0$"))
    page.evaluate(f"location.hash = '#node={node}'")
    expect(page.locator("#position")).to_contain_text(f"Node {node:,}")
    assert screen(page) == game.screen
    page.click("#watch-fork")
    fork = max(set(tree.line_to(node)) & set(tree.line_to(tree.best)))
    assert position(page) == len(tree.run_to(fork).keys)


def test_the_address_follows_the_position_but_not_the_poster(visit, win):
    page = visit(win.html)
    visits = page.evaluate("history.length")
    page.evaluate("new Promise(done => setTimeout(done, 500))")
    assert "#" not in page.url
    page.fill("#scrubber", "1234")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#key=1235$"))
    assert page.evaluate("history.length") == visits


def test_space_and_end_go_to_the_player_after_any_click(visit, win):
    page = visit(win.html, "#key=0")
    for control in "#skip", "#controls label", "#speed", "#map", "#forward", "#scrubber":
        page.click(control)
        if control == "#speed":
            page.keyboard.press("Escape")
        settings = page.is_checked("#skip"), page.input_value("#speed")
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Pause", control
        page.keyboard.press("Space")
        page.keyboard.press("End")
        assert position(page) == len(win.run.keys), control
        assert (page.is_checked("#skip"), page.input_value("#speed")) == settings


def test_space_presses_a_control_reached_with_tab(visit, win):
    page = visit(win.html, "#key=5")
    page.click("#back")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert (position(page), page.inner_text("#play")) == (5, "Play")


def test_nothing_is_cut_off_or_tiny_at_any_width(visit, win):
    page = visit(win.html, f"#key={len(win.run.keys)}")
    for width in 360, 390, 600, 860, 861, 900, 1240, 1241:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") == width
        size = page.eval_on_selector("#node-screen", "it => getComputedStyle(it).fontSize")
        # A phone has no room for 80 columns of larger type.
        assert float(size.removesuffix("px")) >= min(7.5, width / 56), width


def test_the_labels_of_an_old_tree_are_put_in_words(visit):
    labels = {
        "start": "Start",
        "wound 933": "Wound a monster",
        "zap wand of teleportation b'b'": "Zap wand of teleportation southwest",
        "swim to 787": "Swim to column 37, row 10",
        "wish for scroll of teleportation": "Wish for scroll of teleportation",
    }
    start = Run(character="val-dwa-law-fem", seed=1)
    columns = {name: [0] * 5 for name in ("effort", "passed", "turn", "depth")}
    tree = Tree(
        start, ["castle"], 4, [*range(-1, 4)], [""] * 5, [*labels], **columns, dead_end=[None] * 5
    )
    page = visit(page_of(start, tree))
    page.press("#map", "PageDown")
    for words in labels.values():
        assert page.locator("#node-facts dd").first.inner_text() == words
        page.press("#map", "ArrowRight")


def test_moves_name_monsters_and_headings(win):
    moves = "\n".join(win.tree.move)
    assert not re.search(r"\d|b'|[(\[]", moves)
    assert re.search(r"^zap wand of teleportation (north|south)(west|east)$", moves, re.MULTILINE)
    assert re.search(r"^swim (west|east)$", moves, re.MULTILINE)
    foes = set(re.findall(r"^(?:kill|wound) (.*)", moves, re.MULTILINE))
    assert set() < foes <= set(names().species)


def test_a_click_picks_the_node_under_it_after_zooming_and_panning(visit):
    start = Run(character="val-dwa-law-fem", seed=1)
    columns = {"parent": [-1, 0, 1, 2, 1], "effort": [0, 4, 5, 6, 9], "dead_end": [None] * 5}
    columns |= {name: [0] * 5 for name in ("passed", "turn", "depth")}
    tree = Tree(start, ["castle"], 3, keys=["", *"ssss"], move=["wait"] * 5, **columns)
    page = visit(page_of(start, tree))
    # Only the ring around the selected node is white.
    _, x, y = pixels(page, "#map", WHITE)
    assert selected(page) == 2
    box, golden = page.locator("#map").bounding_box(), pixels(page, "#map", GOLD)
    page.click("#zoom-in")
    assert pixels(page, "#map", GOLD) != golden
    page.mouse.move(box["x"] + 400, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 360, box["y"] + 230)
    page.mouse.up()
    assert pixels(page, "#map", WHITE)[1:] == pytest.approx([x - 40, y + 30], abs=4)
    page.keyboard.press("ArrowLeft")
    assert selected(page) == 1
    _, x, y = pixels(page, "#map", WHITE)
    page.keyboard.press("ArrowRight")
    assert selected(page) == 2
    page.mouse.click(box["x"] + x, box["y"] + y)
    assert selected(page) == 1


def test_a_node_without_a_screen_says_so_and_still_downloads(visit, win, monkeypatch):
    monkeypatch.setattr(multiverse, "MOST_SCREENS", 6)
    page = visit(page_of(win.tree.run_to(0), win.tree))
    page.press("#map", "PageUp")
    expect(page.locator("#node-note")).to_be_hidden()
    page.press("#map", "ArrowLeft")
    expect(page.locator("#node-note")).to_contain_text("screens for only some nodes")
    assert downloaded(page, "#save-node") == win.tree.run_to(win.tree.parent[win.tree.best])
    page.click("#watch-node")
    expect(page.locator("#position")).to_contain_text("screen of node")


def test_a_saved_run_keeps_its_64_bit_numbers(visit):
    run = sample("reseeded-val.json").replace(
        seed=2**64 - 1, describe=True, keys="\x1b\xe9\x1bsss", reseed=[(2, 2**63 + 1), (5, 7)]
    )
    page = visit(page_of(run), "#key=4")
    assert downloaded(page, "#save-run") == run.replace(keys=run.keys[:4], reseed=run.reseed[:1])


def test_a_pet_named_as_a_tag_stays_text(visit):
    name, markup = "</script>", "</script><img src=x><!--"
    game = Game("Knight", seed=1, options=["!legacy"])
    game.press(ESC * 2)
    [pet] = [monster for monster in game.state.monsters if monster.tame]
    (x, y), (pet_x, pet_y) = game.state.hero.position, pet.position
    toward = "ykuh.lbjn"[(pet_y - y + 1) * 3 + pet_x - x + 1]
    game.press("Cm")
    while "--More--" in "".join(game.screen):
        game.press(" ")
    game.press(f"{toward}.{name}\n#chat\n{toward}")
    assert name in game.screen[0]
    run = game.to_run()
    tree = Tree(run, [markup], 0, [-1], [""], [markup], [0], [0], [1], [1], [markup])
    page = visit(page_of(run, tree), f"#key={len(run.keys)}")
    for box in "#screen", "#messages", "#node-screen":
        assert name in page.text_content(box)
    for box in "#legend", "#node-facts", "#node-fate":
        assert markup in page.text_content(box)
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0


def test_a_run_of_no_keys_fits_a_phone(visit):
    page = visit(page_of(Run(character="pri-elf-cha-fem", seed=1)))
    page.set_viewport_size({"width": 375, "height": 700})
    page.click("#play")
    assert page.inner_text("h1") == "The chaotic elven Priestess sets out"
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_it_works_in_firefox(firefox, win, tmp_path):
    def call(function, *arguments):
        return firefox.execute_script(f"return ({function})(...arguments)", arguments)

    def find(selector):
        return firefox.find_element("css selector", selector)

    def press(key):
        firefox.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def shown():
        return call("box => [...box.children].map(row => row.textContent)", find("#screen"))

    (path := tmp_path / "page.html").write_bytes(win.html)
    firefox.navigate(f"{path.as_uri()}#key=2000")
    wait, length = Wait(firefox, timeout=60), len(win.run.keys)
    wait.until(lambda _: call(PIXELS, find("#map"), GOLD)[0] > 500)
    assert shown() == game_at(win.run, 2000).screen
    for control in "#skip", "#speed option[selected]", "#map", "#back", "#scrubber":
        find(control).click()
        settings = find("#skip").is_selected(), find("#speed").get_property("value")
        press(" ")
        assert find("#play").text == "Pause", control
        press(" ")
        press(Keys.END)
        assert find("#position").text.startswith(f"Key {length:,} of"), control
        assert (find("#skip").is_selected(), find("#speed").get_property("value")) == settings
    wait.until(lambda _: firefox.get_url().endswith(f"#key={length}"))
    find("#legend button").click()
    find("#watch-node").click()
    node = int(re.sub(r"\D", "", find("#node-title").text))
    assert shown() == colored_game(win.tree.run_to(node)).screen
    for width in 500, 860, 900:
        firefox.set_window_rect(width=width, height=700)
        assert call(CUT_OFF) == [], width
