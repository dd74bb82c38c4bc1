"""Staying alive."""

from collections.abc import Iterator

from savescum.fair import guards
from savescum.fair.interrupts import appetite
from savescum.fair.policy.situation import Situation
from savescum.fair.skills.recovery import PASSING_CONDITIONS
from savescum.nethack.monsters import species_in
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

_HEALING = ("potion of full healing", "potion of extra healing", "potion of healing")
_MOST_IDLE_INTENTS = 60
_SCATTERING_TURNS = 20


def give_up(now: Situation) -> Iterator[str]:
    """Time passes or intents stay idle, so one of these limits ends every game."""
    if (
        now.memory.idle_intents > _MOST_IDLE_INTENTS
        or now.status.turn > now.settings["most_turns"]
        or now.level.turns > now.settings["most_turns_on_a_level"]
    ):
        yield "quit"


def is_under_attack(now: Situation) -> bool:
    return (
        bool(now.threats) or now.player.engulfed or now.status.turn - now.memory.last_attacked < 3
    )


def escape_death(now: Situation) -> Iterator[str]:
    doomed = now.status.conditions & guards.DEADLY_CONDITIONS
    critical = guards.is_critically_hurt(now.status) and now.health < 0.5 and is_under_attack(now)
    if "Stone" in doomed:
        yield from (f"eat! {item.letter}" for item in now.pack if "lizard corpse" in item.text)
    if now.health < 0.35 and is_under_attack(now) and not now.player.on_elbereth:
        yield from (f"quaff {item.letter}" for item in now.pack if item.name in _HEALING)
    if doomed or critical:
        if not guards.against_prayer(now.player):
            yield "pray"
        if doomed:
            yield "pray!"


def last_resort(now: Situation) -> Iterator[str]:
    if not (guards.is_critically_hurt(now.status) and now.health < 0.5 and is_under_attack(now)):
        return
    if now.status.turn - now.memory.last_hurt > 2:
        return
    if now.status.turn - (now.memory.last_prayer or 0) > 150 and not now.memory.god_is_angry:
        yield "pray!"
    for item in now.pack:
        if item.name in ("scroll of teleportation", "wand of teleportation"):
            yield f"read {item.letter}" if item.group == "scroll" else f"zap {item.letter} ."
    for verb, group in (("quaff", "potion"), ("read", "scroll")):
        yield from (f"{verb} {i.letter}" for i in now.pack if i.group == group and not i.kind)


def expected_harm(now: Situation) -> float:
    """From one round of every enemy that is close."""
    return sum(
        c.species.damage * max(1, c.species.speed / 12) if c.species else 4
        for c in now.player.threats(2)
    )


def can_write(now: Situation) -> bool:
    return (
        not now.player.engulfed
        and not now.status.polymorphed
        and not now.status.conditions & {"Lev", "Stun", "Conf", "Hallu"}
        and now.level.terrain[now.here] not in (Terrain.FOUNTAIN, Terrain.ALTAR, Terrain.GRAVE)
        and now.level.branch != "Gehennom"
    )


def shelter_would_hold(now: Situation) -> bool:
    return can_write(now) and all(c.respects_elbereth for c in now.player.threats(2))


def is_shot_at(now: Situation) -> bool:
    """Hurt in spite of Elbereth, which stops no missile."""
    memory = now.memory
    recently = now.status.turn - memory.last_hurt < 6
    return now.player.on_elbereth and recently and memory.last_hurt > memory.elbereth_turn


def take_shelter(now: Situation) -> Iterator[str]:
    """Behind Elbereth, until the wounds have healed or a mob has scattered."""
    settings, sheltered_for = now.settings, now.status.turn - now.memory.elbereth_turn
    if not shelter_would_hold(now) or appetite(now.status) == 3:
        return
    harm = expected_harm(now)
    mobbed = len(now.adjacent) > 1 and now.status.hp < harm * settings["shelter_rounds"]
    if now.player.on_elbereth:
        if is_shot_at(now):
            if "Blind" in now.status.conditions:
                yield "elbereth"  # It may have come out wrong.
        elif now.health < settings["rested_health"]:
            yield "rest! 30"
        elif mobbed and sheltered_for < _SCATTERING_TURNS:
            yield "rest! 1"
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
        yield "elbereth"


def retreat_upstairs(now: Situation) -> Iterator[str]:
    stairs = now.level.terrain[now.here] == Terrain.STAIRS_UP and now.status.depth != 1
    if stairs and now.threats and now.health < now.settings["shelter_health"]:
        yield "ascend!"


def eat_when_hungry(now: Situation) -> Iterator[str]:
    hunger = appetite(now.status)
    exposed = now.adjacent and not now.player.on_elbereth
    if hunger < (2 if now.threats else 1) or (exposed and hunger < 3):
        return
    yield from (f"eat {item.letter}" for item in guards.provisions(now.player)[:1])
    waited = now.status.turn - (now.memory.last_prayer or -10_000)
    if hunger >= 2 and not guards.against_prayer(now.player):
        if hunger == 3 or waited > now.settings["hunger_prayer_interval"]:
            yield "pray"
    elif hunger == 3 and waited > 400 and not now.memory.god_is_angry:
        yield "pray!"


def cure_lycanthropy(now: Situation) -> Iterator[str]:
    if now.memory.lycanthropy and not guards.against_prayer(now.player):
        yield "pray"


def eat_fresh_corpse(now: Situation) -> Iterator[str]:
    if now.status.hunger == "Satiated" or now.threats:
        return
    for square, (name, died) in now.level.corpses.items():
        species, names = species_in(name), now.level.piles.get(square, ())
        age = now.status.turn - died + grid.distance(now.here, square)
        off_limits = now.level.shops >> square & 1 or square in now.level.traps
        if not species or age >= guards.FRESH_TURNS or off_limits:
            continue
        edible = not guards.against_species_as_food(now.player, species)
        if edible and any(f"{name} corpse" in text for text in names):
            yield f"eat {grid.label(square)}"


def recover(now: Situation) -> Iterator[str]:
    if appetite(now.status) == 3 or now.adjacent or is_shot_at(now):
        return
    if now.status.conditions & PASSING_CONDITIONS:
        yield "rest 8"
    if now.health < now.settings["resting_health"]:
        if now.threats and now.status.turn - now.memory.last_hurt < 6:
            return
        if not now.player.on_elbereth and can_write(now):
            yield "elbereth"
        yield "rest! 30"
