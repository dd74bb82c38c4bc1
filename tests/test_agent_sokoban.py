"""The solver against a search that cuts no corners. The scenarios play the game's own levels."""

import random

import pytest

from savescum.fair.skills import sokoban_solver
from savescum.fair.skills.sokoban_solver import GaveUpError, solve
from savescum.seeing import grid


def puzzle(seed):
    """A small room with a few pillars, and two holes in a passage out of it."""
    dice = random.Random(seed)
    room = [grid.square_at(x, y) for x in range(1, 6) for y in range(2, 7)]
    dice.shuffle(room)
    holes = {grid.square_at(6, 4), grid.square_at(7, 4)}
    return {*room[3:], *holes}, frozenset(room[3:7]), frozenset(holes), room[7]


def walkable(floor, boulders, holes, hero):
    reach = [hero]
    for square in reach:
        around = {square + step for step in grid.STRAIGHT}
        reach += around & floor - boulders - holes - set(reach)
    return frozenset(reach)


def after(boulders, holes, square, target):
    return boulders - {square} | {target} - holes, holes - {target}


def is_solvable(floor, boulders, holes, hero):
    stack, seen = [(boulders, holes, hero)], set()
    while stack:
        boulders, holes, hero = stack.pop()
        if not holes:
            return True
        reach = walkable(floor, boulders, holes, hero)
        if (boulders, holes, reach) not in seen:
            seen.add((boulders, holes, reach))
            stack += [
                (*after(boulders, holes, square, square + step), square)
                for square in boulders
                for step in grid.STRAIGHT
                if square - step in reach and square + step in floor - boulders
            ]
    return False


def test_it_solves_exactly_what_can_be_solved():
    answers = []
    for floor, boulders, holes, hero in map(puzzle, range(120)):
        pushes = solve(*map(grid.set_of, (floor, boulders, holes)), hero)
        answers.append(pushes is not None)
        assert answers[-1] == is_solvable(floor, boulders, holes, hero)
        position = boulders, holes
        stands = hero
        for square, target in pushes or ():
            assert square in position[0]
            assert target in floor - position[0]
            assert 2 * square - target in walkable(floor, *position, stands)
            position, stands = after(*position, square, target), square
        assert not (pushes and position[1])
    assert 12 < sum(answers) < 108


def test_giving_up_is_not_called_a_proof(monkeypatch):
    floor, boulders, holes, hero = next(p for p in map(puzzle, range(120)) if is_solvable(*p))
    monkeypatch.setattr(sokoban_solver, "MOST_POSITIONS", 1)
    with pytest.raises(GaveUpError):
        solve(*map(grid.set_of, (floor, boulders, holes)), hero)
