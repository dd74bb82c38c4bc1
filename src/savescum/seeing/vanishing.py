"""Telling apart the three wands that make an engraving vanish (engrave.c: doengrave)."""

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.identities import narrowed, suspects
from savescum.seeing.inventory import Item

CANCELLATION, INVISIBILITY = "wand of cancellation", "wand of make invisible"
HARMLESS = frozenset((INVISIBILITY, "wand of teleportation"))
# They do not hide, flit or drink potions, and have no mind that telepathy would still show.
_STEADFAST = "MZ"
_ALONE = 4


def is_undecided(belief: Belief, wand: Item) -> bool:
    kinds = {kind.name for kind in suspects(belief, wand)}
    return CANCELLATION in kinds and bool(kinds & HARMLESS) and kinds <= {CANCELLATION, *HARMLESS}


def is_harmless(belief: Belief, wand: Item) -> bool:
    """To a hero who zaps it at themself. Only a test of this very kind of wand counts."""
    names = belief.suspects.get(wand.appearance, ())
    return bool(names) and HARMLESS.issuperset(names)


def subject(belief: Belief) -> int | None:
    """The square of a lone attacker, who would stay in view unless a wand prevents it."""
    near = [c for c in belief.creatures if grid.distance(c.square, belief.square) <= _ALONE]
    is_clear = not (belief.status.conditions or belief.on_elbereth or belief.engulfed)
    if len(near) != 1 or not is_clear or belief.last_attacked < belief.turn:
        return None
    is_adjacent = grid.distance(near[0].square, belief.square) == 1
    is_fit = near[0].symbol in _STEADFAST and near[0].attitude == "hostile"
    return near[0].square if is_adjacent and is_fit else None


def having_zapped(before: Belief, after: Belief, wand: Item, square: int) -> Belief:
    """Cancellation is the one that leaves its target in view (zap.c: bhitm)."""
    if square == before.square == after.square and not after.messages and is_harmless(after, wand):
        return narrowed(after, wand, [INVISIBILITY])  # The hero was invisible already.
    if subject(before) != square or not is_undecided(after, wand) or after.status.conditions:
        return after
    shown = (c for c in after.creatures if c.species and grid.distance(c.square, square) <= 1)
    return narrowed(after, wand, [CANCELLATION] if any(shown) else HARMLESS)
