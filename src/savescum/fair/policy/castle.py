"""Into the Castle, for its wand of wishing."""

from savescum.fair.policy import floating, passage
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.routes import can_pass_medusa
from savescum.fair.skills.containers import loot
from savescum.fair.skills.music import INSTRUMENTS, play
from savescum.fair.skills.using import read, zap
from savescum.seeing import atlas, grid
from savescum.seeing.level import Level
from savescum.seeing.screen.symbols import Terrain

# dat/castle.des
_TOWERS = ((4, 2), (58, 2), (4, 14), (58, 14))
_WORST_ARMOR = -2
_BANK, _PORTCULLIS = (4, 8), (6, 8)


def unplundered(castle: Level) -> int:
    """The places where the chest with the wand may still be."""
    towers = grid.set_of(atlas.plan_named("castle").at(*tower) for tower in _TOWERS)
    chests = towers & grid.set_of(
        square for square, pile in castle.piles.items() if any("chest" in text for text in pile)
    )
    return 0 if towers & castle.looted else chests or towers & ~castle.visited


def has_a_way_in(now: Outlook) -> bool:
    """And one past Medusa, and armor enough to try."""
    if now.status.armor_class > _WORST_ARMOR and not now.has_power("magic resistance"):
        return False
    can_wade = now.having("wand of striking") and now.having("wand of cold", "scroll of earth")
    can_enter = _can_open(now) or can_wade or floating.ring_to_float(now)
    return bool(can_enter and (now.having("pick-axe", "wand of digging") or can_pass_medusa(now)))


def is_due(now: Outlook) -> bool:
    if not has_a_way_in(now):
        return False
    castle = now.level_named("castle")
    return not castle or bool(unplundered(castle))


def plunder(now: Outlook) -> Decisions:
    towers, reason = unplundered(now.level), "a wand of wishing is in one of the towers"
    if towers >> now.here & 1:
        yield from floating.alight(now)
        yield loot.intent().insisting().because(reason)  # even if it is a burden
    elif passage.way_to(now, towers) and not (_is_shut(now) and _can_open(now)):
        yield from passage.reach(now, towers, reason)
    elif now.here == now.plan.at(*_BANK):
        yield from _open(now)
    else:
        yield from passage.reach(now, 1 << now.plan.at(*_BANK), "the drawbridge is there")


def _is_shut(now: Outlook) -> bool:
    is_before_it = now.plan.area(-7, -2, 4, 17) >> now.here & 1
    return bool(is_before_it) and now.level.terrain[now.plan.at(*_PORTCULLIS)] != Terrain.FLOOR


def _can_open(now: Outlook) -> bool:
    return bool(now.having(*INSTRUMENTS, "wand of opening"))


def _open(now: Outlook) -> Decisions:
    reason = "the drawbridge is up"
    if _is_shut(now):
        for wand in now.having("wand of opening"):
            yield zap.intent(wand.letter, "l").because(reason)
        for instrument in now.having(*INSTRUMENTS):
            yield play.intent(instrument.letter).because(reason)
        for wand in () if _can_open(now) else now.having("wand of striking"):
            yield zap.intent(wand.letter, "l").insisting().because(reason)
        return
    reason = "the drawbridge is gone, and the moat is in the way"
    for wand in now.having("wand of cold"):
        yield zap.intent(wand.letter, "l").because(reason)
    for scroll in now.having("scroll of earth"):
        yield read.intent(scroll.letter).because(reason)
