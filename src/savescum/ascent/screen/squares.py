"""Between the game's squares, which tactics use, and the screen's, which a belief uses."""

from collections.abc import Iterable

from savescum.engine.views.squares import ROWS
from savescum.seeing import grid


def on_screen(square: int) -> int:
    return grid.square_at(square // ROWS - 1, square % ROWS + 1)


def in_game(square: int) -> int:
    column, row = grid.position(square)
    return (column + 1) * ROWS + row - 1


def at_position(position: tuple[int, int]) -> int:
    """The screen's square for the game's x and y."""
    return grid.square_at(position[0] - 1, position[1] + 1)


def set_on_screen(squares: Iterable[int]) -> int:
    """Square 0 stands for one that is not known."""
    return grid.set_of(on_screen(square) for square in squares if square)


def first_in_game(squares: int) -> int:
    return in_game(squares.bit_length() - 1) if squares else 0
