"""The layout of the whole dungeon. A level is one number: branch * 256 + floor, from floor 1."""

from collections.abc import Mapping
from typing import NamedTuple


def branch_of(level: int) -> int:
    return level >> 8


def floor_of(level: int) -> int:
    return level & 0xFF


class Branch(NamedTuple):
    name: str
    floors: int
    top_depth: int
    reached_from: int  # the level outside that leads in; 0 if there is none
    entered_at: int


class Dungeon(NamedTuple):
    branches: tuple[Branch, ...]
    special_levels: Mapping[str, int]  # by the names in dat/dungeon.def, such as `medusa`
    leader_species: int
    nemesis_species: int

    def branch(self, level: int) -> Branch:
        return self.branches[branch_of(level)]

    def depth(self, level: int) -> int:
        return self.branch(level).top_depth + floor_of(level) - 1
