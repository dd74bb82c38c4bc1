"""Getting to a square, through whatever lies between."""

import itertools

from savescum.fair import guards, paths, ways
from savescum.fair.policy import floating
from savescum.fair.policy.danger import would_sink_a_relic
from savescum.fair.policy.equipment import take_up_arms
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.obstacles import remove_blocker
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import LEVITATION, is_stuck
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills import exploring
from savescum.fair.skills.stairs import dig
from savescum.fair.skills.using import zap
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.creatures import RIDERS, Creature
from savescum.seeing.deeds import BELL, held
from savescum.seeing.level import ENDGAME, QUEST, WALKABLE
from savescum.seeing.screen.symbols import Terrain

# Short, so that what lies near the way is fetched in passing.
_MOST_STEPS = 25
_SEARCH_TURNS, _TURNS_BEFORE_KICKING = 4, 40
_TURNS_OF_COURTESY, _DEADLOCK_TURNS = 16, 120
_BREAKING = ("wand of opening", "wand of striking")


def can_dig(now: Outlook) -> bool:
    if now.status.polymorphed or not (picks := now.having("pick-axe")):
        return False
    is_hand_free = not any(item.wielded and is_stuck(item) for item in now.pack)
    return any(pick.wielded or (is_hand_free and pick.blessing != "cursed") for pick in picks)


def way_to(now: Outlook, goals: int) -> list[int] | None:
    """Empty if the hero is there."""
    means = ways.Means(
        floats=bool(floating.ring_to_float(now)),
        digs=can_dig(now),
        bores=bool(now.having("wand of digging")),
        breaks=bool(now.having("wand of striking")),
        opens=bool(now.having(*_BREAKING)),
        pushes=not any(ring.worn and is_stuck(ring) for ring in now.having(LEVITATION)),
    )
    if not goals:
        return None
    careful = [means._replace(digs=False)] if means.digs and _may_weld(now) else []
    found = (ways.cheapest(now.belief, now.plan, each, goals) for each in (*careful, means))
    return next((way for way in found if way is not None), None)


def _may_weld(now: Outlook) -> bool:
    """The Wizard's curses show only on what was tested before, and a pick-axe may not have been."""
    if not now.is_hurried or now.level.branch == ENDGAME or now.belief.role.startswith("Priest"):
        return False
    is_stricken = sum(item.blessing == "cursed" for item in now.pack) > 1
    return is_stricken and not any(pick.blessing or pick.wielded for pick in now.having("pick-axe"))


def reach(now: Outlook, goals: int, reason: str) -> Decisions:
    if not (path := way_to(now, goals)):
        return
    easy = now.easy & ~(0 if now.belief.floats else now.plan.trap_doors)
    if plain := list(itertools.takewhile(lambda at: easy >> at & 1, path[:_MOST_STEPS])):
        yield travel.intent(plain[-1]).because(reason)
    yield from overcome(now, path[0], reason)


def overcome(now: Outlook, square: int, reason: str) -> Decisions:
    """What there is on a neighbouring square."""
    level, direction = now.level, grid.KEYS[square - now.here]
    terrain, creature = level.terrain[square], now.belief.creature_at(square)
    is_blank = terrain == Terrain.UNSEEN and now.plan.name != "air"
    if creature and creature.attitude == "peaceful":
        if level.branch == ENDGAME or _is_courtesy_spent(now, creature):
            yield blow_at(now, creature).insisting().because("there is no time to wait")
        yield wait(f"the {creature.name} is in the way")
    elif creature and would_sink_a_relic(now, creature):
        yield wait(f"the {creature.name} must come to dry ground")
    elif creature and not creature.is_friendly:
        # A Rider who is zapped comes back beside the hero (teleport.c: u_teleport_mon).
        if now.plan.name == "astral" and creature.name not in RIDERS:
            for wand in now.having("wand of teleportation", "wand of death"):
                yield zap.intent(wand.letter, direction).insisting().because(reason)
        yield from take_up_arms(now) if creature.name == "shade" else ()
        if creature.is_threat and not guards.against_melee(now.belief, creature):
            yield blow_at(now, creature).because(f"the {creature.name} is in the way")
        yield from remove_blocker(now, creature, f"the {creature.name} is in the way")
    elif terrain in (Terrain.WATER, Terrain.LAVA) and not now.belief.floats:
        yield from floating.rise(now)
        # A trap holds the hero down until it has struggled free (trap.c: float_up).
        if now.here in level.traps and any(ring.worn for ring in now.having(LEVITATION)):
            yield from step_along(now, [square], reason)
    elif ways.secrets(now.belief, now.plan) >> square & 1:
        if square in level.objects:  # They may hide a door that someone else has opened.
            yield from step_along(now, [square], reason)
        # With bad luck, a search finds next to nothing (detect.c: dosearch0).
        if level.searches.get(now.here, 0) > _TURNS_BEFORE_KICKING and now.status.turn % 3:
            yield from floating.alight(now)
            yield exploring.kick.intent(direction).because("there may be a secret door")
        yield exploring.search.intent(_SEARCH_TURNS).because("there may be a secret door")
    elif terrain == Terrain.BARRIER:
        for wand in now.having(*_BREAKING):
            yield zap.intent(wand.letter, direction).because("the drawbridge is up")
    elif terrain == Terrain.WALL or (is_blank and level.seen_closely >> square & 1):
        yield from _dig(now, direction, "wand of digging", reason)
    elif (level.boulders & level.blocked) >> square & 1 or (
        level.boulders >> square & 1 and now.belief.floats
    ):
        yield from _dig(now, direction, "wand of striking", reason)
    else:
        yield from floating.rise(now) if floating.pitfalls(now) >> square & 1 else ()
        yield from step_along(now, [square], reason)


def _is_courtesy_spent(now: Outlook, blocker: Creature) -> bool:
    """In a corridor, a whole zoo or a queue of other peaceful creatures may be behind it."""
    belief, level = now.belief, now.level
    is_elf = blocker.species and "elf" in blocker.species.traits
    # That would be murder, the end of the Quest, or five points of luck (mon.c: xkilled).
    is_human = blocker.symbol == "@" and not is_elf
    if is_human or "unicorn" in blocker.name or now.status.turn % _TURNS_OF_COURTESY:
        return False
    if guards.against_melee(belief, blocker._replace(attitude="hostile")):
        return False
    if held(BELL) in belief.deeds:  # From then on, the loss of alignment is soon made good.
        return True
    is_deadlock = now.since(max(belief.last_step, belief.jostled_since)) > _DEADLOCK_TURNS
    return is_deadlock and not level.watched and level.branch != QUEST


def _dig(now: Outlook, direction: str, substitute: str, reason: str) -> Decisions:
    zaps = [zap.intent(wand.letter, direction).because(reason) for wand in now.having(substitute)]
    digs = [dig.intent(direction).because(reason)] * can_dig(now)
    yield from zaps + digs if now.level.branch == ENDGAME else digs + zaps


def scout(now: Outlook, reason: str) -> Decisions:
    """On foot while that shows anything new, and then by any means."""
    level, plan = now.level, now.plan
    edge = exploring.unknown(now.belief)
    if now.reaches(edge, paths.EASY):
        yield exploring.explore.intent(_MOST_STEPS).because(reason)
    blank = level.squares(Terrain.UNSEEN) & ~level.seen_closely
    covered = level.squares(Terrain.COVERED) & ~(level.visited | level.shops)
    yield from reach(now, (edge | covered | blank & plan.ground) & ~(1 << now.here), reason)
    if floating.ring_to_float(now):
        afloat = paths.edge_of(level, level.squares(Terrain.WATER, Terrain.LAVA))
        yield from reach(now, afloat, reason)


def tunnel(now: Outlook, reason: str) -> Decisions:
    """To where a room or a part of a maze could still be."""
    level = now.level
    near = grid.around(grid.around(grid.MAP & ~level.squares(Terrain.UNSEEN)))
    inner = grid.MAP & ~grid.around(grid.around(grid.around(grid.RIM)))
    yield from reach(now, inner & ~(near | now.plan.undiggable), reason)


def sweep(now: Outlook, squares: int, reason: str) -> Decisions:
    """Step on each of these that has not been stepped on."""
    level = now.level
    untrodden = squares & level.squares(*WALKABLE) & ~(level.visited | level.shops)
    yield from reach(now, untrodden & ~grid.set_of(level.traps), reason)
