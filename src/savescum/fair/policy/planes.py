"""The Planes. The Amulet, worn, tells how far the portal is."""

from savescum.fair.policy import floating, passage, routes
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills.exploring import survey
from savescum.fair.skills.rites import offer
from savescum.seeing import deeds, grid
from savescum.seeing.level import ENDGAME, PORTAL, WALKABLE
from savescum.seeing.screen.symbols import Terrain

# dat/endgame.des, by the corners on the screen
_AIRS_PORTAL, _NO_PORTAL = (56, 2, 77, 20), (67, 15, 77, 21)
# One who has walked this near to the portal has probably had a hint.
_EARSHOT = 7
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


def press_on(now: Outlook) -> Decisions:
    """The enemies here have no end, so only those in the way are fought."""
    if now.level.branch != ENDGAME or now.plan.name in ("earth", "water") or now.belief.engulfed:
        return
    if now.plan.name == "astral" and _altars(now) >> now.here & 1:
        yield from _offer(now)
    elif now.adjacent and not now.status.conditions & {"Conf", "Stun"}:
        yield from floating.rise(now) if now.plan.name != "astral" else ()
        goals = _altars(now) if now.plan.name == "astral" else _portals(now) or _likely(now)
        for square in (passage.way_to(now, goals) or [])[:1]:
            yield from passage.overcome(now, square, "there is no end to the enemies here")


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


def _drift(now: Outlook) -> Decisions:
    """From bubble to bubble. They move, so only the screen counts, and not the remembered map."""
    text, colors, level = now.belief.display.text, now.belief.display.colors, now.level
    air = grid.set_of(at for at in range(grid.FIRST, grid.END) if text[at] in " ^") & grid.MAP
    seen = grid.set_of(at for at in grid.members(air) if (text[at], colors[at]) == ("^", PORTAL))
    bubble = grid.flood(1 << now.here, air) & ~(1 << now.here)

    def merit(square: int) -> tuple[int, int]:
        aim = seen or level.warm
        far = min((grid.distance(square, at) for at in grid.members(aim)), default=0)
        return far, hash((square, now.status.turn // 3))

    if bubble:
        goal = min(grid.members(bubble), key=merit)
        yield from step_along(now, grid.shortest_path(now.here, 1 << goal, air, 0), _REASON)
    yield wait("the bubble drifts")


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
