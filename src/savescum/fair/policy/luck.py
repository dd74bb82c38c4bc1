"""The luckstone of Mines' End, which lies among stones that look the same (dat/mines.des)."""

from savescum.fair.policy import passage
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.exploring import kick, kicked
from savescum.fair.skills.lifting import pickup
from savescum.seeing import grid
from savescum.seeing.atlas import CATACOMBS, CELLAR, MIMICS, mines_end, mines_end_named
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import GRAY_STONE
from savescum.seeing.level import Level

_MOST_TURNS = 2500  # on the level
_REASON = "the luckstone may lie there"


def is_unclaimed(now: Outlook, level: Level) -> bool:
    """The hero may yet find it on this level."""
    name = mines_end_named(level)
    if not name or level.turns > _MOST_TURNS or (name == CELLAR and not passage.can_dig(now)):
        return False
    taken = sum(GRAY_STONE in item.text or item.name == "luckstone" for item in now.pack)
    if taken >= (2 if name == CATACOMBS else 1):  # Nothing tells it from the flint there.
        return False
    light, doubtful = _stones(now.belief, level)
    return bool(_unsearched(level) or light or any(map(_kicks, grid.members(doubtful))))


def seek_luckstone(now: Outlook) -> Decisions:
    level = now.level
    if not is_unclaimed(now, level) or now.status.conditions & {"Blind", "Hallu", "Lev"}:
        return
    light, doubtful = _stones(now.belief, level)
    if light >> now.here & 1:
        yield pickup.intent(None, GRAY_STONE).insisting().because("it may be the luckstone")
    yield from passage.reach(now, light, _REASON)
    for stone in grid.members(doubtful):
        if stone - now.here in _kicks(stone):
            yield kick.intent(grid.KEYS[stone - now.here]).because("a loadstone would not move")
        yield from passage.reach(now, grid.set_of(stone - it for it in _kicks(stone)), _REASON)
    yield from passage.reach(now, _unsearched(level), _REASON)


def _unsearched(level: Level) -> int:
    """The niches where a stone may lie under something, and the ways into those not yet seen."""
    plan = mines_end(mines_end_named(level))
    heaps = (at for at in level.objects if GRAY_STONE not in "".join(level.piles.get(at, ())))
    mouths = grid.beside(plan.niches & ~level.seen_closely) & (plan.ground | plan.secret)
    return plan.niches & grid.set_of(heaps) & ~level.sifted | mouths


def _stones(belief: Belief, level: Level) -> tuple[int, int]:
    """Those that are safe to lift, and those that a kick must try first."""
    name = mines_end_named(level)
    niches = mines_end(name).niches
    # Of two, one is there by chance, and may be a loadstone.
    alone = {
        at: pile for at, pile in level.piles.items() if sum(GRAY_STONE in it for it in pile) == 1
    }
    if name != MIMICS:
        return niches & grid.set_of(alone), 0
    heavy = kicked(belief, level, niches, "thump")
    slid = grid.beside(kicked(belief, level, niches, "slide")) & grid.set_of(alone)
    if heavy:
        return slid | niches & grid.set_of(alone) & ~heavy, 0
    return slid, niches & grid.set_of(at for at, pile in alone.items() if GRAY_STONE in pile[0])


def _kicks(stone: int) -> list[int]:
    """The ways in which any but a loadstone would slide (dokick.c: kick_object)."""
    plan = mines_end(MIMICS)
    footing = plan.ground | plan.secret
    return [it for it in grid.STRAIGHT if footing >> stone - it & plan.ground >> stone + it & 1]
