"""How many boulders of a Sokoban position can never reach a hole. The count is never too high."""

import functools

from savescum.seeing import grid
from savescum.seeing.terminal import COLUMNS

# A pocket is searched in full, so it must be small.
_MOST_POCKET_SQUARES, _MOST_POCKET_BOULDERS = 16, 5


def flood(start: int, allowed: int) -> int:
    """Straight steps only: no diagonal one passes between boulders or walls (hack.c: test_move)."""
    while True:
        # The carry of a sum runs east along a whole row at once.
        grown = start | (allowed + start ^ allowed | start >> 1) & allowed
        grown |= (grown << COLUMNS | grown >> COLUMNS) & allowed
        if grown == start:
            return start
        start = grown


def parts(squares: int) -> list[int]:
    found = []
    while squares:
        found.append(flood(squares & -squares, squares))
        squares ^= found[-1]
    return found


def lanes(holes: int, floor: int) -> int:
    """The squares from which a boulder could be pushed to a hole, if the hero could be anywhere."""
    found, known = holes, 0
    while found != known:
        known = found
        for step in (1, COLUMNS):
            found |= (found >> step & floor << step | found << step & floor >> step) & floor
    return found


class Losses:
    def __init__(self, floor: int, holes: int) -> None:
        self._floor = floor
        self._good_sides = _good_sides(floor, holes)
        self._dead = grid.set_of(at for at, side in self._good_sides.items() if not side)
        # Where the hero's side matters, a lone boulder cuts the floor in two.
        self._straits = grid.set_of(
            at for at, side in self._good_sides.items() if side and floor & ~side & ~(1 << at)
        )
        # Most pushes leave most of a position as it was.
        self._lanes = functools.cache(functools.partial(lanes, holes))
        self._regions = functools.cache(_small_regions)
        self._sides = functools.cache(lambda fence: parts(floor & ~fence))
        self._lost_in = functools.cache(self._search_pocket)

    def count(self, boulders: int, holes: int, reach: int) -> int:
        lost = self._hopeless(boulders, reach)
        total, counted = 0, 0
        for region, border in self._regions(self._floor & ~(boulders | holes | reach)):
            fence = border & boulders
            fence |= grid.beside(fence) & boulders
            pocket = region | fence
            is_small = pocket.bit_count() <= _MOST_POCKET_SQUARES
            if is_small and fence.bit_count() <= _MOST_POCKET_BOULDERS and not fence & counted:
                outside = sum(side for side in self._sides(fence) if side & reach)
                inside = self._lost_in(pocket, fence, outside)
                if inside > (lost & fence).bit_count():
                    total, counted = total + inside, counted | fence
        return total + (lost & ~counted).bit_count()

    def _hopeless(self, boulders: int, reach: int) -> int:
        """Those that reach no hole even if every other that can be pushed at all vanishes."""
        lost = boulders & self._dead
        for square in grid.members(boulders & self._straits):
            lost |= (not self._good_sides[square] & reach) << square
        stuck = boulders
        while True:
            free = self._floor & ~stuck
            reach = flood(reach, free)
            loose = 0
            for step in (1, COLUMNS):
                loose |= reach << step & free >> step | reach >> step & free << step
            if not stuck & loose:
                return lost | boulders & ~self._lanes(free)
            stuck &= ~loose

    def _search_pocket(self, pocket: int, boulders: int, reach: int) -> int:
        """The fewest lost in clearing it, if no others exist and each that leaves it vanishes."""
        fewest = boulders.bit_count()
        stack, seen = [(boulders, reach, 0)], set()
        while stack and fewest:
            state = boulders, reach, lost = stack.pop()
            if state in seen or lost >= fewest:
                continue
            seen.add(state)
            fewest = min(fewest, lost + boulders.bit_count())
            free = self._floor & ~boulders
            exits: list[tuple[int, int, int]] = []  # tried first, as they soonest end the search
            for square in grid.members(boulders):
                for step in grid.STRAIGHT:
                    target = square + step
                    if reach >> square - step & 1 and free >> target & 1:
                        stays = pocket & 1 << target
                        after = boulders ^ 1 << square | stays
                        is_lost = not stays and not self._good_sides[target] >> square & 1
                        child = after, flood(1 << square, self._floor & ~after), lost + is_lost
                        (stack if stays or is_lost else exits).append(child)
            stack += exits
        return fewest


def _small_regions(squares: int) -> list[tuple[int, int]]:
    """Each with the squares beside it."""
    small = (region for region in parts(squares) if region.bit_count() <= _MOST_POCKET_SQUARES)
    return [(region, grid.beside(region)) for region in small]


def _good_sides(floor: int, holes: int) -> dict[int, int]:
    """For a lone boulder on each square, where the hero must be to get it into a hole."""
    sides = {square: parts(floor ^ 1 << square) for square in grid.members(floor)}
    good = {square: floor if holes >> square & 1 else 0 for square in sides}
    queue = list(grid.members(holes))
    for target in queue:
        for step in grid.STRAIGHT:
            square, behind = target - step, target - 2 * step
            if good[target] >> square & 1 and (floor & ~good.get(square, 0)) >> behind & 1:
                good[square] |= next(side for side in sides[square] if side >> behind & 1)
                queue.append(square)
    return good
