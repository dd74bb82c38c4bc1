"""One wish from a fountain buys bottles, and a hero with a bottle can do anything."""

from savescum.ascent.tactics import luck, supplies
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import Abilities, Source
from savescum.ascent.wishes import fountains, wishing

_NOTHING, _EVERYTHING = Abilities(), Abilities._make(True for _ in Abilities._fields)


def _doomed(view: Situation) -> str | None:
    spent = view.can.resupply and not wishing.wishes_left(view)
    return "no djinn are left" if spent and view.hero.depth > 0 else None


WISHES = Source(
    abilities=lambda view: _EVERYTHING if view.count(supplies.BOTTLES) > 0 else _NOTHING,
    open=fountains.first_wish,
    effort_to_open=fountains.effort_to_first_wish,
    can_get=wishing.can_get,
    get=wishing.obtain,
    can_splurge=wishing.can_splurge,
    stock_up=wishing.stock_up,
    doomed=_doomed,
    vital=(supplies.BOTTLES,),
    favours_patience=luck.has_moments,
)
