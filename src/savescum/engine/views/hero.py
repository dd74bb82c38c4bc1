"""The player's character."""

import enum
from typing import NamedTuple

from savescum.engine.views.squares import position_of
from savescum.nethack.conducts import conducts_in


class Trouble(enum.IntEnum):
    """A passing affliction; each is one bit of `Hero.troubles`."""

    STONING = 1 << 0
    SLIMING = 1 << 1
    SICK = 1 << 2
    STRANGLED = 1 << 3
    VOMITING = 1 << 4
    CONFUSED = 1 << 5
    STUNNED = 1 << 6
    BLINDED = 1 << 7
    HALLUCINATING = 1 << 8
    SLIPPERY_FINGERS = 1 << 9
    FUMBLING = 1 << 10
    WOUNDED_LEGS = 1 << 11
    POLYMORPHED = 1 << 12
    LYCANTHROPY = 1 << 13
    ENGULFED = 1 << 14
    HELD = 1 << 15
    TRAPPED = 1 << 16
    PUNISHED = 1 << 17
    UNDERWATER = 1 << 18


class Deed(enum.IntEnum):
    """Something done or held on the way to a win; each is one bit of `Hero.deeds`."""

    GOT_QUEST = 1 << 0
    HAS_BELL = 1 << 1
    HAS_CANDELABRUM = 1 << 2
    HAS_BOOK = 1 << 3
    INVOKED = 1 << 4
    HAS_AMULET = 1 << 5
    ASCENDED = 1 << 6
    LOST_QUEST = 1 << 7
    CHANGED_ALIGNMENT = 1 << 8


class Hero(NamedTuple):
    square: int
    level: int
    depth: int
    turn: int
    hit_points: int
    max_hit_points: int
    energy: int
    max_energy: int
    experience_level: int
    experience: int
    armor_class: int
    nutrition: int
    luck: int
    alignment: int  # 1 lawful, 0 neutral, -1 chaotic
    alignment_record: int
    load: int
    capacity: int
    troubles: int
    deeds: int
    broken_conducts: int

    @property
    def position(self) -> tuple[int, int]:
        return position_of(self.square)

    @property
    def conducts(self) -> tuple[str, ...]:
        """The conducts kept so far."""
        return conducts_in(~self.broken_conducts)
