"""The Planes. The Amulet, worn, tells how far the portal is."""

import itertools

from savescum.fair.policy import floating, passage, relics, routes
from savescum.fair.policy.danger import is_the_wizard
from savescum.fair.policy.equipment import adorn, wear_amulet
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.magic import slay
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills.exploring import survey
from savescum.fair.skills.identifying import gaze
from savescum.fair.skills.rites import offer
from savescum.fair.skills.using import zap
from savescum.seeing import deeds, drifting, grid
from savescum.seeing.creatures import RIDERS
from savescum.seeing.identities import is_tested
from savescum.seeing.level import ENDGAME, PORTAL, WALKABLE
from savescum.seeing.screen.symbols import Terrain

# dat/endgame.des, by the corners on the screen
_AIRS_PORTAL, _NO_PORTAL = (56, 2, 77, 20), (67, 15, 77, 21)
# One who has walked this near to the portal has probably had a hint.
_EARSHOT = 7
_HINT_TURNS, _TURNS_TO_CROSS = 15, 80
_HOT_SQUARES = 29
_FIT_TO_RUN = 0.7
_FIT_TO_BE_ENGULFED = 0.85
_FAR_SHORES = grid.set_of(grid.square_at(x, y) for x in (6, 30, 50, 72) for y in (4, 11, 18))
_REASON = "the portal leads on"


def pursue(now: Outlook) -> Decisions:
    if now.plan.name == "astral":
        yield from _offer(now)
    elif now.plan.name == "water":
        yield from _drift(now)
    else:
        yield from floating.rise(now) if now.plan.name != "earth" else ()
        yield from routes.step_into(now, _portals(now), _REASON)
        yield from passage.reach(now, _likely(now), _REASON)


def arm_for_the_end(now: Outlook) -> Decisions:
    """Here there is never leisure, so jewels are changed whenever no one is adjacent."""
    if now.level.branch == ENDGAME and not now.adjacent:
        yield from adorn(now)
    elif now.level.branch == ENDGAME and now.health > _FIT_TO_RUN:
        yield from wear_amulet(now)  # Without its hints, the hero would run about at random.


def press_on(now: Outlook) -> Decisions:
    """The enemies here have no end, so only those in the way are fought."""
    if now.level.branch != ENDGAME or now.plan.name == "earth" or now.is_held:
        return
    if relics.stolen(now):
        return  # No portal opens without it (teleport.c: domagicportal).
    yield from _fend_off_the_wizard(now)
    if now.plan.name == "water":
        is_on_the_scent = _is_near(now) or "^" in now.belief.display.text
        is_on_the_scent |= now.health > now.settings["rested_health"]
        if is_on_the_scent and not now.status.conditions & {"Conf", "Stun"}:
            yield from itertools.islice(_drift(now), 1)
    elif now.plan.name == "astral" and _altars(now) >> now.here & 1:
        yield from _offer(now)
    elif (now.adjacent or now.plan.name == "astral") and not now.status.conditions & {
        "Conf",
        "Stun",
    }:
        yield from floating.rise(now) if now.plan.name != "astral" else ()
        goals = _altars(now) if now.plan.name == "astral" else _portals(now) or _likely(now)
        path = passage.way_to(now, goals) or []
        # They hit hard, but have only 10d8 hit points (makemon.c: newmonhp), and can be outrun.
        is_blocked = not path or now.belief.creature_at(path[0])
        for rider in (c for c in now.adjacent if c.name in RIDERS and is_blocked):
            yield blow_at(now, rider).because(f"{rider.name} is adjacent")
        for square in path[:1]:
            yield from passage.overcome(now, square, "there is no end to the enemies here")


def break_free(now: Outlook) -> Decisions:
    """Even here a wand sends an engulfer away (teleport.c: u_teleport_mon)."""
    if now.level.branch != ENDGAME or not now.belief.engulfed or now.health > _FIT_TO_BE_ENGULFED:
        return
    wands = now.having("wand of teleportation")
    # The last is for the crowds of the Astral Plane.
    for wand in wands if now.health < now.settings["shelter_health"] else wands[1:]:
        yield zap.intent(wand.letter, "l").insisting().because("it is the quickest way out")


def _fend_off_the_wizard(now: Outlook) -> Decisions:
    """No one outruns him, and one of his blows in twenty takes the Amulet (mhitu.c: hitmu)."""
    if now.status.conditions & {"Conf", "Stun"}:
        return
    for wizard in (c for c in now.adjacent if is_the_wizard(now, c)):
        yield from slay(now, wizard)
        yield blow_at(now, wizard).because("he is after the Amulet")


def _portals(now: Outlook) -> int:
    return grid.set_of(square for square, color in now.level.traps.items() if color == PORTAL)


def _likely(now: Outlook) -> int:
    level = now.level
    if now.plan.name == "air":
        possible = grid.rectangle(*_AIRS_PORTAL)
    else:
        possible = (now.plan.ground | level.squares(*WALKABLE)) & ~grid.rectangle(*_NO_PORTAL)
    possible &= ~(level.visited | grid.set_of(level.traps))
    if level.warm:
        # On Earth it may be in one of the holes that chance leaves in the rock.
        unseen = level.squares(Terrain.UNSEEN) & ~level.seen_closely
        return possible & level.warm or level.warm & unseen or possible
    heard = level.visited
    for _ in range(_EARSHOT):
        heard = grid.around(heard)
    return possible & ~heard or possible


def _is_near(now: Outlook) -> bool:
    is_hot = now.level.warm.bit_count() <= _HOT_SQUARES
    return is_hot and now.since(now.level.warm_turn) < _HINT_TURNS // 2


def _drift(now: Outlook) -> Decisions:
    """From bubble to bubble. A portal that has once been detected shows in the hero's own."""
    belief, level = now.belief, now.level
    air = drifting.air(belief) & ~grid.set_of(creature.square for creature in belief.creatures)
    is_free = now.health > now.settings["rested_health"] and len(now.adjacent) < 2
    is_due = is_free and not (
        is_tested(belief, "gaze", level.key) or now.status.conditions - {"Lev"}
    )
    for ball in now.having("crystal ball") if is_due else ():
        if ball.blessing != "cursed" and ":0)" not in ball.text:
            yield gaze.intent(ball.letter).because("it may show the portal")
    bubble = grid.flood(1 << now.here, air) & ~(1 << now.here)
    portal = grid.set_of(at for at in level.traps if belief.display.text[at] == "^")
    # Any of the squares where it may be will do, if the choice lasts a little.
    zone, spell = (
        (level.warm, 3)
        if now.since(level.warm_turn) < _HINT_TURNS
        else (_FAR_SHORES, _TURNS_TO_CROSS)
    )
    aim = min(grid.members(portal or zone), key=lambda at: hash((at, now.status.turn // spell)))
    if not level.traps:
        yield from _comb(now, air)
    if bubble:
        goal = min(
            grid.members(bubble), key=lambda at: (grid.distance(at, aim), hash((at, belief.turn)))
        )
        yield from step_along(now, grid.shortest_path(now.here, 1 << goal, air, 0), _REASON)
    yield wait("the bubble drifts")


def _comb(now: Outlook, air: int) -> Decisions:
    """A portal that has not been detected is found only by stepping on it."""
    level = now.level
    untried, age = air & ~level.combed, now.since(level.warm_turn)
    choices = [untried]
    if age < _HINT_TURNS:
        near = level.warm
        for _ in range(age):
            near = grid.around(near)
        choices = [untried & level.warm, untried & near]
    for goals in choices:
        yield from step_along(now, grid.shortest_path(now.here, goals, air, 0), _REASON)


def _altars(now: Outlook) -> int:
    own = (now.status.alignment or "").lower()
    return now.plan.altars & ~grid.set_of(at for at, it in now.level.altars.items() if it != own)


def _offer(now: Outlook) -> Decisions:
    reason = "the Amulet goes to the hero's own god"
    altars = _altars(now)
    if not altars >> now.here & 1:
        yield from passage.reach(now, altars, reason)
    elif now.here in now.level.altars or altars.bit_count() == 1:
        for amulet in now.having(deeds.AMULET):
            yield offer.intent(amulet.letter).insisting().because(reason)
    else:
        yield survey.intent().because("the altar shows whose it is")
