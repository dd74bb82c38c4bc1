"""A square is one number, `x * 21 + y`: the index that the game's own arrays use."""

import functools

COLUMNS, ROWS = 80, 21


def square_at(x: int, y: int) -> int:
    return x * ROWS + y


def position_of(square: int) -> tuple[int, int]:
    return divmod(square, ROWS)


def offset(origin: int, target: int) -> tuple[int, int]:
    return target // ROWS - origin // ROWS, target % ROWS - origin % ROWS


def distance(origin: int, target: int) -> int:
    """In king's moves."""
    across, down = offset(origin, target)
    return max(abs(across), abs(down))


@functools.lru_cache(maxsize=4096)
def around(square: int, radius: int = 1) -> tuple[int, ...]:
    """The other squares of the map within `radius` moves."""
    x, y = position_of(square)
    return tuple(
        column * ROWS + row
        for column in range(max(1, x - radius), min(COLUMNS, x + radius + 1))
        for row in range(max(0, y - radius), min(ROWS, y + radius + 1))
        if column != x or row != y
    )
