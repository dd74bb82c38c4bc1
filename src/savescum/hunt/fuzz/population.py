"""Footholds, the moments that a worker fuzzes from, and which to take next.

They are grouped by place, which is one level of one game, and the place is chosen first.
Otherwise the first game to do well would fill the population with its own descendants.
"""

import dataclasses
import random
from collections.abc import Hashable
from typing import Generic, TypeVar

_Start = TypeVar("_Start")

# A foothold holds about 150 KB that it shares with no other.
_MOST_PLACES, _FOOTHOLDS_PER_PLACE = 120, 12
_RIVALS = 2
# So that what has not been tried has a finite promise.
_SECONDS_OWED = 0.02
# How much of a record is left after each visit: old finds say less.
_MEMORY = 0.85


@dataclasses.dataclass(slots=True, kw_only=True)
class _Prospect:
    merit: float
    seconds: float = _SECONDS_OWED

    def promise(self) -> float:
        return self.merit / self.seconds

    def credit(self, merit: float, seconds: float) -> None:
        self.merit = self.merit * _MEMORY + merit
        self.seconds = self.seconds * _MEMORY + seconds


@dataclasses.dataclass(slots=True, kw_only=True)
class Foothold(_Prospect, Generic[_Start]):
    start: _Start


@dataclasses.dataclass(slots=True, kw_only=True)
class Place(_Prospect, Generic[_Start]):
    footholds: list[Foothold[_Start]] = dataclasses.field(default_factory=list)


class Population(Generic[_Start]):
    def __init__(self, dice: random.Random) -> None:
        self._dice = dice
        self._places: dict[Hashable, Place[_Start]] = {}

    def __bool__(self) -> bool:
        return bool(self._places)

    def add(self, where: Hashable, foothold: Foothold[_Start]) -> None:
        if where not in self._places:
            if len(self._places) == _MOST_PLACES:
                rivals = self._dice.sample(list(self._places), 2 * _RIVALS)
                del self._places[min(rivals, key=lambda it: self._places[it].promise())]
            self._places[where] = Place(merit=foothold.merit)
        footholds = self._places[where].footholds
        if len(footholds) == _FOOTHOLDS_PER_PLACE:
            # The first stays: it is the shortest way here, and the hero is least worn out.
            rivals_here = self._dice.sample(range(1, len(footholds)), _RIVALS)
            del footholds[min(rivals_here, key=lambda index: footholds[index].promise())]
        footholds.append(foothold)

    def choose(self) -> tuple[Place[_Start], Foothold[_Start]]:
        place = max(self._dice.choices(list(self._places.values()), k=_RIVALS), key=Place.promise)
        return place, max(self._dice.choices(place.footholds, k=_RIVALS), key=Foothold.promise)
