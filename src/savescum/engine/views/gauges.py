"""The numbers that the C core can read and test by itself (native/engine/play/gauges.c)."""

import enum
from collections.abc import Iterable

from savescum.engine import _native

# Given a snapshot, a Gauge and its argument.
read_gauge = _native.gauge


class Gauge(enum.IntEnum):
    """Where a gauge takes an argument, the comment says what."""

    SQUARE = 0
    LEVEL = enum.auto()
    EXPLORE_MODE = enum.auto()
    TURN = enum.auto()
    HIT_POINTS = enum.auto()
    MOST_HIT_POINTS = enum.auto()
    EXPERIENCE_LEVEL = enum.auto()
    RECORD = enum.auto()
    NUTRITION = enum.auto()
    LUCK = enum.auto()
    DJINN = enum.auto()
    DRAWS_BEFORE_MULTIPLE = enum.auto()  # of this number
    TROUBLES = enum.auto()  # a mask
    TRAP_GRIP = enum.auto()
    DEEDS = enum.auto()  # a mask
    BROKEN_CONDUCTS = enum.auto()  # a mask
    PROPERTY = enum.auto()  # a Property
    TIMED_PROPERTY = enum.auto()  # a Property
    IDENTIFIED = enum.auto()  # an object type
    ARTIFACT_EXISTS = enum.auto()  # its object type times 256, plus its number
    SLOTS = enum.auto()
    GEAR = enum.auto()
    CURSED_GEAR = enum.auto()
    CARRIED = enum.auto()  # a kind of item, from `kind_of`
    ENCHANTMENT = enum.auto()  # the same
    HOLDS = enum.auto()  # an item's id
    WORN = enum.auto()  # an item's id
    MONSTERS = enum.auto()
    MONSTER_HIT_POINTS = enum.auto()  # a monster's id
    HAS_NECK = enum.auto()  # a monster's id
    PARALYSIS = enum.auto()  # a monster's id
    COVETOUS = enum.auto()  # a monster's id
    MONSTER_DISTANCE = enum.auto()  # a monster's id
    OCCUPIED = enum.auto()  # a square
    TERRAIN = enum.auto()  # a square
    ENEMY_DISTANCE = enum.auto()  # to the nearest that is awake
    PORTAL_DISTANCE = enum.auto()
    STORES = enum.auto()  # potions, scrolls and wands
    LYING = enum.auto()  # a kind of item
    FORM = enum.auto()  # the hero's species
    MOVEMENT = enum.auto()  # what the hero has left of this turn: an action takes 12


class Property(enum.IntEnum):
    """prop.h: prop_types"""

    INVISIBLE = 39
    CONFLICT = 43
    TELEPORT_CONTROL = 46
    LEVITATION = 47
    MAGICAL_BREATHING = 51
    SLOW_DIGESTION = 53
    POLYMORPH_CONTROL = 61
    FAST = 63


def kind_of(object_type: int, blessings: Iterable[int]) -> int:
    """Items of one type with any of these blessings (gauges.c: is_of_kind)."""
    return object_type << 3 | sum(1 << blessing + 1 for blessing in blessings)
