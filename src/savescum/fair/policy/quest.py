"""The Quest, for the Bell."""

from savescum.fair.policy import passage, relics, routes, wishes
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BAIT
from savescum.fair.skills.rites import chat
from savescum.fair.skills.using import quaff
from savescum.seeing import deeds, grid
from savescum.seeing.atlas import plan_of
from savescum.seeing.level import DOORS, MAIN_DUNGEON, PORTAL, QUEST, Level
from savescum.seeing.screen.symbols import Terrain

# quest.h: MIN_QUEST_LEVEL, MIN_QUEST_ALIGN
LEAST_EXPERIENCE, _LEAST_MERIT = 14, 20
_PORTAL_DEPTHS = range(11, 17)  # dat/dungeon.def
_TURNS_FOR_THE_ORB = 3500
_ORB = "the Orb of Fate was left behind"
_REASON = "the Bell is at the end of the Quest"


def is_worthy(now: Outlook) -> bool:
    is_proven = (
        now.belief.result.experience >= LEAST_EXPERIENCE and now.belief.merit >= _LEAST_MERIT
    )
    is_proven &= now.belief.role != "Rogue" or wishes.BAIT_WISH in now.belief.wishes
    return deeds.ASSIGNED in now.belief.deeds or (
        is_proven and now.status.experience >= LEAST_EXPERIENCE
    )


def pursue(now: Outlook) -> Decisions:
    if now.level.branch != QUEST:
        yield from _find_portal(now)
    elif deeds.ASSIGNED not in now.belief.deeds and now.level.floor == 1:
        yield from _see_leader(now)
    elif now.having(deeds.BELL):
        yield from claim_artifact(now) if now.level is _den(now) else routes.go_down(now, _ORB)
    elif den := _den(now):
        is_walled_in = now.plan.name == "Rog-goal" and den.master_seen < 0
        for potion in now.having(BAIT) if is_walled_in else ():
            yield quaff.intent(potion.letter).because("it brings out the nemesis")
        yield from relics.track_down(now, deeds.BELL, deeds.quest_of(now.belief).nemesis, den)
    else:
        yield from routes.go_down(now, _REASON)


def _den(now: Outlook) -> Level | None:
    return now.level_named(f"{now.belief.role[:3]}-goal")


def is_orb_left(now: Outlook) -> bool:
    """Behind Surtur's lava, by a hero who could not float then."""
    if now.belief.role != "Valkyrie" or now.has_talisman or now.is_hurried:
        return False
    if not (den := _den(now)) or den.turns > _TURNS_FOR_THE_ORB:
        return False
    return bool(_unvisited_lair(now, den)) or relics.shows(den, "crystal ball")


def claim_artifact(now: Outlook) -> Decisions:
    """It lies where the nemesis began, unless he took it along."""
    if now.plan.name.endswith("goal"):
        if (
            now.belief.role == "Valkyrie"
            and not now.has_talisman
            and relics.shows(now.level, "crystal ball")
        ):
            yield from relics.fetch(now, "crystal ball")
        yield from passage.reach(now, _unvisited_lair(now, now.level), "the artifact may lie there")


def _unvisited_lair(now: Outlook, den: Level) -> int:
    return plan_of(now.belief, den).post_of(deeds.quest_of(now.belief).nemesis) & ~den.visited


def _find_portal(now: Outlook) -> Decisions:
    main = {level.depth: level for level in now.belief.levels if level.branch == MAIN_DUNGEON}
    heard = (depth for depth, level in main.items() if level.calls)
    depth = next(heard, None) or next((d for d in _PORTAL_DEPTHS if d not in main), 0)
    if not routes.is_at(now, depth):
        yield from routes.toward(now, depth, _REASON)
        return
    level, reason = now.level, "the Quest's portal is in one of these rooms"
    portals = grid.set_of(square for square, color in level.traps.items() if color == PORTAL)
    if now.belief.display.on_rogue_level:  # It has no colors.
        portals = grid.set_of(level.traps) & ~level.visited
    yield from routes.step_into(now, level.portals or portals, _REASON)
    rooms = level.squares(Terrain.FLOOR, Terrain.COVERED) & ~level.boulders
    rooms &= ~grid.beside(level.squares(Terrain.CORRIDOR)) | grid.beside(level.squares(*DOORS))
    yield from passage.sweep(now, rooms, reason)
    yield from routes.look_for_a_way(now, reason)


def _see_leader(now: Outlook) -> Decisions:
    name, reason = deeds.quest_of(now.belief).leader, "the leader opens the way down"
    seen = grid.set_of(c.square for c in now.belief.creatures if c.name == name)
    for square in grid.members(seen & grid.around(1 << now.here)):
        yield chat.intent(grid.KEYS[square - now.here]).because(reason)
    yield from passage.reach(now, grid.around(seen or now.plan.post_of(name)), reason)
    yield from passage.sweep(now, grid.MAP & grid.around(grid.around(1 << now.here)), reason)
