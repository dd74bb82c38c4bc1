"""What a tactic is shown: one moment of the game, and the rules it is played under."""

from collections.abc import Iterable
from typing import NamedTuple

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.machine import Snapshot
from savescum.engine.views import Dungeon, Item, Monster, State
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.glance import Glance
from savescum.engine.views.names import names
from savescum.nethack.conducts import CONDUCTS
from savescum.runs.run import RngMode, Run


class Kinds(dict[Supply, int]):
    """Supplies as Gauge.CARRIED takes them, in one game."""

    def __init__(self, smoky: int) -> None:
        self._smoky = smoky

    def __missing__(self, supply: Supply) -> int:
        is_bottle = supply.name == supplies.BOTTLES.name
        object_type = self._smoky if is_bottle else names().object_types[supply.name]
        # The tactics keep blessed potions that look smoky for their djinn.
        reserved = object_type == self._smoky and not is_bottle and not supply.text
        blessings = supply.blessings & ~supplies.BLESSED if reserved else supply.blessings
        return self.setdefault(supply, object_type << 3 | blessings)


class Rules(NamedTuple):
    """What stays the same through one search."""

    rng: RngMode
    role: str
    conducts: int  # bits, as in Hero.broken_conducts
    dungeon: Dungeon
    kinds: Kinds
    keepsakes: frozenset[str] = supplies.NAMES  # what is never dropped as junk

    def type_of(self, supply: Supply) -> int:
        return self.kinds[supply] >> 3

    def keeps(self, conduct: str) -> bool:
        return bool(self.conducts >> CONDUCTS.index(conduct) & 1)


def rules_for(snapshot: Snapshot, run: Run, conducts: frozenset[str]) -> Rules:
    return Rules(
        run.rng,
        run.character.partition("-")[0],
        sum(1 << CONDUCTS.index(name) for name in conducts),
        State(snapshot).dungeon,
        Kinds(smoky=Glance(snapshot).type_that_looks("smoky")),
    )


class Situation(Glance):
    __slots__ = ("can_wish", "rolls_used", "rules")

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        Glance.__init__(self, snapshot)
        self.rules = rules
        self.can_wish = self.count(supplies.BOTTLES) > 0
        self.rolls_used: dict[str, int] = {}

    def is_on(self, special_level: str) -> bool:
        return self.hero.level == self.rules.dungeon.special_levels.get(special_level)

    def count(self, supply: Supply) -> int:
        return self.gauge(Gauge.CARRIED, self.rules.kinds[supply])

    def carried(self, supply: Supply) -> Item | None:
        return self._first_serving(self.inventory_of_kind(self.rules.kinds[supply]), supply)

    def on_floor(self, supply: Supply) -> Item | None:
        return self._first_serving(self.floor_of_kind(self.rules.kinds[supply]), supply)

    def _first_serving(self, items: Iterable[Item], supply: Supply) -> Item | None:
        for item in items:
            if supply.artifact:
                serves = item.artifact == supply.artifact
            elif supply.enchantment and self.hero.luck >= 0:
                serves = item.enchantment >= supply.enchantment
            else:
                serves = item.enchantment > 0 or not supply.is_wand
            if serves:
                return item
        return None

    def carrier(self, supply: Supply) -> tuple[Monster, Item] | None:
        return self.carrier_of_type(self.rules.type_of(supply))
