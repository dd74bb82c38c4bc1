"""The views of one moment that a search needs: narrow questions, quickly answered."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from savescum.engine import _native
from savescum.engine.views import Hero, Item, Level, Monster, TrapKind
from savescum.engine.views.gauges import Gauge, Property, read_gauge

# Item._make, but all in C: a search reads the pack at most moves.
_item: Callable[[tuple[int, ...]], Item] = functools.partial(tuple.__new__, Item)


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


class Glance:
    """Reads only what is asked for: a search makes thousands of these."""

    __slots__ = ("_inventory", "_level", "_ways", "hero", "snapshot")

    def __init__(self, snapshot: _native.Snapshot) -> None:
        self.snapshot = snapshot
        self.hero = Hero._make(_native.hero(snapshot))
        self._inventory: list[Item] | None = None
        self._level: Level | None = None
        self._ways: dict[tuple[bytes, tuple[int, ...]], Way | None] = {}

    @property
    def inventory(self) -> list[Item]:
        if self._inventory is None:
            self._inventory = list(map(_item, _native.inventory(self.snapshot)))
        return self._inventory

    @property
    def floor(self) -> Iterator[Item]:
        return map(_item, _native.floor(self.snapshot))

    @property
    def level(self) -> Level:
        if self._level is None:
            self._level = Level._make(_native.level(self.snapshot))
        return self._level

    def gauge(self, gauge: Gauge, of: int = 0) -> int:
        return read_gauge(self.snapshot, gauge, of)

    def has(self, power: Property) -> bool:
        return bool(read_gauge(self.snapshot, Gauge.PROPERTY, power))

    def type_that_looks(self, appearance: str) -> int:
        return _native.appearances(self.snapshot).index(appearance)

    def inventory_of_kind(self, kind: int) -> Iterator[Item]:
        return map(_item, _native.inventory_of_kind(self.snapshot, kind))

    def floor_of_kind(self, kind: int) -> Iterator[Item]:
        return map(_item, _native.floor_of_kind(self.snapshot, kind))

    def carrier_of_type(self, object_type: int) -> tuple[Monster, Item] | None:
        found = _native.carrier_of_type(self.snapshot, object_type)
        return found and (Monster._make(found[0]), _item(found[1]))

    def pile(self, square: int) -> list[Item]:
        return list(map(_item, _native.pile_on(self.snapshot, square)))

    def monster_on(self, square: int) -> Monster | None:
        """A long worm met by its tail is given as being there, since a blow there hits it."""
        record = _native.monster_on(self.snapshot, square)
        monster = Monster._make(record) if record else None
        return monster._replace(square=square) if monster and monster.square != square else monster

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
