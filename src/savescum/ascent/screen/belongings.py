"""What is in the pack, by its descriptions and by the wishes that put it there."""

import functools
import re
from collections.abc import Mapping

from savescum.ascent.screen.event import Event
from savescum.ascent.screen.lore import Lore, Wished
from savescum.ascent.tactics import supplies
from savescum.engine.views import items
from savescum.engine.views.items import BLESSED, CURSED, UNCURSED, Item
from savescum.engine.views.names import names
from savescum.nethack.items import all_kinds
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import without

BOTTLE = supplies.BOTTLES.name
# The type of a smoky potion until it is known: that of a "strange object", which nobody has.
UNKNOWN_SMOKY = 0

_BLESSINGS = {"blessed": BLESSED, "cursed": CURSED}
_WORN = {
    "suit": items.WORN_SUIT, "cloak": items.WORN_CLOAK, "helmet": items.WORN_HELMET,
    "shield": items.WORN_SHIELD, "gloves": items.WORN_GLOVES, "boots": items.WORN_BOOTS,
    "shirt": items.WORN_SHIRT,
}  # fmt: skip
_BLINDFOLD = 0x80000
# No tactic uses any of these, so each stands for whatever is not identified in its class.
_STAND_INS = {
    "potion": "potion of oil", "scroll": "scroll of blank paper", "wand": "wand of nothing",
    "ring": "ring of adornment", "amulet": "amulet of change", "spellbook": "novel",
}  # fmt: skip
_BY_LOOKS = {"papyrus": supplies.BOOK.name, "Vorpal Blade": "long sword"}
_SPOILED = re.compile(r"clear potion|of water|unlabeled|blank paper")
# About what a wish gives (mkobj.c: mksobj). The game says when they are gone.
_CHARGES = {"wand of create monster": 13, "crystal ball": 3, "drum of earthquake": 6}
_WAND_CHARGES = 7
_SURPRISING = BOTTLE, supplies.OBJECT_DETECTION.name, supplies.BOOK.name, supplies.CHARGING.name


def wish_in(keys: str, lucky: bool) -> Wished | None:
    """The wish among the keys of a command."""
    if not (found := _wishes().search(keys)):
        return None
    word, bonus, name = found.groups()
    if name == supplies.VORPAL_BLADE.artifact:
        return Wished("long sword", BLESSED, int(bonus or 0), name)
    charges = _CHARGES.get(name, _WAND_CHARGES if name.startswith("wand") else 0)
    # Bottles are worth drinking whatever they are.
    blessing = BLESSED if name == BOTTLE else _BLESSINGS.get(word, UNCURSED) if lucky else UNCURSED
    return Wished(name, CURSED if word == "cursed" else blessing, int(bonus or charges))


@functools.cache
def _wishes() -> re.Pattern[str]:
    known = sorted([*names().objects[1:], BOTTLE, "Vorpal Blade"], key=len, reverse=True)
    things = "|".join(re.escape(name) for name in known if name)
    return re.compile(rf"(?:((?:un)?cursed|blessed) )?(?:\+(\d) )?({things})\n")


def with_pack(lore: Lore, pack: Mapping[str, str]) -> Lore:
    wished = {
        letter: wish
        for letter, wish in lore.wished.items()
        if letter in pack
        and (wish.name == supplies.HOLY_WATER.name or not _SPOILED.search(pack[letter]))
    }
    smoky = lore.smoky
    for letter, wish in wished.items():
        if wish.name.startswith("potion") and "smoky" in pack[letter]:
            smoky = wish.name
        elif wish.name == BOTTLE and " of " in pack[letter]:
            smoky = parse_item(pack[letter]).name
    believed = (_item(letter, text, wished.get(letter), smoky) for letter, text in pack.items())
    return lore.replace(wished=wished, smoky=smoky, pack=tuple(believed))


def foreseen_pack(lore: Lore, event: Event) -> Mapping[str, str] | None:
    """The pack after the plain use of something that was wished for, which needs no look."""
    keys, pack = event.keys, event.before.pack
    letter, wish = keys[1:2], lore.wished.get(keys[1:2])
    if not wish or keys[0] not in "zqr" or letter == "n" or wish.name in _SURPRISING:
        return None
    if keys[0] == "z":
        return pack
    count, _, rest = pack[letter].partition(" ")
    left = int(count) - 1 if count.isdigit() else 0
    return {**pack, letter: f"{left} {rest}"} if left else without(pack, letter)


def smoky_type(smoky: str) -> int:
    return names().object_types.get(smoky, UNKNOWN_SMOKY) if smoky else UNKNOWN_SMOKY


def lying_item(name: str, square: int, artifact: str = "") -> Item:
    """On the floor, where its id is its type, negated."""
    kind = names().object_types[name]
    number = names().artifacts.index(artifact) if artifact else 0
    return Item(-kind, kind, 1, 5, UNCURSED, number, 0, 0, 0, 0, square)


@functools.lru_cache(maxsize=4096)
def _item(letter: str, text: str, wish: Wished | None, smoky: str) -> Item:
    seen = parse_item(text, letter)
    by_looks = next((name for words, name in _BY_LOOKS.items() if words in text), "")
    name = wish.name if wish else by_looks or seen.name
    if name == BOTTLE:
        kind, weight = smoky_type(smoky), _weights()["potion of oil"]
    else:
        name = name if name in names().object_types else _STAND_INS.get(seen.group, "rock")
        kind, weight = names().object_types[name], _weights().get(name, 0)
    artifact = wish.artifact if wish else "Vorpal Blade" * ("Vorpal Blade" in text)
    if seen.worn:
        jewel = {"ring": items.WORN_RING, "amulet": items.WORN_AMULET}.get(seen.group, _BLINDFOLD)
        worn = _WORN.get(parse_item(name).slot or "", jewel)
    else:
        worn = items.WIELDED if seen.wielded else 0
    # A wish for +5 is not made again because it gave less.
    enchantment = wish.enchantment if wish else seen.enchantment or 0
    if candles := re.search(r"\((\d) (of 7 )?candles?", text):
        enchantment = int(candles[1])
    if artifact:
        enchantment = supplies.VORPAL_BLADE.enchantment
    return Item(
        ord(letter),
        kind,
        seen.count,
        enchantment,
        _BLESSINGS.get(seen.blessing or "", wish.blessing if wish else UNCURSED),
        names().artifacts.index(artifact) if artifact else 0,
        (seen.count + 50) // 100 if letter == "$" else weight * seen.count,
        worn,
        ", lit)" in text or "(lit)" in text,
        ord(letter),
        0,
    )


@functools.cache
def _weights() -> dict[str, int]:
    return {kind.name: kind.weight for kind in all_kinds()}
