"""Which level to be on: the easiest that still has something new, once the hero is fit for it."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.fair.policy.outlook import Outlook
from savescum.seeing import grid
from savescum.seeing.level import MAIN_DUNGEON, MINES, SOKOBAN, Level
from savescum.seeing.screen.symbols import Terrain

# What one more level to cross counts for, in experience levels.
_DETOUR = 0.25
_SOKOBAN_LEVELS = 4
_MINES_LEVELS = 8  # at the least (dat/dungeon.def)


class Errand(NamedTuple):
    """Stairs that were never taken, or with none, a level whose way on is still to be found."""

    need: float
    level: Level
    stairs: int


def strength(now: Outlook) -> float:
    """The experience level, corrected for armor and weapon."""
    gear = (6 - now.status.armor_class) / 4 + (now.packing.damage - 4) / 3
    return now.belief.result.experience + max(-1.0, min(gear, 1.0))


def need_for(now: Outlook, branch: str, depth: int) -> float:
    """The strength for a level."""
    settings = now.settings
    if branch == SOKOBAN:
        # Its monsters are those of a level as far below its entrance (dungeon.c: level_difficulty).
        entrance = max(level.depth for level in now.belief.levels if _leads_to_sokoban(level))
        depth = entrance + (entrance - depth) // 2
    need = settings["caution"] + settings["experience_per_depth"] * min(
        depth, 5 + (depth - 5) / 3.5
    )
    if branch == MINES:
        is_kin = now.belief.race in ("dwarven", "gnomish")
        return need + 1 if is_kin else max(need + 0.5, settings["mines_experience"])
    return need if depth > 1 else 0


def _leads_to_sokoban(level: Level) -> bool:
    return level.branch == SOKOBAN or (
        level.branch == MAIN_DUNGEON and level.squares(Terrain.STAIRS_UP).bit_count() > 1
    )


def errands(now: Outlook) -> Iterator[Errand]:
    mines = sum(level.branch == MINES for level in now.belief.levels)
    for level in now.belief.levels:
        taken = grid.set_of(level.exits)
        down, up = level.squares(Terrain.STAIRS_DOWN), level.squares(Terrain.STAIRS_UP)
        if level.branch == SOKOBAN:
            if up & ~taken and not level.forsaken:
                yield Errand(need_for(now, SOKOBAN, level.depth - 1), level, up & ~taken)
            continue
        if level.branch == MINES and mines >= now.settings["mines_levels"]:
            continue
        need = need_for(now, level.branch, level.depth + 1)
        is_below_known = any(
            (other.branch, other.depth) == (level.branch, level.depth + 1)
            for other in now.belief.levels
        )
        if down & ~taken:
            # The second stairs of a level lead to the Mines.
            is_fork = is_below_known and down.bit_count() > 1
            is_fork &= not any(other.branch == MINES for other in now.belief.levels)
            yield Errand(
                need_for(now, MINES, level.depth + 1) if is_fork else need, level, down & ~taken
            )
        elif not is_below_known and not (level.branch == MINES and mines >= _MINES_LEVELS):
            yield Errand(
                need + level.turns_searched / now.settings["patience_with_searching"], level, 0
            )
        if _leads_to_sokoban(level) and up & ~taken and up & taken:
            yield Errand(need_for(now, SOKOBAN, level.depth - 1), level, up & ~taken)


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


def agenda(now: Outlook) -> list[tuple[Errand, int]]:
    """The errands, the best first, each with the stairs here that lead toward it."""
    ways = ways_from_here(now)
    ranked = sorted(
        (errand for errand in errands(now) if errand.level.key in ways),
        key=lambda errand: errand.need + _DETOUR * ways[errand.level.key][0],
    )
    return [(errand, ways[errand.level.key][1] or errand.stairs) for errand in ranked]
