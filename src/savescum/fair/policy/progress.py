"""Where to go next."""

import itertools
import zlib

from savescum.fair import guards, paths
from savescum.fair.policy import journey
from savescum.fair.policy.fighting import clear_the_way
from savescum.fair.policy.meals import larder
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills import exploring, using
from savescum.fair.skills.combat import line_of_fire, shoot
from savescum.fair.skills.exploring import unknown
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.sokoban import sokoban
from savescum.fair.skills.stairs import ascend, descend, dig, digging_spots
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import MAIN_DUNGEON, MINES, SOKOBAN, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_FALLS = 3  # the colour of holes and trap doors
_WATCH_TURNS = 200


def _take(now: Outlook, stairs: int, reason: str) -> Decisions:
    yield from clear_the_way(now, stairs)
    if (path := paths.route(now.belief, stairs)) is not None:
        square = path[-1] if path else now.here
        way = ascend if now.level.terrain[square] == Terrain.STAIRS_UP else descend
        is_solitary = now.status.experience >= now.settings["solitary_experience"]
        pets = (c for c in now.belief.creatures if c.attitude == "tame")
        if is_solitary and path:
            yield travel.intent(square).because(reason)
        elif is_solitary and any(grid.distance(now.here, pet.square) == 1 for pet in pets):
            if now.status.turn % 20 and not now.threats:
                yield rest.intent(1).because(
                    "a pet takes the kills and corpses that the hero needs"
                )
        yield way.intent(square).insisting(is_solitary and not path).because(reason)


def _fitness(now: Outlook) -> float:
    """The strength, and more once waiting has gone on too long or no prayer will feed the hero."""
    due = now.status.turn / now.settings["patience_with_waiting"]
    impatience = max(0, due - now.belief.result.experience - 1)
    is_forsaken = now.belief.god_is_angry and larder(now) < now.settings["food_reserve"]
    return journey.strength(now) + impatience + 2 * is_forsaken


def climb_back(now: Outlook) -> Decisions:
    """From a level that the hero fell to, or is not yet fit for."""
    level = now.level
    if journey.need_for(now, level.branch, level.depth) > _fitness(now) + 0.75:
        yield from _take(now, _ways_back(now), "this level is too dangerous")


def _ways_back(now: Outlook) -> int:
    level = now.level
    if level.branch == SOKOBAN:
        return level.squares(Terrain.STAIRS_DOWN)
    onward = grid.set_of(at for at, key in level.exits.items() if key.startswith(SOKOBAN))
    up = level.squares(Terrain.STAIRS_UP) & ~onward
    return up & grid.set_of(level.exits) or up if level.depth > 1 else 0


def solve_sokoban(now: Outlook) -> Decisions:
    level = now.level
    if level.branch != SOKOBAN or level.forsaken or not (level.traps or level.turns < 2):
        return
    if level.pushes and (blocker := now.belief.creature_at(level.pushes[0][1])):
        if not blocker.is_friendly and line_of_fire(now.belief, blocker.square):
            for missile in now.packing.missiles[:1]:
                yield shoot.intent(blocker.square, missile.letter).because(
                    "it holds a boulder back"
                )
    yield sokoban.intent().because("the way up leads past the holes")


def explore(now: Outlook) -> Decisions:
    level = now.level
    known_way = now.reaches(level.squares(Terrain.STAIRS_DOWN), paths.AWKWARD)
    edge = unknown(now.belief)
    if known_way and (level.haunted or level.turns > now.settings["exploring_turns"]):
        return
    if now.reaches(edge, paths.AWKWARD if known_way else paths.DESPERATE):
        yield from clear_the_way(now, edge)
        yield exploring.explore.intent(15).because("part of the level is unseen")


def move_on(now: Outlook) -> Decisions:
    fitness, agenda = _fitness(now), journey.agenda(now)
    for errand, stairs in agenda:
        if errand.need > fitness:
            continue
        if stairs:
            yield from _take(now, stairs, f"the way on is from {errand.level.key}")
        if not now.reaches(stairs):
            yield from _find_a_way(now, stairs)
    if now.level.branch == SOKOBAN:
        yield from _take(now, now.level.squares(Terrain.STAIRS_DOWN), "nothing is left to do here")
    elif journey.need_for(now, now.level.branch, now.level.depth) > fitness + 0.75 or not agenda:
        up = _ways_back(now)
        yield from (
            _take(now, up, "the hero fell past levels") if now.reaches(up) else _find_a_way(now, up)
        )


def _find_a_way(now: Outlook, stairs: int) -> Decisions:
    """To stairs that are cut off, or not known."""
    level = now.level
    if level.branch == SOKOBAN:
        return
    yield from _tunnel(now, stairs)
    if level.turns_searched > now.settings["patience_with_searching"]:
        holes = grid.set_of(square for square, color in level.traps.items() if color == _FALLS)
        if path := paths.route(now.belief, holes & ~(1 << now.here)):
            yield travel.intent(path[-1]).because("a hole is the only way down")
        if digging_spots(now.belief) >> now.here & 1:
            for wand in now.having("wand of digging"):
                yield using.zap.intent(wand.letter, ">").because("no other way leads on")
            if now.having("pick-axe"):
                yield dig.intent().because("no other way leads on")
        for item in now.pack:
            if item.group == "scroll" and item.name in ("", "scroll of teleportation"):
                yield using.read.intent(item.letter).because("it may teleport the hero to a way on")
    yield exploring.search.intent().because("no way on is known")


def _tunnel(now: Outlook, stairs: int) -> Decisions:
    """Straight through the rock."""
    level = now.level
    if not stairs or not now.having(*guards.DIGGING_TOOLS) or now.status.polymorphed:
        return
    solid = level.hard_rock | level.squares(Terrain.WATER, Terrain.LAVA) | grid.around(level.shops)
    ground = level.squares(*WALKABLE) & ~level.blocked
    path = grid.shortest_path(now.here, stairs, grid.MAP & ~solid, doors=grid.MAP) or []
    for before, square in itertools.pairwise([now.here, *path]):
        if not ground >> square & 1 and not level.watched:
            reason = "only a tunnel leads on"
            if before == now.here:
                yield dig.intent(grid.KEYS[square - before]).because(reason)
            else:
                yield travel.intent(before).because(reason)
            return


def _leave_nymph(now: Outlook) -> Decisions:
    """She would come back until the pack is empty."""
    ways = journey.ways_from_here(now)
    quiet = [
        level
        for level in now.belief.levels
        if level.key in ways
        and level.branch == MAIN_DUNGEON
        and not level.haunted
        and journey.need_for(now, level.branch, level.depth) <= _fitness(now)
    ]
    if quiet:
        refuge = max(quiet, key=lambda level: level.depth)
        yield from _take(now, ways[refuge.key][1], "a nymph haunts this level")


def patrol(now: Outlook) -> Decisions:
    """Until the hero is fit to go on: look for hidden rooms, then keep watch in each room in turn."""
    level, reason = now.level, "the hero is not yet fit to go on"
    if (level.branch == MINES and now.belief.race not in ("dwarven", "gnomish")) or level.watched:
        for errand, stairs in journey.agenda(now):
            if errand.level.branch != MINES:
                yield from _take(now, stairs, "the main dungeon is a safer place to wait")
    if level.haunted and not any(e.need <= _fitness(now) for e, _ in journey.agenda(now)):
        yield from _leave_nymph(now)
    is_sparse = level.squares(*WALKABLE).bit_count() < 330
    if level.branch != MINES and level.turns_searched < (600 if is_sparse else 150):
        yield exploring.search.intent().because("there may be hidden rooms")
    watch = now.status.turn // _WATCH_TURNS
    posts = level.squares(Terrain.FLOOR) & level.visited & ~grid.around(level.shops)
    posts &= ~(grid.beside(level.squares(Terrain.CORRIDOR)) | grid.set_of(level.traps))
    if posts and now.status.turn % _WATCH_TURNS < _WATCH_TURNS // 2:
        post = min(
            grid.members(posts), key=lambda at: zlib.crc32(b"%d" % (at * 7919 ^ watch * 104729))
        )
        if grid.distance(now.here, post) > 3 and now.reaches(1 << post, paths.EASY):
            yield travel.intent(post).because(reason)
    yield rest.intent(40).because(reason)
