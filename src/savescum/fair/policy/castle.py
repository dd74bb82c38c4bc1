"""Into the Castle, for its wand of wishing."""

from savescum.fair import paths
from savescum.fair.intents import Intent
from savescum.fair.policy import floating, odds, passage
from savescum.fair.policy.danger import SHOOTING_RANGE, can_write, coming
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.routes import can_pass_medusa
from savescum.fair.policy.steps import step_along, wait
from savescum.fair.skills.containers import loot
from savescum.fair.skills.music import INSTRUMENTS, knows_tune, play
from savescum.fair.skills.recovery import elbereth
from savescum.fair.skills.using import read, zap
from savescum.seeing import atlas, grid
from savescum.seeing.creatures import Creature
from savescum.seeing.level import Level
from savescum.seeing.screen.symbols import Terrain

# dat/castle.des
_TOWERS = ((4, 2), (58, 2), (4, 14), (58, 14))
_WORST_ARMOR, _LAST_EXPERIENCE = -2, 13
_BANK, _BRIDGE, _PORTCULLIS = (4, 8), (5, 8), (6, 8)
_ASIDE = (4, 7)  # within earshot of the bridge, and out of line with the gate
_TURNS_OF_QUIET, _FARTHEST_RETREAT = 30, 14


def unplundered(castle: Level) -> int:
    """The places where the chest with the wand may still be."""
    towers = grid.set_of(atlas.plan_named("castle").at(*tower) for tower in _TOWERS)
    chests = towers & grid.set_of(
        square for square, pile in castle.piles.items() if any("chest" in text for text in pile)
    )
    return 0 if towers & castle.looted else chests or towers & ~castle.visited


def has_a_way_in(now: Outlook) -> bool:
    """And one past Medusa, and armor enough to try."""
    is_armored = now.status.armor_class <= _WORST_ARMOR or now.packing.has_power("magic resistance")
    # Only a Valkyrie's Quest is an easier way to grow stronger.
    is_last_hope = now.belief.role != "Valkyrie" and now.status.experience >= _LAST_EXPERIENCE
    if not (is_armored or is_last_hope):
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
    elif now.here == _post(now):
        yield from _open(now)
    else:
        yield from passage.reach(now, 1 << _post(now), "the drawbridge is there")


def _post(now: Outlook) -> int:
    return now.plan.at(*(_ASIDE if now.having(*INSTRUMENTS) and _is_shut(now) else _BANK))


def hold_the_bridge(now: Outlook) -> Decisions:
    """Raising it kills those of the garrison who are on it (dbridge.c: close_drawbridge)."""
    if now.plan.name != "castle" or not knows_tune(now.level) or not unplundered(now.level):
        return
    if now.status.conditions & {"Conf", "Stun", "Hallu", "Deaf", "Blind"} or _is_gone(now):
        return
    post = now.plan.at(*_ASIDE)
    for instrument in now.having(*INSTRUMENTS)[:1]:
        if now.here == post:
            yield from _work_the_bridge(now, play.intent(instrument.letter).insisting())
        elif not _is_shut(now) and _is_outnumbered(now):
            path = paths.route(now.belief, 1 << post, paths.EASY)
            if path and len(path) <= _FARTHEST_RETREAT:
                yield from step_along(now, path, "the garrison is best met at the bridge")


def _work_the_bridge(now: Outlook, tune: Intent) -> Decisions:
    is_fit = now.health > now.settings["resting_health"]
    if _is_shut(now):
        if is_fit and not now.adjacent:
            yield tune.because("more of the garrison will come out")
    elif _on_the_bridge(now) or not is_fit:
        yield tune.because("the bridge crushes whoever is on it")
    elif not now.adjacent:
        is_awaited = now.since(now.belief.last_tune) < _TURNS_OF_QUIET
        if is_awaited or (now.is_patient and coming(now, SHOOTING_RANGE)):
            if can_write(now) and not now.belief.on_elbereth:
                yield elbereth.intent().because("it keeps off the moat's beasts")
            yield wait("the garrison is on its way")


def _on_the_bridge(now: Outlook) -> list[Creature]:
    gate = now.plan.at(*_BRIDGE), now.plan.at(*_PORTCULLIS)
    near = (c for c in now.belief.creatures if c.square in gate and not c.is_friendly)
    return [c for c in near if c.species and c.symbol != ";" and "phases" not in c.species.traits]


def _is_outnumbered(now: Outlook) -> bool:
    enemies = coming(now, SHOOTING_RANGE)
    is_free = all(c.speed <= odds.speed_of_hero(now) for c in now.adjacent)
    is_costly = odds.cost_of(now, enemies) > now.status.hp / 2
    return is_free and is_costly and now.is_patient and len(enemies) > 1


def _is_gone(now: Outlook) -> bool:
    terrain = now.level.terrain
    is_breached = terrain[now.plan.at(*_PORTCULLIS)] == Terrain.FLOOR
    return (
        is_breached and terrain[now.plan.at(*_BRIDGE)] == Terrain.WATER and not _on_the_bridge(now)
    )


def _is_shut(now: Outlook) -> bool:
    is_before_it = now.plan.area(-7, -2, 4, 17) >> now.here & 1
    gate = now.plan.at(*_PORTCULLIS)
    is_open = now.level.terrain[gate] == Terrain.FLOOR
    return bool(is_before_it) and not (
        is_open or any(c.square == gate for c in _on_the_bridge(now))
    )


def _can_open(now: Outlook) -> bool:
    return bool(now.having(*INSTRUMENTS, "wand of opening"))


def _open(now: Outlook) -> Decisions:
    reason = "the drawbridge is up"
    if _is_shut(now):
        for instrument in now.having(*INSTRUMENTS):
            yield play.intent(instrument.letter).because(reason)
        for wand in now.having("wand of opening") if now.here == now.plan.at(*_BANK) else ():
            yield zap.intent(wand.letter, "l").because(reason)
        for wand in () if _can_open(now) else now.having("wand of striking"):
            yield zap.intent(wand.letter, "l").insisting().because(reason)
        return
    reason = "the drawbridge is gone, and the moat is in the way"
    for wand in now.having("wand of cold"):
        yield zap.intent(wand.letter, "l").because(reason)
    for scroll in now.having("scroll of earth"):
        yield read.intent(scroll.letter).because(reason)
