"""Where enemies were, for when they are out of sight."""

from collections.abc import Iterable

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature
from savescum.seeing.level import ENDGAME
from savescum.seeing.screen.symbols import Terrain

_FORGOTTEN_AFTER = 25
_TURNS_TO_SEEM_ASLEEP, _TURNS_OF_DEFIANCE = 4, 8
_DETOUR, _CLOSE, _FARTHEST = 1, 4, 20


def with_defiers(belief: Belief, creatures: Iterable[Creature]) -> tuple[Creature, ...]:
    defier = belief.defier if belief.turn - belief.last_defied < _TURNS_OF_DEFIANCE else None
    return tuple(
        c._replace(defies=not c.defies) if c.defies != (c.name == defier) else c for c in creatures
    )


def note_enemies(belief: Belief) -> Belief:
    if not (belief.creatures or belief.level.lurkers or belief.level.stands):
        return belief
    if any(c.symbol == "n" and not c.is_friendly for c in belief.creatures):
        belief = _rouse_nymphs(belief)
    if any(_may_be_a_master(belief, c) for c in belief.creatures):
        belief = belief.replace(level=belief.level.replace(master_seen=belief.turn))
    belief, asleep = _note_stands(belief)
    level, apart = belief.level, _apart(belief) | asleep
    belief = belief if apart == belief.apart else belief.replace(apart=apart)
    moving = grid.set_of(c.square for c in belief.creatures if c.is_active) & ~apart
    # These still bar the way, or the hero would walk up to them again and again.
    sitting = grid.set_of(c.square for c in belief.creatures if c.stays_put) | asleep
    lurkers = level.lurkers & ~grid.around(sitting | moving | 1 << belief.square) | sitting
    if not moving and lurkers == level.lurkers:
        return belief
    for c in belief.creatures:
        if moving >> c.square & 1 and (c.symbol == "@" or c.is_were):
            level = level.replace(hunter=c.name, hunted_on=belief.turn)
    near = [c.name for c in belief.threats(_CLOSE) if moving >> c.square & 1]
    for name in dict.fromkeys(near):
        level = level.with_enemies_near(name, near.count(name), belief.turn)
    belief = belief.replace(level=level.replace(lurkers=lurkers, enemies=moving or level.enemies))
    if moving and belief.turn - belief.last_saw_enemies > _FORGOTTEN_AFTER:
        belief = belief.replace(standoff_since=belief.turn)
    return belief.replace(last_saw_enemies=belief.turn) if moving else belief


def _may_be_a_master(belief: Belief, creature: Creature) -> bool:
    """They turn invisible (mcastu.c: cast_wizard_spell), and then show as the gravest warning."""
    if creature.symbol != "5":
        return creature.is_master and not creature.is_friendly
    is_adjacent = grid.distance(belief.square, creature.square) == 1
    return is_adjacent and not belief.status.conditions & {"Blind", "Hallu"}


def _note_stands(belief: Belief) -> tuple[Belief, int]:
    """Also returns those who seem asleep. One who has gone out of view is taken to sleep on."""
    level, here, turn = belief.level, belief.square, belief.turn
    seen = {
        c.square: level.stands.get(c.square, turn)
        for c in belief.creatures
        if c.is_threat and c.species
    }
    asleep = grid.set_of(at for at, since in seen.items() if turn - since >= _TURNS_TO_SEEM_ASLEEP)
    stands = {at: since for at, since in level.stands.items() if level.lurkers >> at & 1} | seen
    if stands != level.stands:
        belief = belief.replace(level=level.replace(stands=stands))
    is_calm = turn - belief.last_shot_at > _TURNS_TO_SEEM_ASLEEP
    # A nymph who was awake would have stolen something, or fled.
    nymphs = grid.set_of(c.square for c in belief.creatures if c.symbol == "n")
    return belief, asleep * is_calm & (nymphs | ~grid.around(1 << here))


def _apart(belief: Belief) -> int:
    level, here = belief.level, belief.square
    far = [c for c in belief.creatures if c.is_threat and grid.distance(here, c.square) > 1]
    if not far:
        return 0
    shut = level.squares(Terrain.WALL, Terrain.CLOSED_DOOR)
    shut |= level.squares(Terrain.UNSEEN) & level.seen_closely * (level.branch != ENDGAME)
    liquid = level.squares(Terrain.WATER, Terrain.LAVA)
    afoot = [c for c in far if liquid and c.species and not c.species.traits & {"flies", "swims"}]
    return _cut_off(here, far, shut) | _cut_off(here, afoot, shut | liquid)


def _cut_off(here: int, creatures: list[Creature], shut: int) -> int:
    """The nearest must come first."""
    reached, steps, apart = 1 << here, 0, 0
    for creature in creatures:
        while steps < min(_FARTHEST, grid.distance(here, creature.square) + _DETOUR):
            reached, steps = grid.around(reached) & ~shut, steps + 1
        is_near = grid.around(reached) >> creature.square & 1
        apart |= (creature.symbol in ";12345" or not is_near) << creature.square
    return apart


def _rouse_nymphs(belief: Belief) -> Belief:
    """Where one has been seen to move, or stands where none is made, none is taken for asleep."""
    level, nymphs = belief.level, [c for c in belief.creatures if c.symbol == "n"]
    trodden = level.squares(Terrain.CORRIDOR) | grid.around(1 << belief.square) & level.visited
    if not (level.haunted or any(c.has_moved or trodden >> c.square & 1 for c in nymphs)):
        return belief
    awake = (c._replace(has_moved=True) if c in nymphs else c for c in belief.creatures)
    return belief.replace(level=level.with_nymph_met(), creatures=tuple(awake))
