"""Find the rest of a level on foot, before there are scrolls to map it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from savescum.ascent.screen import blindness
from savescum.ascent.screen.squares import in_game, set_on_screen
from savescum.ascent.tactics import combat, luck, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, Sign, command
from savescum.fair.skills.exploring import dead_ends, unknown, walls_with_room_behind
from savescum.seeing import grid
from savescum.seeing.level import WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

if TYPE_CHECKING:
    from savescum.ascent.screen.situation import ScreenSituation
    from savescum.ascent.tactics.situation import Situation

# One search in seven finds what is hidden beside the hero (detect.c: dosearch0).
_SEARCHES = 30
_SWEEPS = 3


def explore(view: "ScreenSituation") -> Moves:
    level = view.belief.level
    if view.is_blind:
        yield from blindness.feel_around(view)
    edge = _in_game(unknown(view.belief) & ~level.blocked)
    if _is_free(view, edge):
        yield from walking.go_to(view, edge)
        return
    for enemy in combat.enemies_beside(view)[:1]:  # It would interrupt every search.
        yield from combat.strike(view, enemy.square, enemy)
    for sweep in range(_SWEEPS):
        for spots in map(_in_game, _spots_to_search(level, sweep)):
            if view.hero.square in spots:
                yield from _search(view)
                return
            if _is_free(view, spots):
                yield from walking.go_to(view, spots)
                return
        # Squeezing past a boulder costs all that the hero carries, so it comes after a sweep.
        beyond = edge + _in_game(level.blocked & level.boulders & ~level.visited)
        if walking.way_to(view, beyond):
            yield from walking.go_to(view, beyond)
            return


def _in_game(squares: int) -> tuple[int, ...]:
    return tuple(map(in_game, grid.members(squares)))


def _is_free(view: "ScreenSituation", goals: tuple[int, ...]) -> bool:
    way = walking.way_to(view, goals)
    return bool(way and not set_on_screen(way.squares) & view.belief.level.blocked)


def _spots_to_search(level: Level, sweep: int) -> Iterator[int]:
    """The likeliest first. A search covers all eight neighbours."""
    searched = grid.set_of(at for at, times in level.searches.items() if times > sweep)
    ground = level.squares(*WALKABLE) & ~(level.shops | level.boulders | grid.set_of(level.traps))
    blank, unsearched = level.squares(Terrain.UNSEEN), ~grid.around(searched)
    walls = walls_with_room_behind(level) & unsearched
    corridors = level.squares(Terrain.CORRIDOR)
    rock = grid.beside(corridors) & blank & unsearched
    # What borders on a blank that is large enough for a room.
    promising = _grown(grid.MAP & ~_grown(grid.MAP & ~blank, 5), 7)
    # A boulder or a pile may cover the end of a corridor.
    covered = level.visited & ~corridors & grid.beside(corridors) & grid.beside(blank)
    yield (dead_ends(level) | covered) & ground & ~searched
    yield grid.beside(walls & promising) & ground
    yield grid.beside(rock & promising) & ground & corridors
    yield (grid.beside(walls) | grid.beside(rock) & corridors) & ground


def _grown(squares: int, times: int) -> int:
    for _ in range(times):
        squares = grid.around(squares)
    return squares


def _search(view: "ScreenSituation") -> Moves:
    """Luck does the searching, so a barren spot costs the hero only one turn."""
    ground = view.belief.level.squares(*WALKABLE)

    def finds(after: "Situation") -> bool:
        assert isinstance(after, type(view))
        return bool(after.belief.level.squares(*WALKABLE) & ~ground)

    once = (command(b"s"),)
    if luck.rolls_are_free(view):
        yield Move(Act.SEARCH, once, tries=_SEARCHES, sign=Sign(("You find a hidden",)))
    else:
        yield Move(Act.SEARCH, (command(b"%ds" % _SEARCHES),), tries=1, check=finds)
    yield Move(Act.SEARCH, (command(b"1s"),), about="in vain")
