"""All that the journey needs is hunted before it, since nothing weak lives further down."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.ascent.drops import hunting
from savescum.ascent.drops.hunting import DropAct
from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, answer, at_least, choose, command
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.items import CURSED, UNCURSED

_QUEST_LEVEL = 14
_GOOD_GAIN = 8
_DIP = command(b"\xe4")
_UNHOLY_WATER = Supply("potion of water", (CURSED,))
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
        _Need(supplies.RISING, len(HARD_TO_CROSS) + (0 if view.reads_scrolls else 3)),
        _Need(supplies.TELEPORTATION, 80),
        _Need(supplies.DIGGING, 30 if view.reads_scrolls else 75),
        _Need(supplies.DEATH, 4),
        _Need(supplies.PARALYSIS, 4),
        _Need(supplies.AGGRAVATION, 2),
        _Need(supplies.HEALING, 6),
        _Need(supplies.DRUM),
        _Need(supplies.CANDLES, 7),
        _Need(supplies.LEVITATION),
        _Need(supplies.BREATHING),
    )
    if view.reads_scrolls:
        yield _Need(supplies.LEVEL_TELEPORT, 11)
    yield from [_Need(supplies.SPEED, 4)] if keeps("nudist") else map(_Need, _ARMOR)


def _lack(view: Situation, need: _Need) -> int:
    held = view.count(need.supply) + (view.count(need.uncursed) if need.uncursed else 0)
    return max(0, need.amount - held)


def _to_curse(view: Situation) -> list[_Need]:
    return [
        need for need in _needs(view) if need.uncursed and view.count(need.supply) < need.amount
    ]


def _unworn(view: Situation) -> list[Supply]:
    if view.rules.keeps("nudist"):
        return []
    stuck = sum(item.worn for item in view.inventory if item.blessing == CURSED)
    wearable = (armor for armor in _ARMOR if not armor.displaces & stuck)
    return [armor for armor in wearable if (item := view.carried(armor)) and not item.worn]


def shortfall(view: Situation) -> int:
    """Each step toward being ready lowers it."""
    if not hunting.can_hunt(view):
        return 0
    levels = max(0, _QUEST_LEVEL - view.hero.experience_level)
    lacking = sum(_lack(view, need) for need in _needs(view))
    uncursed = len(_to_curse(view))
    waters = max(0, uncursed - view.count(_UNHOLY_WATER))
    return 2 * (lacking + 2 * levels) + len(_unworn(view)) + uncursed + waters


def wanted(view: Situation) -> list[Supply]:
    lacking = [need for need in _needs(view) if _lack(view, need)]
    return [
        *(need.supply for need in lacking),
        *(need.uncursed for need in lacking if need.uncursed),
        *[supplies.GAIN_LEVEL] * (view.hero.experience_level < _QUEST_LEVEL),
        *[_UNHOLY_WATER] * (view.count(_UNHOLY_WATER) < len(_to_curse(view))),
    ]


def provision(view: Situation) -> Moves:
    if view.hero.experience_level < _QUEST_LEVEL and (potion := view.carried(supplies.GAIN_LEVEL)):
        yield _gain_level(view, potion)
    for armor in _unworn(view):
        yield from gear.don(view, armor)
    water = view.carried(_UNHOLY_WATER)
    for need in _to_curse(view):
        stack = need.uncursed and view.carried(need.uncursed)
        if water and stack and not _lack(view, need):
            yield _curse(view, need.supply, stack, water)
    if lacking := wanted(view):
        yield from hunting.hunt(view, lacking)


def _gain_level(view: Situation, potion: Item) -> Move:
    """These are all the hit points that the hero will get."""
    hero = view.hero
    return Move(
        Act.DRINK,
        gear.drinking(view, potion),
        early=(at_least(Gauge.EXPERIENCE_LEVEL, hero.experience_level + 1),),
        prefer=(at_least(Gauge.MOST_HIT_POINTS, hero.max_hit_points + _GOOD_GAIN),),
        about=potion.name,
    )


def _curse(view: Situation, supply: Supply, stack: Item, water: Item) -> Move:
    """potion.c: H2Opotion_dip"""
    script = _DIP, choose(stack), answer(b"Dip ", b"n", if_asked=True), choose(water)
    more = at_least(Gauge.CARRIED, view.count(supply) + 1, of=view.rules.kinds[supply])
    return Move(DropAct.CURSE, script, (more,), about=supply.name)
