"""What a tactic is shown: one moment of the game, and the rules it is played under."""

from typing import NamedTuple

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.supplies import Supply
from savescum.engine import _native
from savescum.engine._native import Snapshot
from savescum.engine.views import Dungeon, Hero, Item, Level, Monster, State, TrapKind
from savescum.engine.views.gauges import Gauge, Property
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
        Kinds(smoky=_native.appearances(snapshot).index("smoky")),
    )


class Tile(NamedTuple):
    terrain: int
    undiggable: int
    shop: int
    boulder: int
    flags: int
    horizontal: int


class Way(NamedTuple):
    cost: int
    squares: tuple[int, ...]


class Situation:
    """Reads only what is asked for: a search makes thousands of these."""

    __slots__ = (
        "_inventory", "_level", "_ways", "can_wish", "hero", "rolls_used", "rules", "snapshot",
    )  # fmt: skip

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self.snapshot = snapshot
        self.rules = rules
        self.hero = Hero._make(_native.hero(snapshot))
        self.can_wish = self.count(supplies.BOTTLES) > 0
        self.rolls_used: dict[str, int] = {}
        self._inventory: list[Item] | None = None
        self._level: Level | None = None
        self._ways: dict[tuple[bytes, tuple[int, ...]], Way | None] = {}

    @property
    def inventory(self) -> list[Item]:
        if self._inventory is None:
            self._inventory = list(map(Item._make, _native.inventory(self.snapshot)))
        return self._inventory

    @property
    def level(self) -> Level:
        if self._level is None:
            self._level = Level._make(_native.level(self.snapshot))
        return self._level

    def gauge(self, gauge: Gauge, of: int = 0) -> int:
        return _native.gauge(self.snapshot, gauge, of)

    def has(self, power: Property) -> bool:
        return bool(self.gauge(Gauge.PROPERTY, power))

    def is_on(self, special_level: str) -> bool:
        return self.hero.level == self.rules.dungeon.special_levels.get(special_level)

    def count(self, supply: Supply) -> int:
        return _native.gauge(self.snapshot, Gauge.CARRIED, self.rules.kinds[supply])

    def carried(self, supply: Supply) -> Item | None:
        records = _native.inventory_of_kind(self.snapshot, self.rules.kinds[supply])
        return self._first_serving(records, supply)

    def on_floor(self, supply: Supply) -> Item | None:
        records = _native.floor_of_kind(self.snapshot, self.rules.kinds[supply])
        return self._first_serving(records, supply)

    def _first_serving(self, records: list[tuple[int, ...]], supply: Supply) -> Item | None:
        for item in map(Item._make, records):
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
        found = _native.carrier_of_type(self.snapshot, self.rules.type_of(supply))
        return found and (Monster._make(found[0]), Item._make(found[1]))

    def pile(self, square: int) -> list[Item]:
        return list(map(Item._make, _native.pile_on(self.snapshot, square)))

    def monster_on(self, square: int) -> Monster | None:
        """A long worm met by its tail is given as being there, since a blow there hits it."""
        record = _native.monster_on(self.snapshot, square)
        return Monster._make(record)._replace(square=square) if record else None

    def monster_of(self, species: int) -> Monster | None:
        record = _native.monster_of_species(self.snapshot, species)
        return Monster._make(record) if record else None

    def tile(self, square: int) -> Tile:
        return Tile._make(_native.tile(self.snapshot, square))

    def traps(self, *kinds: TrapKind) -> tuple[int, ...]:
        """The squares of the traps of these kinds, or of all traps."""
        records = _native.traps(self.snapshot)
        return tuple(square for square, kind, _ in records if not kinds or kind in kinds)

    def way(self, costs: bytes, goals: tuple[int, ...]) -> Way | None:
        if (costs, goals) not in self._ways:
            found = _native.path(self.snapshot, costs, goals)
            self._ways[costs, goals] = found and Way._make(found)
        return self._ways[costs, goals]
