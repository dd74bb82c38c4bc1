"""Monsters, seen or not."""

from typing import NamedTuple

from savescum.engine.views.names import names
from savescum.engine.views.squares import position_of


class Monster(NamedTuple):
    id: int
    species: int
    square: int
    hit_points: int
    max_hit_points: int
    experience_level: int
    merit: int  # what killing it adds to the alignment record (makemon.c: set_malign)
    peaceful: int
    tame: int
    dormant: int  # asleep, or waiting for the hero to come into view
    paralysed: int

    @property
    def name(self) -> str:
        return names().species[self.species]

    @property
    def position(self) -> tuple[int, int]:
        return position_of(self.square)
