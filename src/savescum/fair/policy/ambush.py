"""Waiting on Elbereth for an enemy who would otherwise come on the hero unready."""

from savescum.fair.policy import odds
from savescum.fair.policy.danger import can_write, is_dreaded, is_shot_at, prowlers
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import get_on_elbereth, wait
from savescum.seeing import grid

# Six in seven flee for ten turns at the most (monmove.c: distfleeck), and take as long to return.
_TURNS_TO_RETURN, _LONGEST_STANDOFF = 25, 150
_COSTLY = 0.3  # of the hero's hit points
_NYMPH_IS_NEAR, _WAIT_FOR_A_NYMPH, _LONGEST_AMBUSH = 20, 400, 1200  # turns


def _is_free_to_wait(now: Outlook) -> bool:
    is_on_campaign = now.is_hurried or now.belief.wishes or now.plan.name
    is_able = can_write(now) and not now.level.shops >> now.here & 1
    return is_able and now.hunger < 2 and not (is_on_campaign or now.adjacent or is_shot_at(now))


def _lie_low(now: Outlook, turns: int, reason: str) -> Decisions:
    yield from get_on_elbereth(now, reason)
    yield wait(reason, turns)


def await_a_prowler(now: Outlook) -> Decisions:
    if not now.level.at_large or now.since(now.belief.standoff_since) > _LONGEST_STANDOFF:
        return
    due = [c for c in prowlers(now, _TURNS_TO_RETURN) if c.respects_elbereth]
    if not due or not _is_free_to_wait(now):
        return
    if odds.cost_of(now, due) > _COSTLY * now.status.hp or any(is_dreaded(now, c) for c in due):
        yield from _lie_low(now, 1, f"the {due[0].name} will be back")


def await_a_nymph(now: Outlook) -> Decisions:
    """One who has taken gear, since her death gives it back."""
    level = now.level
    absence = level.turns - level.nymph_met
    if level.plundered_on is None or level.turns - level.plundered_on > _LONGEST_AMBUSH:
        return
    if absence < _WAIT_FOR_A_NYMPH and _is_free_to_wait(now):
        yield from _lie_low(now, 1 if absence < _NYMPH_IS_NEAR else 5, "the nymph will be back")


def silence_a_shrieker(now: Outlook) -> Decisions:
    """One shriek in 130 calls a purple worm (mon.c: m_respond)."""
    for c in () if now.threats else now.belief.creatures:
        if c.name == "shrieker" and grid.distance(now.here, c.square) == 1 and not prowlers(now):
            yield blow_at(now, c).because("its shrieks call monsters")
