"""Spend a few wishes on what spares a player many tries, each of which has to be read."""

from typing import TYPE_CHECKING

from savescum.ascent.screen import blindness
from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, choose, command, line
from savescum.ascent.tactics.source import using
from savescum.engine.views.hero import Deed
from savescum.engine.views.items import Item

if TYPE_CHECKING:
    from savescum.ascent.screen.situation import ScreenSituation

# Liches follow the hero everywhere, priests summon insects or else snakes, and lights blind.
_PESTS = "LaSy"


def precautions(view: "ScreenSituation") -> Moves:
    lore = view.lore
    if view.is_blind and view.can.resupply:
        yield from blindness.make_do(view)
    if not lore.deeds & Deed.GOT_QUEST or lore.deeds & Deed.INVOKED:
        return
    if not (lore.sees_invisible or view.is_blind):
        yield from gear.quaff(view, supplies.SEE_INVISIBLE)
    if lore.genocides < len(_PESTS) and not view.rules.keeps("genocideless"):
        pest = _PESTS[lore.genocides]

        def read(scroll: Item) -> Move:
            script = command(b"r"), choose(scroll), line(b"What class", pest.encode())
            return Move(Act.WIPE_OUT, script, tries=4, about=pest)

        yield from using(view, supplies.GENOCIDE, read)
