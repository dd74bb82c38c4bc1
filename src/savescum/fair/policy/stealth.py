"""Turning invisible: most enemies then wander instead of closing in (monmove.c: m_move)."""

from savescum.fair.policy import odds
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.using import zap
from savescum.seeing import grid, vanishing
from savescum.seeing.level import SOKOBAN

_TRIFLING_SHARE = 0.15  # of the hero's hit points


def try_out_a_wand(now: Outlook) -> Decisions:
    """One that may teleport or hide the hero, unless it would cancel the whole pack."""
    if now.health < now.settings["rested_health"] or not now.adjacent:
        return
    if not (square := vanishing.subject(now.belief)) or now.level.shops >> square & 1:
        return
    for wand in now.unknown_wands:
        is_due = vanishing.is_undecided(now.belief, wand)
        if is_due and odds.cost_of(now, now.adjacent) < _TRIFLING_SHARE * now.status.hp:
            direction = grid.KEYS[square - now.here]
            yield zap.intent(wand.letter, direction).because("it shows what the wand does")


def turn_invisible(now: Outlook) -> Decisions:
    if "invisibility" in now.belief.gains or not is_at_leisure(now):
        return
    if now.level.shops >> now.here & 1 or now.level.branch == SOKOBAN:
        return
    unknown = [] if now.plan.name else now.unknown_wands  # Most fixed levels bar teleports.
    harmless = [wand for wand in unknown if vanishing.is_harmless(now.belief, wand)]
    for wand in now.having(vanishing.INVISIBILITY) + harmless:
        # A wand of cancellation that was mistaken for it would undo all that the wishes gave.
        if not now.belief.wishes or vanishing.INVISIBILITY in wand.text:
            yield zap.intent(wand.letter, ".").because("few will find an invisible hero")
