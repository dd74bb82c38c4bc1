"""What the script does in staged positions, judged by the game's hidden state."""

import pytest
from piloting import letter_of, play, staged, teleport, wish

from savescum.fair import paths
from savescum.fair.pilot import Pilot
from savescum.fair.scripted import Scripted
from savescum.seeing import grid
from savescum.seeing.identities import as_inferred, narrowed, suspects

SCRIPT = Scripted()


def test_it_wears_better_armor_and_drops_what_is_only_heavy():
    game, pilot = staged(wish("uncursed dwarvish mithril-coat", "9 rocks"))
    play(pilot, 10)
    held = {item.name: item for item in game.game.state.inventory}
    assert held["dwarvish mithril-coat"].worn
    assert "rock" not in held


def test_it_engraves_once_with_an_unknown_wand_and_then_knows_it():
    _, pilot = staged(wish("uncursed wand of striking (0:5)"))
    assert play(pilot, 30).count("engrave") == 1
    (wand,) = (item for item in pilot.belief.inventory if item.group == "wand")
    assert not wand.kind
    assert as_inferred(pilot.belief, wand).name == "wand of striking"


def test_a_users_older_skill_does_not_capture_one_of_the_scripts(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from savescum.agent.skills import skill\n"
        "mine = skill('engrave TEXT')(lambda player, text: 'mine')\n"
    )
    game, _ = staged(wish("uncursed wand of striking (0:5)"))
    pilot = Pilot(game, skill_files=[tmp_path / "mine.py"])
    assert play(pilot, 30).count("savescum.engrave") == 1
    assert ("wand of striking",) in pilot.belief.suspects.values()
    assert pilot.do("engrave hello").reason == "mine"


def test_nothing_is_concluded_from_engraving_blind():
    _, pilot = staged(wish("uncursed wand of cold (0:5)", "uncursed blindfold"))
    wand = letter_of(pilot, "wand")
    pilot.do(f"wear {letter_of(pilot, 'blindfold')}")
    assert pilot.do(f"engrave {wand}").reason == "the wand's effect cannot be seen"
    assert not pilot.belief.suspects


def test_what_one_appearance_is_no_other_can_be():
    _, pilot = staged(wish("wand of sleep", "wand of death"))
    first, second = (item for item in pilot.belief.inventory if item.group == "wand")
    belief = narrowed(pilot.belief, first, ["wand of sleep", "wand of death"])
    assert not as_inferred(belief, first).kind
    belief = narrowed(belief, second, ["wand of death"])
    assert as_inferred(belief, first).name == "wand of sleep"
    assert suspects(narrowed(belief, first, ["wand of light"]), first) == suspects(belief, first)


@pytest.mark.parametrize(
    ("role", "enemy", "skill"),
    [("wiz", "jackal", "cast"), ("wiz", "rothe", "elbereth"), ("val", "floating eye", "shoot")],
)
def test_it_meets_each_enemy_with_what_suits_it(role, enemy, skill):
    _, pilot = staged(f"\x07hostile {enemy}\r", character=f"{role}-hum-neu-fem")
    decisions = []
    for _ in range(3):
        decisions.append(SCRIPT.choose(pilot.belief))
        pilot.do(decisions[-1].intent)
    used = [(str(intent).split()[0], reason) for intent, reason in decisions]
    assert skill in dict(used)
    assert skill == "cast" or ("attack", f"the {enemy} is adjacent") not in used


@pytest.mark.parametrize(("experience", "goes_on"), [(2, False), (6, True)])
def test_it_keeps_its_depth_in_step_with_its_strength(experience, goes_on):
    _, pilot = staged(f"#levelchange\r{experience}\r\x1b\x162\r\x06")
    assert (
        any(offer.intent.skill.name == "descend" for offer in SCRIPT.offers(pilot.belief))
        == goes_on
    )


def test_a_hero_who_fell_too_far_climbs_back():
    game, pilot = staged("\x164\r\x06")
    assert game.game.state.hero.depth == 4
    assert "ascend" in play(pilot, 30)
    assert game.game.state.hero.depth < 4


def test_it_eats_a_lizard_when_turning_to_stone():
    _, pilot = staged(wish("lizard corpse"))
    pilot.keys("#wizintrinsic\r")
    (entry,) = (entry for entry in pilot.look().menu.entries if "petrifying" in entry.text)
    pilot.keys(entry.key + "\r")
    pilot.do("survey")
    assert SCRIPT.decide(pilot) == f"eat! {letter_of(pilot, 'lizard')}"
    play(pilot, 1)
    assert "Stone" not in pilot.look().status.conditions


def test_a_horn_that_has_done_harm_is_not_applied_again():
    _, pilot = staged(wish("cursed unicorn horn"))
    horn = letter_of(pilot, "horn")
    assert "cursed" not in pilot.belief.pack[horn]
    while not pilot.belief.status.conditions & {"Blind", "Conf", "Stun", "Hallu"}:
        pilot.do(f"apply {horn}")
    assert not any(offer.intent.skill.name == "apply" for offer in SCRIPT.offers(pilot.belief))
    assert "named accursed" in pilot.belief.pack[horn]


def test_a_horn_loses_its_bad_name_with_its_curse():
    _, pilot = staged(wish("cursed unicorn horn named accursed", "uncursed scroll of remove curse"))
    horn = letter_of(pilot, "horn")
    pilot.do(f"uncurse {horn} {letter_of(pilot, 'scroll')}")
    assert "accursed" not in pilot.belief.pack[horn]


def test_a_priest_cures_lycanthropy_with_holy_water():
    _, pilot = staged(character="pri-hum-neu-fem")
    pilot.do("review")
    cure = f"quaff {letter_of(pilot, 'holy water')}"
    for is_ill in (False, True):
        offers = SCRIPT.offers(pilot.belief.replace(lycanthropy=is_ill))
        assert (cure in [str(offer.intent) for offer in offers]) == is_ill


def test_a_refused_intent_is_not_offered_again_in_the_same_turn():
    _, pilot = staged(wish("magic marker", "scroll of blank paper"))
    pilot.belief = pilot.belief.replace(discovered=("scroll of enchant armor",))
    assert play(pilot, 4).count("write") == 1


def test_a_blind_hero_knows_by_an_attack_that_elbereth_has_failed():
    _, pilot = staged(wish("uncursed blindfold"))
    pilot.do(f"wear {letter_of(pilot, 'blindfold')}")
    pilot.do("elbereth")
    assert pilot.belief.on_elbereth
    pilot.keys("\x07hostile soldier\r")
    pilot.do("survey")
    while pilot.belief.last_attacked < 0:
        pilot.do("move! s")
    assert not pilot.belief.on_elbereth


@pytest.mark.parametrize(
    ("armor", "is_refused"), [("helmet", True), ("shield of reflection", False)]
)
def test_a_death_ray_may_rebound_only_on_one_whom_it_cannot_harm(armor, is_refused):
    _, pilot = staged(wish("wand of death (0:5)", f"uncursed {armor}") + "\x09\x09\r\x1b")
    pilot.do(f"wear {letter_of(pilot, armor)}")
    assert (pilot.do(f"zap {letter_of(pilot, 'wand')} k").cause == "guard") == is_refused


def test_it_breaks_a_boulder_in_sokoban_and_knows_the_cost():
    _, pilot = staged(wish("uncursed pick-axe"))
    teleport(pilot, "soko4")
    level = pilot.belief.level
    path = paths.route(pilot.belief, grid.beside(level.boulders))
    pilot.do(f"travel! {grid.label([pilot.belief.square, *path][-1])}")
    here = pilot.belief.square
    boulder = next(grid.members(level.boulders & grid.beside(1 << here)))
    assert pilot.do(f"dig! {grid.KEYS[boulder - here]}").finished
    assert not pilot.belief.level.boulders >> boulder & 1
    assert pilot.belief.unlucky_until > pilot.belief.turn + 500
