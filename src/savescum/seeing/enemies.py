"""Where enemies were, for when they are out of sight."""

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.screen.symbols import Terrain

_FORGOTTEN_AFTER = 25


def note_enemies(belief: Belief) -> Belief:
    if not belief.creatures and not belief.level.lurkers:
        return belief
    if any(c.symbol == "n" and not c.is_friendly for c in belief.creatures):
        belief = _rouse_nymphs(belief)
    level = belief.level
    moving = grid.set_of(c.square for c in belief.creatures if c.is_active)
    # These still bar the way, or the hero would walk up to them again and again.
    sitting = grid.set_of(c.square for c in belief.creatures if c.stays_put)
    lurkers = level.lurkers & ~grid.around(sitting | moving | 1 << belief.square) | sitting
    if not moving and lurkers == level.lurkers:
        return belief
    belief = belief.replace(level=level.replace(lurkers=lurkers, enemies=moving or level.enemies))
    if moving and belief.turn - belief.last_saw_enemies > _FORGOTTEN_AFTER:
        belief = belief.replace(standoff_since=belief.turn)
    return belief.replace(last_saw_enemies=belief.turn) if moving else belief


def _rouse_nymphs(belief: Belief) -> Belief:
    """Where one has been seen to move, or stands where none is made, none is taken for asleep."""
    level, nymphs = belief.level, [c for c in belief.creatures if c.symbol == "n"]
    trodden = level.squares(Terrain.CORRIDOR) | grid.around(1 << belief.square) & level.visited
    if not (level.haunted or any(c.has_moved or trodden >> c.square & 1 for c in nymphs)):
        return belief
    awake = (c._replace(has_moved=True) if c in nymphs else c for c in belief.creatures)
    return belief.replace(level=level.replace(haunted=True), creatures=tuple(awake))
