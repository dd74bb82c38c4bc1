"""Reports and observations, against the game's hidden state."""

import json
import random

import pytest
from games import TESTS
from piloting import letter_of, staged, terminal, wish

from savescum import Game, Run
from savescum.fair.pilot import Pilot
from savescum.fair.scripted import Scripted
from savescum.nethack.monsters import all_species, species_in_plural
from savescum.nethack.progress import place_at, progress
from savescum.seeing import stored
from savescum.seeing.belief import Belief
from savescum.seeing.hearing import THEFT
from savescum.seeing.screen.status import parse_status

THINGS = (
    "food ration", "2 cursed apples", "blessed tin of newt meat", "empty tin", "cursed loadstone",
    "3 potions of water", "cursed mace", "uncursed blindfold", "2 scrolls of light", "9 darts",
    "wand of light (0:1)", "cursed ring mail", "55 gold pieces", "lizard corpse", "cursed towel",
)  # fmt: skip


def stock(state):
    return sum(item.quantity for item in state.inventory)


def lost_one(before, after, letter):
    (item,) = (item for item in before.inventory if item.letter == letter)
    return sum(other.quantity for other in after.inventory if other.id == item.id) < item.quantity


def holds(after, letter):
    return any(item.letter == letter and item.worn for item in after.inventory)


CLAIMS = {
    "drop": lost_one,
    "quaff": lost_one,
    "eat": lambda before, after, _: after.hero.nutrition > before.hero.nutrition - 3,
    "wield": lambda _, after, letter: holds(after, letter),
    "wear": lambda _, after, letter: holds(after, letter),
    "remove": lambda _, after, letter: not holds(after, letter),
    "pickup": lambda before, after, _: stock(after) > stock(before),
}


def test_a_report_of_success_is_true_and_so_is_one_of_failure():
    chance, finished = random.Random(1), set()
    for seed in range(12):
        game, pilot = staged(wish(*chance.sample(THINGS, 9)), seed=seed)
        for _ in range(40):
            before, name = game.game.state, chance.choice(list(CLAIMS))
            letter = chance.choice(before.inventory).letter
            report = pilot.do(name if name == "pickup" else f"{name} {letter}")
            if "You die..." in report.messages or not game.game.state.inventory:
                break
            is_true = CLAIMS[name](before, game.game.state, letter)
            assert is_true or not report.finished, (seed, name, report)
            if name in ("drop", "quaff", "pickup") and report.cause == "failed":
                assert not is_true, (seed, name, report)
            finished |= {name} if report.finished else set()
    assert finished == set(CLAIMS)


def test_a_fortune_that_speaks_of_a_tin_is_still_a_meal():
    _, pilot = staged(wish("blessed fortune cookie"), seed=73)
    report = pilot.do(f"eat {letter_of(pilot, 'cookie')}")
    assert " tin" in " ".join(report.messages)
    assert (report.finished, report.reason) == (True, "eaten")


def test_what_joins_a_stack_is_counted_apart():
    _, pilot = staged(wish("3 uncursed apples"))
    pilot.keys(f"d2{letter_of(pilot, 'apple')}")
    assert pilot.do("pickup").reason.startswith("picked up 2 more, for e - 3 ")


def test_every_field_of_a_belief_is_stored_or_is_known_not_to_last():
    between_keys_of_one_intent = {"unplaced", "underfoot_unread", "afflictions_unread"}
    apart = {"pack", "level", "other_levels", "display", "charted", "creatures", "apart"}
    kept = {*stored._LASTING, *stored._OPTIONAL, *stored._AS_THEY_ARE, *apart}
    assert set(Belief.__struct_fields__) == kept | between_keys_of_one_intent


def test_the_gold_in_the_pack_is_never_stale():
    game, compared = terminal(3), set()
    pilot, script = Pilot(game), Scripted()
    for _ in range(200):
        pilot.do(script.choose(pilot.belief).intent)
        if gold := sum(i.quantity for i in game.game.state.inventory if i.name == "gold piece"):
            assert pilot.look().inventory[0].startswith(f"$ - {gold} gold")
            compared.add(gold)
    assert len(compared) > 2
    pilot.keys("d1$")
    assert pilot.look().inventory[0].startswith(f"$ - {gold - 1} gold")


def test_conditions_that_do_not_fit_the_status_line():
    _, pilot = staged(wish("4999 gold pieces", "uncursed ring of levitation", "boulder"))
    pilot.keys("#levelchange\r30\r")
    pilot.do(f"wear {letter_of(pilot, ' ring')}")
    troubles = (
        "petrifying", "becoming slime", "strangling", "fatally sick", "stunned", "confused",
        "hallucinating", "blinded", "deafness",
    )  # fmt: skip
    pilot.keys("#wizintrinsic\r")
    entries = pilot.look().menu.entries
    pilot.keys("".join(e.key for e in entries if e.text.startswith(troubles)) + "\r")
    pilot.do("survey")
    seen = pilot.look()
    assert seen.status.conditions - {"FoodPois", "TermIll"} == {
        "Stone", "Slime", "Strngl", "Stun", "Conf", "Hallu", "Blind", "Deaf", "Lev",
    }  # fmt: skip
    assert len(seen.status.conditions) == 10
    assert " Lv" not in seen.rows[23]


@pytest.mark.parametrize("seed", [2, 5, 10107497693064722846])
def test_a_pilot_made_again_from_its_memory_plays_the_same_game(seed):
    steady, resumed = terminal(seed), terminal(seed)
    pilot, memory, chance = Pilot(steady), None, random.Random(seed)
    for _ in range(120):
        other = Pilot(resumed, json.loads(json.dumps(memory)))
        assert other.look() == pilot.look()
        if chance.random() < 0.15:
            keys = chance.choice(["i", "\x18", "\x1b", "e", "h", "5"])
            assert other.keys(keys) == pilot.keys(keys)
        else:
            intent = Scripted().decide(pilot)
            assert other.do(intent) == pilot.do(intent)
        memory = other.memory()
    assert resumed.to_run() == steady.to_run()


@pytest.mark.parametrize(
    ("message", "is_theft"),
    [
        ("The wood nymph stole a +0 dagger.", True),
        ("She stole an uncursed +3 small shield.", True),
        ("The monkey steals a +0 leather cloak!", True),
        ("Your purse feels lighter.", True),
        ("The leprechaun quickly snatches some gold from between your feet!", True),
        ("The succubus takes 30 zorkmids for services rendered!", True),
        ("The wood nymph steals a dagger from the gnome!", False),
        ("The stone giant snatches the boulder.", False),
        ("You stole 40 zorkmids worth of merchandise.", False),
        ("You hear snatches of song from among the sewers...", False),
        ('You read: "Somebody stole my Mojo!"', False),
    ],
)
def test_what_counts_as_a_theft(message, is_theft):
    assert bool(THEFT.search(message)) == is_theft


def test_every_tin_is_known_by_its_smell():
    game, pilot = staged(seed=3)
    start, smelt = game.game.snapshot(), 0
    for species in all_species():
        game.game.restore(start)
        pilot.keys(wish(f"blessed tin of {species.name} meat") + "\x1b")
        said = " ".join(pilot.keys("ee").messages) + game.game.screen[0]
        if smell := said.partition("It smells like ")[2].partition(".")[0].removeprefix("the "):
            assert species_in_plural(smell), smell
            smelt += 1
    assert smelt > 200


def test_progress_counts_the_quest_and_the_astral_plane():
    run = Run.load(TESTS.parent / "examples/wins/roles/val.json")
    game, labels = Game.from_run(run.replace(keys="")), set()
    for key in run.keys:
        game.press(key)
        state, rows = game.state, game.screen
        if state.prompt.kind.name == "COMMAND" and (status := parse_status(*rows[22:])):
            labels.add((status.level, place_at(*divmod(state.hero.level, 256))))
    counted = {place for _, place in labels if place}
    assert counted == {label for label, place in labels if label == place}
    assert {"Home 1", "Astral Plane"} <= counted
    assert progress(12, 5, places=["Fort Ludios", "Home 1"]) == 0.366113
    assert progress(50, 14, places=counted) == 0.874587
    assert progress(50, 14) == 0.806796
