"""Molds, floating eyes and the like, where there is no way round."""

from savescum.fair import guards, paths
from savescum.fair.policy.fighting import blow_at, throw_at
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import close_in, get_on_elbereth
from savescum.fair.skills.combat import fight, line_of_fire, shoot
from savescum.fair.skills.recovery import rest
from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.screen.symbols import Terrain

_THROWABLE = ("weapon", "gem")
_SMALLEST_ROOM = 12


def clear_the_way(now: Outlook, goals: int) -> Decisions:
    if now.reaches(goals, paths.AWKWARD):
        return
    path = paths.route(now.belief, goals) or []
    blocker = next(
        (c for c in map(now.belief.creature_at, path) if c and c.attitude != "tame"), None
    )
    if not blocker or blocker.is_friendly:
        return
    reason = f"the {blocker.name} bars the only way"
    if grid.distance(now.here, blocker.square) > 2:
        yield from close_in(now, blocker, reason)
    else:
        yield from remove_blocker(now, blocker, reason)


def remove_blocker(now: Outlook, blocker: Creature, reason: str) -> Decisions:
    is_adjacent = grid.distance(now.here, blocker.square) == 1
    is_spore = blocker.name == "gas spore"
    if not (is_spore and is_adjacent):
        yield from throw_at(now, blocker, 0)
    if not guards.against_melee(now.belief, blocker):
        yield fight.intent(blocker.square).because(reason)
    elif now.health < 1:
        yield rest.intent(30).because(f"{reason}, and hitting it hurts")
    elif not is_spore and not now.status.polymorphed and line_of_fire(now.belief, blocker.square):
        for junk in sorted(now.pack, key=lambda item: item.group != "weapon"):
            if junk.group in _THROWABLE and not (junk.worn or junk.wielded):
                yield shoot.intent(blocker.square, junk.letter).because(reason)
    yield from close_in(now, blocker, reason)
    if is_adjacent and now.hunger >= 2 and not now.status.polymorphed:
        yield blow_at(now, blocker).insisting().because(f"{reason}, and the hero is starving")
    yield from get_on_elbereth(now, f"{reason}, but will flee from Elbereth")
    # Now and then it looks for another way.
    if not now.threats and now.status.turn % 100 < 80:
        yield rest.intent(10).because(f"{reason}, but may drift off")


def break_out(now: Outlook) -> Decisions:
    """From between two of them."""
    if all(c.is_threat or c.is_friendly for c in now.belief.creatures) and not now.level.lurkers:
        return
    free = now.reachable(paths.AWKWARD)
    if free.bit_count() < _SMALLEST_ROOM:
        yield from clear_the_way(now, now.level.squares(Terrain.FLOOR) & ~grid.around(free))


def make_room(now: Outlook) -> Decisions:
    """With nothing better to do, a mold may be what keeps a peaceful creature from making way."""
    for creature in now.belief.creatures:
        is_adjacent = grid.distance(now.here, creature.square) == 1
        is_fair_game = creature.attitude == "hostile" and creature.symbol not in "ne"
        if is_adjacent and is_fair_game and not guards.against_melee(now.belief, creature):
            yield blow_at(now, creature).because(f"the {creature.name} may be in the way")
