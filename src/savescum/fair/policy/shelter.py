"""When to write Elbereth, and how long to stay on it."""

from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    attackers,
    is_cheap_to_clear,
    is_dreaded,
    is_fleeing,
    is_harried,
    is_outmatched_blind,
    is_shot_at,
    is_venomous,
    may_stoop,
    prowlers,
    shelter_would_hold,
    shooters,
)
from savescum.fair.policy.magic import castable
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import get_on_elbereth, wait
from savescum.fair.skills.casting import cast
from savescum.fair.skills.eating import eat
from savescum.fair.skills.recovery import PASSING_CONDITIONS, elbereth
from savescum.fair.skills.using import apply
from savescum.seeing.creatures import Creature
from savescum.seeing.level import ENDGAME

_SCATTERING_TURNS = 20
_LONGEST_SIEGE = 100
# The chance of death, after one blow at an enemy, above which it is hit only while it flees.
_DEADLY = 0.03
_WORTH_A_SPELL = 8
_SELDOM_HIT = -14  # armor class


def take_shelter(now: Outlook) -> Decisions:
    """Behind Elbereth, while a round of blows is more than the hero can afford."""
    if not shelter_would_hold(now):
        return
    near, belief = attackers(now), now.belief
    yield from _stay(now, near) if belief.on_elbereth else _write(now, near)


def _write(now: Outlook, near: list[Creature]) -> Decisions:
    belief = now.belief
    if not near:
        is_own = now.level.own_writing >> now.here & 1
        was_resting = is_own and now.since(belief.elbereth_turn) < _LONGEST_SIEGE
        if was_resting and now.health < now.settings["resting_health"] and not is_shot_at(now):
            yield elbereth.intent().because("it has worn away")
        return
    if wants_shelter(now):
        yield elbereth.intent().because("the fight is too dangerous")


def wants_shelter(now: Outlook) -> bool:
    near = attackers(now)
    if len(near) == 1 and now.since(now.belief.last_shot_at) < 2 and shooters(now) == near:
        return False
    risk = odds.risk_of_writing(now, odds.harm_from(now, near), 1)
    if len(near) == 1 and now.adjacent:
        risk *= 1 - 1 / odds.rounds_to_kill(now, near[0])
    is_dread = any(
        enemy not in now.adjacent or odds.rounds_to_kill(now, enemy) > 1.5
        for enemy in _untouchable(now, near)
    )
    is_mobbed = len(now.adjacent) > 1 and _is_mob(now, near)
    is_risky = risk > now.settings["fighting_risk"] or is_outmatched_blind(now)
    return _is_low(now) or is_risky or is_dread or is_mobbed


def _stay(now: Outlook, near: list[Creature]) -> Decisions:
    untouchable = _untouchable(now, near)
    has_thief = any(c.symbol == "n" for c in untouchable)
    if is_shot_at(now) and now.threats and is_cheap_to_clear(now) and not has_thief:
        return
    if untouchable and not any(c in now.adjacent and is_fleeing(now, c) for c in untouchable):
        yield wait(f"the {untouchable[0].name} must flee before it is hit")
    # Whoever stands next to Elbereth is fleeing, and strikes back about one time in four.
    harm = odds.harm_from(now, near + prowlers(now)[: 1 + len(near)])
    risk = (3 * odds.risk_of_writing(now, harm) + odds.risk_of_writing(now, harm, 1)) / 4
    is_risky = risk > now.settings["fighting_risk"]
    if now.adjacent and not (_is_low(now) or is_risky):
        return
    is_fresh = now.since(now.belief.elbereth_turn) < _SCATTERING_TURNS
    if now.health < now.settings["rested_health"]:
        yield from _heal(now)
        yield wait("wounds heal safely behind Elbereth", _turns_between_looks(now))
    elif is_risky and is_fresh and _is_mob(now, near):
        yield wait("the mob may scatter")


def _turns_between_looks(now: Outlook) -> int:
    belief = now.belief
    is_besieged = now.level.enemies and now.since(belief.last_saw_enemies) < _SCATTERING_TURNS
    if not is_besieged or (_is_low(now) and not is_shot_at(now)):
        return 30
    return 1 if now.threats else 3


def _is_low(now: Outlook) -> bool:
    return now.health < min(now.settings["shelter_health"], now.settings["rested_health"])


def _is_mob(now: Outlook, near: list[Creature]) -> bool:
    cost = odds.cost_of(now, near) * now.settings["shelter_rounds"]
    return len(near) > 1 and cost > 2 * now.status.hp


def _untouchable(now: Outlook, near: list[Creature]) -> list[Creature]:
    """Those who must not be given even one blow."""
    if now.status.armor_class < _SELDOM_HIT:
        return []
    is_polite = now.is_patient and may_stoop(now)
    is_fresh = not now.belief.on_elbereth or now.since(now.belief.elbereth_turn) < _LONGEST_SIEGE
    return [
        c
        for c in near
        if c.respects_elbereth and c.is_active and (is_polite or (is_fresh and c.symbol == "n"))
        if is_dreaded(now, c)
        or is_venomous(now, c)
        or odds.risk_of_writing(now, odds.harm_from(now, [c]), 1) > _DEADLY
    ]


def _heal(now: Outlook) -> Decisions:
    if now.status.max_hp - now.status.hp >= _WORTH_A_SPELL and not now.hunger:
        for spell in castable(now, "healing"):
            yield cast.intent(spell.letter, ".").because("the hero is hurt")


def recover(now: Outlook) -> Decisions:
    is_afflicted = now.status.conditions & PASSING_CONDITIONS
    is_hurt = now.health < now.settings["resting_health"]
    is_groping = is_afflicted and now.since(now.belief.last_attacked) > 2
    if now.adjacent and not is_groping:
        if "Blind" in now.status.conditions and now.level.heeds_elbereth and not now.is_hurried:
            yield wait("a search tells whether the enemy is still there")
        return
    if not (is_afflicted or is_hurt):
        return
    if is_afflicted:
        yield from cure(now)
    yield from _heal(now) if is_hurt else ()
    if is_harried(now) and not is_afflicted:
        return
    yield from get_on_elbereth(now, "it guards a rest")
    yield wait("the condition will pass", 8) if is_afflicted else wait("the hero is hurt", 30)


def clear_head(now: Outlook) -> Decisions:
    """In a fight, where blows would go astray or enemies could not be told apart."""
    is_muddled = now.status.conditions & PASSING_CONDITIONS
    is_pressed = now.adjacent or now.level.branch == ENDGAME
    if is_muddled and is_pressed and now.health > 0.4 and not now.belief.is_sheltered:
        yield from cure(now)


def cure(now: Outlook) -> Decisions:
    for horn in now.horns:
        # Some conditions are beyond it, so it is not tried for ever.
        if now.status.turn % 16:
            yield apply.intent(horn.letter).because("it cures the condition")
    if "Blind" in now.status.conditions:
        for carrot in now.having("carrot"):
            yield eat.intent(carrot.letter).because("it cures blindness")
