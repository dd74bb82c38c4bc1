"""What a player on the way to a win has worked out, beyond what any player keeps track of."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import msgspec

from savescum.engine.views.items import Item

PIOUS = 20  # the alignment record that the Quest needs (priest.c: piousness)


class Wished(NamedTuple):
    """What an item must be, since it was wished for."""

    name: str
    blessing: int
    enchantment: int  # or a guess at the charges
    artifact: str = ""


class Layout(NamedTuple):
    """Where things are, or else the next place to look: the ranges are in dat/dungeon.def."""

    mines_from: int = 2
    mines_floors: int = 9
    minetown: int = 3  # a floor of the Mines
    sokoban_from: int = 6
    medusa: int = 21
    quest_from: int = 11
    quest_floors: int = 6
    castle: int = 29
    gehennom_floors: int = 24
    tower_from: int = 9  # a floor of Gehennom, as the next is
    wizard: int = 11


LAST_PLACES = {
    "mines_from": 4, "minetown": 4, "sokoban_from": 10, "medusa": 28, "quest_from": 16,
    "tower_from": 13, "wizard": 16,
}  # fmt: skip


class Lore(msgspec.Struct, frozen=True):
    """A value, as a Belief is. Levels and squares are numbered as the game numbers them."""

    # The hero.
    wished: Mapping[str, Wished] = {}  # by inventory letter
    pack: tuple[Item, ...] = ()
    smoky: str = ""  # the potion that looks smoky, once that is known
    djinn: int = 0
    luck: int = 0
    record: int = 0  # under 20 until a stethoscope has said otherwise
    deeds: int = 0  # those that the pack does not show
    stuck: tuple[int, int, int] = (
        0,
        0,
        0,
    )  # the troubles, and the level and square that they hold on
    bumped: int = 0  # the square at which a step met a creature
    frozen: tuple[int, int] = (0, 0)  # the square of a paralysed foe, and until which turn
    summonings: int = 0  # heard so far
    underwater: bool = False
    genocides: int = 0
    book_dipped: bool = False
    invisible: bool = False
    sees_invisible: bool = False
    hasted_until: int = 0

    # The dungeon.
    layout: Layout = Layout()
    mapped: frozenset[int] = frozenset()
    gazed: tuple[int, ...] = ()  # the level of each gaze that showed its traps
    no_teleport: frozenset[int] = frozenset()
    woken: frozenset[int] = frozenset()  # the levels whose keeper is awake
    slain: frozenset[int] = frozenset()  # and dead
    portals: Mapping[int, int] = {}
    vibrating_square: int = 0
    branch_stairs: Mapping[int, int] = {}
    plain_stairs: frozenset[tuple[int, int]] = frozenset()  # known to stay in their branch
    foreign_altars: frozenset[int] = frozenset()  # on the Astral Plane
    sounded: frozenset[int] = frozenset()  # the squares that a look has been spent on
    lying: tuple[tuple[int, Item], ...] = ()  # each with its level

    # How often a move that went wrong has shown why. Such a move is kept, for what it teaches.
    lessons: int = 0
    commands: int = 0

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def taught(self, **changes: Any) -> Self:
        return self.replace(lessons=self.lessons + 1, **changes)
