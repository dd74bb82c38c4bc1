"""What every move must leave intact. Bad luck is cheaper to reject than to handle."""

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.moves import Clause, Move, at_least, at_most, exactly
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Deed, Trouble
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.prompt import PromptKind

# Shares of the hero's full health: the damage that a first try may take, how much more is
# allowed after each that took too much, and what must be left whatever happens.
_FREE_DAMAGE, _SLACK, _RESERVE = 0.08, 0.06, 0.2
# Summoned monsters block the way and slow every later turn.
_CROWD = 2
_ACTION = 12
_USING_UP = b"q", b"r", b"\xe4"


def health(view: Situation, *, choosy: bool) -> tuple[int, int, float]:
    now, full = view.hero.hit_points, view.hero.max_hit_points
    floor = min(now, 1 + int(full * _RESERVE))
    return now - int(full * _FREE_DAMAGE) if choosy else floor, floor, full * _SLACK


def harmless_troubles(view: Situation) -> int:
    """A search that reads memory needs eyes only for scrolls."""
    if view.needs_eyes:
        return Trouble.WOUNDED_LEGS
    done_reading = view.hero.deeds & Deed.INVOKED
    return Trouble.HALLUCINATING | Trouble.WOUNDED_LEGS | (Trouble.BLINDED if done_reading else 0)


def _least_luck(view: Situation) -> int:
    """Much fails below luck 0, and a luckstone adds 3. On the last level it no longer matters."""
    return -20 if view.is_on("astral") else 0 if view.count(supplies.LUCKSTONE) else -2


def _record_is_dear(view: Situation) -> bool:
    """A pacifist cannot make up for a sin once the temple is left behind."""
    return view.rules.keeps("pacifist") and not view.hero.deeds & Deed.HAS_BELL


def clauses(before: Situation, move: Move) -> tuple[Clause, ...]:
    hero, gauge = before.hero, before.gauge
    vital = [before.rules.kinds[supply] for supply in before.rules.source.vital]
    return (
        exactly(Gauge.TROUBLES, 0, of=~(hero.troubles | move.allows | harmless_troubles(before))),
        at_least(Gauge.GEAR, gauge(Gauge.GEAR) - move.spends),
        at_most(Gauge.CURSED_GEAR, gauge(Gauge.CURSED_GEAR) + move.curses),
        *[at_least(Gauge.CARRIED, min(1, gauge(Gauge.CARRIED, kind)), of=kind) for kind in vital],
        at_least(Gauge.EXPERIENCE_LEVEL, hero.experience_level),
        at_least(Gauge.MOST_HIT_POINTS, hero.max_hit_points * 9 // 10),
        exactly(Gauge.BROKEN_CONDUCTS, 0, of=before.rules.conducts),
        at_least(Gauge.RECORD, hero.alignment_record if _record_is_dear(before) else -(2**31)),
        at_least(Gauge.LUCK, min(hero.luck, _least_luck(before))),
        *([exactly(Gauge.FORM, gauge(Gauge.FORM))] if before.rules.hurried else ()),
        *(_nothing_spoiled(before, move) if before.rules.source.is_frugal else ()),
        *(() if move.changes_level else (exactly(Gauge.LEVEL, hero.level),)),
    )


def _nothing_spoiled(before: Situation, move: Move) -> tuple[Clause, ...]:
    prompt, _, keys, _ = move.script[0]
    # A move that starts at a question finishes one that has used something.
    uses_one = keys in _USING_UP or prompt != PromptKind.COMMAND
    return (at_least(Gauge.STORES, before.gauge(Gauge.STORES) - max(move.spends, uses_one)),)


def preferences(before: Situation, move: Move) -> tuple[Clause, ...]:
    lucky = at_least(Gauge.LUCK, min(0, before.hero.luck))
    uncrowded = at_most(Gauge.MONSTERS, before.gauge(Gauge.MONSTERS) + _CROWD)
    wishes: tuple[Clause, ...] = (lucky,) if move.changes_level else (lucky, uncrowded)
    if not before.needs_eyes:
        wishes += _nothing_spoiled(before, move)
    return (*wishes, *_full_speed(before)) if before.rules.hurried else wishes


def _full_speed(view: Situation) -> tuple[Clause, ...]:
    """Two turns in three give a very fast hero one more action (allmain.c: moveloop)."""
    is_fast = view.gauge(Gauge.TIMED_PROPERTY, Property.FAST)
    if view.gauge(Gauge.MOVEMENT) >= 2 * _ACTION or not is_fast:
        return ()
    return (at_least(Gauge.MOVEMENT, (4 if view.is_whirlwind else 2) * _ACTION),)
