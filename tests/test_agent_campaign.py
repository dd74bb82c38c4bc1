"""The script on the way to a win, from positions staged in the real game."""

import itertools
import re

import pytest
from piloting import letter_of, staged, teleport, wish

from savescum.engine.views.level import Terrain
from savescum.engine.views.squares import position_of
from savescum.fair.futility import Futility
from savescum.fair.pilot import Pilot
from savescum.fair.policy import castle, passage, relics, routes, stealth
from savescum.fair.policy.outlook import Outlook
from savescum.fair.policy.steps import wait
from savescum.fair.policy.wishes import next_wish
from savescum.fair.ruin import Fortune
from savescum.fair.scripted import DEFAULTS
from savescum.fair.scumming import Scummer
from savescum.fair.skills import music
from savescum.seeing import deeds, grid, perception
from savescum.seeing.atlas import Plan, plan_named, plan_of
from savescum.seeing.identities import as_inferred, priced, suspects
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import Level
from savescum.seeing.omens import hear_omen
from savescum.seeing.screen.symbols import Terrain as Seen
from savescum.seeing.tidings import hear_of_hero

KIT = (
    "blessed +7 gray dragon scale mail", "blessed +7 shield of reflection", "+7 speed boots",
    "+7 gauntlets of power", "+7 elven cloak", "blessed +7 Excalibur", "skeleton key",
    "uncursed ring of levitation", "uncursed unicorn horn", "uncursed pick-axe", "wooden harp",
    "9 lembas wafers",
)  # fmt: skip
IDENTIFY = "\x09\x09\r\x1b"


def champion(place, *things, deeds_done=(), seed=1):
    """Strong enough that a test is of the way, and not of the fights."""
    game, pilot = staged("#levelchange\r30\r" + wish(*KIT, *things) + IDENTIFY, seed=seed)
    play_until(game, pilot, lambda belief: belief.status.armor_class < -35, 40)
    teleport(pilot, place, mapped=False)
    pilot.belief = pilot.belief.replace(deeds=(*pilot.belief.deeds, *deeds_done))
    return game, pilot


def play_until(game, pilot, is_met, intents):
    """With rewinds, since even a champion may be robbed."""
    game.snapshot, game.restore = game.game.snapshot, game.game.restore
    scummer = Scummer(game)
    scummer.pilot = pilot
    for _ in range(intents):
        if is_met(pilot.belief) or not scummer.step():
            break
    assert is_met(pilot.belief), "\n".join(pilot.look().rows)


def held(game):
    return {item.name for item in game.game.state.inventory}


@pytest.mark.parametrize("name", ["medusa", "castle", "asmodeus", "baalz", "orcus", "fakewiz1"])
def test_a_fixed_level_is_known_by_its_map(name):
    game, pilot = staged()
    teleport(pilot, "valley")
    teleport(pilot, name)
    plan = plan_of(pilot.belief, pilot.belief.level)
    assert plan.name.startswith(name)
    stairs = game.game.state.level.squares_of(Terrain.STAIRS)
    real = grid.set_of(grid.square_at(x - 1, y + 1) for x, y in map(position_of, stairs))
    assert not (plan.stairs_up | plan.stairs_down) & ~real
    walls = pilot.belief.level.squares(Seen.WALL)
    assert (walls & plan.solid).bit_count() > 10 * (walls & plan.ground).bit_count()


def test_a_plain_maze_is_taken_for_no_fixed_level():
    _, pilot = staged()
    teleport(pilot, "valley")
    teleport(pilot, "sanctum")
    pilot.keys(f"\x16{pilot.belief.level.depth - 1}\r\x06")
    pilot.do("survey")
    assert not plan_of(pilot.belief, pilot.belief.level).name


def test_it_storms_the_castle_and_wishes_for_charging_first():
    game, pilot = champion("castle")
    play_until(game, pilot, lambda belief: len(belief.wishes) > 2, 4000)
    assert pilot.belief.wishes[0] == "2 blessed scrolls of charging"
    assert {"magic marker", "scroll of enchant armor"} <= held(game)


def test_it_crushes_the_garrison_with_the_drawbridge():
    game, pilot = champion("castle")

    def is_crushing(belief):
        said = " ".join(belief.messages)
        return "drawbridge going up" in said and re.search("crushed|drown|falls into the", said)

    play_until(game, pilot, is_crushing, 1500)
    assert pilot.belief.square == plan_of(pilot.belief, pilot.belief.level).at(4, 7)


@pytest.mark.parametrize("where", [(0, 1), (78, 21), (0, 10), (40, 21), (40, 10)])
def test_an_engulfer_is_seen_at_the_edge_of_the_map(where):
    here, text = grid.square_at(*where), [" "] * 80 * 24
    assert not perception._is_engulfed("".join(text), here)
    for key, symbol in zip("ykuhlbjn", "/-\\||\\-/", strict=True):
        if here + grid.STEPS[key] in grid.members(grid.MAP):
            text[here + grid.STEPS[key]] = symbol
    assert perception._is_engulfed("".join(text), here)


def test_it_takes_the_bell_from_the_nemesis():
    game, pilot = champion("Val-loca", deeds_done=(deeds.ASSIGNED,))
    play_until(game, pilot, lambda belief: deeds.held(deeds.BELL) in belief.deeds, 6000)
    assert "Bell of Opening" in held(game)


def test_it_finds_the_portal_on_the_plane_of_fire():
    game, pilot = champion("fire", "uncursed ring of conflict", deeds_done=(deeds.INVOKED,))
    play_until(game, pilot, lambda belief: belief.level.label == "Water", 3000)
    assert "Amulet of Yendor" in held(game)


def test_it_offers_the_amulet_on_the_right_altar():
    game, pilot = champion("astral", "uncursed ring of conflict", deeds_done=(deeds.INVOKED,))
    play_until(game, pilot, lambda belief: belief.display.over, 3000)
    assert pilot.result().ascended


def test_each_hint_of_the_amulet_narrows_where_the_portal_can_be():
    here, there = grid.square_at(30, 10), grid.square_at(40, 10)
    level = hear_omen(Level(), here, 0, "The Amulet of Yendor feels warm.")
    level = hear_omen(level, there, 9, "The Amulet of Yendor feels hot!")
    for x, y in map(grid.position, grid.members(level.warm)):
        assert 64 < (x - 30) ** 2 + (y - 10) ** 2 <= 144
        assert (x - 40) ** 2 + (y - 10) ** 2 <= 9
    assert level.warm >> there & 1


def test_each_of_some_tunes_is_found_in_ten_tries():
    for secret in map(
        "".join, itertools.islice(itertools.product("GDAEB", repeat=5), 0, None, 500)
    ):
        clues = (music._clue("AABBC", secret),)
        while clues[-1][1] < 5:
            clues += (music._clue(music._fitting(clues)[0], secret),)
        assert clues[-1][0] == secret
        assert len(clues) <= 10


def test_a_price_tells_a_scroll_of_identify():
    _, pilot = staged()
    charisma = int(pilot.belief.status.attributes["Ch"])
    price = 40 if charisma <= 5 else 30 if charisma <= 7 else 27 if charisma <= 10 else 20
    scroll = parse_item(f"a scroll labeled ZELGO MER (for sale, {price} zorkmids)")
    assert as_inferred(priced(pilot.belief, scroll), scroll).name == "scroll of identify"


def test_what_was_wished_for_is_known_and_not_wished_for_again():
    game, pilot = staged(wish("wand of wishing (0:3)") + IDENTIFY)
    play_until(game, pilot, lambda belief: len(belief.wishes) == 4, 100)
    (ring,) = (item for item in pilot.belief.inventory if item.group == "ring")
    assert [kind.name for kind in suspects(pilot.belief, ring)] == ["ring of levitation"]
    assert next_wish(Outlook(pilot.belief, DEFAULTS)) not in pilot.belief.wishes


@pytest.mark.parametrize(("lost", "is_ruin"), [("levitation", True), ("lembas", False)])
def test_the_loss_of_what_cannot_be_replaced_is_ruin(lost, is_ruin):
    _, pilot = staged(wish("uncursed ring of levitation", "lembas wafer") + IDENTIFY)
    fortune = Fortune().updated(pilot.belief.replace(turn=20))
    pilot.do(f"drop {next(i.letter for i in pilot.belief.inventory if lost in i.text)}")
    for turn in (200, 400):
        fortune = fortune.updated(pilot.belief.replace(turn=turn))
    assert fortune.is_ruined_on(400) is is_ruin


def test_a_spent_wand_is_not_mistaken_for_its_twin():
    _, pilot = staged(wish("uncursed wand of digging (0:0)", "uncursed wand of digging (0:5)"))
    spent, charged = (item.letter for item in pilot.belief.inventory if item.group == "wand")
    pilot.do(f"zap {spent} h")
    assert pilot.belief.pack[spent] in pilot.belief.dud_wands
    assert pilot.belief.pack[charged] not in pilot.belief.dud_wands


def test_the_wand_of_wishing_is_taken_although_it_is_a_burden():
    game, pilot = champion("castle")
    towers = castle.unplundered(pilot.belief.level)
    play_until(game, pilot, lambda belief: belief.on_elbereth and towers >> belief.square & 1, 4000)
    pilot.keys(wish("uncursed loadstone"))
    while not pilot.belief.status.burden:
        pilot.keys(wish("uncursed loadstone"))
    play_until(game, pilot, lambda belief: belief.wishes, 200)
    assert "wand of wishing" in held(game)


def test_an_iron_ball_is_no_creature():
    _, pilot = staged(wish("uncursed scroll of punishment") + IDENTIFY)
    pilot.do(f"read! {next(i.letter for i in pilot.belief.inventory if i.group == 'scroll')}")
    pilot.do("move! hh")
    assert "0" in "".join(pilot.look().rows[1:22])
    assert not [creature for creature in pilot.belief.creatures if creature.symbol == "0"]


def test_a_scroll_that_punished_is_not_read_again_after_a_rewind():
    game, pilot = staged("#levelchange\r12\r" + wish("3 uncursed scrolls of punishment"))
    punished = []

    def has_gone_on(belief):
        punished.append(belief.punished)
        return belief.turn > 900

    play_until(game, pilot, has_gone_on, 3000)
    assert [is_so for is_so, _ in itertools.groupby(punished)] == [False, True, False]


@pytest.mark.parametrize(("turns", "is_futile"), [(1, True), (40, False)])
def test_a_circle_of_decisions_is_futile_but_a_long_rest_is_not(turns, is_futile):
    _, pilot = staged()
    belief, futility = pilot.belief.replace(turn=100), Futility()
    verdicts = [futility.note(belief, wait("a unicorn is in the way", turns)) for _ in range(300)]
    assert not any(verdicts[:200])
    assert any(verdicts) is is_futile


@pytest.mark.parametrize(
    ("message", "pursuers"), [("Geryon hits!", ("Geryon",)), ("They say that Geryon sings.", ())]
)
def test_a_demon_lord_in_a_rumor_is_not_at_large(message, pursuers):
    _, pilot = staged()
    assert hear_of_hero(pilot.belief, (message,)).pursuers == pursuers


def test_a_prayer_that_takes_the_chain_ends_the_punishment():
    _, pilot = staged()
    assert not hear_of_hero(
        pilot.belief.replace(punished=True), ("Your chain disappears.",)
    ).punished


def test_the_genocide_of_the_heros_own_role_is_refused():
    _, pilot = staged(wish("uncursed scroll of genocide") + IDENTIFY)
    (scroll,) = (item.letter for item in pilot.belief.inventory if item.group == "scroll")
    assert pilot.do(f"genocide {scroll} valkyrie").cause == "guard"


@pytest.mark.parametrize("place", ["valley", "Val-loca"])
def test_a_game_taken_up_far_down_is_played_on(place):
    game, pilot = champion(place)
    pilot = Pilot(game)
    pilot.do("survey")
    pilot.belief = pilot.belief.replace(merit=30)
    start = pilot.belief.turn
    play_until(game, pilot, lambda belief: belief.turn > start + 400, 1000)


@pytest.mark.parametrize(("turns_inside", "is_lost"), [(100, False), (2900, True)])
def test_the_hunt_for_the_book_is_timed_from_entering_the_tower(monkeypatch, turns_inside, is_lost):
    _, pilot = staged()
    outside = pilot.belief.level.replace(left_on=pilot.belief.turn - turns_inside)
    den = Level("Gehennom", "Dlvl:40", 40, turns=5000)
    belief = pilot.belief.replace(level=den, other_levels={outside.key: outside})
    lair = plan_named("wizard1")
    monkeypatch.setattr(relics, "plan_of", lambda _, level: lair if level is den else Plan())
    first = next(relics.track_down(Outlook(belief, DEFAULTS), deeds.BOOK, "Wizard of Yendor", den))
    assert (first.intent.skill.name == "quit") == is_lost


@pytest.mark.parametrize(("wishes", "is_zapped"), [((), True), (("a wish",), False)])
def test_a_wand_that_is_only_thought_to_hide_is_not_risked_on_wished_gear(wishes, is_zapped):
    _, pilot = staged(wish("uncursed wand of cancellation (0:5)"))
    wand = next(item for item in pilot.belief.inventory if item.group == "wand")
    mistaken = {wand.appearance: ("wand of make invisible",)}
    belief = pilot.belief.replace(suspects=mistaken, wishes=wishes, creatures=())
    assert any(stealth.turn_invisible(Outlook(belief, DEFAULTS))) == is_zapped


@pytest.mark.parametrize(
    ("blocker", "jostled_for", "place", "skill"),
    [
        ("elf-lord", 150, {}, "attack"),
        ("ogre king", 150, {}, "attack"),
        ("ogre king", 20, {}, "rest"),
        ("ogre king", 150, {"watched": True}, "rest"),
        ("ogre king", 150, {"branch": "Quest"}, "rest"),
        ("soldier", 150, {}, "rest"),
        ("white unicorn", 150, {}, "rest"),
        ("floating eye", 150, {}, "rest"),
    ],
)
def test_a_peaceful_who_never_makes_way_is_struck(monkeypatch, blocker, jostled_for, place, skill):
    monkeypatch.setattr(passage, "_TURNS_OF_COURTESY", 1)
    _, pilot = staged(f"\x07peaceful {blocker}\r")
    belief = pilot.belief.replace(last_step=-1000, jostled_since=pilot.belief.turn - jostled_for)
    (square,) = (c.square for c in belief.creatures if c.name == blocker)
    now = Outlook(belief.replace(level=belief.level.replace(**place)), DEFAULTS)
    assert next(passage.overcome(now, square, "")).intent.skill.name == skill


def test_only_the_turns_beside_a_peaceful_count_as_a_wait_for_it():
    _, pilot = staged("#levelchange\r20\r")
    pilot.do("rest! 30")
    pilot.keys("\x07peaceful brown mold\r")
    pilot.do("survey")
    met_on = pilot.belief.turn
    pilot.do("rest! 10")
    assert pilot.belief.turn > pilot.belief.jostled_since == met_on > 1


def test_a_secret_door_that_lies_open_under_an_object_is_walked_through():
    _, pilot = staged()
    pilot.do("drop d")
    door = pilot.belief.square
    pilot.do("move! h")
    pilot.belief = pilot.belief.replace(level=pilot.belief.level.with_terrain(door, Seen.WALL))
    now = Outlook(pilot.belief, DEFAULTS)
    now.plan = Plan(secret=1 << door)
    assert pilot.belief.square != door
    pilot.do(next(passage.overcome(now, door, "")).intent)
    assert pilot.belief.square == door


def test_it_stays_afloat_on_its_way_to_where_it_will_dig(monkeypatch):
    _, pilot = champion("medusa")
    pilot.do(f"wear! {letter_of(pilot, 'levitation')}")
    now = Outlook(pilot.belief, DEFAULTS)
    assert now.belief.floats
    monkeypatch.setattr(routes, "_driest", lambda _, spots: spots & ~(1 << now.here))
    assert next(routes.go_down(now, "")).intent.skill.name == "travel"


def test_an_escape_with_an_imitation_goes_back_to_before_it_was_found():
    game, pilot = staged("#levelchange\r20\r")
    game.snapshot, game.restore = game.game.snapshot, game.game.restore
    scummer = Scummer(game)
    scummer.pilot = pilot
    for _ in range(100):
        scummer.step()
    pilot.keys("\x1610\r" + wish("cheap plastic imitation of the Amulet of Yendor"))
    pilot.belief = pilot.belief.replace(deeds=(deeds.INVOKED, deeds.held(deeds.AMULET)))
    pilot.do("survey")
    for _ in range(3000):
        if not game.is_over():
            scummer.step()
    assert pilot.belief.result.death.startswith("escaped")
    assert scummer.step()
    assert deeds.held(deeds.AMULET) not in pilot.belief.deeds
    assert not [item for item in pilot.belief.inventory if item.name == deeds.AMULET]


@pytest.mark.parametrize("blessing", ["cursed", "uncursed"])
def test_curses_that_bind_the_hands_and_feet_close_the_way_through_a_boulder(blessing):
    things = "uncursed pick-axe", f"{blessing} ring of levitation", f"{blessing} katana"
    _, pilot = staged("#levelchange\r20\r" + wish(*things) + IDENTIFY)
    pilot.do(f"wear! {letter_of(pilot, 'levitation')}")
    pilot.do(f"wield! {letter_of(pilot, 'katana')}")
    goal = 1 << pilot.belief.square - 1
    now = Outlook(pilot.belief.replace(level=pilot.belief.level.replace(boulders=goal)), DEFAULTS)
    assert now.belief.floats
    assert bool(passage.way_to(now, goal)) == passage.can_dig(now) == (blessing == "uncursed")
