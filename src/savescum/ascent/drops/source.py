"""A wand of create monster makes victims, and near the surface they drop whatever is wanted."""

from savescum.ascent.drops import first_wand, hunting, provisions
from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.moves import Moves
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import Abilities, Source
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Deed

# Charges of teleportation that the climb leaves for the crowds of the Planes.
_KEPT_FOR_THE_PLANES = 35
# And of digging, for the rock of the first of them.
_KEPT_FOR_EARTH = 14
# An uncursed scroll gives this many one time in six (read.c: recharge).
_GOOD_CHARGE = 6


def _can_get(view: Situation, supply: Supply) -> bool:
    return hunting.can_hunt(view) and hunting.is_dropped(view, supply)


def _get(view: Situation, supply: Supply) -> Moves:
    if supply.is_wand and (scroll := view.carried(supplies.ANY_CHARGING)):
        yield from gear.recharge(view, supply, scroll, _GOOD_CHARGE)
    if _can_get(view, supply):
        yield from hunting.hunt(view, (supply,))


def _can_spare_a_rise(view: Situation) -> bool:
    """A potion is kept for each level ahead that is hard to cross."""
    dungeon, hero, potions = view.rules.dungeon, view.hero, view.count(supplies.RISING)
    hard = [dungeon.special_levels[name] for name in provisions.HARD_TO_CROSS]
    is_climbing = hero.deeds & Deed.HAS_AMULET
    ahead = sum(dungeon.depth(level) < hero.depth or not is_climbing for level in hard)
    return potions > 0 and (hero.level in hard or potions > ahead)


def _charges(view: Situation, wand: Supply) -> int:
    is_held = any(view.inventory_of_kind(view.rules.kinds[wand]))
    return view.count(wand) + is_held * _GOOD_CHARGE * view.count(supplies.ANY_CHARGING)


def _abilities(view: Situation) -> Abilities:
    hero, charges = view.hero, _charges(view, supplies.TELEPORTATION)
    is_climbing = hero.deeds & Deed.HAS_AMULET
    is_below_earth = is_climbing and not view.is_on("earth")
    return Abilities(
        resupply=view.count(supplies.CREATE_MONSTER) > 0 or bool(hero.deeds & Deed.GOT_QUEST),
        dig=_charges(view, supplies.DIGGING) > (_KEPT_FOR_EARTH if is_below_earth else 0),
        levitate=view.count(supplies.LEVITATION) > 0,
        banish=charges > 0,
        teleport=charges > (_KEPT_FOR_THE_PLANES if is_climbing else 0)
        and view.count(supplies.TELEPORT_CONTROL) > 0,
        level_teleport=min(map(view.count, (supplies.LEVEL_TELEPORT, supplies.TELEPORT_CONTROL)))
        > 0,
        rise=_can_spare_a_rise(view),
        heal=view.count(supplies.HEALING) > 0,
        feed=hunting.can_hunt(view),
    )


DROPS = Source(
    abilities=_abilities,
    open=first_wand.first_wand,
    effort_to_open=first_wand.effort_to_first_wand,
    can_get=_can_get,
    get=_get,
    can_splurge=lambda _view: False,
    stock_up=lambda _view, _stock: iter(()),
    doomed=lambda _view: None,
    shortfall=provisions.shortfall,
    provision=provisions.provision,
    # The one is four times as common, and the other light enough.
    stand_ins={supplies.CANDLES.name: "tallow candle", supplies.SABER.name: "silver dagger"},
    gives_enchantment=False,
    is_frugal=True,
)
