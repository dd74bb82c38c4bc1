"""The luckstone of Mines' End, which lies among stones that look the same (dat/mines.des)."""

from savescum.fair.policy import passage
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.exploring import has_thumped, kick
from savescum.fair.skills.lifting import pickup
from savescum.seeing import atlas, grid
from savescum.seeing.inventory import GRAY_STONE
from savescum.seeing.level import MINES, Level

_LONGEST_QUEST = 2500  # turns on the level
_REASON = "the luckstone may lie there"


def is_unclaimed(now: Outlook, level: Level) -> bool:
    """The hero may yet find it on this level."""
    if level.branch != MINES or level.turns > _LONGEST_QUEST:
        return False
    plan = atlas.plan_of(now.belief, level)
    if plan.niches == _walled_in() and not passage.can_dig(now):
        return False
    stones = [item for item in now.pack if GRAY_STONE in item.text or item.name == "luckstone"]
    is_content = len(stones) > (plan.niches == atlas.mines_end("minend-3").niches)
    return not is_content and bool(plan.niches & ~level.seen_closely or _stones(now, level))


def seek_luckstone(now: Outlook) -> Decisions:
    level = now.level
    if not is_unclaimed(now, level) or now.status.conditions & {"Blind", "Hallu", "Lev"}:
        return
    niches, stones = now.plan.niches, _stones(now, level)
    light = stones & ~_doubtful(now)
    if light >> now.here & 1:
        yield pickup.intent(None, GRAY_STONE).insisting().because("it may be the luckstone")
    yield from passage.reach(now, light, _REASON)
    for stone in grid.members(stones & ~light):
        yield from _heft(now, stone)
    walls = now.plan.solid & ~now.plan.secret
    yield from passage.reach(now, grid.beside(niches & ~level.seen_closely) & ~walls, _REASON)


def _walled_in() -> int:
    return atlas.mines_end("minend-2").niches


def _stones(now: Outlook, level: Level) -> int:
    """In the niches, or kicked out of them. A gem may lie on top until the pile is sifted."""
    niches = atlas.plan_of(now.belief, level).niches
    piles = (at for at, pile in level.piles.items() if any(GRAY_STONE in text for text in pile))
    found = grid.set_of(at for at in piles if not has_thumped(now.belief, level, at))
    buried = niches & level.seen_closely & ~level.sifted if niches == _walled_in() else 0
    return found & (niches | grid.beside(niches)) | buried


def _doubtful(now: Outlook) -> int:
    """Only one map has a loadstone. Once that is found, or where a stone has slid, all is safe."""
    niches = now.plan.niches if now.plan.niches == atlas.mines_end("minend-1").niches else 0
    is_found = any(has_thumped(now.belief, now.level, at) for at in grid.members(niches))
    return 0 if is_found else niches


def _heft(now: Outlook, stone: int) -> Decisions:
    """Any other stone slides when kicked, if there is room behind it (dokick.c: kick_object)."""
    ground = now.plan.ground | now.plan.secret
    steps = [it for it in grid.STRAIGHT if ground >> stone - it & now.plan.ground >> stone + it & 1]
    if stone - now.here in steps and GRAY_STONE in now.level.piles[stone][0]:
        yield kick.intent(grid.KEYS[stone - now.here]).because("a loadstone would not move")
    yield from passage.reach(now, grid.set_of(stone - step for step in steps), _REASON)
