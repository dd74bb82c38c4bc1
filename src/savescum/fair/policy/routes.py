"""From any level to any other."""

from savescum.fair import guards, paths
from savescum.fair.policy import floating, passage
from savescum.fair.policy.flight import await_full_health
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import wait
from savescum.fair.skills.exploring import search, survey
from savescum.fair.skills.stairs import ascend, descend, dig, digging_spots, enter
from savescum.fair.skills.using import zap
from savescum.seeing import atlas, grid
from savescum.seeing.level import (
    GEHENNOM,
    MAIN_DUNGEON,
    MINES,
    QUEST,
    SOKOBAN,
    TOWER,
    WALKABLE,
    Level,
)
from savescum.seeing.screen.symbols import Terrain

TRUNK = (MAIN_DUNGEON, GEHENNOM)
BOTTOM = 99
_TURNS_BEFORE_TUNNELING, _TURNS_IN_A_MAZE = 300, 1500


def toward(now: Outlook, depth: int, reason: str) -> Decisions:
    """A level of the main dungeon or Gehennom, which count as one, outside the Wizard's tower."""
    level = now.level
    if is_in_wizards_tower(now):
        yield from (go_through if level.portals else go_down)(now, reason)
    elif level.branch in TRUNK:
        if depth != level.depth:
            yield from (go_down if depth > level.depth else go_up)(now, reason)
    elif level.branch in (SOKOBAN, TOWER):
        yield from go_down(now, reason)
    elif level.branch == MINES or (level.branch == QUEST and level.floor > 1):
        yield from go_up(now, reason)
    else:
        yield from go_through(now, reason)


def is_at(now: Outlook, depth: int) -> bool:
    level = now.level
    return level.branch in TRUNK and level.depth == depth and not is_in_wizards_tower(now)


def is_in_wizards_tower(now: Outlook) -> bool:
    return now.plan.name in atlas.WIZARDS and bool(atlas.wizards_tower() >> now.here & 1)


def entrance_to(now: Outlook, branch: str) -> tuple[Level, int] | None:
    """The level and square from which the hero has gone there."""
    for level in now.belief.levels:
        for square, key in level.exits.items():
            if level.branch in TRUNK and key.startswith(branch):
                return level, square
    return None


def into_the_tower(now: Outlook, reason: str) -> Decisions:
    """Vlad's, if its stairs are known."""
    if not (entrance := entrance_to(now, TOWER)):
        return
    if is_at(now, entrance[0].depth):
        yield from take(now, 1 << entrance[1], reason, up=True)
    else:
        yield from toward(now, entrance[0].depth, reason)


def go_through(now: Outlook, reason: str) -> Decisions:
    yield from step_into(now, now.level.portals, reason)


def step_into(now: Outlook, traps: int, reason: str) -> Decisions:
    path = [now.here] if traps >> now.here & 1 else passage.way_to(now, traps) or []
    if len(path) == 1 and not now.belief.creature_at(path[0]):
        yield from _gather_strength(now)
        yield enter.intent(path[0]).because(reason)
    yield from passage.reach(now, traps, reason)


def _gather_strength(now: Outlook) -> Decisions:
    is_calm = not now.threats and now.hunger < 2
    if is_calm and now.health < now.settings["rested_health"]:
        yield wait("what lies beyond is best met in health", 10)


def go_up(now: Outlook, reason: str) -> Decisions:
    stairs = now.level.squares(Terrain.STAIRS_UP) | now.plan.stairs_up
    if now.belief.display.on_rogue_level:  # Both are drawn alike.
        stairs = stairs or now.level.squares(Terrain.STAIRS_DOWN) & ~grid.set_of(now.level.exits)
    yield from _take_or_find(now, stairs, reason, up=True)


def go_down(now: Outlook, reason: str) -> Decisions:
    plan = now.plan
    if plan.name == "castle":
        doors = plan.trap_doors
        yield from floating.alight(now) if grid.around(doors) >> now.here & 1 else ()
        yield from step_into(now, doors, reason)
        return
    is_passed = now.reaches(now.level.squares(Terrain.STAIRS_DOWN) & now.level.visited)
    if plan.name in atlas.MEDUSAS and not is_passed:
        yield from _dig_down(now, "a hole leads past Medusa")
        if not can_pass_medusa(now):
            return
    elif _is_in_the_mazes(now) and not (now.belief.wishes or is_passed):
        yield from _dig_down(now, "a maze may hold a minotaur")
    stairs = now.level.squares(Terrain.STAIRS_DOWN) | plan.stairs_down
    is_lost = not stairs and now.level.turns > _TURNS_IN_A_MAZE and not now.level.undiggable
    if is_lost and now.level.branch == GEHENNOM:
        yield from _dig_down(now, "the stairs are not to be found")
    yield from _take_or_find(now, stairs, reason, up=False)


def _is_in_the_mazes(now: Outlook) -> bool:
    """Those between Medusa and the Castle, which is the one with water and a hard floor."""
    island, level = now.level_named(*atlas.MEDUSAS), now.level
    is_below = bool(island and level.branch == MAIN_DUNGEON and level.depth > island.depth)
    return is_below and not (level.undiggable or level.squares(Terrain.WATER))


def can_pass_medusa(now: Outlook) -> bool:
    return bool(floating.ring_to_float(now)) and guards.wears(now.belief, "reflection")


def _dig_down(now: Outlook, reason: str) -> Decisions:
    if not (passage.can_dig(now) or now.having("wand of digging")):
        return
    spots = digging_spots(now.belief, wet_too=True)
    # If the hole floods, there must be land to crawl to (trap.c: drown).
    spots &= grid.beside(now.level.squares(*WALKABLE) & ~now.level.boulders)
    spots = _driest(now, spots & now.reachable(paths.EASY) or spots)
    if not spots >> now.here & 1:
        yield from passage.reach(now, spots, reason)
        return
    yield from floating.alight(now)
    for wand in now.having("wand of digging"):
        yield zap.intent(wand.letter, ">").because(reason)
    if passage.can_dig(now):
        yield dig.intent().insisting(not digging_spots(now.belief) & spots).because(reason)


def _driest(now: Outlook, spots: int) -> int:
    """Each square of water beside a hole makes it likelier to flood (dig.c: fillholetyp)."""
    water = now.level.squares(Terrain.WATER)
    if dry := spots & ~grid.around(water):
        return dry
    wetness = {at: (grid.around(1 << at) & water).bit_count() for at in grid.members(spots)}
    least = min(wetness.values(), default=0)
    return grid.set_of(at for at, count in wetness.items() if count == least)


def _take_or_find(now: Outlook, stairs: int, reason: str, *, up: bool) -> Decisions:
    level = now.level
    same = TRUNK if level.branch in TRUNK else (level.branch, *TRUNK)
    stairs &= ~grid.set_of(at for at, key in level.exits.items() if not key.startswith(same))
    if now.plan.name in atlas.WIZARDS:
        tower = atlas.wizards_tower()
        stairs &= tower if is_in_wizards_tower(now) else ~tower
    if passage.way_to(now, stairs) is None:
        yield from look_for_a_way(now, f"the stairs {'up' if up else 'down'} are yet to be found")
    else:
        yield from take(now, stairs & grid.set_of(level.exits) or stairs, reason, up=up)


def take(now: Outlook, stairs: int, reason: str, *, up: bool) -> Decisions:
    if not stairs >> now.here & 1:
        yield from passage.reach(now, stairs, reason)
        return
    if now.level.terrain[now.here] != (Terrain.STAIRS_UP if up else Terrain.STAIRS_DOWN):
        yield survey.intent().because("the stairs lie under something")
    yield from await_full_health(now, now.here)
    yield from _gather_strength(now)
    yield from () if up else floating.alight(now)
    yield (ascend if up else descend).intent(now.here).insisting().because(reason)


def look_for_a_way(now: Outlook, reason: str) -> Decisions:
    yield from passage.scout(now, reason)
    if now.level.branch == GEHENNOM or now.level.turns_searched > _TURNS_BEFORE_TUNNELING:
        yield from passage.tunnel(now, reason)
    yield search.intent().because(reason)
