"""Finds pushes that fill every hole. Squares and sets of them are those of seeing/grid.py.

A boulder that can be taken to a hole goes there at once, since that only makes room. Otherwise the
search tries single pushes. Positions are queued by holes left and boulders lost, and the queues
take turns, so that a dead end which `Losses` cannot see does not absorb the search. Within a queue
what is new comes first, which keeps idle pushes in unrelated corners from multiplying.
"""

import functools
import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from savescum.fair.skills.sokoban_losses import Losses, flood, lanes
from savescum.seeing import grid

Push = tuple[int, int]  # where the boulder is, and where it goes

MOST_POSITIONS = 10_000
# A push costs least if it goes on with the last boulder, or stays near it.
_SAME_BOULDER, _NEAR_BOULDER, _FAR_BOULDER = 3, 10, 20
_NEAR = 3
_SQUARE_WORTH = 3  # of one that the hero can reach, or from which a boulder could reach a hole
_TURNS_PER_LOSS = 0.3


class GaveUpError(Exception):
    """The search tried as many positions as it may, and does not know the answer."""


class _Position(NamedTuple):
    boulders: int
    holes: int
    reach: int  # where the hero can walk


class _Node(NamedTuple):
    position: _Position
    parent: "_Node | None" = None
    pushes: tuple[Push, ...] = ()
    # Both since a hole was last filled.
    cost: int = 0
    last_moved: int = 0


# A boulder that comes into view and goes again has the same positions solved over and over.
@functools.lru_cache(maxsize=8)
def solve(
    floor: int, boulders: int, holes: int, hero: int, most: int | None = None
) -> list[Push] | None:
    """None if there is no way. `floor` includes the squares of the boulders and the holes."""
    start = _Position(boulders, holes, flood(1 << hero, floor & ~(boulders | holes)))
    frontier = _Frontier(floor, Losses(floor, holes))
    frontier.add(_Node(start))
    for tried, node in enumerate(frontier):
        if not node.position.holes:
            return _pushes_to(node)
        if tried == (most or MOST_POSITIONS):
            raise GaveUpError
        for child in _children(floor, node):
            frontier.add(child)
    return None


class _Queue:
    def __init__(self) -> None:
        self.entries: list[tuple[int, int, int, _Node]] = []
        self.turns = 0
        self._met: dict[int | None, int] = {}

    def staleness(self, facts: int, last_moved: int) -> int:
        """0 if a fact is new here, 1 if it is new with a boulder just put there, or else 2."""
        are_old = []
        for context in (None, last_moved):
            met = self._met.get(context, 0)
            are_old.append(not facts & ~met)
            self._met[context] = met | facts
        return sum(are_old)


class _Frontier:
    def __init__(self, floor: int, losses: Losses) -> None:
        self._floor, self._losses = floor, losses
        self._queues: dict[tuple[int, int], _Queue] = {}
        self._seen: set[_Position] = set()
        self._order = itertools.count()

    def add(self, node: _Node) -> None:
        if node.position in self._seen:
            return
        self._seen.add(node.position)
        boulders, holes, reach = node.position
        lost = self._losses.count(boulders, holes, reach)
        if boulders.bit_count() - lost < holes.bit_count():
            return
        queue = self._queues.setdefault((holes.bit_count(), lost), _Queue())
        room = reach | lanes(holes, self._floor & ~boulders) << grid.END
        staleness = queue.staleness(boulders | room << grid.END, node.last_moved)
        cost = node.cost - _SQUARE_WORTH * room.bit_count()
        heapq.heappush(queue.entries, (staleness, cost, next(self._order), node))

    def __iter__(self) -> Iterator[_Node]:
        while waiting := [
            ((queue.turns + 5) * (1 + _TURNS_PER_LOSS * lost), holes, lost)
            for (holes, lost), queue in self._queues.items()
            if queue.entries
        ]:
            queue = self._queues[min(waiting)[1:]]
            queue.turns += 1
            yield heapq.heappop(queue.entries)[-1]


def _children(floor: int, node: _Node) -> Iterator[_Node]:
    boulders, holes, reach = node.position
    for position, pushes in _deliveries(floor, node.position):
        yield _Node(position, node, pushes)
        if position.reach & reach:
            return
    free = floor & ~(boulders | holes)
    for square in grid.members(boulders & grid.beside(reach)):
        away = grid.distance(node.last_moved, square) if node.last_moved else _NEAR
        cost = _FAR_BOULDER if away > _NEAR else _NEAR_BOULDER if away else _SAME_BOULDER
        for step in grid.STRAIGHT:
            target = square + step
            if reach >> square - step & 1 and free >> target & 1:
                change = 1 << square | 1 << target
                position = _Position(boulders ^ change, holes, flood(1 << square, free ^ change))
                yield _Node(position, node, ((square, target),), node.cost + cost, target)


def _deliveries(floor: int, position: _Position) -> list[tuple[_Position, tuple[Push, ...]]]:
    """The ways in which one boulder reaches a hole while the others stand still, shortest first."""
    boulders, holes, reach = position
    clear = lanes(holes, floor & ~boulders)
    found = []
    for origin in grid.members(boulders & grid.beside(reach) & grid.beside(clear)):
        others = boulders ^ 1 << origin
        free, reached = floor & ~(others | holes), {origin: reach}
        queue: list[tuple[int, int, tuple[Push, ...]]] = [(origin, reach, ())]
        for square, sides, pushes in queue:
            for step in grid.STRAIGHT:
                target = square + step
                can_push = sides >> square - step & 1 and clear >> target & 1
                if not can_push or reached.get(target, 0) >> square & 1:
                    continue
                bit, longer = 1 << target, (*pushes, (square, target))
                after = flood(1 << square, free ^ bit)
                reached[target] = reached.get(target, 0) | after
                if holes & bit:
                    found.append((_Position(others, holes ^ bit, after), longer))
                else:
                    queue.append((target, after, longer))
    return sorted(found, key=lambda delivery: len(delivery[1]))


def _pushes_to(last: _Node) -> list[Push]:
    pushes: list[Push] = []
    node: _Node | None = last
    while node:
        pushes[:0] = node.pushes
        node = node.parent
    return pushes
