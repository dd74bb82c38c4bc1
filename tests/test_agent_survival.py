"""How the script stays alive in the early game, in staged positions."""

import pytest
from piloting import letter_of, play, staged, teleport, wish

from savescum.fair import guards, paths
from savescum.fair.pilot import Pilot
from savescum.fair.policy.steps import free_neighbours
from savescum.fair.scripted import Scripted
from savescum.fair.skills import sokoban
from savescum.nethack.monsters import species_in
from savescum.seeing import grid
from savescum.seeing.atlas import top_boulders
from savescum.seeing.inventory import parse_item

SCRIPT = Scripted()


def reasons(belief):
    return [offer.reason for offer in SCRIPT.offers(belief)]


def with_status(belief, **changes):
    return belief.replace(display=belief.display.replace(status=belief.status._replace(**changes)))


@pytest.mark.parametrize(("enemy", "skill"), [("mumak", "move"), ("soldier ant", "elbereth")])
def test_it_steps_back_only_from_a_slower_enemy(enemy, skill):
    _, pilot = staged(f"\x07hostile {enemy}\r", seed=2)
    assert pilot.belief.threats(1)
    pilot.do("review")
    assert SCRIPT.choose(pilot.belief).intent.skill.name == skill


def test_one_who_strikes_across_elbereth_is_known_to_defy_it():
    game, pilot = staged("#levelchange\r12\r\x1b")
    pilot.keys("\x1b\x07hostile invisible soldier\r")
    pilot.do("survey")
    for _ in range(20):
        pilot.do("rest! 1" if pilot.belief.on_elbereth else "elbereth")
        if pilot.belief.defier:
            break
    for belief in (pilot.belief, Pilot(game, pilot.memory()).belief):
        (unseen,) = belief.threats(1)
        assert not unseen.respects_elbereth
    pilot.do("review")
    assert SCRIPT.choose(pilot.belief).intent.skill.name == "attack"


def test_it_heals_on_another_level_only_while_a_hunter_is_at_large():
    _, pilot = staged("#levelchange\r6\r\x1b\x162\r\x06")
    hurt = with_status(pilot.belief, hp=pilot.belief.status.max_hp // 2)
    hunted = hurt.replace(level=hurt.level.replace(hunter="wererat", hunted_on=hurt.turn))
    assert "a rest is safer on another level" in reasons(hunted)
    assert "a rest is safer on another level" not in reasons(hurt)


def test_a_werecreature_is_a_hunter_until_it_is_killed():
    _, pilot = staged(wish("wand of death (0:8)"))
    pilot.keys("\x07hostile wererat\r")
    pilot.do("survey")
    assert pilot.belief.level.hunter == "wererat"
    (rat,) = (creature for creature in pilot.belief.creatures if creature.is_were)
    pilot.do(f"zap! {letter_of(pilot, 'wand')} {grid.KEYS[rat.square - pilot.belief.square]}")
    assert not pilot.belief.level.hunter


def test_what_a_change_of_form_sheds_is_known_to_lie_underfoot():
    _, pilot = staged()
    pilot._console.send("#polyself\r")  # `keys` would have the pilot look at everything anew.
    pilot._console.send("jackal\r")
    pilot._look.around()
    assert "long sword" in [item.name for item in pilot.belief.underfoot]


def test_it_takes_up_a_far_better_weapon_with_a_weak_enemy_at_hand():
    _, pilot = staged(character="bar-hum-neu-mal")
    for weapon in [item for item in pilot.belief.inventory if item.group == "weapon"]:
        pilot.do(f"drop {weapon.letter}")
    pilot.do("review")
    pilot.keys("\x07hostile newt\r")
    pilot.do("survey")
    assert play(pilot, 1) == ["pickup"]


@pytest.mark.parametrize(("weak_for", "skill"), [(0, "rest"), (45, "pray")])
def test_it_prays_for_food_only_just_before_it_would_faint(weak_for, skill):
    _, pilot = staged()
    pilot.do("review")
    belief = with_status(pilot.belief, hunger="Weak", turn=2000)
    belief = belief.replace(turn=2000, weak_since=2000 - weak_for, merit=5, creatures=())
    assert SCRIPT.choose(belief).intent.skill.name == skill


@pytest.mark.parametrize(
    ("age", "hit_points", "is_safe"),
    [(39, 5, True), (40, 16, False), (56, 17, True), (57, 99, False)],
)
def test_a_corpse_is_eaten_until_just_before_it_can_be_tainted(age, hit_points, is_safe):
    _, pilot = staged()
    belief, here = with_status(pilot.belief, turn=100, hp=hit_points), pilot.belief.square
    belief = belief.replace(level=belief.level.with_deaths(here, (("jackal", 100 - age),)))
    assert (not guards.against_eating(belief, parse_item("a jackal corpse"), here)) == is_safe


@pytest.mark.parametrize(
    ("character", "is_sin"), [("val-dwa-law-fem", True), ("bar-orc-cha-fem", False)]
)
def test_a_lycanthrope_eats_no_kin_unless_its_race_may(character, is_sin):
    _, pilot = staged(character=character)
    jackal = species_in("jackal")
    assert not guards.against_species_as_food(pilot.belief, jackal)
    infected = pilot.belief.replace(lycanthropy=True)
    assert bool(guards.against_species_as_food(infected, jackal)) == is_sin


@pytest.mark.parametrize(
    ("pile", "hit_points", "is_shunned"),
    [("a gnome corpse", 21, True), ("a gnome corpse", 22, False), ("a newt corpse", 9, False)],
)
def test_a_frail_hero_steps_round_what_may_be_a_traps_victim(pile, hit_points, is_shunned):
    _, pilot = staged()
    level = pilot.belief.level
    square = next(grid.members(free_neighbours(pilot.belief) & ~level.visited))
    level = level.replace(objects={square: "%"}, piles={square: (pile,)})
    belief = pilot.belief.replace(level=level, hit_points=hit_points)
    assert (paths.route(belief, 1 << square, paths.EASY) is None) == is_shunned
    assert paths.route(belief, 1 << square) == [square]


def test_a_spent_wand_is_not_tried_again_as_a_pen():
    _, pilot = staged(wish("uncursed wand of digging (0:0)"))
    wand = letter_of(pilot, "wand")
    assert not pilot.do(f"carve {wand}").finished
    assert pilot.belief.pack[wand] in pilot.belief.dud_wands


def test_a_zap_from_elbereth_is_known_to_wipe_it_out():
    _, pilot = staged(wish("uncursed wand of striking (0:8)"))
    pilot.do("elbereth")
    pilot.keys("\x07hostile iron golem\r")
    pilot.do("survey")
    assert pilot.belief.on_elbereth
    (golem,) = (creature for creature in pilot.belief.creatures if creature.name == "iron golem")
    direction = grid.KEYS[golem.square - pilot.belief.square]
    assert "fades" in " ".join(pilot.do(f"zap {letter_of(pilot, 'wand')} {direction}").messages)
    assert not pilot.belief.on_elbereth


def test_a_sleeping_nymph_is_let_alone():
    _, pilot = staged(wish("9 uncursed darts"))
    pilot.keys("\x07hostile sleeping wood nymph\r")
    pilot.do("survey")
    assert any(creature.symbol == "n" for creature in pilot.belief.creatures)
    assert not {"shoot", "attack"} & set(play(pilot, 5))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_real_boulders_of_sokobans_top_are_told_from_mimics(seed):
    game, pilot = staged(seed=seed)
    teleport(pilot, "soko1")
    real = [item.position for item in game.game.state.floor_items if item.name == "boulder"]
    assert top_boulders(pilot.belief.level) == grid.set_of(
        grid.square_at(x - 1, y + 1) for x, y in real
    )


def test_a_boulder_that_has_fallen_on_the_hero_is_part_of_the_plan(monkeypatch):
    _, pilot = staged("#levelchange\r12\r\x1b")
    pilot.keys("\x1b" + wish("uncursed scroll of earth"))
    teleport(pilot, "soko4")
    pilot.do(f"read {letter_of(pilot, 'scroll')}")
    assert "You are hit by a boulder!" in pilot.belief.messages
    here, puzzles = pilot.belief.square, []
    monkeypatch.setattr(sokoban, "solve", lambda _, boulders, *__: puzzles.append(boulders))
    pilot.do("sokoban")
    assert puzzles[0] >> here & 1


def test_a_boulder_that_stops_a_push_is_no_longer_taken_for_a_mimic(monkeypatch):
    _, pilot = staged("#levelchange\r12\r\x1b")
    teleport(pilot, "soko1")
    pilot.keys(wish("splint mail"))  # With a light pack, the hero would squeeze by.
    pilot.do("survey")
    level, puzzles = pilot.belief.level, []
    real = top_boulders(level)
    first, second = next(
        (at, at + step)
        for at in grid.members(real)
        for step in grid.STRAIGHT
        if real >> at + step & 1 and paths.route(pilot.belief, 1 << at - step)
    )
    plan = {"planned_boulders": real ^ 1 << second, "planned_holes": grid.set_of(level.traps)}
    pilot.belief = pilot.belief.replace(level=level.replace(pushes=((first, second),), **plan))
    monkeypatch.setattr(sokoban, "_probe", lambda *_: False)  # as if it were out of reach
    monkeypatch.setattr(sokoban, "solve", lambda _, boulders, *__: puzzles.append(boulders))
    pilot.do("sokoban")
    assert puzzles == [real]
