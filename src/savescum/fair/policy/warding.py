"""A scroll of scare monster underfoot, against a crowd that Elbereth would not keep off."""

from savescum.fair import guards
from savescum.fair.policy import floating, odds
from savescum.fair.policy.bagging import bring_out, count_of, stow
from savescum.fair.policy.collecting import keyword
from savescum.fair.policy.danger import attackers, coming, is_shot_at, is_the_wizard, peril
from savescum.fair.policy.equipment import is_at_leisure, take_up_arms
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.magic import slay
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.relics import has_cornered_a_master
from savescum.fair.policy.shelter import cure
from savescum.fair.policy.steps import wait
from savescum.fair.skills.lifting import WARD, pickup, ward
from savescum.fair.skills.recovery import PASSING_CONDITIONS
from savescum.seeing.creatures import RIDERS, Creature
from savescum.seeing.identities import as_inferred
from savescum.seeing.inventory import Item
from savescum.seeing.level import ENDGAME, QUEST, WALKABLE

_CROWD, _CROWDS_SHARE, _PERIL = 3, 0.7, 0.1
_FIT_TO_STAND, _FIT_TO_LEAVE = 0.25, 0.85
_HOPELESS_SHARE, _FIT_FOR_A_MASTER = 1.2, 0.7
_EARSHOT = 4


def _is_warded(now: Outlook) -> bool:
    if not now.level.wards >> now.here & 1 or now.belief.engulfed:
        return False
    return bool(_underfoot(now)) or "Blind" in now.status.conditions


def _underfoot(now: Outlook) -> list[Item]:
    return [it for it in now.belief.underfoot if as_inferred(now.belief, it).name == WARD]


def _is_fearless(now: Outlook, enemy: Creature) -> bool:
    """monmove.c: onscary"""
    is_holy = enemy.symbol == "A" or "high priest" in enemy.description
    return is_holy or enemy.name in RIDERS or is_the_wizard(now, enemy)


def lay_a_ward(now: Outlook) -> Decisions:
    if not now.adjacent or not count_of(now, WARD) or _is_warded(now) or now.belief.engulfed:
        return
    is_firm = now.level.terrain[now.here] in WALKABLE and now.here not in now.level.traps
    if not is_firm or now.level.label in ("Air", "Water") or not _is_overwhelmed(now):
        return
    reason = "the crowd will flee from it"
    for scroll in now.having(WARD):
        yield ward.intent(scroll.letter).because(reason)
    yield from bring_out(now, WARD, reason)


def _is_overwhelmed(now: Outlook) -> bool:
    near = now.belief.threats(2)
    timid = [c for c in near if not _is_fearless(now, c)]
    heedless = [c for c in timid if not (now.level.heeds_elbereth and c.respects_elbereth)]
    if 2 * len(heedless) <= len(near):
        return False
    is_hard = now.health < _FIT_FOR_A_MASTER or "level drain" not in now.resists
    if is_hard and now.level.branch != QUEST and has_cornered_a_master(now):
        return True  # He can neither strike, nor summon, nor leave.
    cost = odds.cost_of(now, near)
    if now.level.heeds_elbereth and cost > _HOPELESS_SHARE * now.status.hp:
        return True  # A minotaur or a nemesis would leave no time to think again.
    is_crowd = len(timid) >= _CROWD and cost > _CROWDS_SHARE * now.status.hp
    # The Planes are crossed in haste, so there it is only for a rest.
    is_pressed = now.level.branch != ENDGAME and now.health < _FIT_TO_LEAVE and is_crowd
    return is_pressed or (now.health < 0.5 and (is_crowd or peril(now) > _PERIL))


def hold_the_ward(now: Outlook) -> Decisions:
    if not _is_warded(now) or now.hunger > 1:
        return
    fearless = [c for c in now.adjacent if _is_fearless(now, c)]
    if now.health < _FIT_TO_STAND and (fearless or now.since(now.belief.last_hurt) < 1):
        return
    yield from cure(now) if now.status.conditions & PASSING_CONDITIONS else ()
    if not now.status.conditions & {"Conf", "Stun"}:
        yield from _strike(now, fearless)
    is_besieged = now.level.branch != ENDGAME and now.is_patient and bool(coming(now, _EARSHOT))
    is_besieged |= has_cornered_a_master(now)
    is_safe = not is_shot_at(now) or attackers(now) or now.since(now.belief.last_hurt) > 2
    if is_safe and (is_besieged or now.health < _FIT_TO_LEAVE):
        yield wait("the scroll keeps them off", 1 if now.threats else 5)
    elif not now.adjacent and "Blind" not in now.status.conditions:
        # A blessed one bears being lifted twice (pickup.c: pickup_object).
        yield from floating.alight(now)
        yield pickup.intent(None, keyword(_underfoot(now)[0])).because("it may serve again")


def _strike(now: Outlook, fearless: list[Creature]) -> Decisions:
    for enemy in sorted(now.adjacent, key=lambda c: (c not in fearless, not c.is_master)):
        yield from slay(now, enemy) if is_the_wizard(now, enemy) else ()
        if not guards.against_melee(now.belief, enemy):
            yield from take_up_arms(now)
            yield blow_at(now, enemy).because(f"the {enemy.name} is adjacent")


def stow_wards(now: Outlook) -> Decisions:
    if now.belief.wishes and now.having(WARD) and is_at_leisure(now):
        yield from stow(now, WARD)
