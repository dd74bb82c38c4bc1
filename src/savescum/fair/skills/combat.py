"""Hitting, shooting and getting away."""

import re

from savescum.fair import guards, paths
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.stairs import take_stairs
from savescum.fair.skills.using import has_fewer
from savescum.fair.skills.walking import step
from savescum.nethack.monsters import species_in
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature, newcomers
from savescum.seeing.identities import having_tested
from savescum.seeing.inventory import Item
from savescum.seeing.level import UNWALKABLE, Level, without
from savescum.seeing.screen.symbols import Terrain

RANGE = 6
_MOST_ROUNDS = 30
# 1 for angering it and 15 for its death (makemon.c: set_malign), and the 3 that a kill is credited.
_MURDER = 19
_STAIRS_WITHIN = 12
_KILL = re.compile(r"You (?:kill|destroy) (?:the |poor )*([^!]*)!")
_HARMLESS = re.compile(r"Your .* harmlessly through")  # uhitm.c: shade_miss
_UNDEAD = re.compile(r"(.*) (?:zombie|mummy)|vampire.*")
_ROT_AWAY = 300
_THROWN = ("dagger", "dart", "shuriken", "javelin")
_AMMUNITION = {"bow": ("arrow", "ya"), "yumi": ("arrow", "ya"), "crossbow": ("bolt",)}


@skill("attack DIRECTION", ignores=["hunger"])
def attack(player: Player, direction: str) -> str:
    """Strike once at a neighbouring square."""
    if direction not in grid.STEPS:
        raise Stop("a blow needs one of the eight directions")
    return strike(player, player.square + grid.STEPS[direction])


def strike(player: Player, square: int) -> str:
    if creature := player.belief.creature_at(square):
        player.guard(guards.against_melee(player.belief, creature))
    elif not player.belief.engulfed:
        player.guard(guards.against_empty_blow(player.belief, square))
    if not player.belief.engulfed:
        player.guard(guards.against_aiming(player.belief, grid.KEYS[square - player.square]))
    # With `F` the game would not ask before hitting a peaceful creature (uhitm.c: attack_checks).
    if creature and creature.is_friendly:
        player.conclude(player.belief.doubting_the_peaceful())
        player.note(merit=player.belief.merit - _MURDER)
    prefix = "" if creature and creature.attitude == "hostile" and not player.insists else "F"
    heard = len(player.belief.messages)
    outcome = deal(player, square, prefix + grid.KEYS[square - player.square], {})
    if any(_HARMLESS.match(message) for message in player.belief.messages[heard:]):
        player.conclude(having_tested(player.belief, "harm", guards.weapon_in_hand(player.belief)))
    return outcome


def deal(player: Player, square: int, keys: str, answers: dict[str, str]) -> str:
    """Attack, and note the time of a death, by which the corpse is known to be fresh."""
    level, victim, turn = player.level, player.belief.creature_at(square), player.status.turn
    said = player.command(keys, answers | {"Really attack": "y" if player.insists else "n"})
    if "You cannot escape from" in said:
        raise Stop(said)  # Only the holder can be struck (hack.c: domove).
    player.note(elbereth=None)  # An attack rubs it out (uhitm.c: attack).
    if victim and player.status.turn == turn and not said.startswith("You "):
        player.look.at_creatures()
    if not (kill := _KILL.search(said)):
        return ""
    now = player.level.replace(sifted=player.level.sifted & ~(1 << square))
    player.note(level=now)
    if victim and victim.name in kill[1] and now.key == level.key and square in now.objects:
        deaths = _deaths_with(level, square, victim.name, turn)
        now = now.replace(piles=without(now.piles, square), visited=now.visited & ~(1 << square))
        player.note(level=now.with_deaths(square, deaths))
    return f"killed {kill[1]}"


def _deaths_with(level: Level, square: int, victim: str, turn: int) -> tuple[tuple[str, int], ...]:
    """Whatever else may lie there is listed too, so that it is never taken for the new corpse."""
    pile = level.piles.get(square, ())
    there = {species.name for text in pile if "corpse" in text and (species := species_in(text))}
    earlier = [
        (name, died)
        for name, died in level.deaths_at(square)
        if name in there or (turn - died < _ROT_AWAY and not level.sifted >> square & 1)
    ]
    strangers = sorted(there - {name for name, _ in earlier})
    # The undead leave old corpses of the living (mon.c: make_corpse).
    if living := _UNDEAD.fullmatch(victim):
        strangers.append(living[1] or "human")
    return *earlier, *((name, turn - _ROT_AWAY) for name in strangers), (victim, turn)


def _enemies(belief: Belief) -> list[Creature]:
    """The nearest first, but those that may attack before a mold or a floating eye."""
    return sorted((c for c in belief.creatures if not c.is_friendly), key=lambda c: not c.is_threat)


def _choose_target(belief: Belief, square: int | None) -> Creature:
    target = next(iter(_enemies(belief)), None) if square is None else belief.creature_at(square)
    if not target:
        where = "in view" if square is None else f"at {grid.label(square)}"
        raise Stop(f"there is no enemy {where}", "failed" if square is None else "guard")
    return target


def _find_again(belief: Belief, target: Creature) -> Creature | None:
    alike = [c for c in belief.creatures if c[1:4] == target[1:4]]
    if not target.is_friendly:
        alike = [creature for creature in alike if not creature.is_friendly]
    found = min(alike, key=lambda c: grid.distance(c.square, target.square), default=None)
    return found if found and grid.distance(found.square, target.square) <= 3 else None


@skill("fight [X,Y]", ignores=["damage", "creature", "hunger"])
def fight(player: Player, square: int | None = None) -> str:
    """Close with a creature, or the nearest enemy, and hit it until it dies.

    Stops when a quarter of the health is gone, or when another enemy comes close.
    """
    if player.belief.engulfed:
        return strike(player, player.square + 1)
    target: Creature | None = _choose_target(player.belief, square)
    health, enemies = player.status.hp, player.threats(2)
    for _ in range(_MOST_ROUNDS):
        if not target:
            raise Stop("the target is out of sight")
        player.guard(guards.against_melee(player.belief, target))
        if grid.distance(player.square, target.square) > 1:
            _approach(player, target)
        elif outcome := strike(player, target.square):
            return outcome
        player.check()
        if player.status.hp * 4 <= health * 3:
            raise Stop(f"took {health - player.status.hp} damage", "damage")
        if len(near := player.threats(2)) > max(1, len(enemies)):
            raise Stop(newcomers(enemies or [target], near)[0].label, "creature")
        target = _find_again(player.belief, target)
    raise Stop(f"no kill in {_MOST_ROUNDS} rounds", "turns")


@skill("approach X,Y")
def approach(player: Player, square: int) -> None:
    """Follow a creature until it is on a neighbouring square."""
    target: Creature | None = _choose_target(player.belief, square)
    for _ in range(_MOST_ROUNDS):
        if not target:
            raise Stop("the creature is out of sight")
        if grid.distance(player.square, target.square) == 1:
            return
        _approach(player, target)
        player.check()
        target = _find_again(player.belief, target)
    raise Stop("the creature keeps its distance", "turns")


def _approach(player: Player, target: Creature) -> None:
    path = paths.route(player.belief, grid.around(1 << target.square), paths.AWKWARD)
    blocker = path and player.belief.creature_at(path[0])
    if not path or (blocker and blocker.attitude != "tame"):
        raise Stop(f"no free way leads to the {target.name}", "blocked")
    step(player, path[0])


def missiles(belief: Belief) -> list[Item]:
    """What is in the pack to be thrown or fired, the best first."""
    pack = belief.inventory
    wielded = next((item.name.split()[-1] for item in pack if item.wielded and item.name), "")
    return [
        item
        for word in (*_AMMUNITION.get(wielded, ()), *_THROWN, "rock", "stone", "arrow")
        for item in pack
        if item.name.split()[-1:] == [word] and not item.wielded
    ]


def line_of_fire(belief: Belief, square: int) -> str | None:
    """The direction in which a missile reaches a square and endangers no friend."""
    level, direction = belief.level, grid.line_step(belief.square, square)
    if direction is None or grid.distance(belief.square, square) > RANGE:
        return None
    for at in range(belief.square + direction, square, direction):
        if level.terrain[at] in (*UNWALKABLE[1:], Terrain.CLOSED_DOOR) or belief.creature_at(at):
            return None
        if level.terrain[at] == Terrain.UNSEEN and level.seen_closely >> at & 1:
            return None
    for creature in belief.creatures:
        in_line = grid.line_step(belief.square, creature.square) == direction
        if in_line and creature.is_friendly and creature.square != square:
            return None
    return grid.KEYS[direction]


@skill("shoot [X,Y] [ITEM]", ignores=["hunger"])
def shoot(player: Player, square: int | None = None, letter: str | None = None) -> str:
    """Throw or fire once at a creature, or the nearest enemy, in a clear straight line."""
    in_line = (c for c in _enemies(player.belief) if line_of_fire(player.belief, c.square))
    target = (square is None and next(in_line, None)) or _choose_target(player.belief, square)
    player.guard(guards.against_harming(target))
    if not (direction := line_of_fire(player.belief, target.square)):
        raise Stop(f"there is no clear line of {RANGE} squares or fewer to the {target.name}")
    if not (
        missile := player.item(letter) if letter else next(iter(missiles(player.belief)), None)
    ):
        raise Stop("there is nothing to shoot in the pack")
    player.guard(guards.against_touching(missile))
    player.guard(guards.against_aiming(player.belief, direction, RANGE))
    outcome = deal(player, target.square, "t", {"to throw": missile.letter, "direction": direction})
    said = " ".join(player.belief.messages)
    if not has_fewer(player, missile) and not outcome and "returns to your" not in said:
        raise Stop(said or "nothing was thrown")
    return outcome


@skill("flee", ignores=["low health", "creature", "hunger"])
def flee(player: Player) -> str:
    """Run from the enemies in view: up stairs if they are near, or else to farther ground."""
    if not (threats := player.threats(2 * RANGE)):
        raise Stop("there is nothing to flee from")
    player.guard(guards.against_flight(player.belief, threats))
    for _ in range(_MOST_ROUNDS):
        exits = player.level.squares(Terrain.STAIRS_UP) if player.status.depth != 1 else 0
        if exits >> player.square & 1:
            return take_stairs(player, Terrain.STAIRS_UP, player.square, wait=False)
        if not (path := _way_out(player.belief, threats, exits)):
            raise Stop("cornered", "blocked")
        step(player, path[0])
        player.check()
        if not (threats := player.threats(2 * RANGE)):
            return "no enemy is near"
    raise Stop("still pursued", "turns")


def _way_out(belief: Belief, threats: list[Creature], exits: int) -> list[int] | None:
    """To the stairs or the farthest square, over ground that the hero reaches first."""
    ground, corners = next(paths.passable(belief)), paths.corners(belief)
    theirs = grid.set_of(creature.square for creature in threats)
    mine = farthest = 1 << belief.square
    for _ in range(_STAIRS_WITHIN):
        if ring := grid.around(farthest) & ground & ~(mine | grid.around(theirs)):
            mine, farthest = mine | ring, ring
        theirs |= grid.around(theirs) & ground & ~mine
    for goals in (exits & mine, farthest, mine & ~(1 << belief.square)):
        if path := grid.shortest_path(belief.square, goals, mine, *corners):
            return path
    return None
