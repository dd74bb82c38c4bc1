"""Taking the Bell, the Candelabrum, the Book or the Amulet from whoever has it."""

from savescum.fair import paths
from savescum.fair.policy import floating, odds, passage, routes
from savescum.fair.policy.collecting import keyword
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills.exploring import survey
from savescum.fair.skills.lifting import pickup
from savescum.fair.skills.stairs import quit_
from savescum.seeing import deeds, grid
from savescum.seeing.atlas import WIZARDS, plan_of
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import TOWER, Level
from savescum.seeing.screen.symbols import Terrain

_WATCH_TURNS = 120
_FLIGHTS_FLED = 2
_LONGEST_HUNT, _LONGEST_IN_THE_TOWER = 2000, 700  # turns on the keeper's level
_LONGEST_WITH_THE_WIZARD = 2800  # on all three levels of his tower
_NEAR, _FIT_TO_BEAR_BLOWS = 4, 0.65
_MASTERS_TURNS, _FARTHEST_STAIRS = 15, 40


def stolen(now: Outlook) -> str | None:
    wanted = (deeds.AMULET,) if deeds.INVOKED in now.belief.deeds else deeds.RELICS
    had = (name for name in wanted if deeds.held(name) in now.belief.deeds)
    return next((name for name in had if not now.having(name)), None)


def track_down(now: Outlook, relic: str, keeper: str, den: Level) -> Decisions:
    """A keeper who is hurt may leave by the stairs (muse.c: find_defensive)."""
    lair, reason = plan_of(now.belief, den).post_of(keeper), f"{keeper} has the {relic}"
    if _is_hunt_in_vain(now, den):
        yield quit_.intent().because(f"the {relic} is lost")
    near = [
        level
        for level in now.belief.levels
        if level.branch == den.branch and abs(level.floor - den.floor) <= _FLIGHTS_FLED
    ]
    if plan_of(now.belief, den).name in WIZARDS:
        near = [level for level in near if level.floor >= den.floor]
    if den.branch == TOWER and (entrance := routes.entrance_to(now, TOWER)):
        near.append(entrance[0])  # The tower is too small for him to heal in.
    trail = max(near, key=lambda level: (shows(level, relic), level.master_seen))
    if not (shows(trail, relic) or now.since(trail.master_seen) < _WATCH_TURNS):
        has_fled = not lair & ~den.visited
        trail = _next_to_search(now, near) if has_fled else den
    if trail.key == now.level.key:
        yield from fetch(now, relic, lair if trail is den else 0)
    elif den.branch == TOWER and now.level.branch != TOWER:
        yield from routes.into_the_tower(now, reason)
    else:
        is_below = trail.branch != den.branch or trail.floor > now.level.floor
        yield from (routes.go_down if is_below else routes.go_up)(now, reason)


def _is_hunt_in_vain(now: Outlook, den: Level) -> bool:
    if plan_of(now.belief, den).name not in WIZARDS:
        return den.turns > (_LONGEST_IN_THE_TOWER if den.branch == TOWER else _LONGEST_HUNT)
    # The turns in the maze round the Wizard's tower are no part of it.
    outside = (it for it in now.belief.levels if plan_of(now.belief, it).name not in WIZARDS)
    return now.since(max(level.left_on for level in outside)) > _LONGEST_WITH_THE_WIZARD


def _next_to_search(now: Outlook, levels: list[Level]) -> Level:
    """This one for a while, and then the one that was left longest ago."""
    arrival = max((level.left_on for level in now.belief.other_levels.values()), default=0)
    others = [level for level in levels if level.key != now.level.key]
    is_searching = len(others) < len(levels) and now.since(arrival) < _WATCH_TURNS
    return now.level if is_searching or not others else min(others, key=lambda it: it.left_on)


def shows(level: Level, relic: str) -> bool:
    return any(parse_item(text).name == relic for pile in level.piles.values() for text in pile)


def fetch(now: Outlook, relic: str, lair: int = 0) -> Decisions:
    level, reason = now.level, f"the {relic} is on this level"
    for square, pile in level.piles.items():
        for item in (item for item in map(parse_item, pile) if item.name == relic):
            if square == now.here:
                yield from floating.alight(now)
                yield pickup.intent(None, keyword(item)).insisting().because(reason)
            yield from passage.reach(now, 1 << square, reason)
    heaps = grid.set_of(level.objects) & ~level.sifted & ~grid.set_of(level.traps)
    if heaps >> now.here & 1:
        yield survey.intent().because(reason)
    if (now.steps_to(heaps) or _NEAR) < _NEAR:
        yield from passage.reach(now, heaps, reason)
    keepers = (c for c in now.belief.creatures if c.is_master and not c.is_friendly)
    yield from passage.reach(now, grid.set_of(c.square for c in keepers), reason)
    yield from passage.reach(now, lair & ~level.visited, reason)
    if lair & ~level.visited and level.master_seen < 0:
        yield from passage.scout(now, reason)  # Some lairs have gaps in their walls, by chance.
    if now.status.turn // _WATCH_TURNS % 2:
        yield from passage.reach(now, heaps, reason)
    yield from passage.reach(now, _refuge(level), reason)
    yield wait(f"whoever has the {relic} will come", 5)


def _refuge(level: Level) -> int:
    """Where a master who is hurt goes to heal (wizard.c: tactics, choose_stairs)."""
    return level.squares(Terrain.STAIRS_DOWN if level.branch == TOWER else Terrain.STAIRS_UP)


def is_master_about(now: Outlook) -> bool:
    """One who was seen just now, and cannot have been killed since."""
    seen = now.level.master_seen
    if not 0 <= now.since(seen) < _MASTERS_TURNS or now.is_hurried:
        return False
    is_in_view = any(c.is_master and not c.is_friendly for c in now.belief.creatures)
    return is_in_view or now.belief.last_kill < seen


def has_cornered_a_master(now: Outlook) -> bool:
    return bool(_refuge(now.level) >> now.here & 1) and is_master_about(now)


def cut_off(now: Outlook) -> Decisions:
    """One who cannot take the stairs can neither escape nor heal."""
    level, reason = now.level, "a master is best met on the stairs"
    if not is_master_about(now):
        return
    if now.is_held or now.status.conditions & {"Conf", "Stun"} or now.health < 0.5:
        return
    if any(c.is_master and level.lurkers >> c.square & 1 for c in now.belief.creatures):
        return  # He waits until he sees the hero (monmove.c: dochug).
    calm, refuge = now.since(now.belief.last_attacked), _refuge(level)
    if refuge >> now.here & 1:
        yield from [wait(reason)] if not now.adjacent and calm < _WATCH_TURNS else ()
        return
    steps = now.steps_to(grid.around(refuge))
    if steps is None or steps > _FARTHEST_STAIRS or calm >= _MASTERS_TURNS:
        return
    # A blow would only send him there first (wizard.c: strategy).
    others = [c for c in now.adjacent if not c.is_master]
    for enemy in sorted(others, key=lambda c: -odds.urgency(now, c)):
        yield blow_at(now, enemy).because(f"the {enemy.name} is adjacent")
    if not others:
        yield from step_along(now, paths.route(now.belief, refuge, paths.EASY), reason)
        yield from [wait(reason)] if now.adjacent and now.health > _FIT_TO_BEAR_BLOWS else ()
