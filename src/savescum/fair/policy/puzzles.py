"""Sokoban: its boulders, whoever is in their way, and its prize."""

import functools
import re

from savescum.fair import paths
from savescum.fair.policy import journey, passage
from savescum.fair.policy.collecting import keyword
from savescum.fair.policy.fighting import throw_at
from savescum.fair.policy.obstacles import clear_the_way
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import step_along
from savescum.fair.skills.lifting import pickup
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.sokoban import floor_of, sokoban
from savescum.fair.skills.sokoban_losses import flood
from savescum.fair.skills.sokoban_solver import MOST_POSITIONS, GaveUpError, solve
from savescum.fair.skills.stairs import dig
from savescum.fair.skills.using import read, zap
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.level import SOKOBAN
from savescum.seeing.screen.symbols import Terrain

# They pass a boulder and leave it whole (zap.c: dobuzz). Each has the resistance that stops it.
_RAYS = {"wand of magic missile": "", "wand of cold": "cold", "wand of fire": "fire"}
_FIT_FOR_A_REBOUND = 70
_TRIES_BEFORE_FORCE, _TRIES_BEFORE_LEAVING = 5, 6
_SIGN_OF_LIFE = re.compile(r"cannot move it|(hits|misses) it")
_EARTH, _MOST_BOULDER_DAMAGE = "scroll of earth", 30
_PLACES_TO_WEIGH, _POSITIONS = 8, 1500


def solve_sokoban(now: Outlook) -> Decisions:
    level = now.level
    # Things may hide the holes until the skill has looked.
    is_open = level.traps or level.turns < 2
    if level.branch != SOKOBAN or not is_open:
        return
    if journey.is_unsolvable(level):
        yield from _add_boulders(now)
        return
    if journey.is_forsaken(level):
        return
    for boulder, target in level.pushes[:1]:
        yield from _make_way(now, boulder, target)
    if journey.lacks_missiles(now, level) and _failures(now) > _TRIES_BEFORE_LEAVING:
        return
    yield sokoban.intent().because("the way up leads past the holes")
    yield rest.intent(5).because("whoever is in the way may move")


def _add_boulders(now: Outlook) -> Decisions:
    """With one of the scrolls from the first level. It costs a point of luck for a while."""
    level, reason = now.level, "too few boulders are left"
    scrolls = sorted(now.having(_EARTH), key=lambda scroll: scroll.blessing == "cursed")
    if not scrolls or not journey.has_holes(level) or now.status.hp <= _MOST_BOULDER_DAMAGE:
        return
    holes = grid.set_of(level.traps) & ~level.pits
    floor = (floor_of(level) | holes) & ~level.pits
    reach = flood(1 << now.here, floor & ~(level.boulders | holes))
    spot = _place_for_boulders(floor, level.boulders & floor, holes, reach)
    # The short search misses solutions, and at a brink one hole is filled for sure.
    spot = spot or next(grid.members(reach & grid.beside(holes)), None)
    if spot and spot != now.here:
        yield travel.intent(spot).because(reason)
    elif spot and not now.is_watched:
        yield read.intent(scrolls[0].letter).because(reason)


@functools.lru_cache(maxsize=16)
def _place_for_boulders(floor: int, boulders: int, holes: int, reach: int) -> int | None:
    """They fall on the reader and all round (read.c: seffects)."""
    brinks = list(grid.members(reach & grid.beside(holes)))
    roomy = sorted(grid.members(reach), key=lambda at: -(grid.around(1 << at) & reach).bit_count())
    for spot in brinks + roomy[:_PLACES_TO_WEIGH]:
        fallen = grid.around(1 << spot) & floor
        if _is_solvable(floor, boulders | fallen & ~holes, holes & ~fallen, spot, _POSITIONS):
            return spot
    return None


@functools.lru_cache(maxsize=16)
def _is_solvable(floor: int, boulders: int, holes: int, hero: int, most: int) -> bool:
    """As far as a search of so many positions tells."""
    try:
        return solve(floor, boulders, holes, hero, most) is not None
    except GaveUpError:
        return False


def _failures(now: Outlook) -> int:
    return now.belief.setbacks.get(str(sokoban.intent()), (0, 0))[0]


def _make_way(now: Outlook, boulder: int, target: int) -> Decisions:
    behind, reason = 2 * boulder - target, "a creature stays behind the boulder"
    failures = _failures(now)
    if now.here != behind:
        yield from clear_the_way(now, 1 << behind) if failures else ()
    elif blocker := now.belief.creature_at(target):
        # The mark of an unseen creature outlasts it, and a missile may be lost down a hole.
        is_there = blocker.symbol != "I" or any(map(_SIGN_OF_LIFE.search, now.belief.messages))
        yield from throw_at(now, blocker, 0) if is_there and not blocker.is_friendly else ()
        if failures >= _TRIES_BEFORE_FORCE:
            may_zap = now.status.hp > _FIT_FOR_A_REBOUND and not blocker.is_friendly
            resisted = blocker.species.resists if blocker.species else ()
            rays = [name for name, resistance in _RAYS.items() if resistance not in resisted]
            for wand in now.having(*rays) if may_zap else ():
                yield zap.intent(wand.letter, grid.KEYS[target - boulder]).because(reason)
            ways = list(_break(now, boulder, reason))
            if ways and (now.having(_EARTH) or _can_spare(now, boulder)):
                yield from ways


def _can_spare(now: Outlook, boulder: int) -> bool:
    level, holes = now.level, grid.set_of(now.level.traps)
    floor = floor_of(level) | holes
    left = level.planned_boulders & floor & ~(1 << boulder)
    return _is_solvable(floor, left, holes, now.here, MOST_POSITIONS)


def uncover(now: Outlook, stairs: int) -> Decisions:
    """A boulder that was left over may lie on them, or before them."""
    level, reason = now.level, "a boulder bars the stairs"
    if not journey.has_holes(level):
        ends = level.boulders & grid.around(stairs)
        for boulder in grid.members(ends & grid.beside(1 << now.here)):
            yield from _break(now, boulder, reason)
        yield from step_along(now, paths.route(now.belief, grid.beside(ends)), reason)
    if not journey.has_holes(level) or stairs & level.squares(Terrain.STAIRS_DOWN):
        yield from passage.reach(now, stairs, reason)  # It pushes whatever is in the way.


def _break(now: Outlook, boulder: int, reason: str) -> Decisions:
    step = boulder - now.here
    direction = grid.KEYS[step]
    if passage.can_dig(now):
        yield dig.intent(direction).because(reason)
    in_line = [at for at in grid.members(now.level.boulders) if grid.line_step(boulder, at) == step]
    for wand in () if in_line else now.having("wand of striking"):
        yield zap.intent(wand.letter, direction).because(reason)


def seek_prize(now: Outlook) -> Decisions:
    """It is in one of three closets behind the zoo on Sokoban's top level (dat/sokoban.des)."""
    level = now.level
    if (closets := journey.closets(level)) and not journey.has_holes(level):
        yield from passage.reach(
            now, closets & ~level.visited, "the prize is in one of the closets"
        )


def take_prize(now: Outlook) -> Decisions:
    """Where its closet has lost the door, the Elbereth that is burned under it tells."""
    level = now.level
    burned = (now.belief.on_elbereth and level.branch == SOKOBAN) << now.here & ~level.own_writing
    if ((journey.closets(level) | burned) & ~level.spurned) >> now.here & 1:
        for item in (item for item in now.belief.underfoot if item.group in ("amulet", "tool")):
            yield pickup.intent(None, keyword(item)).insisting().because("it is the prize")
