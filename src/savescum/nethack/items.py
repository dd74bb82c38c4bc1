"""Kinds of object, from the game's own table."""

import functools
import itertools
import re
from ctypes import c_byte
from typing import NamedTuple

from savescum.nethack.item_names import CLASSES, full_name
from savescum.nethack.tables import Objclass, Objdescr, table

# objclass.h: obj_armor_types
_SLOTS = ("suit", "shield", "helmet", "gloves", "boots", "cloak", "shirt")
# skills.h: p_skills, by the names of weapon.c: skill_name
_SKILLS = (
    "", "dagger", "knife", "axe", "pick-axe", "short sword", "broadsword", "long sword",
    "two-handed sword", "scimitar", "saber", "club", "mace", "morning star", "flail", "hammer",
    "quarterstaff", "polearms", "spear", "trident", "lance", "bow", "sling", "crossbow", "dart",
    "shuriken", "boomerang", "whip", "unicorn horn",
)  # fmt: skip
_METALS = range(11, 18)  # objclass.h: is_metallic
# objnam.c: Japanese_items
_JAPANESE = {
    "wakizashi": "short sword", "ninja-to": "broadsword", "nunchaku": "flail",
    "naginata": "glaive", "osaku": "lock pick", "koto": "wooden harp", "shito": "knife",
    "tanko": "plate mail", "kabuto": "helmet", "yugake": "leather gloves",
    "gunyoki": "food ration", "potion of sake": "potion of booze",
}  # fmt: skip
# Each game deals these appearances out anew within the group or slot (o_init.c: shuffle_all).
_SHUFFLED_FROM = {
    "helmet": "helmet", "gloves": "leather gloves", "cloak": "cloak of protection",
    "boots": "speed boots",
}  # fmt: skip


class Kind(NamedTuple):
    name: str
    group: str
    appearance: str | None  # None if it has none, or a different one in each game
    slot: str | None
    weight: int
    cost: int
    nutrition: int
    protection: int
    damage: tuple[int, int]  # the die against small and large monsters
    two_handed: bool
    skill: str  # of a weapon, or of the launcher that fires it
    is_missile: bool  # of no use in the hand
    is_metal: bool
    frequency: int  # among the random objects of its group, of 1,000

    def __hash__(self) -> int:
        return hash(self.name)

    def describe(self) -> str:
        facts = [f"weight {self.weight}", f"base price {self.cost}"]
        if self.appearance:
            facts.append(f"unidentified it is: {self.appearance}")
        if self.slot:
            facts.append(f"{self.slot}, AC {self.protection}")
        if self.group == "food":
            facts.append(f"nutrition {self.nutrition}")
        if self.group in ("weapon", "tool") and self.damage[0]:
            facts.append("base damage d{} small, d{} large".format(*self.damage))
        if self.two_handed:
            facts.append("two-handed")
        return f"{self.name} ({self.group}): {', '.join(facts)}"


@functools.cache
def _table() -> tuple[tuple[Kind, str | None], ...]:
    """Each kind, with the appearance that it has before the shuffle."""
    rows, texts = table("objects", Objclass), table("obj_descr", Objdescr)
    kinds, shuffling = [], set()
    for index in itertools.takewhile(lambda at: rows[at].group > 1, itertools.count(1)):
        row, text = rows[index], texts[index]
        if not text.name:
            continue
        group = CLASSES[row.group]
        name = full_name(text.name.decode(), group)
        look = text.appearance and text.appearance.decode()
        slot = _SLOTS[row.subtype] if group == "armor" else None
        if slot and _SHUFFLED_FROM.get(slot) == name:
            shuffling.add(slot)
        fixed = slot not in shuffling and group in ("weapon", "armor", "tool")
        # The skill of a missile is stored negated.
        skill = c_byte(row.subtype).value if group in ("weapon", "tool", "gem") else 0
        kind = Kind(
            name, group, look if fixed else None, slot, row.weight, row.cost, row.nutrition,
            row.bonus if slot else 0, (row.small_damage, row.large_damage),
            bool(row.big) and not slot and group != "rock", _SKILLS[abs(skill)], skill < 0,
            bool(slot or skill) and row.material in _METALS, row.chance,
        )  # fmt: skip
        kinds.append((kind, look))
    return tuple(kinds)


def all_kinds() -> tuple[Kind, ...]:
    return tuple(kind for kind, _ in _table())


@functools.cache
def kinds_of(group: str) -> tuple[Kind, ...]:
    return tuple(kind for kind in all_kinds() if kind.group == group)


@functools.cache
def _by_words() -> dict[str, Kind]:
    words: dict[str, Kind] = {}
    for kind, look in _table():
        if look and kind.appearance:
            words.setdefault(look, kind)
        elif look and kind.slot:
            words[look] = kind._replace(name=look, protection=1, cost=0)
    words |= {kind.name: kind for kind in all_kinds()}
    return words | {word: words[name] for word, name in _JAPANESE.items()}


@functools.cache
def _words() -> re.Pattern[str]:
    longest_first = sorted(_by_words(), key=len, reverse=True)
    return re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, longest_first))})(?:e?s)?(?![\w-])")


@functools.lru_cache(maxsize=4096)
def kind_in(text: str) -> Kind | None:
    """The kind that an object's description names, or that its appearance gives away."""
    text = re.split(r" named | called | labeled | \(", text)[0]
    text = re.sub(r"\b(potion|scroll|clove|lump|sprig|tin)s of", r"\1 of", text)
    text = text.replace("knives", "knife").replace("leaves", "leaf")
    text = text.replace("papyrus spellbook", "Book of the Dead")
    if re.search(r"\b(potion|ring|wand|spellbook|amulet|gem)s?$", text):
        return None  # An orange potion is no orange.
    found = re.search(r"\b(corpse|statue|figurine|egg|tin(?! opener| whistle))s?\b", text)
    found = found or _words().search(text)
    return _by_words()[found[1]] if found else None
