"""Open the way to Moloch's Sanctum (spell.c: deadbook)."""

from savescum.ascent.tactics import gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, answer, at_least, choose, command
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import using
from savescum.engine.views import Deed, Item
from savescum.engine.views.gauges import Gauge

_CANDLES_NEEDED = 7


def effort_to_invoke(view: Situation) -> int:
    return walking.effort_to(view, (view.level.vibrating_square,))


def is_lit(view: Situation) -> bool:
    candelabrum = view.carried(supplies.CANDELABRUM)
    return bool(candelabrum and candelabrum.lit)


def light(view: Situation) -> Moves:
    candelabrum = view.carried(supplies.CANDELABRUM)
    if candelabrum and candelabrum.enchantment < _CANDLES_NEEDED:
        yield from using(view, supplies.CANDLES, _attach)
    elif candelabrum:
        yield Move(Act.LIGHT_CANDELABRUM, gear.applying(candelabrum))


def invoke(view: Situation) -> Moves:
    candelabrum, bell, book = map(
        view.carried, (supplies.CANDELABRUM, supplies.BELL, supplies.BOOK)
    )
    if not (candelabrum and bell and book):
        return
    yield from view.look(Question.CURSE)
    if candelabrum.enchantment < _CANDLES_NEEDED:
        yield from light(view)
    elif not view.level.vibrating_square:
        yield from view.look(Question.TRAP)
    elif view.hero.square != view.level.vibrating_square:
        yield from walking.go_to(view, (view.level.vibrating_square,))
    elif not candelabrum.lit:
        yield from light(view)
    else:
        # One move, since the ringing is good for only four turns.
        invoked = at_least(Gauge.DEEDS, 1, of=Deed.INVOKED)
        read = Move(Act.READ_BOOK, (command(b"r"), choose(book)), (invoked,))
        yield Move(Act.RING_BELL, gear.applying(bell), then=read)


def _attach(candles: Item) -> Move:
    script = *gear.applying(candles), answer(b"Attach", b"y")
    return Move(Act.ATTACH_CANDLES, script, spends=_CANDLES_NEEDED)
