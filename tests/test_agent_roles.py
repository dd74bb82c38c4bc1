"""What takes the script through Sokoban, the Quests and the Planes in any role."""

import pytest
from piloting import letter_of, play, staged, teleport, wish
from test_agent_campaign import IDENTIFY, KIT, champion, held, play_until
from test_agent_outfit import LEVEL_14, after_the_castle

from savescum import Run
from savescum.fair import interrupts, paths
from savescum.fair.pilot import OPTIONS, Pilot
from savescum.fair.policy import journey
from savescum.fair.policy.outlook import Outlook
from savescum.fair.policy.wishes import next_wish
from savescum.fair.ruin import Fortune
from savescum.fair.scripted import DEFAULTS, Scripted
from savescum.harness.backends.engine import EngineTerminal
from savescum.seeing import deeds, grid
from savescum.seeing.atlas import plan_named
from savescum.seeing.identities import inferred_pack, narrowed, spelling_of, suspects
from savescum.seeing.level import SOKOBAN
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.vanishing import HARMLESS


def champion_of(character, place, *things, seed=1):
    keys = "#levelchange\r30\r" + wish(*KIT, *things) + IDENTIFY
    game, pilot = staged(keys, character=character, seed=seed)
    play_until(game, pilot, lambda belief: belief.status.armor_class < -25, 60)
    teleport(pilot, place, mapped=False)
    pilot.belief = pilot.belief.replace(deeds=(*pilot.belief.deeds, deeds.ASSIGNED))
    return game, pilot


def break_boulders(pilot, spared):
    """All but so many, as if creatures had stood behind them."""
    while pilot.belief.level.boulders.bit_count() > spared:
        boulders = pilot.belief.level.boulders
        path = paths.route(pilot.belief, grid.beside(boulders) & ~boulders)
        pilot.do(f"travel! {grid.label([pilot.belief.square, *path][-1])}")
        for boulder in list(grid.members(boulders & grid.beside(1 << pilot.belief.square)))[:1]:
            pilot.do(f"dig! {grid.KEYS[boulder - pilot.belief.square]}")


def test_a_scroll_is_known_to_a_hero_whose_discoveries_fill_the_screen():
    _, pilot = staged(wish("2 uncursed scrolls of light"), character="bar-hum-neu-mal")
    pilot.do(f"read {letter_of(pilot, 'scroll')}")
    pilot.do(f"drop {letter_of(pilot, 'scroll')}")
    assert spelling_of(pilot.belief, "light") == "light"


@pytest.mark.parametrize(
    ("kind", "left"),
    [
        ("cancellation", {"cancellation"}),
        ("make invisible", {"make invisible", "teleportation"}),
        ("teleportation", {"make invisible", "teleportation"}),
    ],
)
def test_a_wand_that_erases_is_tried_on_an_enemy_before_the_hero(kind, left):
    game, pilot = staged(LEVEL_14 + wish(f"uncursed wand of {kind} (0:6)"))
    letter = letter_of(pilot, "wand")
    play_until(game, pilot, lambda belief: belief.suspects, 20)
    assert "zap" not in play(pilot, 3)
    wand = next(item for item in pilot.belief.inventory if item.letter == letter)
    while len(suspects(pilot.belief, wand)) == 3 and pilot.belief.turn < 200:
        if not pilot.belief.threats():
            pilot.keys("\x07hostile kobold zombie\r")
            pilot.do("survey")
        elif pilot.belief.last_attacked < pilot.belief.turn:
            pilot.do("rest! 1")
        else:
            play(pilot, 1)
    assert {it.name.removeprefix("wand of ") for it in suspects(pilot.belief, wand)} == left


def test_telepathy_does_not_make_cancellation_seem_harmless():
    wands = ("uncursed wand of make invisible (0:6)", "uncursed wand of cancellation (0:6)")
    game, pilot = staged(LEVEL_14 + wish("uncursed amulet of ESP", *wands))
    pilot.do(f"wear {letter_of(pilot, 'amulet')}")
    harmful = [item.letter for item in pilot.belief.inventory if item.group == "wand"][1]
    play_until(game, pilot, lambda belief: len(belief.suspects) > 1, 20)
    for enemy in ("jackal", "kobold zombie") * 4:
        pilot.keys(f"\x07hostile {enemy}\r")
        pilot.do("rest! 1")
        pilot.do("rest! 1")
        for _ in range(6):
            intent = Scripted().decide(pilot)
            assert intent != f"zap {harmful} ."
            pilot.do(intent)
    assert "invisibility" in pilot.belief.gains


def test_a_hero_who_is_invisible_already_spends_one_charge_to_learn_it():
    _, pilot = staged(wish("uncursed ring of invisibility", "wand of make invisible (0:6)"))
    pilot.do(f"wear {letter_of(pilot, 'ring')}")
    wand = next(item for item in pilot.belief.inventory if item.group == "wand")
    pilot.belief = narrowed(pilot.belief, wand, HARMLESS)
    assert play(pilot, 15).count("zap") == 1


def test_it_turns_invisible_once():
    _, pilot = staged(wish("uncursed wand of make invisible (0:6)") + IDENTIFY)
    assert play(pilot, 15).count("zap") == 1
    assert pilot.belief.display.text[pilot.belief.square] != "@"


def test_sokobans_scrolls_are_known_when_they_are_picked_up_in_passing():
    options = [option.replace(":$", ":?") for option in OPTIONS]
    run = Run(seed=1, character="val-dwa-law-fem", options=(*options, "playmode:debug"))
    pilot = Pilot(game := EngineTerminal(run))
    pilot.keys("\x1b#levelchange\r30\r")
    teleport(pilot, "soko4")
    play_until(game, pilot, lambda belief: "scroll" in "".join(belief.pack.values()), 200)
    assert not any(intent.startswith("pickup scroll") for intent in pilot.belief.ruts)
    assert "scroll of earth" in {item.name for item in inferred_pack(pilot.belief)}


def test_a_scroll_of_earth_makes_up_for_broken_boulders(monkeypatch):
    monkeypatch.setattr(interrupts, "MOST_TURNS", 25)
    game, pilot = champion("soko4")
    play_until(game, pilot, lambda it: len(it.level.traps) == 3 and not it.level.pits, 900)
    break_boulders(pilot, spared=0)
    play_until(game, pilot, lambda belief: journey.is_unsolvable(belief.level), 60)
    depth = pilot.belief.level.depth
    play_until(game, pilot, lambda belief: not belief.level.traps, 400)
    assert (pilot.belief.level.branch, pilot.belief.level.depth) == (SOKOBAN, depth)
    assert pilot.belief.unlucky_until > pilot.belief.turn


def test_pits_that_cannot_be_filled_are_climbed_through():
    game, pilot = champion("soko4")
    depth = pilot.belief.level.depth
    break_boulders(pilot, spared=5)
    play_until(
        game, pilot, lambda it: (it.level.branch, it.level.depth) == (SOKOBAN, depth - 1), 400
    )
    assert pilot.belief.other_levels[f"{SOKOBAN}, Dlvl:{depth}"].pits


def test_a_caveman_sheds_his_load_to_squeeze_through_to_the_stairs():
    things = ("12 food rations", "20 daggers")
    game, pilot = champion_of("cav-hum-neu-mal", "Cav-strt", *things)
    stairs = plan_named("Cav-strt").stairs_down
    play_until(game, pilot, lambda belief: stairs >> belief.square & 1, 1500)


def test_a_rogue_draws_out_the_nemesis_with_a_cursed_potion():
    game, pilot = champion_of("rog-hum-cha-mal", "Rog-goal", seed=2)
    after_the_castle(pilot)
    bait = next_wish(Outlook(pilot.belief, DEFAULTS))
    pilot.keys(wish(bait) + IDENTIFY)
    pilot.belief = pilot.belief.replace(wishes=(bait,), deeds=(deeds.ASSIGNED,))
    play_until(game, pilot, lambda _: deeds.BELL in held(game), 1500)


def test_a_shade_is_rung_to_death_with_the_bell():
    sword = "uncursed +7 long sword"
    game, pilot = staged(LEVEL_14 + wish(sword, "uncursed Bell of Opening", *KIT[:3]) + IDENTIFY)
    # In poor armor it would keep the shade off with Elbereth.
    play_until(game, pilot, lambda belief: belief.status.armor_class < -20, 40)
    pilot.keys("\x07hostile shade\r")
    # It is drawn blank, so the hero would walk off before it has made itself felt.
    for _ in range(20):
        if pilot.belief.last_haunted < 0:
            pilot.do("search! 1")
    play_until(game, pilot, lambda belief: "You destroy the shade!" in belief.messages, 120)
    assert pilot.belief.carried(deeds.BELL).wielded
    play_until(game, pilot, lambda belief: not belief.carried(deeds.BELL).wielded, 10)


def test_the_portal_on_the_plane_of_water_is_found_with_nothing_to_detect_it():
    game, pilot = champion("water", deeds_done=(deeds.INVOKED,))
    start = pilot.belief.turn
    play_until(game, pilot, lambda belief: belief.level.label.startswith("Astral"), 2500)
    assert pilot.belief.turn - start < 1000


def test_a_hero_who_wants_to_go_up_digs_no_hole():
    _, pilot = staged(wish("uncursed wand of digging (0:5)") + IDENTIFY)
    teleport(pilot, "oracle")
    level = pilot.belief.level
    walled_in = level.replace(blocked=level.squares(Terrain.STAIRS_UP), searches={1: 5000})
    offers = Scripted().offers(pilot.belief.replace(level=walled_in))
    assert not [offer for offer in offers if str(offer.intent).endswith(" >")]


def test_spent_arrows_are_no_ruin():
    _, pilot = staged(LEVEL_14 + wish("30 +7 arrows") + IDENTIFY, character="ran-hum-neu-mal")
    fortune = Fortune().updated(pilot.belief.replace(turn=20))
    for arrows in [item for item in pilot.belief.inventory if item.name == "arrow"]:
        pilot.do(f"drop {arrows.letter}")
    assert not fortune.updated(pilot.belief.replace(turn=400)).is_ruined_on(400)


def test_a_horn_of_plenty_is_not_taken_for_an_instrument_twice():
    _, pilot = staged(wish("uncursed horn of plenty"))
    assert Outlook(pilot.belief, DEFAULTS).having("tooled horn")
    pilot.do(f"play {letter_of(pilot, 'horn')}")
    assert not Outlook(pilot.belief, DEFAULTS).having("tooled horn")
