"""Where to stand: out of the lines of fire, where few can strike at once."""

from savescum.fair import paths
from savescum.fair.policy import odds
from savescum.fair.policy.danger import attackers, is_shot_at, is_stalked, shelter_would_hold
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.recovery import rest
from savescum.fair.skills.stairs import ascend
from savescum.fair.skills.walking import move
from savescum.seeing import grid
from savescum.seeing.level import UNWALKABLE
from savescum.seeing.screen.symbols import Terrain

_FARTHEST = 25
_MISSILE_RANGE = 8
_OPAQUE = frozenset((*UNWALKABLE[:2], Terrain.CLOSED_DOOR))
# What counts against a square, in steps that are worth taking to avoid it.
_PER_NEIGHBOUR, _PER_LINE_SQUARE, _PER_ARCHER = 3, 0.5, 25
_FRESH_TURNS = 15
_NARROW = 7 * _PER_NEIGHBOUR


def leave_by_stairs(now: Outlook) -> Decisions:
    if now.level.terrain[now.here] == Terrain.STAIRS_UP and now.status.depth != 1:
        yield ascend.intent().insisting().because("the hero is hurt, and on the stairs")


def _exposure(now: Outlook, square: int, archers: int) -> float:
    terrain, exposure = now.level.terrain, 0.0
    for step in grid.KEYS:
        for length in range(1, _MISSILE_RANGE + 1):
            at = square + step * length
            if not 0 <= at < grid.END or terrain[at] in _OPAQUE:
                break
            is_shut_out = terrain[square] == Terrain.OPEN_DOOR and step not in grid.STRAIGHT
            exposure += _PER_LINE_SQUARE if length > 1 or is_shut_out else _PER_NEIGHBOUR
            exposure += _PER_ARCHER * (length > 1 and archers >> at & 1)
    return exposure


def _way_to_cover(now: Outlook, farthest: int, may_leave: bool) -> list[int] | None:
    """To the best square that can be reached without passing an enemy. None if that is here."""
    belief, level = now.belief, now.level
    enemies = belief.last_enemies if now.since(belief.last_enemies_turn) < _FRESH_TURNS else 0
    archers = enemies if is_shot_at(now) else 0
    unfit = grid.around(enemies) | level.squares(Terrain.CLOSED_DOOR) | level.shops
    free, corners = next(paths.passable(belief)) & ~unfit, paths.corners(belief)
    stairs = level.squares(Terrain.STAIRS_UP) if may_leave and now.status.depth != 1 else 0
    open_ground = ~level.squares(*UNWALKABLE)
    # Nothing in the middle of a room is worth weighing.
    narrow = grid.around(grid.MAP & ~open_ground) & level.visited | stairs
    raked = grid.around(grid.around(belief.shot_on)) if is_shot_at(now) else 0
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


def _step(now: Outlook, path: list[int] | None, reason: str) -> Decisions:
    if path:
        yield move.intent(grid.KEYS[path[0] - now.here]).insisting().because(reason)


def _can_run(now: Outlook) -> bool:
    """No one as slow as the hero can strike while it runs."""
    if now.belief.engulfed or now.status.conditions & {"Conf", "Stun", "Blind"}:
        return False
    speed = 9 if now.status.burden else 12
    return all(c.species and c.species.speed <= speed for c in attackers(now))


def retreat(now: Outlook) -> Decisions:
    """From what Elbereth does not stop."""
    is_hunted = attackers(now) and not shelter_would_hold(now)
    if not (is_hunted or is_shot_at(now)) or now.health >= now.settings["resting_health"]:
        return
    enemies = now.belief.threats(_MISSILE_RANGE)
    if enemies and odds.cost_of(now, enemies) * 2.5 + now.belief.last_wound * 2 < now.status.hp:
        return
    yield from leave_by_stairs(now)
    if not _can_run(now) or (now.adjacent and shelter_would_hold(now)):
        return
    is_besieged = (
        now.belief.last_enemies.bit_count() > 2 and now.belief.last_wound * 2.5 < now.status.hp
    )
    if now.belief.on_elbereth and (is_besieged or now.since(now.belief.last_hurt) > 2):
        return
    yield from _step(now, _way_to_cover(now, _FARTHEST, True), "Elbereth is no shelter from this")


def narrow_the_front(now: Outlook) -> Decisions:
    """Meet a pack where its members come one at a time."""
    pack = [
        c for c in now.belief.threats(_MISSILE_RANGE) if c.attitude == "hostile" and not c.stays_put
    ]
    pack = [c for c in pack if c.species and c.species.speed >= 6]
    # Elves and orcs seldom come alone (monst.c: G_SGROUP, G_LGROUP).
    is_pack = len(pack) > 1 or any(c.species and "groups" in c.species.traits for c in pack)
    if (
        not is_pack
        or not now.is_patient
        or not _can_run(now)
        or (now.belief.on_elbereth and shelter_would_hold(now))
    ):
        return
    cost = odds.cost_of(now, pack * (3 if len(pack) == 1 else 1))
    if cost < now.status.hp * now.settings["wary_share"] * 2 and not is_shot_at(now):
        return
    if now.adjacent and shelter_would_hold(now) and (now.adjacent[1:] or now.health < 0.7):
        return
    yield from _step(
        now, _way_to_cover(now, _FARTHEST // 2, False), "a pack is best met in a corridor"
    )


def lie_in_wait(now: Outlook) -> Decisions:
    """For an enemy who was on its way."""
    if is_stalked(now) and not now.adjacent:
        if now.belief.on_elbereth or _exposure(now, now.here, 0) <= _NARROW:
            yield rest.intent(1).insisting().because("the enemy is best met here")


def find_a_nook(now: Outlook) -> Decisions:
    """For a long rest."""
    if now.health < now.settings["shelter_health"] + 0.1 and not now.belief.on_elbereth:
        if not now.belief.threats(3) and _can_run(now):
            yield from _step(now, _way_to_cover(now, 8, False), "a rest is safer in a corridor")
