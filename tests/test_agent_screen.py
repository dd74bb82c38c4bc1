"""Reading real screens."""

import pytest
from games import DEATH, ESC, TESTS
from piloting import staged, terminal, wish

from savescum import Game, Run
from savescum.fair.pilot import Pilot
from savescum.harness.backends.engine import EngineTerminal
from savescum.nethack.monsters import all_species, species_in
from savescum.seeing.creatures import Creature, presumed
from savescum.seeing.screen.display import Display, read_display
from savescum.seeing.screen.status import parse_status
from savescum.seeing.terminal import Screen

WINS = TESTS.parent / "examples/wins/roles"
UPPER = "Agent the Stripling            St:18/04 Dx:11 Co:16 In:7 Wi:11 Ch:10 Lawful S:70".ljust(80)


def statuses(run):
    """The status after each key that leaves it uncovered, with the hidden truth."""
    game = Game.from_run(run.replace(keys="", reseed=()))
    for key in run.keys:
        game.press(key)
        rows = game.screen
        if "HP:" in rows[23][:30] and rows[22].startswith("Agent"):
            yield parse_status(*rows[22:]), game.state


@pytest.mark.parametrize("role", ["val", "wiz", "tou"])
def test_the_status_on_every_screen_of_an_ascension(role):
    labels, compared = set(), 0
    for status, state in statuses(Run.load(WINS / f"{role}.json")):
        labels.add(status.level)
        if state.prompt.kind.name == "COMMAND":
            compared += 1
            assert (status.armor_class, status.polymorphed or status.hp) == (
                state.hero.armor_class,
                status.polymorphed or state.hero.hit_points,
            )
            assert status.depth in (None, state.hero.depth)
    assert compared > 100
    assert {"Dlvl:1", "Home 1", "Earth", "Air", "Fire", "Water", "Astral Plane"} <= labels


def test_fort_ludios():
    _, pilot = staged()
    for depth in range(11, 26):  # The portal is placed when a level with a vault is first made.
        pilot.keys(f"\x16{depth}\r{ESC}")
    pilot.keys("\x16?\r")
    while not (entries := [e for e in pilot.look().menu.entries if "knox" in e.text]):
        assert pilot.look().menu.page < pilot.look().menu.pages
        pilot.keys(">")
    pilot.keys(entries[0].key)
    status = pilot.look().status
    assert (status.level, status.depth) == ("Fort Ludios", None)
    assert pilot.result().places == ("Fort Ludios",)


def test_a_crowded_status_line_is_abbreviated():
    lower = "Dl:45 $:12345 HP:5(123) Pw:1(1) AC:-12 HD:7 T:45678 Fainting Strs Sto Bl Cf Hl"
    status = parse_status(UPPER, lower)
    assert (status.depth, status.armor_class, status.polymorphed) == (45, -12, True)
    assert (status.hunger, status.burden) == ("Fainting", "Stressed")
    assert status.conditions == {"Stone", "Blind", "Conf", "Hallu"}
    assert status.score is None  # It reaches the edge, so digits may be missing.


def test_the_first_look_sends_no_key_and_places_things():
    game = terminal(seed=3)
    seen = Pilot(game).look()
    assert game.to_run().keys == ""
    assert "welcome to NetHack" in seen.messages[0]
    assert seen.rows[seen.cursor[1]][seen.cursor[0]] == "@"
    assert {thing.name for thing in seen.features} == {"fountain", "closed door"}
    for x, y, symbol, _ in seen.monsters + seen.features + seen.objects:
        assert seen.rows[y][x] == symbol
        assert f"({symbol}) {x},{y}" in seen.text()
    assert f"\n23 {seen.rows[23]}\n" in seen.text()


def test_monsters_are_named_as_the_game_names_them():
    game, pilot = staged("\x07peaceful gnome lord\r\x07hostile lichen\r" + wish("statue of a newt"))
    pilot.do("drop e")
    pilot.do(
        "move! "
        + next(k for k in "hjkl" if Pilot(EngineTerminal(game.to_run())).do(f"move {k}").turns)
    )
    seen = pilot.look()
    assert {thing.name for thing in seen.monsters} == {"peaceful gnome lord", "lichen"}
    assert "a statue of a newt" in {thing.name for thing in seen.objects}


@pytest.mark.parametrize(
    ("keys", "kind", "choices"),
    [
        ("e", "item", "d"),
        ("\x04", "direction", ""),
        ("#pray\r", "choice", "yn"),
        ("E-", "text", ""),
        ("_", "position", ""),
    ],
)
def test_prompts(keys, kind, choices):
    pilot = Pilot(terminal())
    pilot.keys(keys)
    prompt = pilot.look().prompt
    assert (prompt.kind, prompt.choices) == (kind, choices)
    assert pilot.do("survey").finished
    assert pilot.look().prompt is None


def test_a_menu_of_two_pages():
    _, pilot = staged(wish(*(f"dagger named {number}" for number in range(25))))
    assert len(pilot.look().inventory) >= 29
    pilot.keys("i")
    menu = pilot.look().menu
    assert (menu.page, menu.pages) == (1, 2)
    assert menu.entries[0] == ("a", "a +1 long sword (weapon in hand)", False, "Weapons")
    pilot.keys(">")
    assert pilot.look().menu.page == 2


def test_every_message_is_kept_across_more_and_a_wrapped_line():
    name = "x" * 55
    _, pilot = staged(wish(f"dwarvish mattock named {name}"))
    before = pilot.look()
    said = pilot.do("drop e").messages
    assert said == (f"You drop a dwarvish mattock named {name}.",)
    assert pilot.look().rows[1:22] == before.rows[1:22]
    pages = pilot.keys("#wizwhere\r").messages
    assert (pages[0][:20], pages[-1]) == ("The Dungeons of Doom", "Portal to Fort Ludios")


def shown(before, keys, text, cursor):
    screen = Screen(text.ljust(80 * 24).encode(), bytes(80 * 24), cursor)
    return read_display(before, keys, screen, over=False)


def test_a_hero_whose_row_a_long_message_has_wiped_is_no_prompt():
    top = "a - a thoroughly rusty thoroughly corroded +5 two-handed sword (weapon in"
    message = shown(Display(), "a", f"{top:80}{'hands).':>80}--More--", (2, 8))
    assert shown(message, " ", top, (2, 40)).needs_redraw
    question = "You have a little trouble lifting 2 uncursed food rations.  Continue? [ynq] (q)"
    assert shown(message, " ", question, (2, 0)).prompt.choices == "ynq"


@pytest.mark.parametrize("alignment", ["law", "neu", "cha"])
def test_no_creature_is_presumed_an_enemy_that_the_game_makes_peaceful(alignment):
    game, pilot = staged(character=f"mon-hum-{alignment}-fem")
    start, creed = game.game.snapshot(), pilot.belief.status.alignment
    looks = (
        Creature(0, it.symbol, it.color, it, "unknown") for it in all_species() if it.frequency
    )
    enemies = [it.name for it in looks if presumed(it, creed).attitude == "hostile"]
    assert {"newt", "soldier ant"} <= set(enemies)
    assert ("acid blob" in enemies) == (alignment != "neu")
    for name in enemies:
        game.game.restore(start)
        game.game.press(f"\x07{name}\r" * 3)
        made = [it for it in game.game.state.monsters if it.name == name]
        assert made or "shapeshifter" in species_in(name).traits, name
        assert not any(it.peaceful for it in made), name


def test_the_result_of_a_death():
    game, pilot = staged()
    pilot.keys(DEATH.partition("  y")[0] + "y")
    assert pilot.do("survey").cause == "over"
    log = dict(field.split("=") for field in game.log_line().split("\t"))
    result = pilot.result()
    assert log["death"].startswith(result.death[:40])
    assert (result.score, result.turns, result.ascended) == (int(log["points"]), 1, False)


def test_the_result_of_an_ascension():
    run = Run.load(WINS / "val.json")
    whole = EngineTerminal(run)
    offering = run.keys.rindex("\xef") if "\xef" in run.keys else run.keys.rindex("#off")
    game = EngineTerminal(run.replace(keys=run.keys[:offering]))
    pilot = Pilot(game)
    pilot.keys(run.keys[offering:].rstrip(ESC + " "))
    pilot.do("survey")
    result = pilot.result()
    assert (result.ascended, result.death, result.places) == (True, "ascended", ("Astral Plane",))
    assert f"points={result.score}\t" in whole.log_line()
