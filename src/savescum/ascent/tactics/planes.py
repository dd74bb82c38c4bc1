"""Cross the Elemental Planes, and offer the Amulet."""

from savescum.ascent.tactics import altars, combat, costs, supplies, travel, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Move,
    Moves,
    answer,
    at_least,
    at_most,
    choose,
    exactly,
    heading,
)
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Deed, Terrain, TrapKind, Trouble
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.prompt import PromptKind
from savescum.engine.views.squares import around, distance, offset


def effort_to_portal(view: Situation) -> int:
    if view.is_on("water"):
        return costs.STEP * view.gauge(Gauge.PORTAL_DISTANCE)
    return walking.effort_to(view, view.traps(TrapKind.MAGIC_PORTAL))


def cross(view: Situation, arrivals: travel.Arrivals) -> Moves:
    """Head for this Plane's portal. Each leads to the floor above."""
    if view.is_on("water") and view.traps(TrapKind.MAGIC_PORTAL):
        return _swim(view, arrivals)
    leg = travel.Leg("portal", view.hero.level - 1, view.traps(TrapKind.MAGIC_PORTAL))
    return travel.take(view, leg, arrivals)


def _swim(view: Situation, arrivals: travel.Arrivals) -> Moves:
    """Bubbles carry both the hero and the portal, so each stroke is judged by where it ends."""
    (portal,) = view.traps(TrapKind.MAGIC_PORTAL)
    away = distance(view.hero.square, portal)
    ahead = sorted(around(view.hero.square), key=lambda square: _remoteness(square, portal))[:3]
    strokes = [
        Move(
            Act.SWIM,
            walking.stepping(view, square, warily=False),
            allows=Trouble.UNDERWATER,
            about=heading(view.hero.square, square),
        )
        for square in ahead
        if not view.monster_on(square) and view.level.terrain[square] != Terrain.STONE
    ]
    if away == 1 and view.monster_on(portal):
        yield from combat.banish(view, portal)
    elif away == 1:
        through = strokes[0]._replace(
            accept=(exactly(Gauge.LEVEL, view.hero.level - 1),), changes_level=True
        )
        yield from (through._replace(check=check, tries=tries) for check, tries in arrivals)
    closer = at_most(Gauge.PORTAL_DISTANCE, max(1, away - 1))
    yield from (stroke._replace(prefer=(closer,)) for stroke in strokes)
    if view.monster_on(ahead[0]):
        yield from combat.banish(view, ahead[0])


def _remoteness(square: int, portal: int) -> tuple[int, int]:
    across, down = offset(square, portal)
    return max(abs(across), abs(down)), across * across + down * down


def offer_amulet(view: Situation) -> Moves:
    """pray.c: dosacrifice"""
    if view.hero.square not in altars.own_altars(view):
        yield from walking.go_to(view, altars.own_altars(view))
    elif amulet := view.carried(supplies.AMULET):
        not_a_corpse = answer(b"There ", b"n", if_asked=True)
        yield Move(
            Act.OFFER_AMULET,
            (altars.OFFER, *[not_a_corpse] * 8, choose(amulet)),
            (at_least(Gauge.DEEDS, 1, of=Deed.ASCENDED),),
            tries=2,
            ends_at=(PromptKind.NONE, b"", b"", False),
        )
