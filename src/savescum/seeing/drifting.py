"""The Plane of Water, whose bubbles carry the hero and the portal along (mkmaze.c: mv_bubble)."""

from savescum.seeing import grid
from savescum.seeing.belief import Belief

_DRY = bytes(b"10"[chr(code) == "}"] for code in range(256))


def air(belief: Belief) -> int:
    """Only the screen counts here, and not the remembered map."""
    shown = belief.display.text[::-1].encode("latin-1")
    return grid.MAP & int(shown.translate(_DRY), 2) | 1 << belief.square


def note_drift(before: Belief, now: Belief) -> Belief:
    """The squares that the hero has tried move with its bubble."""
    step = grid.STEPS.get(now.display.command[:1], 0)
    step *= not before.creature_at(before.square + step)
    drift, combed = now.square - before.square - step, now.level.combed
    combed = combed << drift if drift > 0 else combed >> -drift
    return now.replace(level=now.level.replace(combed=combed & air(now) | 1 << now.square))
