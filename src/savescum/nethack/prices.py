"""What shopkeepers ask and offer for an unidentified item, and what a price says of it.

Artifacts, globs, part-eaten food and an angry shopkeeper's surcharge are left out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.nethack.items import Kind, all_kinds

# mkobj.c: mksobj, by rnd.c: rne, for a hero below level 18
_MOST_ENCHANTMENT = 5
_PRICE_OF_A_PLUS = 10
# The greatest Charisma of each band, with its multiplier and divisor (shk.c: get_cost).
_BANDS = ((5, 2, 1), (7, 3, 2), (10, 4, 3), (15, 1, 1), (17, 3, 4), (18, 2, 3), (25, 1, 2))
# Glass is priced as one of two gems of its colour (shk.c: get_cost).
_IMITATED = {
    "white": ("diamond", "opal"), "blue": ("sapphire", "aquamarine"), "red": ("ruby", "jasper"),
    "yellowish brown": ("amber", "topaz"), "orange": ("jacinth", "agate"),
    "yellow": ("citrine", "chrysoberyl"), "black": ("black opal", "jet"),
    "green": ("emerald", "jade"), "violet": ("amethyst", "fluorite"),
}  # fmt: skip
_GLASS = {f"worthless piece of {color} glass": gems for color, gems in _IMITATED.items()}
_STONES = ("luckstone", "loadstone", "touchstone", "flint", "rock")
# What any other unknown gem is taken to be worth (shk.c: set_cost).
_GEM_GUESSES = range(3, 9)
# shk.c: getprice, by hack.h: hunger_state_types
_HUNGER_FACTORS = {"Hungry": 2, "Weak": 3, "Fainting": 4, "Fainted": 5}


class Customer(NamedTuple):
    """What a shopkeeper sees in the hero. None stands for any."""

    charisma: int | None = None
    # Wears a dunce cap or a bare shirt, or is a Tourist below level 15.
    is_dupe: bool | None = None
    hunger: str | None = None  # the status line's word, which raises the price of food


class Match(NamedTuple):
    kind: Kind
    enchantment: int  # of a weapon or armor; 0 stands for any that is not above 0


def asking_prices(value: int, customer: Customer, *, may_surcharge: bool = True) -> set[int]:
    """For one item. One unknown item in four costs a third more (shk.c: get_cost)."""
    charisma = customer.charisma
    bands = _BANDS if charisma is None else [b for b in _BANDS if charisma <= b[0]][:1]
    return {
        _scaled(value or 5, times * 4**thirds, over * 3**thirds)
        for _, times, over in bands
        for is_dupe in _either(customer.is_dupe)
        for thirds in (is_dupe, is_dupe + may_surcharge)
    }


def offers(value: int, customer: Customer, *, may_cheat: bool = True) -> set[int]:
    """For a whole stack. One shopkeeper in four offers a quarter less (shk.c: set_cost)."""
    cuts = ((1, 1), (3, 4)) if may_cheat and value > 1 else ((1, 1),)
    return {
        _scaled(value, times, over * (3 if is_dupe else 2))
        for is_dupe in _either(customer.is_dupe)
        for times, over in cuts
        if value
    }


def kinds_priced(
    group: str, price: int, customer: Customer, *, offered: bool = False, count: int = 1
) -> list[Match]:
    """What a stack of `count` can be, if `price` is asked or offered for all of it.

    `group` is a class of item, such as `scroll`, or a slot of armor, such as `boots`.
    """
    return [
        Match(kind, plus)
        for kind in all_kinds()
        if group in (kind.group, kind.slot)
        for plus in range(1 + _MOST_ENCHANTMENT * (kind.group in ("weapon", "armor")))
        if price in (_offered if offered else _asked)(kind, plus, customer, count)
    ]


def _asked(kind: Kind, plus: int, customer: Customer, count: int) -> Iterator[int]:
    imitated = _GLASS.get(kind.name)
    values = (
        [k.cost for k in all_kinds() if k.name in imitated] if imitated else _values(kind, plus)
    )
    factor = _HUNGER_FACTORS.get(customer.hunger or "", 1) if kind.group == "food" else 1
    for value in values:
        for each in asking_prices(value * factor, customer, may_surcharge=not imitated):
            yield each * count


def _offered(kind: Kind, plus: int, customer: Customer, count: int) -> Iterator[int]:
    is_gem = kind.group == "gem"
    for value in _GEM_GUESSES if is_gem and kind.name not in _STONES else _values(kind, plus):
        yield from offers(value * count, customer, may_cheat=not is_gem)


def _values(kind: Kind, plus: int) -> list[int]:
    """shk.c: getprice. A cancelled wand is worth nothing, whatever it is, and so is left out."""
    if kind.name == "potion of water":
        return [kind.cost, 0]  # Only holy and unholy water are worth anything.
    if kind.name.endswith(" candle"):
        return [kind.cost, kind.cost // 2]  # once it has been lit
    return [kind.cost + _PRICE_OF_A_PLUS * plus]


def _scaled(value: int, times: int, over: int) -> int:
    return max(1, (value * times * 10 // over + 5) // 10)


def _either(known: bool | None) -> tuple[bool, ...]:
    return (False, True) if known is None else (known,)
