"""Earn favour without killing: offer the unicorns of other gods (pray.c: dosacrifice)."""

from savescum.ascent.tactics import gear, supplies, travel, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, answer, at_least, command
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.engine.views import Terrain
from savescum.engine.views.gauges import Gauge

OFFER = command(b"\xef")

# align.h: Align2amask, by alignment
_ALTAR_MASKS = {-1: 1, 0: 2, 1: 4}
# Few levels have an altar, and a third of those are the hero's.
_TRIES_FOR_ALTAR = 300


def own_altars(view: Situation) -> tuple[int, ...]:
    mask = _ALTAR_MASKS[view.hero.alignment]
    altars = view.level.squares_of(Terrain.ALTAR)
    return tuple(square for square in altars if view.tile(square).flags & mask)


def effort_to_altar(view: Situation) -> int:
    return walking.effort_to(view, own_altars(view))


def offer_unicorns(view: Situation) -> Moves:
    hero, altars = view.hero, own_altars(view)
    unicorn = supplies.WHITE_UNICORN if hero.alignment < 0 else supplies.BLACK_UNICORN
    if not altars:
        with_altar = (lambda there: bool(own_altars(there))), _TRIES_FOR_ALTAR
        yield from travel.travel(view, hero.level + 1, (with_altar, *travel.ANY_ARRIVAL))
    elif hero.square not in altars:
        yield from walking.go_to(view, altars)
    elif corpse := view.carried(unicorn):
        yield gear.drop(corpse)
    else:
        if view.on_floor(unicorn):
            better = at_least(Gauge.RECORD, hero.alignment_record + 1)
            yield Move(Act.OFFER_UNICORN, (OFFER, answer(b"There ", b"y")), (better,), tries=3)
        yield from get(view, unicorn)
