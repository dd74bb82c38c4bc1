"""Getting to stairs that are cut off, or not known."""

import itertools

from savescum.fair import guards, paths
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.combat import approach
from savescum.fair.skills.exploring import search
from savescum.fair.skills.stairs import dig, digging_spots
from savescum.fair.skills.using import read, zap
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import MINES, SOKOBAN, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_SPARE_MERIT = 30


def find_a_way(now: Outlook, stairs: int) -> Decisions:
    if now.level.branch == SOKOBAN:
        return
    if _may_dig(now):
        yield from _tunnel(now, stairs)
    if now.level.turns_searched > now.settings["patience_with_searching"]:
        yield from _force_a_way(now, may_fall=not stairs & now.level.squares(Terrain.STAIRS_UP))
    yield search.intent().because("no way on is known")


def _may_dig(now: Outlook) -> bool:
    settings, status = now.settings, now.status
    is_fit = now.health >= settings["digging_health"] and not status.polymorphed
    is_ready = status.experience >= settings["digging_experience"]
    return is_fit and is_ready and bool(now.having(*guards.DIGGING_TOOLS))


def _force_a_way(now: Outlook, *, may_fall: bool) -> Decisions:
    reason = "no other way leads on"
    if may_fall and (path := paths.route(now.belief, now.level.holes & ~(1 << now.here))):
        yield travel.intent(path[-1]).because(reason)
    if may_fall and digging_spots(now.belief) >> now.here & 1:
        for wand in now.having("wand of digging"):
            yield zap.intent(wand.letter, ">").because(reason)
        if _may_dig(now):
            yield dig.intent().because(reason)
    for item in now.pack:
        if item.group == "scroll" and item.name in ("", "scroll of teleportation"):
            yield read.intent(item.letter).because("it may teleport the hero to a way on")
    if not now.having(*guards.DIGGING_TOOLS):
        yield from rob_a_dwarf(now)


def _tunnel(now: Outlook, stairs: int) -> Decisions:
    """Straight through the rock."""
    level = now.level
    solid = level.hard_rock | level.squares(Terrain.WATER, Terrain.LAVA) | grid.around(level.shops)
    solid |= grid.around(level.notices) | level.locked * level.watched
    ground = level.squares(*WALKABLE) & ~level.blocked
    path = grid.shortest_path(now.here, stairs, grid.MAP & ~solid, doors=grid.MAP) or []
    # The watch minds only what it sees (dig.c: watch_dig).
    may_insist = not now.belief.creatures
    may_insist &= not any(map(guards.against_equipping, now.having(*guards.DIGGING_TOOLS)))
    for before, square in itertools.pairwise([now.here, *path]):
        if not ground >> square & 1 and (may_insist or not level.watched):
            way = dig.intent(grid.KEYS[square - before]).insisting(level.watched)
            yield (way if before == now.here else travel.intent(before)).because(
                "a tunnel leads on"
            )
            return


def seek_pickaxe(now: Outlook) -> Decisions:
    """Mazes and Medusa's island call for one, but no shop lets it in, so not before the town."""
    level = now.level
    if level.branch != MINES or level.watched or now.belief.merit < _SPARE_MERIT or now.threats:
        return
    if not now.having("pick-axe") and any(other.watched for other in now.belief.levels):
        yield from rob_a_dwarf(now)


def rob_a_dwarf(now: Outlook) -> Decisions:
    """Three dwarves in eight carry something to dig with (makemon.c: m_initweap)."""
    is_ready = now.status.experience >= now.settings["robbing_experience"] and now.health > 0.8
    peaceful = [c for c in now.belief.creatures if c.attitude == "peaceful"]
    if not is_ready or now.belief.merit < 0 or any(c.symbol == "@" for c in peaceful):
        return
    reason = "the dwarf may have a pick-axe"
    for dwarf in (c for c in peaceful if c.name == "dwarf"):
        if now.steps_to(grid.around(1 << dwarf.square)):
            yield approach.intent(dwarf.square).because(reason)
        # Onlookers may take its side (mon.c: setmangry).
        elif len(peaceful) - 1 <= now.settings["most_onlookers"]:
            is_adjacent = grid.distance(now.here, dwarf.square) == 1
            yield from [blow_at(now, dwarf).insisting().because(reason)] if is_adjacent else ()
