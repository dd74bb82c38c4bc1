"""Altars, and how their priests earn a pacifist the favour of another god."""

from savescum.ascent.tactics import gear, supplies, travel, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, at_least, command, direction
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.engine.views import Item, Monster, Terrain
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.names import names
from savescum.engine.views.squares import around

OFFER = command(b"\xef")

# align.h: Align2amask, by alignment
_ALTAR_MASKS = {-1: 1, 0: 2, 1: 4}
# From this depth, about one level in twenty has another god's temple (mklev.c: makelevel).
_FIRST_TEMPLE, _TRIES_FOR_TEMPLE = 9, 200


def own_altars(view: Situation) -> tuple[int, ...]:
    mask = _ALTAR_MASKS[view.hero.alignment]
    altars = view.level.squares_of(Terrain.ALTAR)
    return tuple(square for square in altars if view.tile(square).flags & mask)


def effort_to_altar(view: Situation) -> int:
    return walking.effort_to(view, own_altars(view))


def _rival_priest(view: Situation) -> Monster | None:
    priest = view.monster_of(names().species_numbers["aligned priest"])
    has_temple = view.level.squares_of(Terrain.ALTAR) and not own_altars(view)
    return priest if has_temple else None


def provoke_priest(view: Situation) -> Moves:
    """Each time that he is angered is worth 2 (mon.c: setmangry), and music calms him again."""
    hero, priest = view.hero, _rival_priest(view)
    harps = [it for it in view.inventory_of_kind(view.rules.kinds[supplies.HARP]) if it.enchantment]
    if priest is None:
        with_temple = (lambda there: _rival_priest(there) is not None), _TRIES_FOR_TEMPLE
        level = max(_FIRST_TEMPLE, hero.depth + 1)
        yield from travel.travel(view, level, (with_temple, *travel.ANY_ARRIVAL))
    elif not harps:
        yield from get(view, supplies.HARP)
    elif hero.square not in around(priest.square):
        yield from walking.go_to(view, around(priest.square))
    elif priest.peaceful:
        # In his temple the beam only angers him (teleport.c: u_teleport_mon). Blows would add up.
        better = at_least(Gauge.RECORD, hero.alignment_record + 1)
        keys = direction(hero.square, priest.square)
        yield from gear.zap(view, supplies.TELEPORTATION, keys, better)
    else:
        yield _charm(harps[0])


def _charm(harp: Item) -> Move:
    """dog.c: tamedog"""

    def is_calm(after: Situation) -> bool:
        return bool((priest := _rival_priest(after)) and priest.peaceful)

    return Move(Act.CHARM, gear.playing(harp), check=is_calm)
