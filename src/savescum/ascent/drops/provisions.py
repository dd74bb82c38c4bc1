"""All that the journey needs is hunted before it, since nothing weak lives further down."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.ascent.drops import hunting
from savescum.ascent.drops.hunting import DropAct
from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, at_least, choose, command
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.items import BLESSED, CURSED, UNCURSED, WORN_SUIT

_QUEST_LEVEL = 14
_GOOD_GAIN = 8
_HEAVIEST_SUIT = 100
_HIT_POINTS, _ARMOR_CLASS = 190, -12
_LASTING_INVISIBILITY = supplies.INVISIBILITY._replace(blessings=(BLESSED,))
_ON_THE_SIDE = supplies.UNHOLY_WATER, supplies.SCARE_MONSTER, supplies.NOURISHMENT
_ARMOR = supplies.GAUNTLETS, supplies.SPEED_BOOTS, supplies.PROTECTION, supplies.HELMET
# Levels with no short way between their stairs, by their names in dat/dungeon.def.
HARD_TO_CROSS = "sanctum", "orcus", "baalz", "juiblex", "asmodeus", "valley", "castle", "medusa"


class _Need(NamedTuple):
    supply: Supply
    amount: int = 1  # for a wand, charges

    @property
    def uncursed(self) -> Supply | None:
        """Six times as common, and one dip curses a whole stack."""
        is_worth_it = self.supply.blessings == (CURSED,) and self.amount > 2
        return self.supply._replace(blessings=(UNCURSED,)) if is_worth_it else None


def _needs(view: Situation) -> Iterator[_Need]:
    keeps = view.rules.keeps
    yield from (
        _Need(supplies.CREATE_MONSTER, 8),
        _Need(supplies.SLOW_DIGESTION),
        _Need(supplies.TELEPORT_CONTROL),
        _Need(supplies.RISING, len(HARD_TO_CROSS) + (1 if view.reads_scrolls else 4)),
        _Need(supplies.TELEPORTATION, 36 if view.reads_scrolls else 96),
        _Need(supplies.DIGGING, 18 if view.reads_scrolls else 66),
        _Need(supplies.DEATH, 4 if view.reads_scrolls else 9),
        _Need(supplies.PARALYSIS, 4),
        _Need(supplies.AGGRAVATION, 2),
        _Need(supplies.HEALING, 8),
        _Need(_LASTING_INVISIBILITY),
        _Need(supplies.DRUM),
        _Need(supplies.CANDLES, 7),
        _Need(supplies.LEVITATION),
        _Need(supplies.BREATHING),
    )
    if view.reads_scrolls:
        yield from (_Need(supplies.LEVEL_TELEPORT, 11), _Need(supplies.ANY_CHARGING, 20))
    if not keeps("weaponless"):
        yield _Need(supplies.SABER)
    yield from [_Need(supplies.SPEED, 4)] if keeps("nudist") else map(_Need, _ARMOR)


def _lack(view: Situation, need: _Need) -> int:
    held = view.count(need.supply) + (view.count(need.uncursed) if need.uncursed else 0)
    return max(0, need.amount - held)


def _to_curse(view: Situation) -> list[_Need]:
    return [
        need for need in _needs(view) if need.uncursed and view.count(need.supply) < need.amount
    ]


def _wearable(view: Situation) -> list[Supply]:
    if view.rules.keeps("nudist"):
        return []
    stuck = sum(item.worn for item in view.inventory if item.blessing == CURSED)
    return [armor for armor in _ARMOR if not armor.displaces & stuck]


def _unworn(view: Situation) -> list[Supply]:
    return [armor for armor in _wearable(view) if (item := view.carried(armor)) and not item.worn]


def _improvements(view: Situation) -> dict[Supply, int]:
    """What is used as soon as it is found, with how much is still wanted of its effect."""
    hero = view.hero
    is_armored = view.reads_scrolls and _wearable(view)
    lacks = {
        supplies.GAIN_LEVEL: _QUEST_LEVEL - hero.experience_level,
        supplies.TONIC: _HIT_POINTS - hero.max_hit_points,
        supplies.ENCHANT_ARMOR: hero.armor_class - _ARMOR_CLASS if is_armored else 0,
    }
    if view.reads_scrolls and not view.rules.keeps("genocideless"):
        lacks[supplies.GENOCIDE] = "genocideless" in hero.conducts
    return {supply: lack for supply, lack in lacks.items() if lack > 0}


def _is_heavy_suit(item: Item) -> bool:
    return item.worn == WORN_SUIT and item.weight > _HEAVIEST_SUIT and item.blessing != CURSED


def _clutter(view: Situation) -> list[Item]:
    """The pack will need nearly all of its 52 slots."""
    needs = list(_needs(view))
    useful = (
        *(need.supply for need in needs),
        *(need.uncursed for need in needs if need.uncursed),
        *_improvements(view),
        *_ON_THE_SIDE,
    )
    kept = {item.id for it in useful for item in view.inventory_of_kind(view.rules.kinds[it])}
    return [
        item
        for item in view.inventory
        if (item.id not in kept or (item.object_class == "wand" and item.enchantment <= 0))
        and not (gear.is_in_use(item) or item.name in supplies.PRIZES or item.name == "loadstone")
    ]


def shortfall(view: Situation) -> int:
    """Each step toward being ready lowers it."""
    if not hunting.can_hunt(view):
        return 0
    lacking = sum(_lack(view, need) for need in _needs(view))
    uncursed = len(_to_curse(view))
    waters = max(0, uncursed - view.count(supplies.UNHOLY_WATER))
    return (
        2 * (lacking + 2 * sum(_improvements(view).values()))
        + len(_unworn(view))
        + len(_clutter(view))
        + uncursed
        + waters
    )


def wanted(view: Situation) -> list[Supply]:
    lacking = [need for need in _needs(view) if _lack(view, need)]
    return [
        *(need.supply for need in lacking),
        *(need.uncursed for need in lacking if need.uncursed),
        *_improvements(view),
        *[supplies.UNHOLY_WATER] * (view.count(supplies.UNHOLY_WATER) < len(_to_curse(view))),
    ]


def provision(view: Situation) -> Moves:
    # First, since a cloak would be in the way.
    yield from map(gear.take_off, filter(_is_heavy_suit, view.inventory))
    if view.count(supplies.SLOW_DIGESTION) and not view.has(Property.SLOW_DIGESTION):
        yield from gear.wear(view, supplies.SLOW_DIGESTION)
    for armor in _unworn(view):
        yield from gear.don(view, armor)
    for supply in _improvements(view):
        if item := view.carried(supply):
            yield from _IMPROVING[supply](view, item)
    yield from map(gear.drop, _clutter(view)[:1])
    water = view.carried(supplies.UNHOLY_WATER)
    for need in _to_curse(view):
        stack = need.uncursed and view.carried(need.uncursed)
        if water and stack and not _lack(view, need):
            yield _curse(view, need.supply, stack, water)
    if lacking := wanted(view):
        yield from hunting.hunt(view, lacking)


def _gain_level(view: Situation, potion: Item) -> Moves:
    hero = view.hero
    yield Move(
        Act.DRINK,
        gear.drinking(view, potion),
        early=(at_least(Gauge.EXPERIENCE_LEVEL, hero.experience_level + 1),),
        prefer=(at_least(Gauge.MOST_HIT_POINTS, hero.max_hit_points + _GOOD_GAIN),),
        about=potion.name,
    )


def _toughen(view: Situation, potion: Item) -> Moves:
    """Healing past full health raises the maximum (potion.c: healup)."""
    higher = at_least(Gauge.MOST_HIT_POINTS, view.hero.max_hit_points + 1)
    yield Move(Act.DRINK, gear.drinking(view, potion), early=(higher,), about=potion.name)


def _enchant(view: Situation, scroll: Item) -> Moves:
    def is_better(after: Situation) -> bool:
        return after.hero.armor_class < view.hero.armor_class

    if any(item.worn and item.object_class == "armor" for item in view.inventory):
        yield Move(DropAct.ENCHANT, (command(b"r"), choose(scroll)), tries=60, check=is_better)


def _wipe_out_liches(_view: Situation, scroll: Item) -> Moves:
    """They follow the hero from level to level, and no ray of death kills them."""
    yield gear.wipe_out(scroll, "L")


_IMPROVING = {
    supplies.GENOCIDE: _wipe_out_liches,
    supplies.GAIN_LEVEL: _gain_level,
    supplies.TONIC: _toughen,
    supplies.ENCHANT_ARMOR: _enchant,
}


def _curse(view: Situation, supply: Supply, stack: Item, water: Item) -> Move:
    """potion.c: H2Opotion_dip"""
    more = at_least(Gauge.CARRIED, view.count(supply) + 1, of=view.rules.kinds[supply])
    return Move(DropAct.CURSE, gear.dipping(stack, water), (more,), about=supply.name)
