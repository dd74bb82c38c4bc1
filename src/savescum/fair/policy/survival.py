"""Staying alive."""

from savescum.fair import guards
from savescum.fair.interrupts import appetite
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.eating import eat
from savescum.fair.skills.recovery import PASSING_CONDITIONS, elbereth, pray, rest
from savescum.fair.skills.stairs import ascend, quit_
from savescum.fair.skills.using import quaff, read, zap
from savescum.nethack.monsters import species_in
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

_HEALING = ("potion of full healing", "potion of extra healing", "potion of healing")
_MOST_IDLE_INTENTS = 60
_SCATTERING_TURNS = 20


def give_up(now: Outlook) -> Decisions:
    """Time passes or intents stay idle, so one of these limits ends every game."""
    if (
        now.belief.idle_intents > _MOST_IDLE_INTENTS
        or now.status.turn > now.settings["most_turns"]
        or now.level.turns > now.settings["most_turns_on_a_level"]
    ):
        yield quit_.intent().because("the game is going nowhere")


def is_under_attack(now: Outlook) -> bool:
    return (
        bool(now.threats) or now.belief.engulfed or now.status.turn - now.belief.last_attacked < 3
    )


def escape_death(now: Outlook) -> Decisions:
    doomed = now.status.conditions & guards.DEADLY_CONDITIONS
    critical = guards.is_critically_hurt(now.status) and now.health < 0.5 and is_under_attack(now)
    if "Stone" in doomed:
        for lizard in (item for item in now.pack if "lizard corpse" in item.text):
            yield eat.intent(lizard.letter).insisting().because("a lizard cures stoning")
    if now.health < 0.35 and is_under_attack(now) and not now.belief.on_elbereth:
        for potion in (item for item in now.pack if item.name in _HEALING):
            yield quaff.intent(potion.letter).because("the hero is badly hurt")
    if doomed or critical:
        if not guards.against_prayer(now.belief):
            yield pray.intent().because("death is near")
        if doomed:
            yield pray.intent().insisting().because("death is certain otherwise")


def last_resort(now: Outlook) -> Decisions:
    if not (guards.is_critically_hurt(now.status) and now.health < 0.5 and is_under_attack(now)):
        return
    if now.status.turn - now.belief.last_hurt > 2:
        return
    reason = "death is near, and nothing safer is left"
    if now.status.turn - (now.belief.last_prayer or 0) > 150 and not now.belief.god_is_angry:
        yield pray.intent().insisting().because(reason)
    for item in now.pack:
        if item.name == "scroll of teleportation":
            yield read.intent(item.letter).because(reason)
        elif item.name == "wand of teleportation":
            yield zap.intent(item.letter, ".").because(reason)
    unknown = [item for item in now.pack if not item.kind]
    yield from (quaff.intent(i.letter).because(reason) for i in unknown if i.group == "potion")
    yield from (read.intent(i.letter).because(reason) for i in unknown if i.group == "scroll")


def expected_harm(now: Outlook) -> float:
    """From one round of every enemy that is close."""
    return sum(
        c.species.damage * max(1, c.species.speed / 12) if c.species else 4
        for c in now.belief.threats(2)
    )


def can_write(now: Outlook) -> bool:
    return (
        not now.belief.engulfed
        and not now.status.polymorphed
        and not now.status.conditions & {"Lev", "Stun", "Conf", "Hallu"}
        and now.level.terrain[now.here] not in (Terrain.FOUNTAIN, Terrain.ALTAR, Terrain.GRAVE)
        and now.level.heeds_elbereth
    )


def shelter_would_hold(now: Outlook) -> bool:
    return can_write(now) and all(c.respects_elbereth for c in now.belief.threats(2))


def is_shot_at(now: Outlook) -> bool:
    """Hurt in spite of Elbereth, which stops no missile."""
    memory = now.belief
    recently = now.status.turn - memory.last_hurt < 6
    return now.belief.on_elbereth and recently and memory.last_hurt > memory.elbereth_turn


def take_shelter(now: Outlook) -> Decisions:
    """Behind Elbereth, until the wounds have healed or a mob has scattered."""
    settings, sheltered_for = now.settings, now.status.turn - now.belief.elbereth_turn
    if not shelter_would_hold(now) or appetite(now.status) == 3:
        return
    harm = expected_harm(now)
    mobbed = len(now.adjacent) > 1 and now.status.hp < harm * settings["shelter_rounds"]
    if now.belief.on_elbereth:
        if is_shot_at(now):
            if "Blind" in now.status.conditions:
                yield elbereth.intent().because("it may have come out wrong")
        elif now.health < settings["rested_health"]:
            yield rest.intent(30).insisting().because("wounds heal safely behind Elbereth")
        elif mobbed and sheltered_for < _SCATTERING_TURNS:
            yield rest.intent(1).insisting().because("the mob may scatter")
        return
    scratched = now.health < settings["rested_health"] - 0.1
    outmatched = scratched and now.status.hp < harm * settings["shelter_rounds"]
    # After leaving it to fight an archer, going straight back only gives away turns.
    pressed = now.adjacent or (is_under_attack(now) and sheltered_for > 8)
    if pressed and (
        mobbed
        or outmatched
        or now.health < min(settings["shelter_health"], settings["rested_health"])
    ):
        yield elbereth.intent().because("the fight is too dangerous")


def retreat_upstairs(now: Outlook) -> Decisions:
    stairs = now.level.terrain[now.here] == Terrain.STAIRS_UP and now.status.depth != 1
    if stairs and now.threats and now.health < now.settings["shelter_health"]:
        yield ascend.intent().insisting().because("the hero is hurt, and on the stairs")


def eat_when_hungry(now: Outlook) -> Decisions:
    hunger = appetite(now.status)
    exposed = now.adjacent and not now.belief.on_elbereth
    if hunger < (2 if now.threats else 1) or (exposed and hunger < 3):
        return
    for food in guards.provisions(now.belief)[:1]:
        yield eat.intent(food.letter).because(f"the hero is {now.status.hunger}")
    waited = now.status.turn - (now.belief.last_prayer or -10_000)
    if hunger >= 2 and not guards.against_prayer(now.belief):
        if hunger == 3 or waited > now.settings["hunger_prayer_interval"]:
            yield pray.intent().because("there is nothing to eat")
    elif hunger == 3 and waited > 400 and not now.belief.god_is_angry:
        yield pray.intent().insisting().because("the hero is starving")


def cure_lycanthropy(now: Outlook) -> Decisions:
    if now.belief.lycanthropy and not guards.against_prayer(now.belief):
        yield pray.intent().because("it cures lycanthropy")


def eat_fresh_corpse(now: Outlook) -> Decisions:
    if now.status.hunger == "Satiated" or now.threats:
        return
    for square, (name, died) in now.level.corpses.items():
        species, names = species_in(name), now.level.piles.get(square, ())
        age = now.status.turn - died + grid.distance(now.here, square)
        off_limits = now.level.shops >> square & 1 or square in now.level.traps
        if not species or age >= guards.FRESH_TURNS or off_limits:
            continue
        edible = not guards.against_species_as_food(now.belief, species)
        if edible and any(f"{name} corpse" in text for text in names):
            yield eat.intent(None, square).because(f"the {name} corpse is fresh")


def recover(now: Outlook) -> Decisions:
    if appetite(now.status) == 3 or now.adjacent or is_shot_at(now):
        return
    if now.status.conditions & PASSING_CONDITIONS:
        yield rest.intent(8).because("the condition will pass")
    if now.health < now.settings["resting_health"]:
        if now.threats and now.status.turn - now.belief.last_hurt < 6:
            return
        if not now.belief.on_elbereth and can_write(now):
            yield elbereth.intent().because("it guards a rest")
        yield rest.intent(30).insisting().because("the hero is hurt")
