"""Which level to be on: the easiest that still has something new, once the hero is fit for it."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.fair.policy import castle, luck
from savescum.fair.policy.outlook import Outlook, asked_often
from savescum.seeing import grid
from savescum.seeing.atlas import MEDUSAS
from savescum.seeing.level import DOORS, MAIN_DUNGEON, MINES, SOKOBAN, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

# What one more level to cross counts for, in experience levels.
_DETOUR = 0.12
# How much too weak the hero may be for a level, and still stay.
_MARGIN = 0.75
# From each depth on: how many steps of `experience_per_depth` it needs, and each level more.
_STEPS = ((0, 0, 1), (5, 5, 2 / 7), (10, 45 / 7, 1 / 8))
_DELPHI = grid.rectangle(36, 9, 42, 14)  # dat/oracle.des
_LAST_QUICK_LEVEL = 9  # Each after it takes thousands of turns, wherever the hero is.
_DOUBT, _SOKOBANS_LURE = 3, 2
_TURNS_FOR_A_PUZZLE = 4500
_CASTLE_DEPTH = 24  # a little less than it is, since the gain is so great
_MINES_LEVELS = 8  # at the least (dat/dungeon.def)


class Errand(NamedTuple):
    """Stairs that were never taken, or with none, a level whose way on is still to be found."""

    need: float
    level: Level
    stairs: int


@asked_often
def fitness(now: Outlook) -> float:
    """The experience level, corrected for armor and weapon, and for the need to be on the way."""
    belief, experience = now.belief, now.belief.result.experience
    gear = (6 - now.status.armor_class) / 4 + (now.packing.damage - 4) / 3
    impatience = now.status.turn / now.settings["patience_with_waiting"] - experience - 1
    if experience > _LAST_QUICK_LEVEL:
        impatience = (impatience - 2 * (experience - _LAST_QUICK_LEVEL)) / 4
    # One whom no prayer will feed must find food on new levels.
    is_godless = belief.god_is_angry and now.larder < now.settings["food_reserve"]
    gear = max(-1.0, min(gear, 1.0)) + max(0, min(gear - 3, 3)) / 2
    return experience + gear + max(0, impatience) + 3 * is_godless


def need_for(now: Outlook, branch: str, depth: int) -> float:
    """The fitness for a level."""
    settings = now.settings
    if branch == SOKOBAN:
        # Its monsters grow stronger on the way up (dungeon.c: level_difficulty).
        entrance = max(level.depth for level in now.belief.levels if _leads_to_sokoban(level))
        depth = entrance + (entrance - depth) // 3
    steps = min(start + (depth - top) * slope for top, start, slope in _STEPS)
    need = settings["caution"] + settings["experience_per_depth"] * steps
    if branch == MINES:
        is_kin = now.belief.race in ("dwarven", "gnomish")
        return need + 1 if is_kin else max(need + 0.5, settings["mines_experience"])
    return need if depth > 1 else 0


def need_for_castle(now: Outlook) -> float:
    return need_for(now, MAIN_DUNGEON, _CASTLE_DEPTH)


def is_out_of_depth(now: Outlook) -> bool:
    is_too_deep = need_for(now, now.level.branch, now.level.depth) > fitness(now) + _MARGIN
    return is_too_deep or now.plan.name in MEDUSAS


def _leads_to_sokoban(level: Level) -> bool:
    return level.branch == SOKOBAN or (
        level.branch == MAIN_DUNGEON and level.squares(Terrain.STAIRS_UP).bit_count() > 1
    )


def has_holes(level: Level) -> bool:
    """Pits count only while there is hope of filling them."""
    return bool(grid.set_of(level.traps) & ~(level.pits * is_unsolvable(level)))


def is_unsolvable(level: Level) -> bool:
    return level.forsaken and level.boulders == level.planned_boulders


def is_forsaken(level: Level) -> bool:
    """A level of Sokoban that cannot be solved, or where the way on stays blocked."""
    most_turns = _TURNS_FOR_A_PUZZLE * (1 if level.traps else 2)
    is_lost = is_unsolvable(level) and has_holes(level)
    return is_lost or (level.branch == SOKOBAN and level.turns > most_turns)


def lacks_missiles(now: Outlook, level: Level) -> bool:
    """Only they pass a boulder, to one who stays behind it."""
    return level.jammed and not now.packing.missiles


def closets(level: Level) -> int:
    """Those of Sokoban's top level, and none elsewhere."""
    if level.branch != SOKOBAN or level.squares(Terrain.STAIRS_UP):
        return 0
    ground, doors = level.squares(*WALKABLE), level.squares(*DOORS)
    return ground & grid.beside(doors) & ~doors & ~grid.beside(ground & ~doors)


def _errands(now: Outlook) -> Iterator[Errand]:
    island = now.level_named(*MEDUSAS)
    for level in now.belief.levels:
        if island and level.branch != MINES and level.depth > island.depth:
            continue  # campaign.py leads there.
        if level is island:
            # With any other errand there, the hero would only be sent back up.
            yield from [Errand(need_for_castle(now), level, 0)] if castle.is_due(now) else ()
            continue
        taken, up = grid.set_of(level.exits), level.squares(Terrain.STAIRS_UP)
        is_way_in = level.branch == SOKOBAN or (_leads_to_sokoban(level) and up & taken)
        is_open = not (is_forsaken(level) or lacks_missiles(now, level))
        if is_way_in and up & ~taken and is_open:
            yield Errand(need_for(now, SOKOBAN, level.depth - 1), level, up & ~taken)
        elif up and not up & taken and level.branch in (MAIN_DUNGEON, MINES) and level.depth > 1:
            # The hero fell here, and what was left undone above is out of reach until it climbs.
            yield Errand(need_for(now, level.branch, level.depth - 1), level, up)
        if closets(level) & ~level.visited and is_open:
            yield Errand(need_for(now, SOKOBAN, level.depth), level, 0)
        if luck.is_unclaimed(now, level):
            yield Errand(need_for(now, MINES, level.depth), level, 0)
        if _hides_a_branch(now, level):
            doubt = _DOUBT * level.turns_searched / now.settings["patience_with_searching"]
            yield Errand(need_for(now, MAIN_DUNGEON, level.depth + 1) + doubt, level, 0)
        if level.branch in (MAIN_DUNGEON, MINES):
            yield from _errands_below(now, level)


def _hides_a_branch(now: Outlook, level: Level) -> bool:
    """Sokoban is entered from the level below the Oracle's (dat/dungeon.def)."""
    if level.branch != MAIN_DUNGEON or _leads_to_sokoban(level):
        return False
    above = now.belief.other_levels.get(f"{MAIN_DUNGEON}, Dlvl:{level.depth - 1}", now.level)
    fountains = above.squares(Terrain.FOUNTAIN) & _DELPHI
    return (
        above.depth == level.depth - 1
        and above.branch == MAIN_DUNGEON
        and fountains.bit_count() > 1
    )


def _errands_below(now: Outlook, level: Level) -> Iterator[Errand]:
    levels, settings, depth = now.belief.levels, now.settings, level.depth + 1
    mines = sum(other.branch == MINES for other in levels)
    if level.branch == MINES and mines >= settings["mines_levels"]:
        return
    down = level.squares(Terrain.STAIRS_DOWN)
    is_below_known = any((other.branch, other.depth) == (level.branch, depth) for other in levels)
    if untaken := down & ~grid.set_of(level.exits):
        # The second stairs of a level lead to the Mines.
        is_fork = is_below_known and down.bit_count() > 1 and not mines
        yield Errand(need_for(now, MINES if is_fork else level.branch, depth), level, untaken)
    elif not is_below_known and not (level.branch == MINES and mines >= _MINES_LEVELS):
        patience = "patience_in_mines" if level.branch == MINES else "patience_with_searching"
        doubt = level.turns_searched / settings[patience]
        yield Errand(need_for(now, level.branch, depth) + doubt, level, 0)


@asked_often
def ways_from_here(now: Outlook) -> dict[str, tuple[int, int]]:
    """For each level that known stairs lead to: how many flights away, and the first of them."""
    levels = {level.key: level for level in now.belief.levels}
    ways, queue = {now.level.key: (0, 0)}, [now.level]
    for level in queue:
        flights, first = ways[level.key]
        for square, key in level.exits.items():
            if key in levels and key not in ways:
                ways[key] = flights + 1, first or 1 << square
                queue.append(levels[key])
    return ways


def _lure(errand: Errand) -> float:
    """Sokoban has food, rings, wands and a prize."""
    is_upward = errand.stairs & errand.level.squares(Terrain.STAIRS_UP)
    return _SOKOBANS_LURE * bool(
        errand.level.branch == SOKOBAN or (is_upward and _leads_to_sokoban(errand.level))
    )


@asked_often
def agenda(now: Outlook) -> list[tuple[Errand, int]]:
    """The errands, the best first, each with the stairs here that lead toward it."""
    ways = ways_from_here(now)
    ranked = sorted(
        (errand for errand in _errands(now) if errand.level.key in ways),
        key=lambda errand: errand.need + _DETOUR * ways[errand.level.key][0] - _lure(errand),
    )
    return [(errand, ways[errand.level.key][1] or errand.stairs) for errand in ranked]
