"""Where to stand: out of the lines of fire, where few can strike at once."""

import itertools

from savescum.fair import paths
from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    SHOOTING_RANGE,
    attackers,
    coming,
    is_cheap_to_clear,
    is_shot_at,
    is_stalked,
    prowlers,
    shelter_would_hold,
    shoots_poison,
)
from savescum.fair.policy.flight import can_run, exits, is_on_stairs, last_known, leave_by_stairs
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import get_on_elbereth, step_along, wait
from savescum.nethack.monsters import NORMAL_SPEED
from savescum.seeing import grid
from savescum.seeing.level import OPAQUE, UNWALKABLE, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_FARTHEST = 25
# What counts against a square, in steps that are worth taking to avoid it.
_PER_NEIGHBOUR, _PER_LINE_SQUARE, _PER_ARCHER = 3, 0.5, 25
_CROWD = 4
_CLOSE_BY, _LONGEST_WATCH = 3, 150  # steps, and turns
_NARROW = 7 * _PER_NEIGHBOUR


def _exposure(now: Outlook, square: int, archers: int) -> float:
    terrain, exposure = now.level.terrain, 0.0
    for step in grid.KEYS:
        for length in range(1, SHOOTING_RANGE + 1):
            at = square + step * length
            if not 0 <= at < grid.END or terrain[at] in OPAQUE:
                break
            is_shut_out = terrain[square] == Terrain.OPEN_DOOR and step not in grid.STRAIGHT
            exposure += _PER_LINE_SQUARE if length > 1 or is_shut_out else _PER_NEIGHBOUR
            exposure += _PER_ARCHER * (length > 1 and archers >> at & 1)
    return exposure


def _way_to_cover(now: Outlook, farthest: int, *, may_leave: bool) -> list[int] | None:
    """To the best square that can be reached without passing an enemy. None if that is here."""
    belief, level = now.belief, now.level
    enemies = last_known(now)
    archers = enemies if is_shot_at(now) or _fears_arrows(now) else 0
    unfit = grid.around(enemies) | level.squares(Terrain.CLOSED_DOOR) | level.shops
    free, corners = next(paths.passable(belief)) & ~unfit, paths.corners(belief)
    stairs = exits(now) if may_leave else 0
    open_ground = ~level.squares(*UNWALKABLE)
    # Nothing in the middle of a room is worth weighing.
    narrow = grid.around(grid.MAP & ~open_ground) & level.visited | stairs
    narrow &= ~level.squares(Terrain.ALTAR, Terrain.FOUNTAIN, Terrain.GRAVE)  # They take no word.
    raked = grid.around(grid.around(level.shot_on)) if is_shot_at(now) else 0
    if stairs >> now.here & 1 and not archers:
        return None
    best = now.here
    least = _exposure(now, best, archers) + _PER_ARCHER * (raked >> best & 1) - 2
    for steps, ring in enumerate(grid.rings(now.here, free, *corners)):
        if steps > farthest or steps > least:
            break
        for square in grid.members(ring & narrow if steps else 0):
            cost = steps + (0 if stairs >> square & 1 else _exposure(now, square, archers))
            cost += _PER_ARCHER * ((raked & ~stairs) >> square & 1)
            if cost < least:
                best, least = square, cost
    return grid.shortest_path(now.here, 1 << best, free, *corners) or None


def _fears_arrows(now: Outlook) -> bool:
    return any(shoots_poison(now, c) for c in now.belief.threats(SHOOTING_RANGE))


def retreat(now: Outlook) -> Decisions:
    """From what Elbereth does not stop."""
    belief = now.belief
    is_poisoned = is_shot_at(now) and not now.adjacent and _fears_arrows(now)
    is_hurt = now.health < now.settings["resting_health"]
    if not (is_hurt or is_poisoned):
        return
    if not (is_shot_at(now) or (attackers(now) and not shelter_would_hold(now))):
        return
    if belief.threats(SHOOTING_RANGE) and is_cheap_to_clear(now, 2 * belief.last_wound):
        return
    # A master would follow, and be lost sight of.
    if is_hurt and not any(c.is_master for c in now.threats):
        yield from leave_by_stairs(now)
    if not can_run(now) or (now.adjacent and shelter_would_hold(now)):
        return
    is_surrounded = now.level.enemies.bit_count() > 2 and belief.last_wound * 2.5 < now.status.hp
    held_off = [c for c in belief.threats(3) + prowlers(now) if c.respects_elbereth]
    is_surrounded |= odds.harm_from(now, held_off).mean > 2 * belief.last_wound
    if is_poisoned or not (
        belief.on_elbereth and (is_surrounded or now.since(belief.last_hurt) > 2)
    ):
        path = _way_to_cover(now, _FARTHEST, may_leave=is_hurt)
        yield from step_along(now, path, "Elbereth is no shelter from this")


def narrow_the_front(now: Outlook) -> Decisions:
    """Meet a pack where its members come one at a time."""
    pack = [c for c in coming(now, SHOOTING_RANGE) if c.speed >= NORMAL_SPEED // 2]
    if len(pack) == 1:
        # Elves and orcs seldom come alone (monst.c: G_SGROUP, G_LGROUP).
        pack *= 3 if pack[0].species and "groups" in pack[0].species.traits else 0
    if not pack or not now.is_patient or not can_run(now):
        return
    is_pinned = now.adjacent[1:] or (now.adjacent and now.health < now.settings["resting_health"])
    if (now.belief.on_elbereth or is_pinned) and shelter_would_hold(now):
        return
    share = odds.cost_of(now, pack) / now.status.hp
    if is_shot_at(now) or _fears_arrows(now) or share >= 2 * now.settings["wary_share"]:
        path = _way_to_cover(now, _FARTHEST // 2, may_leave=share > 1 or is_on_stairs(now))
        yield from step_along(now, path, "a pack is best met in a corridor")


def back_off(now: Outlook) -> Decisions:
    """From a crowd that nothing will scare, a few steps are worth the blows that they cost."""
    belief, level = now.belief, now.level
    if (
        now.is_held
        or now.status.conditions & {"Conf", "Stun"}
        or ("Blind" in now.status.conditions and not now.plan.name)
        or len(belief.threats(3)) < _CROWD
    ):
        return
    if (
        now.since(belief.last_attacked) > 2
        or shelter_would_hold(now)
        or (is_on_stairs(now) and not now.is_hurried)
        or level.label in ("Air", "Water")
    ):
        return
    ground = level.squares(*WALKABLE) | level.squares(Terrain.UNSEEN) & ~level.seen_closely

    def sides(square: int) -> int:
        return (grid.around(1 << square) & ground).bit_count() - 1

    free = (
        now.easy
        & ~grid.set_of(c.square for c in belief.creatures)
        & ~level.squares(Terrain.CLOSED_DOOR)
    )
    corners, exposure = paths.corners(belief), sides(now.here)
    for steps, ring in enumerate(itertools.islice(grid.rings(now.here, free, *corners), 5)):
        best = min(grid.members(ring), key=sides)
        if steps and sides(best) <= min(4, exposure - 1 - steps // 2) and exposure > 3:
            path = grid.shortest_path(now.here, 1 << best, free, *corners)
            yield from step_along(now, path, "a crowd is best met where few can strike")
            return


def lie_in_wait(now: Outlook) -> Decisions:
    """For an enemy who was on its way."""
    if now.adjacent or now.is_hurried:
        return
    if _has_just_lost_sight(now):
        yield from get_on_elbereth(now, "an enemy is close by, in the dark")
        yield wait("an enemy is close by, in the dark")
    if not is_stalked(now):
        return
    if now.belief.on_elbereth or is_on_stairs(now) or _exposure(now, now.here, 0) <= _NARROW:
        yield wait("the enemy is best met here")


def _has_just_lost_sight(now: Outlook) -> bool:
    """Of one who was near, while the hero is hurt."""
    belief = now.belief
    if now.threats or now.health > now.settings["rested_health"] or is_shot_at(now):
        return False
    is_near = any(
        grid.distance(now.here, at) <= _CLOSE_BY for at in grid.members(now.level.enemies)
    )
    is_recent = now.since(belief.last_saw_enemies) <= _CLOSE_BY
    return is_near and is_recent and now.since(belief.standoff_since) < _LONGEST_WATCH


def find_a_nook(now: Outlook) -> Decisions:
    """For a long rest."""
    if _has_just_lost_sight(now):
        return
    is_low = now.health < now.settings["shelter_health"] + 0.1
    if is_low and not now.belief.on_elbereth and not now.belief.threats(3) and can_run(now):
        path = _way_to_cover(now, _FARTHEST // 3, may_leave=False)
        yield from step_along(now, path, "a rest is safer in a corridor")
