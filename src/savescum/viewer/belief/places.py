"""Questions about a level that a belief and the game's memory answer alike."""

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Terrain
from savescum.engine.views.gauges import kind_of
from savescum.engine.views.names import names

TREASURES = (supplies.BELL, supplies.CANDELABRUM, supplies.BOOK, supplies.AMULET)
_GOES_UP = 1  # rm.h: LA_UP


def lying_at(view: Situation, treasure: supplies.Supply) -> int:
    """Its square on this level's floor, or 0."""
    kind = kind_of(names().object_types[treasure.name], treasure.blessings)
    return next((item.square for item in view.floor_of_kind(kind)), 0)


def vibrating_square(view: Situation) -> int:
    """The square is remembered on every level, and belongs to the one above the Sanctum."""
    is_here = view.hero.level == view.rules.dungeon.special_levels["sanctum"] - 1
    return view.level.vibrating_square if is_here else 0


def true_stairs(true: Situation) -> tuple[set[int], set[int]]:
    """Those that go up, and those that go down."""
    squares = (*true.level.squares_of(Terrain.STAIRS), *true.level.squares_of(Terrain.LADDER))
    up = {square for square in squares if true.tile(square).flags & _GOES_UP}
    return up, set(squares) - up
