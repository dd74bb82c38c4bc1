"""What the script remembers of its enemies, and how it keeps its food and gear."""

import pytest
from piloting import letter_of, play, staged, teleport, wish
from test_agent_survival import SCRIPT, reasons, with_status

from savescum.fair import guards
from savescum.fair.pilot import Pilot
from savescum.fair.policy import journey
from savescum.fair.policy.outlook import Outlook
from savescum.fair.policy.packing import packing_of
from savescum.fair.policy.steps import free_neighbours
from savescum.fair.skills import sokoban
from savescum.seeing import grid
from savescum.seeing.inventory import parse_item
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.tidings import hear_of_hero

SEASONED = "#levelchange\r8\r\x1b"


def ready(keys="", enemy=None, count=1, **arguments):
    game, pilot = staged(keys, **arguments)
    pilot.do("review")
    if enemy:
        pilot.keys(f"\x07hostile {enemy}\r" * count)
        pilot.do("survey")
    return game, pilot


def later(belief, turns):
    return with_status(belief, turn=belief.turn + turns).replace(turn=belief.turn + turns)


def skills(belief):
    return [offer.intent.skill.name for offer in SCRIPT.offers(belief)]


@pytest.mark.parametrize(
    ("enemy", "turns", "is_awaited"),
    [("mumak", 20, True), ("mumak", 30, False), ("newt", 1, False)],
)
def test_a_strong_enemy_who_has_gone_out_of_view_is_awaited(enemy, turns, is_awaited):
    game, pilot = ready(SEASONED, enemy)
    for belief in (pilot.belief, Pilot(game, pilot.memory()).belief):
        gone = later(belief.replace(creatures=()), turns)
        assert (f"the {enemy} will be back" in reasons(gone)) == is_awaited


def test_each_kill_leaves_one_fewer_at_large():
    _, pilot = ready(enemy="hill orc", count=2)
    assert pilot.belief.level.at_large["hill orc"][0] == 2
    belief = hear_of_hero(pilot.belief, ("You kill the hill orc!",))
    assert belief.level.at_large["hill orc"][0] == 1
    assert not hear_of_hero(belief, ("The hill orc is killed!",)).level.at_large


@pytest.mark.parametrize(
    ("news", "is_awaited"),
    [
        (("The wood nymph stole a +1 long sword.",), True),
        (("The wood nymph steals a +0 ring mail!",), True),
        (("The wood nymph stole a murky potion.",), False),
        (("She stole a +0 ring mail.", "You kill the wood nymph!"), False),
    ],
)
def test_a_nymph_is_awaited_while_she_has_the_heros_gear(news, is_awaited):
    _, pilot = ready()
    belief = hear_of_hero(pilot.belief.replace(creatures=()), news)
    assert ("the nymph will be back" in reasons(belief)) == is_awaited


def test_a_shriek_ends_a_rest_and_the_shrieker_is_killed_first():
    _, pilot = ready(SEASONED, "shrieker", seed=2)
    assert "shrieker" in pilot.do("rest 200").reason
    hurt = with_status(pilot.belief, hp=pilot.belief.status.max_hp // 2)
    assert reasons(hurt)[0] == "its shrieks call monsters"


@pytest.mark.parametrize(
    ("rations", "since_prayer", "skill"),
    [(1, 900, "eat"), (1, 1500, "pray"), (3, 1500, "eat"), (3, 2000, "pray"), (6, 9000, "eat")],
)
def test_the_more_food_it_has_the_longer_it_puts_off_a_prayer(rations, since_prayer, skill):
    _, pilot = ready()
    belief = with_status(pilot.belief, hunger="Weak", turn=10_000).replace(
        turn=10_000, weak_since=9950, merit=5, creatures=(), last_prayer=10_000 - since_prayer,
        pack={"d": f"{rations} uncursed food rations"},
    )  # fmt: skip
    assert SCRIPT.choose(belief).intent.skill.name == skill


def test_an_offering_shows_that_a_prayer_is_safe_until_the_next():
    _, pilot = ready()
    weak = with_status(pilot.belief, hunger="Weak", turn=2000).replace(last_prayer=1900, merit=5)
    reconciled = hear_of_hero(weak, ("You have a feeling of reconciliation.",))
    assert guards.against_prayer(weak)
    assert not guards.against_prayer(reconciled)
    assert Outlook(reconciled, SCRIPT.settings).prayer_odds == 1
    assert not hear_of_hero(reconciled, ("You begin praying to Tyr.",)).reconciled


def test_an_amulet_that_strangles_is_taken_off_before_a_prayer_is_spent():
    _, pilot = ready(wish("uncursed amulet of strangulation"))
    pilot.do(f"wear! {letter_of(pilot, 'amulet')}")
    assert "Strngl" in pilot.belief.status.conditions
    assert play(pilot, 1) == ["remove"]
    assert not pilot.belief.status.conditions


def test_a_rust_monster_is_fought_with_bare_hands():
    _, pilot = ready("#levelchange\r14\r\x1b", "rust monster")
    said = []
    for _ in range(300):
        if "You kill the rust monster!" in said:
            break
        said += pilot.do(SCRIPT.decide(pilot)).messages
    assert "You kill the rust monster!" in said
    play(pilot, 10)
    sword = pilot.belief.carried("long sword")
    assert (sword.wielded, sword.erosion) == (True, 0)


def test_it_steps_off_a_fountain_to_write():
    _, pilot = ready(SEASONED + wish("fountain"), "water moccasin", count=4, seed=2)
    assert pilot.belief.level.terrain[pilot.belief.square] == Terrain.FOUNTAIN
    assert reasons(pilot.belief)[0] == "nothing can be written on a fountain"
    held = pilot.belief.replace(last_held=pilot.belief.turn)
    assert "nothing can be written on a fountain" not in reasons(held)


def test_it_does_not_try_to_step_back_out_of_a_bear_trap():
    _, pilot = ready(enemy="mumak", seed=2)
    caught = hear_of_hero(pilot.belief, ("You are caught in a bear trap.",))
    freed = hear_of_hero(caught, ("You finally wriggle free.",))
    assert [skills(it)[0] for it in (pilot.belief, caught, freed)] == ["move", "elbereth", "move"]


@pytest.mark.parametrize(("tool", "is_eaten"), [("unicorn horn", True), ("tin whistle", False)])
def test_it_eats_for_poison_resistance_once_it_can_restore_its_strength(tool, is_eaten):
    _, pilot = ready(SEASONED + wish(f"uncursed {tool}"))
    belief, square = pilot.belief, next(grid.members(free_neighbours(pilot.belief)))
    level = belief.level.with_pile(square, ("a killer bee corpse",))
    belief = belief.replace(level=level.with_deaths(square, (("killer bee", belief.turn),)))
    assert ("the killer bee corpse is fresh" in reasons(belief.replace(creatures=()))) == is_eaten


@pytest.mark.parametrize(("suit", "is_worn"), [("chain mail", False), ("leather armor", True)])
def test_a_young_healer_wears_no_suit_that_spoils_spells(suit, is_worn):
    _, pilot = ready(character="hea-hum-neu-mal")
    assert packing_of(pilot.belief).wants(parse_item(f"an uncursed +0 {suit}")) == is_worn


@pytest.mark.parametrize("is_robbed", [True, False])
def test_after_a_theft_it_goes_back_for_armor(is_robbed):
    _, pilot = ready(SEASONED, seed=4)
    for _ in range(300):
        if pilot.belief.level.depth == 1:
            play(pilot, 1)
    assert pilot.belief.level.depth == 2
    ((key, above),) = pilot.belief.other_levels.items()
    above = above.with_pile(next(iter(above.exits)), ("a chain mail",))
    belief = later(pilot.belief, 400).replace(other_levels={key: above}, creatures=())
    belief = belief.replace(last_robbed=belief.turn * is_robbed)
    assert ("better gear lies there" in reasons(belief)) == is_robbed


def test_a_jammed_level_of_sokoban_waits_until_there_is_something_to_throw():
    _, pilot = ready("#levelchange\r14\r\x1b")
    teleport(pilot, "soko4")
    jammed = pilot.belief.replace(level=pilot.belief.level.replace(jammed=True))
    unarmed = {letter: text for letter, text in jammed.pack.items() if "dagger" not in text}

    def is_due(belief):
        agenda = journey.agenda(Outlook(belief, SCRIPT.settings))
        return any(errand.level is belief.level for errand, _ in agenda)

    assert is_due(jammed)
    assert not is_due(jammed.replace(pack=unarmed))
    assert is_due(hear_of_hero(jammed.replace(pack=unarmed), ("You kill it!",)))


def test_a_creature_that_stays_behind_a_boulder_jams_the_level_until_a_push(monkeypatch):
    _, pilot = ready("#levelchange\r14\r\x1b")
    teleport(pilot, "soko4")
    with monkeypatch.context() as patch:
        patch.setattr(sokoban, "_push", lambda *_: False)
        pilot.do("sokoban")
    assert pilot.belief.level.jammed
    pilot.do("sokoban!")
    assert not pilot.belief.level.jammed


@pytest.mark.parametrize(
    ("character", "is_kin"), [("val-hum-neu-fem", True), ("val-dwa-law-fem", False)]
)
def test_a_human_offers_no_werecreature(character, is_kin):
    _, pilot = ready(character=character)
    assert bool(guards.against_offering(pilot.belief, parse_item("a werejackal corpse"))) == is_kin
