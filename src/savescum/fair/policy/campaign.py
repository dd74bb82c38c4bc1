"""The way to a win, from the Quest on. Before that, journey.py chooses the level."""

from savescum.fair.policy import (
    castle,
    curses,
    gehennom,
    journey,
    paper,
    passage,
    planes,
    quest,
    relics,
    routes,
    wishes,
)
from savescum.fair.policy.outlook import Decisions, Outlook, Rule
from savescum.fair.policy.packing import FIREPROOF
from savescum.fair.policy.steps import wait
from savescum.seeing import atlas, deeds
from savescum.seeing.level import ENDGAME, GEHENNOM, MAIN_DUNGEON, MINES, QUEST, SOKOBAN, TOWER
from savescum.seeing.screen.symbols import Terrain

DEAD_END = "nothing leads on for now"
_TURNS_FOR_THE_ORB = 250
_DEPTH_OF_FIRE_GIANTS, _TURNS_FOR_A_RESISTANCE = 14, 30_000
_SCROLLS_FOR_A_DETOUR, _SCROLLS_FOR_A_JOURNEY = 2, 3


def pursue(now: Outlook) -> Decisions:
    if stage := _stage(now):
        yield from stage(now)
        yield wait(DEAD_END, 5)


def is_under_way(now: Outlook) -> bool:
    return _stage(now) is not None


def _stage(now: Outlook) -> Rule | None:
    if relic := relics.stolen(now):
        return lambda now: relics.fetch(now, relic)
    if now.level.branch == ENDGAME:
        return planes.pursue
    is_just_robbed = now.is_hurried and now.since(now.belief.last_robbed) < _TURNS_FOR_THE_ORB
    had_orb = now.belief.role == "Valkyrie" or any("Orb" in wish for wish in now.belief.wishes)
    if is_just_robbed and had_orb and not now.has_talisman:
        return lambda now: relics.fetch(now, "crystal ball")
    if deeds.held(deeds.AMULET) in now.belief.deeds:
        return lambda now: routes.toward(now, 0, "the Amulet must be taken to the top")
    if curses.cursed_relics(now) and not curses.has_remedy(now) and _is_time_to_wash(now):
        return _find_fountain
    if _is_short_of_paper(now):
        return _find_fountain
    has_bell, is_deep = deeds.held(deeds.BELL) in now.belief.deeds, is_past_medusa(now)
    # The Castle's wishes make the Quest far safer, so it comes first if it can.
    is_castle_due = castle.is_due(now)
    is_quest_open = quest.is_worthy(now) and (not is_deep or routes.can_pass_medusa(now))
    if not has_bell and is_quest_open and (not is_castle_due or deeds.ASSIGNED in now.belief.deeds):
        return quest.pursue
    if is_deep and wishes.is_put_off(now):
        return lambda _: iter([wait("bad luck would spoil a wish", 40)])
    is_done_below = bool(now.belief.wishes) and not is_castle_due
    if is_done_below and has_bell and routes.can_pass_medusa(now) and quest.is_orb_left(now):
        return quest.pursue
    if is_done_below and not (has_bell and _can_bear_gehennom(now)) and routes.can_pass_medusa(now):
        is_astray = is_deep or now.level.branch == QUEST or now.plan.name in atlas.MEDUSAS
        return _train if is_astray else None
    is_ready = is_castle_due and now.plan.name in atlas.MEDUSAS
    if has_bell or is_deep or (is_ready and journey.fitness(now) >= journey.need_for_castle(now)):
        return _descend
    if now.level.branch not in (MAIN_DUNGEON, MINES, SOKOBAN):
        return lambda now: routes.toward(now, 1, "it is too soon to be here")
    return None


def is_past_medusa(now: Outlook) -> bool:
    level = now.level
    if level.branch in (GEHENNOM, TOWER) or now.plan.name == "castle":
        return True
    above = (other for other in now.belief.levels if other.depth < level.depth)
    return any(atlas.plan_of(now.belief, other).name in atlas.MEDUSAS for other in above)


def _train(now: Outlook) -> Decisions:
    """Above Medusa, journey.py and patrol.py find something to do."""
    yield from quest.claim_artifact(now) if now.having(deeds.BELL) else ()
    yield from routes.toward(now, 1, "the hero is not yet fit for Gehennom")


def _can_bear_gehennom(now: Outlook) -> bool:
    """Its traps burn away hit points (trap.c: dofiretrap), and Asmodeus kills with one frost."""
    is_proof = "cold" in now.resists and ("fire" in now.resists or now.having(FIREPROOF))
    levels = now.belief.levels
    waited = sum(it.turns for it in levels if it.depth >= _DEPTH_OF_FIRE_GIANTS)
    is_committed = sum(level.branch == GEHENNOM for level in levels) > 1
    return bool(is_proof or is_committed or waited > _TURNS_FOR_A_RESISTANCE)


def _is_time_to_wash(now: Outlook) -> bool:
    """The way down may yet turn up a scroll."""
    is_bottom_known = any(level.vibrating for level in now.belief.levels)
    return is_bottom_known and routes.can_pass_medusa(now)


def _is_short_of_paper(now: Outlook) -> bool:
    """Once the Wizard is awake, there will be no time for the long way to water."""
    if deeds.RECHARGED not in now.belief.deeds:
        return False
    is_near = now.level.branch == MAIN_DUNGEON and routes.can_pass_medusa(now)
    least = _SCROLLS_FOR_A_DETOUR if is_near else _SCROLLS_FOR_A_JOURNEY
    is_due = (is_near or _is_time_to_wash(now)) and paper.count_to_blank(now) >= least
    return is_due and bool(_wet_depths(now))


def _wet_depths(now: Outlook) -> list[int]:
    return [
        level.depth
        for level in now.belief.levels
        if level.branch == MAIN_DUNGEON and level.squares(Terrain.FOUNTAIN)
        if atlas.plan_of(now.belief, level).name not in atlas.MEDUSAS
    ]


def _find_fountain(now: Outlook) -> Decisions:
    reason = "a fountain washes off curses and ink"
    nearest = min(_wet_depths(now), key=lambda it: (abs(it - now.level.depth), it), default=1)
    yield from routes.toward(now, nearest, reason)
    yield from passage.reach(now, now.level.squares(Terrain.FOUNTAIN), reason)


def _descend(now: Outlook) -> Decisions:
    yield from quest.claim_artifact(now)
    main = (level for level in now.belief.levels if level.branch == MAIN_DUNGEON)
    deepest = max(main, key=lambda level: level.depth, default=None)
    if not deepest:  # The game was taken up below.
        yield from gehennom.pursue(now)
    elif atlas.plan_of(now.belief, deepest).name != "castle":
        depth = deepest.depth if now.level.branch in (GEHENNOM, TOWER) else routes.BOTTOM
        yield from routes.toward(now, depth, "the Castle lies below")
    elif not castle.unplundered(deepest):
        yield from gehennom.pursue(now)
    elif routes.is_at(now, deepest.depth):
        yield from castle.plunder(now)
    else:
        yield from routes.toward(now, deepest.depth, "the Castle has a wand of wishing")
