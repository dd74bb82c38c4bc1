"""Take another shape (polyself.c: polyself)."""

from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, at_least, exactly, line
from savescum.ascent.tactics.situation import WHIRLWIND, Situation
from savescum.ascent.tactics.source import using
from savescum.engine.views import Item, Trouble
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.names import names

# Of 8d8, which one try in five reaches.
_STURDY = 42


def become_whirlwind(view: Situation) -> Moves:
    """The fastest of all forms. Its armor and weapon fall to the floor."""

    def zap(wand: Item) -> Move:
        script = *gear.zapping(wand, b"."), line(b"Become what", WHIRLWIND.encode())
        changed = exactly(Gauge.FORM, names().species_numbers[WHIRLWIND])
        unharmed = exactly(Gauge.TROUBLES, 0, of=~(view.hero.troubles | Trouble.POLYMORPHED))
        accept = unharmed, at_least(Gauge.HIT_POINTS, _STURDY)
        return Move(
            Act.POLYMORPH, script, accept, (changed,), tries=60, careless=True, about=WHIRLWIND
        )

    if view.has(Property.POLYMORPH_CONTROL):
        return using(view, supplies.POLYMORPH, zap)
    return gear.wear(view, supplies.POLYMORPH_CONTROL, frozenset((supplies.TELEPORT_CONTROL.name,)))


def resume_own_form(view: Situation) -> Moves:
    """One change in five is to the hero's own kind, whatever the form before."""

    def zap(wand: Item) -> Move:
        uncontrolled = (line(b"Become what", b"*"),)
        restored = exactly(Gauge.TROUBLES, 0, of=~view.hero.troubles | Trouble.POLYMORPHED)
        return Move(
            Act.POLYMORPH, gear.zapping(wand, b"."), (restored,), tries=100, careless=True,
            asides=uncontrolled, about="the hero's own form",
        )  # fmt: skip

    if view.hero.troubles & Trouble.POLYMORPHED and not view.rules.hurried:
        yield from using(view, supplies.POLYMORPH, zap)
