"""Squares, and sets of them.

A square is `row * 80 + column` on the screen. A set of squares is an integer with those bits set,
so one shift moves all of them, and a search of the whole map takes microseconds. The last column is
never part of the map, which keeps a shift from wrapping round.
"""

import functools
from collections.abc import Iterable, Iterator

from savescum.seeing.terminal import COLUMNS, ROWS

FIRST, END = COLUMNS, (ROWS - 2) * COLUMNS
MAP = sum(((1 << COLUMNS - 1) - 1) << start for start in range(FIRST, END, COLUMNS))

STEPS = {
    "h": -1, "l": 1, "k": -COLUMNS, "j": COLUMNS,
    "y": -COLUMNS - 1, "u": -COLUMNS + 1, "b": COLUMNS - 1, "n": COLUMNS + 1,
}  # fmt: skip
KEYS = {step: key for key, step in STEPS.items()}
STRAIGHT = (-1, 1, -COLUMNS, COLUMNS)


def square_at(x: int, y: int) -> int:
    return y * COLUMNS + x


def position(square: int) -> tuple[int, int]:
    return square % COLUMNS, square // COLUMNS


def label(square: int) -> str:
    return "{},{}".format(*position(square))


def distance(one: int, other: int) -> int:
    """In king's moves."""
    return max(abs(one % COLUMNS - other % COLUMNS), abs(one // COLUMNS - other // COLUMNS))


def line_step(origin: int, target: int) -> int | None:
    """The step that leads straight from one square to the other, if any does."""
    across, down = target % COLUMNS - origin % COLUMNS, target // COLUMNS - origin // COLUMNS
    if origin == target or (across and down and abs(across) != abs(down)):
        return None
    return (target - origin) // distance(origin, target)


def set_of(squares: Iterable[int]) -> int:
    bits = 0
    for square in squares:
        bits |= 1 << square
    return bits


def rectangle(left: int, top: int, right: int, bottom: int) -> int:
    """With its edges."""
    row = (2 << right) - (1 << left)
    return sum(row << y * COLUMNS for y in range(top, bottom + 1)) & MAP


RIM = MAP & ~rectangle(1, 2, COLUMNS - 3, ROWS - 4)


def members(squares: int) -> Iterator[int]:
    while squares:
        square = squares.bit_length() - 1
        yield square
        squares ^= 1 << square


def beside(squares: int) -> int:
    """The squares one straight step away."""
    return (squares << 1 | squares >> 1 | squares << COLUMNS | squares >> COLUMNS) & MAP


def diagonal_to(squares: int) -> int:
    sideways = squares << 1 | squares >> 1
    return (sideways << COLUMNS | sideways >> COLUMNS) & MAP


def around(squares: int) -> int:
    """The squares and all their neighbours."""
    wide = squares | squares << 1 | squares >> 1
    return (wide | wide << COLUMNS | wide >> COLUMNS) & MAP


def flood(start: int, allowed: int) -> int:
    while (grown := start | around(start) & allowed) != start:
        start = grown
    return start


def rings(start: int, allowed: int, doors: int, gaps: int | None = None) -> Iterator[int]:
    """The squares at each walking distance from one, beginning with itself.

    No diagonal step enters or leaves one of `doors`. With `gaps`, a diagonal step needs one of them
    at its side (hack.c: test_move).
    """
    ring, doorless = 1 << start, MAP & ~doors
    allowed &= MAP & ~ring
    while ring:
        yield ring
        # This is `neighbours`, spelled out: no loop is run more often.
        sideways, upright = ring << 1 | ring >> 1, ring << COLUMNS | ring >> COLUMNS
        if gaps is None and not ring & doors:
            slanting = upright << 1 | upright >> 1
        else:
            slanting = _slanting(ring & doorless, gaps)
        ring = (sideways | upright | slanting & doorless) & allowed
        allowed ^= ring


@functools.lru_cache(maxsize=16)
def all_rings(start: int, allowed: int, doors: int, gaps: int | None) -> tuple[int, ...]:
    return tuple(rings(start, allowed, doors, gaps))


def neighbours(squares: int, doors: int, gaps: int | None) -> int:
    """One step away, by the same rules."""
    return beside(squares) | _slanting(squares & ~doors, gaps) & ~doors


def _slanting(squares: int, gaps: int | None) -> int:
    if gaps is None:
        return diagonal_to(squares)
    sideways = (squares << 1 | squares >> 1) & gaps
    upright = (squares << COLUMNS | squares >> COLUMNS) & gaps
    return (sideways << COLUMNS | sideways >> COLUMNS | upright << 1 | upright >> 1) & MAP


def shortest_path(
    start: int, goals: int, allowed: int, doors: int, gaps: int | None = None
) -> list[int] | None:
    """The squares after `start` up to the nearest goal."""
    passed: list[int] = []
    for ring in rings(start, allowed, doors, gaps):
        if reached := ring & goals:
            break
        passed.append(ring)
    else:
        return None
    path = []
    for ring in reversed(passed):
        path.append(reached.bit_length() - 1)
        here = 1 << path[-1]
        reached = beside(here) & ring or _slanting(here, gaps) & ring & ~doors
    return path[::-1]


def cheapest_path(
    start: int, goals: int, prices: dict[int, int], doors: int, gaps: int | None
) -> tuple[int, list[int]] | None:
    """The cost and the squares, by Dijkstra's method, with all the squares of one cost at a time.

    `prices` has the squares that cost so much to enter.
    """
    waiting, settled, unseen = {0: 1 << start}, {}, ~(1 << start)
    classes = list(prices.items())
    while waiting:
        cost = min(waiting)
        ring = settled[cost] = waiting.pop(cost)
        if ring & goals:
            break
        # A square costs the same from every side, so the first way to it is the cheapest.
        near = neighbours(ring, doors, gaps) & unseen
        unseen ^= near
        for price, squares in classes:
            if entered := near & squares:
                waiting[cost + price] = waiting.get(cost + price, 0) | entered
    else:
        return None
    total, path, reached = cost, [], ring & goals
    while cost:
        path.append(reached.bit_length() - 1)
        here = 1 << path[-1]
        cost -= next(price for price, squares in classes if squares & here)
        reached = beside(here) & settled[cost] or neighbours(here, doors, gaps) & settled[cost]
    return total, path[::-1]
