"""Getting out of a fight: by a step back, or by the stairs."""

import itertools

from savescum.fair import paths
from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    attackers,
    coming,
    is_cheap_to_clear,
    is_hunted,
    is_shot_at,
    shelter_would_hold,
)
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.shelter import wants_shelter
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills.stairs import ascend, descend
from savescum.nethack.monsters import NORMAL_SPEED
from savescum.seeing import grid
from savescum.seeing.atlas import plan_of
from savescum.seeing.level import MAIN_DUNGEON, MINES, SOKOBAN
from savescum.seeing.screen.symbols import Terrain

_TURNS_IN_MIND = 15  # for which enemies are taken to be where they were last seen
_TURNS_OF_A_SIEGE = 1000
_TURNS_OF_A_STAY = 100  # A level that was too dangerous was left sooner.
_TOO_HURT_TO_STAY, _FIT_FOR_A_SIEGE = 0.6, 0.97
_STEPS_UNDER_FIRE, _STEPS_TO_STAIRS, _ROOM_TO_RUN = 8, 40, 8
_RISK_WORTH_A_STEP = 0.001


def last_known(now: Outlook) -> int:
    """The squares of the enemies who were in view of late."""
    return now.level.enemies if now.since(now.belief.last_saw_enemies) < _TURNS_IN_MIND else 0


def exits(now: Outlook) -> int:
    """Stairs that lead to no worse than where the hero has been."""
    level = now.level
    up = level.squares(Terrain.STAIRS_UP) if now.status.depth != 1 else 0
    down = 0 if now.belief.floats or now.is_hurried else level.squares(Terrain.STAIRS_DOWN)
    known = grid.set_of(at for at, key in level.exits.items() if _is_no_worse(now, key))
    besieged = grid.set_of(at for at, key in level.exits.items() if _is_besieged(now, key))
    return (down if level.branch == SOKOBAN else up | down & known) & ~besieged


def _is_no_worse(now: Outlook, key: str) -> bool:
    other = now.belief.other_levels.get(key)
    return bool(other and other.turns > _TURNS_OF_A_STAY and not plan_of(now.belief, other).name)


def _is_besieged(now: Outlook, key: str) -> bool:
    """The hero left enemies at the other end of the stairs, and they wait there."""
    if not (other := now.belief.other_levels.get(key)):
        return False
    landing = grid.set_of(at for at, back in other.exits.items() if back == now.level.key)
    is_recent = now.since(other.left_on) < _TURNS_OF_A_SIEGE
    is_hunted_there = other.left_on - other.hunted_on < _TURNS_IN_MIND
    return is_recent and bool(is_hunted_there or other.enemies & grid.around(grid.around(landing)))


def await_full_health(now: Outlook, stairs: int) -> Decisions:
    """Before going back to the enemies who were left at the other end."""
    is_due = now.health < _FIT_FOR_A_SIEGE and now.hunger < 2 and not now.is_hurried
    if is_due and _is_besieged(now, now.level.exits.get(stairs, "")):
        yield wait("enemies wait at the other end of the stairs", 10)


def is_on_stairs(now: Outlook) -> bool:
    return bool(exits(now) >> now.here & 1)


def leave_by_stairs(now: Outlook) -> Decisions:
    if is_on_stairs(now) and not now.is_held:
        way = ascend if now.level.terrain[now.here] == Terrain.STAIRS_UP else descend
        yield way.intent(now.here).insisting().because("the hero is hurt, and on the stairs")


def can_run(now: Outlook) -> bool:
    """No one as slow as the hero can strike while it runs."""
    is_groping = "Blind" in now.status.conditions and not is_shot_at(now)
    if now.is_held or now.status.conditions & {"Conf", "Stun"} or is_groping:
        return False
    return all(c.species and c.speed <= odds.speed_of_hero(now) for c in attackers(now))


def _is_overtaken(now: Outlook) -> bool:
    """The last step was met with a blow, as one from an enemy unseen in the dark."""
    return now.belief.last_step == now.belief.last_attacked == now.status.turn


def withdraw(now: Outlook) -> Decisions:
    """To heal on another level, since a hunter would find the hero behind Elbereth."""
    belief = now.belief
    if now.health > _TOO_HURT_TO_STAY or not is_hunted(now) or now.is_hurried:
        return
    if now.plan.name or now.level.branch not in (MAIN_DUNGEON, MINES, SOKOBAN):
        return  # The campaign has its own posts there.
    if any(c.is_master for c in now.threats) or now.status.polymorphed:
        return
    if now.threats and is_cheap_to_clear(now, 2 * belief.last_wound):
        return
    yield from leave_by_stairs(now)
    is_outrun = any(c.speed > odds.speed_of_hero(now) for c in coming(now, 4))
    if is_outrun or not can_run(now) or _is_overtaken(now):
        return
    free = now.easy & ~(grid.around(last_known(now)) | now.level.squares(Terrain.CLOSED_DOOR))
    path = grid.shortest_path(now.here, exits(now), free, *paths.corners(belief))
    if path and len(path) <= (_STEPS_UNDER_FIRE if is_shot_at(now) else _STEPS_TO_STAIRS):
        yield from step_along(now, path, "a rest is safer on another level")


def give_ground(now: Outlook) -> Decisions:
    """A step back from the slow never fails, as Elbereth may, and soon gains time to write it."""
    belief = now.belief
    if not now.adjacent or belief.on_elbereth or not shelter_would_hold(now) or not can_run(now):
        return
    if any(c.speed >= odds.speed_of_hero(now) for c in now.adjacent) or is_shot_at(now):
        return
    is_stalemate = not now.is_patient and now.health > now.settings["resting_health"]
    if is_stalemate or _is_overtaken(now):
        return
    if any(c.symbol == "m" for c in now.adjacent):
        return  # It holds fast whoever has touched it (uhitm.c: stumble_onto_mimic).
    harm = odds.harm_from(now, attackers(now))
    if odds.risk_of_writing(now, harm) < _RISK_WORTH_A_STEP or not wants_shelter(now):
        return
    threatened = grid.around(grid.set_of(c.square for c in belief.threats()))
    threatened |= grid.around(
        grid.around(grid.set_of(c.square for c in belief.threats() if c.speed > NORMAL_SPEED))
    )
    shut = now.level.squares(Terrain.CLOSED_DOOR) | grid.set_of(c.square for c in belief.creatures)
    free, corners = now.easy & ~(threatened | shut), paths.corners(belief)
    *_, farthest = itertools.islice(grid.rings(now.here, free, *corners), _ROOM_TO_RUN)
    path = grid.shortest_path(now.here, farthest, free, *corners)
    yield from step_along(now, path, "a step back is surer than Elbereth")


def slip_away(now: Outlook) -> Decisions:
    """Few follow by the stairs (mondata.c: levl_follower), so they are better than Elbereth."""
    if now.is_hurried or now.health > now.settings["rested_health"] or not is_on_stairs(now):
        return
    if not (near := attackers(now)) or any(c.is_master for c in near):
        return
    left = [c for c in near if not (c.species and "stalks" in c.species.traits)]
    is_risky = odds.harm_from(now, near).kills(now.status.hp, 1.5) > now.settings["fighting_risk"]
    if 2 * len(left) > len(near) and (is_risky or now.health < now.settings["shelter_health"]):
        yield from leave_by_stairs(now)
