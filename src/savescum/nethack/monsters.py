"""Species, from the game's own table."""

import dataclasses
import functools
import itertools
import re
from typing import Any, NamedTuple

from savescum.nethack.tables import ClassSym, Permonst, table

# The names of the numbers in monattk.h and the bits in monflag.h.
_METHODS = {
    0: "passive", 1: "claw", 2: "bite", 3: "kick", 4: "butt", 5: "touch", 6: "sting", 7: "hug",
    10: "spit", 11: "engulf", 12: "breath", 13: "explode", 14: "death blast", 15: "gaze",
    16: "tentacle", 254: "weapon", 255: "spell",
}  # fmt: skip
_EFFECTS = dict(enumerate((
    "physical", "magic missile", "fire", "cold", "sleep", "disintegration", "shock", "poison",
    "acid", "", "", "blindness", "stun", "slowness", "paralysis", "level drain", "energy drain",
    "leg wound", "stoning", "sticking", "gold theft", "theft", "seduction", "teleport", "rust",
    "confusion", "digestion", "healing", "drowning", "lycanthropy", "poison", "poison",
    "brain eating", "disease", "decay", "seduction", "hallucination", "death", "pestilence",
    "famine", "slime", "disenchantment", "corrosion",
)))  # fmt: skip
_EFFECTS |= {240: "clerical", 241: "arcane", 242: "random", 252: "Amulet theft", 253: "curse"}
_RESISTANCES = ("fire", "cold", "sleep", "disintegration", "shock", "poison", "acid", "stoning")
_TRAITS_1 = {
    0: "flies", 1: "swims", 3: "phases", 6: "digs with a pick", 12: "eyeless", 13: "handless",
    23: "regenerates", 25: "teleports", 27: "acidic", 28: "poisonous",
}  # fmt: skip
_TRAITS_2 = {
    1: "undead", 2: "were", 3: "human", 4: "elf", 5: "dwarf", 6: "gnome", 7: "orc", 8: "demon",
    14: "shapeshifter", 20: "always hostile", 21: "always peaceful", 22: "domestic",
    24: "stalks",
}  # fmt: skip
NORMAL_SPEED = 12
_FREQUENCY, _GROUPS, _UNIQUE, _COVETOUS = 0x7, 0xC0, 0x1000, 0x1F
_PLURALS = (
    ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"), ("i", "us"),
    ("ia", "ium"), ("ices", "ex"), ("il", ""), ("yes", "ys"), ("djinn", "djinni"),
)  # fmt: skip


class Attack(NamedTuple):
    method: str
    effect: str
    dice: int
    sides: int


@dataclasses.dataclass(frozen=True, eq=False)
class Species:
    name: str
    symbol: str
    color: int
    level: int
    difficulty: int
    speed: int
    armor_class: int
    frequency: int
    weight: int
    nutrition: int
    attacks: tuple[Attack, ...]
    resists: tuple[str, ...]
    conveys: tuple[str, ...]
    traits: frozenset[str]
    alignment: int  # above 0 for lawful, below for chaotic

    @functools.cached_property
    def passive(self) -> str | None:
        """What it does to one who hits it."""
        return next((a.effect for a in self.attacks if a.method == "passive"), None)

    @functools.cached_property
    def active_attacks(self) -> tuple[Attack, ...]:
        return tuple(a for a in self.attacks if a.method not in ("passive", "death blast"))

    @functools.cached_property
    def damage(self) -> float:
        """The mean of one round in which every attack hits, a weapon counting as 1d6."""
        return sum(
            a.dice * (a.sides + 1) / 2 + 3.5 * (a.method == "weapon") for a in self.active_attacks
        )

    @functools.cached_property
    def effects(self) -> frozenset[str]:
        return frozenset(a.effect for a in self.attacks)

    def describe(self) -> str:
        attacks = (f"{a.method} {a.dice}d{a.sides} {a.effect}" for a in self.attacks)
        lists = {
            "attacks": ", ".join(attacks),
            "resists": ", ".join(self.resists),
            "corpse may give resistance to": ", ".join(self.conveys),
            "traits": ", ".join(sorted(self.traits)),
        }
        return (
            f"{self.name} ({self.symbol}): level {self.level}, difficulty {self.difficulty}, "
            f"speed {self.speed}, AC {self.armor_class}, nutrition {self.nutrition}"
        ) + "".join(f"; {title}: {text}" for title, text in lists.items() if text)


@functools.cache
def all_species() -> tuple[Species, ...]:
    rows, symbols = table("mons", Permonst), table("def_monsyms", ClassSym)
    named = itertools.takewhile(lambda row: row.name, rows)
    return tuple(_species(row, symbols[row.symbol].symbol.decode()) for row in named)


def _species(row: Any, symbol: str) -> Species:
    def resistances(bits: int) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(_RESISTANCES) if bits >> bit & 1)

    attacks = tuple(
        Attack(_METHODS[method], _EFFECTS[effect], dice, sides)
        for method, effect, dice, sides in row.attacks
        if method or effect or sides
    )
    traits = {name for bit, name in _TRAITS_1.items() if row.flags1 >> bit & 1}
    traits |= {name for bit, name in _TRAITS_2.items() if row.flags2 >> bit & 1}
    traits |= {"groups"} if row.geno & _GROUPS else set()
    traits |= {"unique"} if row.geno & _UNIQUE else set()
    traits |= {"covetous"} if row.flags3 & _COVETOUS else set()
    return Species(
        row.name.decode(), symbol, row.color, row.level, row.difficulty, row.speed, row.ac,
        row.geno & _FREQUENCY, row.weight, row.nutrition, attacks, resistances(row.resists),
        resistances(row.conveys), frozenset(traits), row.alignment,
    )  # fmt: skip


@functools.cache
def _names() -> re.Pattern[str]:
    names = sorted({species.name for species in all_species()}, key=len, reverse=True)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names))})(?![\w-])")


@functools.lru_cache(maxsize=4096)
def species_in(text: str, symbol: str = "") -> Species | None:
    """The first species that a text names. The symbol tells a werewolf's two forms apart."""
    found = _names().search(text)
    named = [species for species in all_species() if found and species.name == found[0]]
    return min(named, key=lambda species: species.symbol != symbol, default=None)


def species_in_plural(plural: str) -> Species | None:
    """Undoes objnam.c: makeplural, which leaves some names as they are."""
    head = re.split(" of | above", plural)[0]
    singulars = (head.removesuffix(end) + base for end, base in _PLURALS if head.endswith(end))
    names = {singular + plural[len(head) :] for singular in singulars}
    return next((species for species in all_species() if species.name in names), None)


@functools.cache
def species_drawn_as(symbol: str, color: int) -> tuple[Species, ...]:
    """Those that look like this, the most common first."""
    alike = (s for s in all_species() if s.symbol == symbol and s.color == color)
    return tuple(sorted(alike, key=lambda species: (-species.frequency, species.difficulty)))
