"""Gehennom: the Candelabrum, the vibrating square, the Book and the Amulet, in that order."""

import re

from savescum.fair import paths
from savescum.fair.policy import floating, passage, relics, routes
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.containers import loot
from savescum.fair.skills.rites import invoke
from savescum.fair.skills.stairs import quit_
from savescum.fair.skills.using import apply
from savescum.seeing import atlas, deeds, grid
from savescum.seeing.level import GEHENNOM, TOWER, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

CANDLES = ("wax candle", "tallow candle")
_CANDLES_NEEDED = 7
# Counted from the Valley, which is 1 (dat/dungeon.def).
_TOWER_FLOORS, _SHALLOWEST_BOTTOM = range(9, 14), 19
_DECOY_FLOORS = range(1, 5)  # above the vibrating square
_DECOY_CENTRE = (4, 4)
_NICHES = ((3, 1), (3, 9), (7, 1), (7, 9), (11, 1), (11, 9))  # dat/tower.des
_TURNS_TO_SCOUT, _TURNS_FOR_ORCUS, _TURNS_UNSEEN = 2500, 1700, 100


def pursue(now: Outlook) -> Decisions:
    floors = {level.depth: level for level in now.belief.levels if level.branch == GEHENNOM}
    bottom = next((depth for depth, level in floors.items() if level.vibrating), None)
    if not floors:
        yield from routes.toward(now, routes.BOTTOM, "Gehennom lies below")
    elif den := _orcus_den(now):
        yield from _hunt_orcus(now, den)
    elif _candles_attached(now) < _CANDLES_NEEDED and deeds.INVOKED not in now.belief.deeds:
        yield from _fetch_candelabrum(now, floors)
    elif bottom is None:
        yield from _find_bottom(now, min(floors))
    elif deeds.INVOKED in now.belief.deeds:
        if now.plan.name == "sanctum":
            yield from relics.fetch(now, deeds.AMULET, now.plan.altars)
        yield from routes.toward(now, bottom + 1, "the Amulet is in the Sanctum")
    elif not now.having(deeds.BOOK):
        yield from _fetch_book(now, floors, bottom)
    elif not routes.is_at(now, bottom):
        yield from routes.toward(now, bottom, "the Sanctum opens from the vibrating square")
    elif not now.level.vibrating >> now.here & 1:
        yield from passage.reach(now, now.level.vibrating, "the Sanctum opens there")
    elif now.having(deeds.BELL) and not now.status.conditions & {"Blind", "Conf", "Stun"}:
        yield invoke.intent().because("the three relics open the Sanctum")


def _orcus_den(now: Outlook) -> Level | None:
    """He has a wand of death (makemon.c: m_initweap), and would lie in wait for the Amulet."""
    den = now.level_named("orcus")
    if not den or now.is_hurried or deeds.slew("Orcus") in now.belief.deeds:
        return None
    # He may have died unseen.
    is_gone = den.master_seen > 0 and now.since(den.master_seen) > _TURNS_UNSEEN
    if is_gone and any(wand.name == "wand of death" for wand in now.pack):
        return None
    above = (it for it in now.belief.levels if it.branch == GEHENNOM and it.depth == den.depth - 1)
    turns = den.turns + sum(level.turns for level in above) // 2
    return den if turns < _TURNS_FOR_ORCUS else None


def _hunt_orcus(now: Outlook, den: Level) -> Decisions:
    if now.level.branch == GEHENNOM and abs(now.level.depth - den.depth) <= 2:
        yield from relics.track_down(now, "wand of death", "Orcus", den)
    else:
        yield from routes.toward(now, den.depth, "Orcus has a wand of death")


def _candles_attached(now: Outlook) -> int:
    counts = (re.search(r"\((\d) candle", item.text) for item in now.having(deeds.CANDELABRUM))
    return next((int(count[1]) for count in counts if count), 0)


def _fetch_candelabrum(now: Outlook, floors: dict[int, Level]) -> Decisions:
    reason = "Vlad has the Candelabrum"
    for candle in now.having(*CANDLES) if now.having(deeds.CANDELABRUM) else ():
        yield apply.intent(candle.letter).because("the Candelabrum needs seven")
    den = now.level_named("tower1")
    if den and not now.having(deeds.CANDELABRUM):
        yield from relics.track_down(now, deeds.CANDELABRUM, "Vlad the Impaler", den)
    elif now.plan.name == "tower1":
        yield from _fetch_candles(now)
    elif now.level.branch == TOWER:
        yield from routes.go_up(now, reason)
    elif routes.entrance_to(now, TOWER):
        yield from routes.into_the_tower(now, reason)
    else:
        yield from _find_tower(now, floors)


def _fetch_candles(now: Outlook) -> Decisions:
    reason = "two of the chests hold candles"
    niches = grid.set_of(now.plan.at(*niche) for niche in _NICHES)
    # A giant may have carried one off.
    moved = (at for at, pile in now.level.piles.items() if any("chest" in text for text in pile))
    niches = (niches | grid.set_of(moved)) & ~now.level.looted
    if not niches:
        yield quit_.intent().because("there are not candles enough")
    if niches >> now.here & 1:
        yield from floating.alight(now)
        yield loot.intent(None, "candle").insisting().because(reason)
    yield from passage.reach(now, niches, reason)


def _find_tower(now: Outlook, floors: dict[int, Level]) -> Decisions:
    def effort(depth: int) -> int:
        level = floors.get(depth)
        if not level or _untaken_stairs_up(level):
            return 0
        is_scouted = not paths.edge_of(level, level.squares(*WALKABLE))
        return level.turns // _TURNS_TO_SCOUT + is_scouted

    reason = "second stairs up lead to Vlad's Tower"
    depth = min((min(floors) - 1 + floor for floor in _TOWER_FLOORS), key=effort)
    if not routes.is_at(now, depth):
        yield from routes.toward(now, depth, reason)
        return
    yield from routes.take(now, _untaken_stairs_up(now.level), reason, up=True)
    yield from routes.look_for_a_way(now, reason)


def _untaken_stairs_up(level: Level) -> int:
    return level.squares(Terrain.STAIRS_UP) & ~grid.set_of(level.exits)


def _find_bottom(now: Outlook, valley: int) -> Decisions:
    level, reason = now.level, "the vibrating square is on the last level"
    may_be_last = level.branch == GEHENNOM and level.depth - valley + 1 >= _SHALLOWEST_BOTTOM
    if may_be_last and not level.squares(Terrain.STAIRS_DOWN):
        yield from passage.scout(now, reason)
        yield from passage.sweep(now, grid.MAP, reason)
    yield from routes.toward(now, routes.BOTTOM, reason)


def _fetch_book(now: Outlook, floors: dict[int, Level], bottom: int) -> Decisions:
    reason = "the Wizard has the Book"
    if routes.is_in_wizards_tower(now):
        if den := now.level_named("wizard1"):
            yield from relics.track_down(now, deeds.BOOK, "Wizard of Yendor", den)
        else:
            yield from routes.go_up(now, reason)
        return
    decoy = atlas.plan_named("fakewiz1")
    centre = 1 << decoy.at(*_DECOY_CENTRE)

    def may_have_portal(depth: int) -> bool:
        if not (level := floors.get(depth)) or level.portals & centre:
            return True
        is_dry = decoy.liquid & level.squares(Terrain.FLOOR, Terrain.WALL)
        is_other = atlas.plan_of(now.belief, level).undiggable or is_dry.bit_count() > 2
        return not (is_other or level.visited & centre)

    known = (depth for depth, level in floors.items() if level.portals & centre)
    depths = filter(may_have_portal, (bottom - floor for floor in _DECOY_FLOORS))
    if (depth := next(known, None) or next(depths, None)) is None:
        return
    if routes.is_at(now, depth):
        yield from routes.step_into(now, centre, "a portal in a moat leads to the Wizard's tower")
    yield from routes.toward(now, depth, reason)
