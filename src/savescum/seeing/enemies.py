"""Where enemies were, for when they are out of sight."""

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.screen.symbols import Terrain

_FORGOTTEN_AFTER = 25


def note_enemies(belief: Belief) -> Belief:
    level = belief.level
    if not belief.creatures and not level.lurkers:
        return belief
    if any(c.symbol == "n" and not c.is_friendly for c in belief.creatures):
        belief = _rouse_nymphs(belief)
        level = belief.level
    hostile = [c for c in belief.creatures if c.attitude == "hostile"]
    if moving := grid.set_of(c.square for c in hostile if c.is_active):
        is_new = belief.turn - belief.last_enemies_turn > _FORGOTTEN_AFTER
        since = belief.turn if is_new else belief.standoff_since
        belief = belief.replace(
            last_enemies=moving, last_enemies_turn=belief.turn, standoff_since=since
        )
    # These still bar the way, or the hero would walk up to them again and again.
    sitting = grid.set_of(c.square for c in hostile if c.stays_put)
    lurkers = level.lurkers & ~grid.around(sitting | moving | 1 << belief.square) | sitting
    return (
        belief if lurkers == level.lurkers else belief.replace(level=level.replace(lurkers=lurkers))
    )


def _rouse_nymphs(belief: Belief) -> Belief:
    """Where one has been seen to move, or stands where none is made, none is taken for asleep."""
    level, nymphs = belief.level, [c for c in belief.creatures if c.symbol == "n"]
    trodden = level.squares(Terrain.CORRIDOR) | grid.around(1 << belief.square) & level.visited
    if not (level.haunted or any(c.has_moved or trodden >> c.square & 1 for c in nymphs)):
        return belief
    awake = (c._replace(has_moved=True) if c in nymphs else c for c in belief.creatures)
    return belief.replace(level=level.replace(haunted=True), creatures=tuple(awake))
