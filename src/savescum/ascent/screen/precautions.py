"""Spend a few wishes on what spares a player many tries, each of which has to be read."""

from typing import TYPE_CHECKING

from savescum.ascent.screen import blindness
from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.moves import Moves
from savescum.ascent.tactics.source import get, using
from savescum.engine.views.hero import Deed

if TYPE_CHECKING:
    from savescum.ascent.screen.situation import ScreenSituation

# Liches follow the hero everywhere, and priests summon insects or else snakes. Lights blind.
_PESTS = "LaSy"
# A Plane made after its own kinds are gone has worse in their place (sp_lev.c: create_monster).
_BEFORE_THE_PLANES = 2
_NOVICE = 5


def precautions(view: "ScreenSituation") -> Moves:
    lore = view.lore
    if view.is_blind and view.can.resupply:
        yield from blindness.make_do(view)
    # The game goes through the whole pack at each of thousands of drinks (invent.c: getobj).
    if view.hero.experience_level < _NOVICE:
        yield from gear.drop_junk(view, lightest=0)
    if view.is_on("fire"):
        yield from _wipe_out(view, _PESTS)
    if not lore.deeds & Deed.GOT_QUEST or lore.deeds & Deed.INVOKED:
        return
    # Luck can fall unannounced, and then every blessing that is wished for is a curse.
    if not view.count(supplies.LUCKSTONE):
        yield from get(view, supplies.LUCKSTONE)
    if not (lore.sees_invisible or view.is_blind):
        yield from gear.quaff(view, supplies.SEE_INVISIBLE)
    yield from _wipe_out(view, _PESTS[:_BEFORE_THE_PLANES])


def _wipe_out(view: "ScreenSituation", classes: str) -> Moves:
    if view.lore.genocides >= len(classes) or view.rules.keeps("genocideless"):
        return
    pest = classes[view.lore.genocides]
    yield from using(view, supplies.GENOCIDE, lambda scroll: gear.wipe_out(scroll, pest))
