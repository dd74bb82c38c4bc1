"""How the script makes its hero strong, from positions staged in the real game."""

import pytest
from piloting import letter_of, play, staged, teleport, wish
from test_agent_campaign import IDENTIFY, champion, held, play_until

from savescum.fair.policy.outlook import Outlook
from savescum.fair.policy.wishes import next_wish
from savescum.fair.scripted import DEFAULTS, Scripted
from savescum.fair.skills.lifting import WARD
from savescum.seeing import deeds
from savescum.seeing.identities import inferred_pack, spelling_of
from savescum.seeing.tidings import hear_of_hero

LEVEL_14 = "#levelchange\r14\r"
MAIL = "blessed greased +2 gray dragon scale mail"


def worn(game):
    return {item.name for item in game.game.state.inventory if item.worn}


def after_the_castle(pilot):
    wishes = ("2 blessed scrolls of charging",)
    pilot.belief = pilot.belief.replace(wishes=wishes, deeds=(deeds.RECHARGED,))


@pytest.mark.parametrize(
    ("other", "suit"),
    [
        ("cloak of magic resistance", "silver"),
        ("shield of reflection", "gray"),
        ("leather cloak", "gray"),
    ],
)
def test_the_suit_gives_the_power_that_the_rest_does_not(other, suit):
    things = ("gray dragon scale mail", "silver dragon scale mail", other)
    _, pilot = staged(wish(*(f"uncursed +0 {thing}" for thing in things)) + IDENTIFY)
    packing = Outlook(pilot.belief, DEFAULTS).packing
    assert packing.armor["suit"].name == f"{suit} dragon scale mail"
    assert packing.has_power("magic resistance")
    assert packing.has_power("reflection") is (other != "leather cloak")


def test_dragon_scales_are_made_into_mail():
    things = ("+0 gray dragon scales", "+0 leather cloak", "+0 helmet", "scroll of enchant armor")
    game, pilot = staged(wish(*(f"uncursed {thing}" for thing in things)) + IDENTIFY)
    after_the_castle(pilot)
    outfit = {"gray dragon scale mail", "leather cloak", "helmet", "small shield"}
    play_until(game, pilot, lambda _: outfit <= worn(game), 30)


def test_wished_mail_that_cannot_be_worn_yet_is_not_dropped_as_a_burden():
    game, pilot = staged(wish("cursed plate mail") + IDENTIFY)
    pilot.do(f"wear! {letter_of(pilot, 'plate mail')}")
    while not pilot.belief.status.burden:
        pilot.keys(
            wish("cursed loadstone") if "gray dragon scale mail" in held(game) else wish(MAIL)
        )
    assert "drop" in play(pilot, 12)
    assert "gray dragon scale mail" in held(game)


def test_a_marker_and_paper_become_armor_class():
    things = ("blessed magic marker (0:60)", "5 uncursed scrolls of blank paper", "+0 helmet")
    game, pilot = staged(wish(*things, "uncursed scroll of enchant armor") + IDENTIFY)
    after_the_castle(pilot)
    play_until(game, pilot, lambda belief: belief.status.armor_class <= 0, 40)
    assert "scroll of enchant armor" in pilot.belief.discovered


def test_a_scroll_that_does_not_name_itself_can_still_be_written():
    game, pilot = staged(wish("uncursed scroll of remove curse"))
    assert not spelling_of(pilot.belief, "remove curse")
    pilot.do(f"read {letter_of(pilot, 'scroll')}")
    pilot.keys(wish("uncursed magic marker (0:60)", "uncursed scroll of blank paper"))
    pilot.do("survey")
    pilot.do(f"write {letter_of(pilot, 'marker')} {letter_of(pilot, 'unlabeled')} remove curse")
    assert "remove curse" in " ".join(held(game))
    assert "scroll of remove curse" in {item.name for item in inferred_pack(pilot.belief)}


def test_a_scroll_that_was_called_and_then_identified_can_be_written():
    _, pilot = staged(wish("2 uncursed scrolls of remove curse"))
    pilot.do(f"read {letter_of(pilot, 'scroll')}")
    pilot.keys(IDENTIFY)
    pilot.do(f"read {letter_of(pilot, 'scroll')}")
    assert spelling_of(pilot.belief, "remove curse") == "remove curse"


def test_a_spare_remedy_comes_out_of_the_bag_for_a_cursed_helmet():
    things = ("uncursed sack", "uncursed scroll of remove curse", "cursed helmet")
    _, pilot = staged(wish(*things) + IDENTIFY)
    after_the_castle(pilot)
    pilot.do(f"stash {letter_of(pilot, 'scroll')}")
    pilot.do(f"wear! {letter_of(pilot, 'helmet')}")
    assert {"unstash", "read"} <= set(play(pilot, 6))
    assert "cursed" not in {item.blessing for item in pilot.belief.inventory}


def test_a_weapon_of_unknown_enchantment_is_not_enchanted_to_destruction():
    game, pilot = staged(wish("9 uncursed scrolls of enchant weapon") + IDENTIFY)
    pilot.keys(wish("blessed +4 Grayswandir"))
    pilot.do("survey")
    after_the_castle(pilot)
    pilot.do(f"wield {letter_of(pilot, 'Grayswandir')}")
    pilot.do(f"drop {letter_of(pilot, 'long sword')}")
    pilot.do("move hh")
    play(pilot, 10)
    (saber,) = (item for item in game.game.state.inventory if item.artifact)
    assert saber.enchantment == 6


def test_an_altar_is_converted_and_kept_until_it_gives_a_weapon():
    game, pilot = staged("#levelchange\r12\r", character="val-hum-neu-fem", seed=3)
    pilot.keys("\x17chaotic altar\r")
    pilot.do("survey")
    pilot.belief = pilot.belief.replace(merit=10)
    play_until(game, pilot, lambda belief: "Mjollnir" in " ".join(belief.pack.values()), 6000)


@pytest.mark.parametrize("junk", [0, 1, 3, 30])
def test_appraising_takes_back_what_was_dropped_and_no_more(junk):
    _, pilot = staged("\x17neutral altar\r")
    for number in range(junk):
        pilot.keys(wish(f"dart named junk{number}"))
        pilot.do("survey")
        pilot.do(f"drop {letter_of(pilot, 'junk')}")
    if junk > 1:
        pilot.keys(wish("blessed harp"))
        pilot.do("survey")
        pilot.do(f"drop {letter_of(pilot, 'harp')}")
    had = len(pilot.belief.pack)
    pilot.keys(wish("blessed harp"))
    pilot.do("survey")
    pilot.do("appraise")
    assert letter_of(pilot, "blessed harp")
    assert len(pilot.belief.pack) == had + 1


def test_a_scroll_that_crumbles_is_known_for_scare_monster():
    _, pilot = staged(wish("cursed scroll of scare monster"))
    pilot.do(f"drop {letter_of(pilot, 'scroll')}")
    pilot.do("pickup")
    assert spelling_of(pilot.belief, "scare monster")


def test_a_bag_with_one_type_of_thing_gives_it_up():
    _, pilot = staged(wish("uncursed sack", "2 cursed scrolls of blank paper") + IDENTIFY)
    pilot.keys(wish("scroll of light"))
    pilot.do("survey")
    sack = letter_of(pilot, "sack")
    for words in ("blank paper", "scroll"):
        pilot.do(f"stash {letter_of(pilot, words)} {sack}")
    assert pilot.belief.bagged.count("scroll of blank paper") == 2
    assert pilot.do(f"unstash {sack}").finished
    assert sum(item.count for item in pilot.belief.inventory if item.group == "scroll") == 3


def test_a_wand_found_later_is_not_taken_for_the_spent_one():
    _, pilot = staged(wish("uncursed wand of digging (0:0)"))
    pilot.do(f"zap {letter_of(pilot, 'wand')} h")
    pilot.keys(wish("uncursed wand of digging (0:5)"))
    pilot.do("survey")
    wands = [item.text for item in pilot.belief.inventory if item.group == "wand"]
    assert [text in pilot.belief.dud_wands for text in wands] == [True, False]


def test_a_spent_wand_of_death_is_charged():
    things = ("uncursed wand of death (0:0)", "blessed scroll of charging")
    game, pilot = staged(wish(*things) + IDENTIFY)
    after_the_castle(pilot)
    pilot.do(f"zap! {letter_of(pilot, 'death')} h")
    play(pilot, 6)
    (wand,) = (item for item in game.game.state.inventory if item.name == "wand of death")
    assert wand.enchantment >= 4
    assert Outlook(pilot.belief, DEFAULTS).having("wand of death")


def test_no_wish_is_made_while_luck_is_bad():
    _, pilot = staged(wish("wand of wishing (0:3)") + IDENTIFY)
    lucky = pilot.belief
    pilot.belief = hear_of_hero(lucky, ("That's bad luck!",))
    assert "zap" not in play(pilot, 5)
    _, pilot = staged(wish("wand of wishing (0:3)") + IDENTIFY)
    assert "zap" in play(pilot, 5)


@pytest.mark.parametrize(
    ("character", "is_allowed"),
    [("bar-hum-neu-mal", True), ("sam-hum-law-mal", False), ("val-hum-neu-fem", False)],
)
def test_the_orb_is_wished_for_by_those_who_can_have_it(character, is_allowed):
    things = (MAIL, "amulet of reflection", "ring of levitation", "pick-axe")
    _, pilot = staged(wish(*things) + IDENTIFY, character=character)
    after_the_castle(pilot)
    assert ("Orb of Fate" in next_wish(Outlook(pilot.belief, DEFAULTS))) is is_allowed


def test_speed_that_a_touch_has_taken_is_won_back():
    _, pilot = staged(LEVEL_14 + wish("uncursed wand of speed monster (0:5)") + IDENTIFY)
    assert play(pilot, 12).count("zap") == 1
    pilot.belief = hear_of_hero(pilot.belief, ("You slow down.",))
    assert play(pilot, 12).count("zap") == 1


def test_a_crowd_in_gehennom_is_met_on_a_scroll_of_scare_monster():
    game, pilot = staged(LEVEL_14 + wish(f"blessed {WARD}", "+7 Excalibur") + IDENTIFY, seed=2)
    teleport(pilot, "asmodeus")
    pilot.do(f"wield {letter_of(pilot, 'Excalibur')}")
    pilot.keys("\x07hostile owlbear\r" * 5)
    pilot.do("survey")
    play_until(game, pilot, lambda belief: belief.level.wards, 40)
    start = pilot.belief.square
    play_until(game, pilot, lambda belief: belief.carried(WARD), 400)
    assert (pilot.belief.square, pilot.belief.status.hp > 80) == (start, True)
    assert not pilot.belief.level.wards


def test_orcus_is_hunted_for_his_wand():
    game, pilot = champion("valley", seed=2)
    teleport(pilot, "orcus")
    # With the main dungeon in mind, it would go back for the Castle.
    below = {key: it for key, it in pilot.belief.other_levels.items() if it.branch == "Gehennom"}
    pilot.belief = pilot.belief.replace(other_levels=below)
    play_until(game, pilot, lambda belief: deeds.slew("Orcus") in belief.deeds, 2500)
    play_until(game, pilot, lambda _: "wand of death" in held(game), 200)


def test_a_wraith_is_eaten_on_a_full_stomach_with_an_enemy_near():
    _, pilot = champion("oracle")
    pilot.keys("\x07hostile wraith\r")
    pilot.do("survey")
    for _ in range(30):
        if any("wraith corpse" in pile[0] for pile in pilot.belief.level.piles.values() if pile):
            break
        if not pilot.belief.threats(1):
            pilot.keys("\x07hostile wraith\r")
        pilot.do("fight")
    pilot.do(f"eat {letter_of(pilot, 'lembas')}")
    pilot.keys("\x07hostile lichen\r")
    pilot.do("survey")
    assert pilot.belief.status.hunger == "Satiated"
    most = pilot.belief.status.max_hp
    play(pilot, 3)
    assert pilot.belief.status.max_hp > most


def test_a_hero_who_is_held_strikes_the_holder():
    _, pilot = staged(LEVEL_14 + "\x07hostile owlbear\r\x07hostile soldier ant\r")
    pilot.belief = pilot.belief.replace(last_attacked=pilot.belief.turn)

    def target(belief):
        offers = (it.reason for it in Scripted().offers(belief) if it.intent.skill.name == "attack")
        return next(offers)

    assert "soldier ant" in target(pilot.belief)
    assert "owlbear" in target(hear_of_hero(pilot.belief, ("The owlbear grabs you!",)))
