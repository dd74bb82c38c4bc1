"""Where enemies were, for when they are out of sight."""

from savescum.seeing import grid
from savescum.seeing.belief import Belief


def note_enemies(belief: Belief) -> Belief:
    level = belief.level
    if not belief.creatures and not level.lurkers:
        return belief
    hostile = [c for c in belief.creatures if c.attitude == "hostile"]
    if moving := grid.set_of(c.square for c in hostile if not c.stays_put):
        belief = belief.replace(last_enemies=moving, last_enemies_turn=belief.turn)
    # These still bar the way, or the hero would walk up to them again and again.
    sitting = grid.set_of(c.square for c in hostile if c.stays_put)
    lurkers = level.lurkers & ~grid.around(sitting | moving | 1 << belief.square) | sitting
    return belief if lurkers == level.lurkers else belief.replace(level=level.replace(lurkers=lurkers))
