"""What a hero who is blind from birth does in place of seeing."""

from typing import TYPE_CHECKING

from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Check, Move, Moves, choose, command
from savescum.ascent.tactics.source import get
from savescum.engine.views.hero import Deed
from savescum.seeing import grid

if TYPE_CHECKING:
    from savescum.ascent.screen.situation import ScreenSituation

_TRAP_FINDING_KIT = supplies.UNICORN_HORN, supplies.CONFUSION, supplies.GOLD_DETECTION


def make_do(view: "ScreenSituation") -> Moves:
    helm = view.carried(supplies.TELEPATHY)
    is_dressed = view.hero.experience_level >= 14 or view.hero.deeds & Deed.GOT_QUEST
    if is_dressed and not (helm and helm.worn) and not view.rules.keeps("nudist"):
        yield from gear.don(view, supplies.TELEPATHY)
    # A scroll can be read blind once its label is known (read.c: doread), and this potion makes
    # the whole pack known (detect.c: object_detect).
    for letter, wish in view.lore.wished.items():
        is_unread = view.belief.pack.get(letter, "").endswith(("scroll", "scrolls"))
        if is_unread and wish.name != supplies.SCARE_MONSTER.name:
            yield from gear.quaff(view, supplies.OBJECT_DETECTION)
            return


def detect_traps(view: "ScreenSituation", shows: Check) -> Moves:
    """Read in confusion, a scroll of gold detection shows traps (read.c: seffects)."""
    if missing := [supply for supply in _TRAP_FINDING_KIT if not view.carried(supply)]:
        yield from get(view, missing[0])
        return
    horn, potion, scroll = filter(None, map(view.carried, _TRAP_FINDING_KIT))
    reading = command(b"r"), choose(scroll)
    script = *gear.drinking(view, potion), *reading, *gear.applying(horn)
    yield Move(Act.DETECT_TRAPS, script, tries=40, check=shows)


def feel_around(view: "ScreenSituation") -> Moves:
    if grid.around(1 << view.belief.square) & ~view.belief.level.seen_closely:
        yield Move(Act.SEARCH, (command(b"s"),), tries=4, about="by touch")
