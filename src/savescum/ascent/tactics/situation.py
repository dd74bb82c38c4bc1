"""What a tactic is shown: one moment of the game, and the rules it is played under."""

import enum
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.moves import Move
from savescum.ascent.tactics.source import Source
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.machine import Snapshot
from savescum.engine.views import Dungeon, Item, Monster, Trouble
from savescum.engine.views.gauges import Gauge, kind_of, read_gauge
from savescum.engine.views.glance import Glance
from savescum.engine.views.items import BLESSED
from savescum.engine.views.names import names
from savescum.nethack.conducts import CONDUCTS
from savescum.runs.run import RngMode

WHIRLWIND = "air elemental"


class Kinds(dict[Supply, int]):
    """Supplies as Gauge.CARRIED takes them, in one game."""

    def __init__(self, smoky: int, stand_ins: Mapping[str, str] | None = None) -> None:
        self._smoky, self._stand_ins = smoky, stand_ins or {}

    def type_of(self, supply: Supply) -> int:
        is_bottle = supply.name == supplies.BOTTLES.name
        name = self._stand_ins.get(supply.name, supply.name)
        return self._smoky if is_bottle else names().object_types[name]

    def blessings(self, supply: Supply) -> tuple[int, ...]:
        """A blessed potion that looks smoky is one of the BOTTLES, and serves for nothing else."""
        by_looks = supply.name == supplies.BOTTLES.name or supply.text
        reserved = self.type_of(supply) == self._smoky and not by_looks
        return tuple(it for it in supply.blessings if it != BLESSED or not reserved)

    def __missing__(self, supply: Supply) -> int:
        return self.setdefault(supply, kind_of(self.type_of(supply), self.blessings(supply)))


class Rules(NamedTuple):
    """What stays the same through one search."""

    rng: RngMode
    role: str
    conducts: int  # bits, as in Hero.broken_conducts
    dungeon: Dungeon
    kinds: Kinds
    source: Source
    keepsakes: frozenset[str] = supplies.NAMES  # what is never dropped as junk
    hurried: bool = False  # whether a turn saved is worth more tries

    def keeps(self, conduct: str) -> bool:
        return bool(self.conducts >> CONDUCTS.index(conduct) & 1)


class Question(enum.Enum):
    """What a tactic needs to know, and a player may not."""

    WAY = enum.auto()  # to stairs, or to any place that seems out of reach
    TRAP = enum.auto()  # where this level's portal or vibrating square is
    PLACE = enum.auto()  # whether this level is the special one that it is taken for
    CURSE = enum.auto()  # whether the Book is free of one
    RECORD = enum.auto()  # the alignment record


class Situation(Glance):
    __slots__ = ("can", "rolls_used", "rules")

    needs_eyes = False

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        Glance.__init__(self, snapshot)
        self.rules = rules
        self.can = rules.source.abilities(self)
        self.rolls_used: dict[Hashable, int] = {}

    @property
    def learned(self) -> int:
        """Rises with what is known, so that the search counts finding out as progress."""
        return 0

    @property
    def reads_scrolls(self) -> bool:
        """An unseen scroll cannot be read blind (read.c: doread)."""
        return not self.rules.keeps("illiterate") and "blind" not in self.hero.conducts

    @property
    def is_whirlwind(self) -> bool:
        """An air elemental flies and needs no air, but has no eyes and no hands."""
        return bool(self.hero.troubles & Trouble.POLYMORPHED) and (
            self.gauge(Gauge.FORM) == names().species_numbers[WHIRLWIND]
        )

    def look(self, question: Question) -> Iterator[Move]:
        """Moves that would find out. There are none if the answer is known."""
        return iter(())

    def precautions(self) -> Iterator[Move]:
        """Moves that are worth making only for one who does not see all."""
        return iter(())

    def is_on(self, special_level: str) -> bool:
        return self.hero.level == self.rules.dungeon.special_levels.get(special_level)

    def count(self, supply: Supply) -> int:
        return read_gauge(self.snapshot, Gauge.CARRIED, self.rules.kinds[supply])

    def carried(self, supply: Supply) -> Item | None:
        return self._first_serving(self.inventory_of_kind(self.rules.kinds[supply]), supply)

    def on_floor(self, supply: Supply) -> Item | None:
        return self._first_serving(self.floor_of_kind(self.rules.kinds[supply]), supply)

    def _first_serving(self, items: Iterable[Item], supply: Supply) -> Item | None:
        for item in items:
            if supply.artifact:
                serves = item.artifact == supply.artifact
            elif supply.enchantment and self.hero.luck >= 0 and self.rules.source.gives_enchantment:
                serves = item.enchantment >= supply.enchantment
            else:
                serves = item.enchantment > 0 or not supply.is_wand
            if serves:
                return item
        return None

    def carrier(self, supply: Supply) -> tuple[Monster, Item] | None:
        return self.carrier_of_type(self.rules.kinds.type_of(supply))
