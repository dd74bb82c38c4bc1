"""Where to go next."""

import itertools

from savescum.fair import paths
from savescum.fair.intents import Decision, Skill
from savescum.fair.policy.equipment import digging_tool, has_digging_tool
from savescum.fair.policy.fighting import clear_the_way
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.survival import can_write, expected_harm, is_shot_at, shelter_would_hold
from savescum.fair.skills import exploring, gear, using
from savescum.fair.skills.exploring import unknown
from savescum.fair.skills.recovery import elbereth
from savescum.fair.skills.stairs import ascend, descend, dig, digging_spots
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import MAIN_DUNGEON, MINES, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

# The stairs to the Mines are on one of these levels (dat/dungeon.def).
_FORK_DEPTHS = range(2, 5)
_IN_VIEW = 10
_FALLS = 3  # the colour of holes and trap doors


def _is_dead_end(now: Outlook, level: Level) -> bool:
    """It is in the Mines, and no way down was found on it or below it."""
    if level.branch != MINES:
        return False
    mines = (other for other in now.belief.levels if other.branch == MINES)
    bottom = max(mines, key=lambda other: other.depth)
    stuck = bottom.undiggable or bottom.turns > now.settings["patience_in_mines"]
    return stuck and not bottom.squares(Terrain.STAIRS_DOWN)


def _wants_mines(now: Outlook) -> bool:
    """For a digging tool, if its gnomes and dwarves are peaceful to the hero."""
    mines = [level for level in now.belief.levels if level.branch == MINES]
    if has_digging_tool(now) or (mines and _is_dead_end(now, mines[0])):
        return False
    if len(mines) > now.settings["mines_levels"]:
        return False
    seasoned = now.status.experience >= now.settings["mines_experience"]
    return seasoned and now.belief.race in ("dwarven", "gnomish")


def _ways_down(now: Outlook) -> int:
    """The stairs that lead, or may lead, into the wanted branch."""
    level, mines = now.level, _wants_mines(now)
    stairs = level.squares(Terrain.STAIRS_DOWN)
    if level.branch != MAIN_DUNGEON:
        return stairs if mines or level.branch != MINES else 0
    into_mines = grid.set_of(at for at, key in level.exits.items() if key.startswith(MINES))
    if mines and into_mines:
        return into_mines
    if mines and stairs.bit_count() > 1:
        return stairs & ~grid.set_of(level.exits) or stairs
    return stairs & ~into_mines


def _fork_depth(now: Outlook) -> int | None:
    for level in now.belief.levels:
        if level.branch == MAIN_DUNGEON and level.squares(Terrain.STAIRS_DOWN).bit_count() > 1:
            return level.depth
    return None


def _take(now: Outlook, way: Skill[int], stairs: int, reason: str) -> Decisions:
    yield from clear_the_way(now, stairs)
    if (path := paths.route(now.belief, stairs)) is not None:
        yield way.intent(path[-1] if path else now.here).because(reason)


def _dig(now: Outlook, digging: Decision) -> Decisions:
    tool = digging_tool(now)
    if tool and tool.kind and tool.kind.two_handed:
        for shield in (item for item in now.pack if item.worn and item.slot == "shield"):
            yield gear.remove.intent(shield.letter).insisting().because("digging takes both hands")
    yield digging


def _is_ready_to_dig(now: Outlook) -> bool:
    # The Mines end by level 13, so a shaft there is wasted.
    return (
        has_digging_tool(now)
        and now.level.branch != MINES
        and not now.status.polymorphed
        and now.status.experience >= now.settings["digging_experience"]
    )


def dig_away(now: Outlook) -> Decisions:
    """A hole leaves enemies behind, and Elbereth keeps them off meanwhile."""
    if not now.belief.threats(_IN_VIEW) or not _is_ready_to_dig(now) or now.belief.engulfed:
        return
    if not digging_spots(now.belief) >> now.here & 1 or not shelter_would_hold(now):
        return
    if now.belief.on_elbereth:
        if now.health >= now.settings["digging_health"] or is_shot_at(now):
            yield from _dig(now, dig.intent().insisting().because("a hole leaves enemies behind"))
    elif not now.adjacent or expected_harm(now) * now.settings["digging_rounds"] > now.status.hp:
        yield elbereth.intent().because("it keeps enemies off while the hero digs")


def dig_down(now: Outlook) -> Decisions:
    for wand in now.pack:
        usable = wand.name == "wand of digging" and wand.text not in now.belief.dud_wands
        if usable and now.level.branch != MINES and digging_spots(now.belief) >> now.here & 1:
            yield using.zap.intent(wand.letter, ">").because("a hole is the quickest way down")
    if not _is_ready_to_dig(now):
        return
    if now.reaches(spots := digging_spots(now.belief)):
        bare = spots >> now.here & 1 and not now.belief.on_elbereth and can_write(now)
        if bare and now.level.depth >= now.settings["wary_depth"]:
            yield elbereth.intent().because("it keeps enemies off while the hero digs")
        yield from _dig(now, dig.intent().because("a hole is the quickest way down"))
    elif not now.reaches(unknown(now.belief)) and now.reaches(digging_spots(now.belief, True)):
        yield from _dig(now, dig.intent().insisting().because("there is no dry place to dig"))


def tunnel(now: Outlook) -> Decisions:
    """Straight through the rock, to stairs that cannot be reached or to unseen parts."""
    if not has_digging_tool(now) or now.status.polymorphed:
        return
    level = now.level
    seen = grid.MAP & ~level.squares(Terrain.UNSEEN)
    stairs = level.squares(Terrain.STAIRS_UP) if level.branch == MINES else _ways_down(now)
    goals = stairs or paths.frontier(now.belief) or ~grid.around(grid.around(grid.around(seen)))
    solid = level.hard_rock | level.squares(Terrain.WATER, Terrain.LAVA) | grid.around(level.shops)
    ground = level.squares(*WALKABLE) & ~level.blocked
    path = grid.shortest_path(now.here, goals, grid.MAP & ~solid, doors=grid.MAP) or []
    for before, square in itertools.pairwise([now.here, *path]):
        if not ground >> square & 1 and not level.watched:
            reason = "only a tunnel leads on"
            if before == now.here:
                yield from _dig(now, dig.intent(grid.KEYS[square - before]).because(reason))
            else:
                yield travel.intent(before).because(reason)
            return


def leave_branch(now: Outlook) -> Decisions:
    level, fork = now.level, _fork_depth(now)
    if level.branch == MINES:
        # After a fall, the levels above are still to be combed, and are safer.
        came_by_stairs = level.squares(Terrain.STAIRS_UP) & grid.set_of(level.exits)
        wrong = not _wants_mines(now) or not came_by_stairs
    else:
        wrong = _wants_mines(now) and fork is not None and 0 < level.depth - fork <= 3
    if wrong:
        yield from _take(now, ascend, level.squares(Terrain.STAIRS_UP), "the better way is above")


def descend_when_ready(now: Outlook) -> Decisions:
    """A level is explored to its end while the hero is green, or the Mines may start on it."""
    level = now.level
    may_fork = level.branch == MAIN_DUNGEON and level.depth in _FORK_DEPTHS
    if _wants_mines(now) and (level.branch == MINES or (may_fork and _fork_depth(now) is None)):
        return
    if now.status.experience >= level.depth * now.settings["experience_per_depth"] + 1:
        yield from _take(now, descend, _ways_down(now), "the hero is ready for the next level")


def explore(now: Outlook) -> Decisions:
    known_way = now.reaches(_ways_down(now), paths.AWKWARD)
    if known_way and now.level.turns > now.settings["exploring_turns"]:
        return
    edge = unknown(now.belief)
    if now.reaches(edge, paths.AWKWARD if known_way else paths.DESPERATE):
        yield from clear_the_way(now, edge)
        # Peaceful dwarves interrupt nothing, so the strategist must look up often to notice one.
        turns = 3 if now.level.branch == MINES and _wants_mines(now) else 40
        yield exploring.explore.intent(turns).because("part of the level is unseen")


def move_on(now: Outlook) -> Decisions:
    yield from _take(now, descend, _ways_down(now), "nothing is left to do here")


def force_a_way(now: Outlook) -> Decisions:
    """When searching has not helped: a hole, a scroll, or the other stairs."""
    level = now.level
    holes = grid.set_of(square for square, color in level.traps.items() if color == _FALLS)
    if level.branch != MINES:
        yield from _take(now, travel, holes & ~(1 << now.here), "a hole is the only way down")
    if level.turns > now.settings["patience_with_searching"]:
        for item in now.pack:
            if item.group == "scroll" and item.name in ("", "scroll of teleportation"):
                yield using.read.intent(item.letter).because("it may teleport the hero to a way on")
        untried = level.squares(Terrain.STAIRS_DOWN) & ~grid.set_of(level.exits)
        if level.branch != MINES:
            yield from _take(now, descend, untried, "these stairs are the only way down")


def search(now: Outlook) -> Decisions:
    yield exploring.search.intent().because("no way on is known")
    yield exploring.search.intent(5).insisting().because("no place is worth searching")
