"""The arithmetic of a fight."""

import functools
import math
from collections.abc import Iterable
from typing import NamedTuple

from savescum.fair.policy.outlook import Outlook
from savescum.nethack.monsters import NORMAL_SPEED, Species
from savescum.seeing.creatures import Creature

# Each of its eight letters is spoiled one time in 25, and blind also one in 11 (engrave.c:
# doengrave).
_ELBERETH_FAILS, _FAILS_BLIND = 1 - (24 / 25) ** 8, 1 - (24 / 25 * 10 / 11) ** 8
# allmain.c: moveloop
_SLOWED = {"Burdened": 9, "Stressed": 6, "Strained": 4.5, "Overtaxed": 1.5, "Overloaded": 1.5}
# The sides of the die of what it usually holds (makemon.c: m_initweap).
_WEAPONS = {"h": 10, "@": 8, "O": 9, "H": 8, "k": 2, "G": 5, "o": 7}
# What else a hit may bring, as if it were so much more damage.
_AFTERMATH = {"poison": 2.5, "sleep": 5, "paralysis": 6, "lycanthropy": 2, "stoning": 8}
_HOWL = 2  # One attack in ten summons a pack (mhitu.c: mattacku).
# What makes an enemy the one to kill first, besides its damage.
_MENACES = {"arcane": 25, "clerical": 12, "brain eating": 10, "disenchantment": 8}


class Harm(NamedTuple):
    """The damage of one round."""

    mean: float
    variance: float

    def kills(self, hit_points: int, rounds: float) -> float:
        """The chance that so many rounds do."""
        if not rounds or not self.mean:
            return 0
        # The cube root of a sum of dice is close to normal, and keeps its long upper tail.
        spread = self.variance / (9 * rounds * self.mean**2)
        score = (max(0.1, hit_points - 0.5) / (rounds * self.mean)) ** (1 / 3) - 1 + spread
        return math.erfc(score / math.sqrt(2 * spread)) / 2


def risk_of_writing(now: Outlook, harm: Harm, delay: int = 0, healing: int = 0) -> float:
    """The chance of death for a hero who writes Elbereth until it holds, after `delay` rounds."""
    fails = _FAILS_BLIND if "Blind" in now.status.conditions else _ELBERETH_FAILS
    hit_points = min(now.status.max_hp, now.status.hp + healing)
    return sum(
        fails**failures * (1 - fails) * harm.kills(hit_points, failures + delay)
        for failures in range(6 if fails < 0.5 else 10)
    )


def speed_of_hero(now: Outlook) -> float:
    return _SLOWED.get(now.status.burden or "", NORMAL_SPEED)


def level_of(now: Outlook, species: Species) -> int:
    """makemon.c: adj_lev"""
    base, deeper = species.level, now.level.depth - species.level
    level = base + (deeper // 5 if deeper >= 0 else -1) + max(0, now.status.experience - base) // 4
    return max(0, min(level, base * 3 // 2))


def hit_points_of(now: Outlook, creature: Creature) -> float:
    return max(2.5, 4.5 * level_of(now, creature.species)) if creature.species else 15


def harm_from(now: Outlook, creatures: Iterable[Creature]) -> Harm:
    mean = variance = 0.0
    for creature in creatures:
        key = Harm, creature.symbol, creature.name
        if not (harm := now.answers.get(key)):
            harm = now.answers[key] = _harm_from_one(now, creature.species)
        mean, variance = mean + harm.mean, variance + harm.variance
    return Harm(mean, variance)


def _harm_from_one(now: Outlook, species: Species | None) -> Harm:
    armor, haste = now.status.armor_class, NORMAL_SPEED / speed_of_hero(now)
    unknown = 1.5 + (now.level.depth + now.status.experience) / 3
    mean, variance = (
        _harm(species, level_of(now, species), armor, now.resists)
        if species
        else Harm(unknown, unknown**2 / 2)
    )
    share = 0.55 if now.has_talisman else 1
    return Harm(haste * share * mean, haste * share**2 * variance)


@functools.lru_cache(maxsize=1024)
def _harm(species: Species, level: int, armor: int, resists: frozenset[str]) -> Harm:
    """mhitu.c: mattacku, hitmu"""
    mean = variance = 0.0
    for index, attack in enumerate(species.active_attacks):
        # An armor class below zero counts as a random one between it and -1.
        bar = 10 + level + (armor if armor >= 0 else (armor - 1) / 2)
        hits = min(1.0, max(0.05, (bar - 1) / (20 + index)))
        dice = attack.dice or (level // 2 + 1 if attack.method == "spell" else 0)
        sides = attack.sides or 6
        if attack.effect in resists - {"poison"} or attack.effect == "blindness":
            dice = 0
        weapon = _WEAPONS.get(species.symbol, 6) if attack.method == "weapon" else 0
        damage = dice * (sides + 1) / 2 + (weapon + 1) / 2 * bool(weapon)
        damage += (armor - 1) / 2 if armor < 0 else 0
        damage = max(1, damage) + (attack.effect not in resists) * _AFTERMATH.get(attack.effect, 0)
        spread = (dice * (sides**2 - 1) + weapon**2) / 12
        mean += hits * damage
        variance += hits * spread + hits * (1 - hits) * damage**2
    mean += _HOWL * ("were" in species.traits)
    moves = max(species.speed, 3) / NORMAL_SPEED
    chance = moves % 1
    return Harm(moves * mean, moves * variance + chance * (1 - chance) * mean**2 + 0.1)


def rounds_to_kill(now: Outlook, creature: Creature) -> float:
    armor = creature.species.armor_class if creature.species else 7
    # uhitm.c: find_roll_to_hit, where `blow` counts on seven hits in ten
    hits = min(1.0, max(0.15, (2 + armor + now.status.experience) / 20))
    return max(1, hit_points_of(now, creature) / now.packing.damage) * 0.7 / hits + 0.3


def cost_of(now: Outlook, creatures: Iterable[Creature]) -> float:
    """The hit points that it takes to kill these, the most urgent first, while all attack."""
    spent = cost = 0.0
    for creature in sorted(creatures, key=lambda c: urgency(now, c), reverse=True):
        spent += rounds_to_kill(now, creature)
        cost += spent * harm_from(now, [creature]).mean
    return cost


def urgency(now: Outlook, creature: Creature) -> float:
    attacks = creature.species.active_attacks if creature.species else ()
    menace = sum(_MENACES.get(attack.effect, 0) for attack in attacks)
    menace += _MENACES["arcane"] * (creature.symbol == "5")  # It is a master, most likely.
    return (harm_from(now, [creature]).mean + menace) / rounds_to_kill(now, creature)
