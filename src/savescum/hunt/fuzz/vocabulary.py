"""Words to give the game: species, items, wishes and names. Most come from its own tables."""

import functools
import random
import re

from savescum.engine import library
from savescum.engine.views.names import names

_BLESSINGS = ("", "", "blessed ", "blessed ", "cursed ", "cursed ", "uncursed ")
# objnam.c: readobjnam
ADJECTIVES = (
    "greased", "fixed", "rustproof", "very burnt", "thoroughly rusty", "rotted", "lit", "poisoned",
    "trapped", "locked", "unlocked", "broken", "partly eaten", "diluted", "historic", "empty",
    "wet", "small", "large", "holy", "unholy", "unlabeled", "-3", "+0", "+2", "+5", "+99",
)  # fmt: skip
_OF_A_SPECIES = ("figurine of a {}", "statue of a {}", "{} corpse", "{} egg", "tin of {} meat")
_ODD_WISHES = (
    "nothing", "gold piece", "4000 gold pieces", "holy water", "unholy water", "tin of spinach",
    "spellbook", "gem", "armor", "amulet", "scales", "lamp", "bag", "sword", "horn", "gray stone",
    "very heavy iron ball", "fruit", "novel named Mort", "glob of gray ooze", "*", "?", "(", "",
)  # fmt: skip
_INSCRIPTIONS = ("Elbereth", "Elbereth", "x", "Sting", "Orcrist", "Croesus", "%s%n", " ", "a" * 70)
# How often a class is wished for. Most of the game's code hangs on a few of them.
_CLASS_WEIGHTS = {
    "tool": 24, "scroll": 14, "wand": 14, "potion": 10, "spellbook": 6, "ring": 7, "amulet": 3,
    "armor": 6, "weapon": 7, "food": 4, "gem": 2, "rock": 1, "ball": 0.5, "chain": 0.2,
}  # fmt: skip


@functools.cache
def items_of(object_class: str) -> list[str]:
    known = names()
    return [
        name
        for name, its_class in zip(known.objects, known.object_classes, strict=True)
        if its_class == object_class and name and not name.endswith(" of ")
    ]


def species(dice: random.Random) -> str:
    return dice.choice(names().species)


def item(dice: random.Random) -> str:
    (object_class,) = dice.choices(list(_CLASS_WEIGHTS), list(_CLASS_WEIGHTS.values()))
    return dice.choice(items_of(object_class))


def blessing(dice: random.Random) -> str:
    return dice.choice(_BLESSINGS)


def wish(dice: random.Random) -> str:
    roll = dice.random()
    if roll < 0.02:
        return dice.choice(_ODD_WISHES) if roll < 0.01 else phrase(dice)
    if roll < 0.07:
        thing = dice.choice(names().artifacts[1:])
    elif roll < 0.2:
        thing = dice.choice(_OF_A_SPECIES).format(species(dice))
    else:
        thing = item(dice)
    return adorned(dice, thing)


def adorned(dice: random.Random, thing: str) -> str:
    count = f"{dice.randint(2, 3)} " if dice.random() < 0.3 else ""
    adjective = f"{dice.choice(ADJECTIVES)} " if dice.random() < 0.25 else ""
    name = f" named {inscription(dice)}" if dice.random() < 0.02 else ""
    return f"{count}{blessing(dice)}{adjective}{thing}{name}"


def inscription(dice: random.Random) -> str:
    if dice.random() < 0.7:
        return dice.choice(_INSCRIPTIONS)
    return "".join(chr(dice.randint(32, 126)) for _ in range(dice.randint(1, 12)))


@functools.cache
def _fragments() -> list[str]:
    """The game's parsers look for such strings as " named " and "pair of "."""
    strings = re.findall(rb"\0([ -@a-z]{1,12})(?=\0)", library.constants())
    return [text.decode() for text in strings if text != text.strip() and b"%" not in text]


def phrase(dice: random.Random) -> str:
    """Words that the game knows, in an order that it does not expect."""
    makers = (species, item, inscription, number, lambda _: dice.choice(" (),:-+'"))
    parts = (
        dice.choice(_fragments()) if dice.random() < 0.6 else str(dice.choice(makers)(dice))
        for _ in range(dice.randint(1, 4))
    )
    return "".join(parts)


def number(dice: random.Random) -> int:
    """Mostly small, and sometimes at the edge of a C type."""
    if dice.random() < 0.1:
        return dice.choice((0, 127, 128, 255, 32767, 32768, 2**31 - 1, 2**32, 2**63))
    return int(dice.expovariate(1 / dice.choice((2, 2, 20, 600)))) + 1
