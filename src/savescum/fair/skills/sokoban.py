"""Solving a Sokoban level, one checked push at a time."""

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.paths import AWKWARD
from savescum.fair.player import Player
from savescum.fair.skills.sokoban_losses import flood
from savescum.fair.skills.sokoban_solver import MOST_POSITIONS, GaveUpError, solve
from savescum.fair.skills.walking import walk
from savescum.seeing import grid
from savescum.seeing.atlas import top_boulders
from savescum.seeing.belief import Belief
from savescum.seeing.level import DOORS, SOKOBAN, WALKABLE, Level, without
from savescum.seeing.screen.symbols import Terrain

_MOST_WAITS = 10
_ABLE_TO_SHARE = "EX "  # They pass through rock. A giant would take the boulder along.


@skill("sokoban")
def sokoban(player: Player) -> str:
    """Push boulders until this Sokoban level's holes are filled. Repeat it after any stop."""
    if player.level.branch != SOKOBAN:
        raise Stop("this is not Sokoban")
    _check_fitness(player)
    player.look.at_traps()
    waits = 0
    while player.level.traps:
        _check_fitness(player)
        if not _can_push(player.belief, player.level.planned_boulders):
            _plan(player)
        level = player.level
        # A boulder that the map did not have may be a mimic. Where it cannot be reached, pushing
        # another against it shows that too (hack.c: moverock).
        strangers, target = level.boulders & ~level.planned_boulders, level.pushes[0][1]
        if not _can_push(player.belief, level.boulders) and _probe(player, strangers):
            waits = 0
        elif not _can_push(player.belief, level.boulders & ~(strangers & 1 << target)):
            player.note_on_level(pushes=())
        elif _push(player, *level.pushes[0]):
            waits = 0
        elif (waits := waits + 1) > _MOST_WAITS:
            player.note_on_level(jammed=True)
            where = grid.label(level.pushes[0][1])
            raise Stop(f"a creature stays behind the boulder: try `shoot {where}`", "blocked")
        if player.level.traps or player.level.key != level.key:
            player.check()
    return "every hole is filled"


def _check_fitness(player: Player) -> None:
    if player.status.conditions & {"Blind", "Hallu"} or player.belief.engulfed:
        raise Stop("the boulders cannot be made out")
    player.guard(guards.against_pushing(player.belief))


def floor_of(level: Level) -> int:
    return level.squares(*WALKABLE) & ~level.squares(*DOORS)


def _can_push(belief: Belief, boulders: int) -> bool:
    """Whether the plan still fits the level, and its next push is possible among these boulders."""
    level = belief.level
    holes = grid.set_of(level.traps)
    if not level.pushes or level.planned_boulders & ~level.boulders or level.planned_holes != holes:
        return False
    square, target = level.pushes[0]
    reach = flood(1 << belief.square, floor_of(level) & ~(boulders | holes))
    behind = 2 * square - target
    return bool(boulders >> square & reach >> behind & ~boulders >> target & 1)


def _plan(player: Player) -> None:
    holes = grid.set_of(player.level.traps)
    if player.square in player.level.traps:
        raise Stop("climb out of the pit first")
    while _probe(player, _impostors(player.level)):
        player.check()
    if player.level.boulders.bit_count() < player.level.planned_boulders.bit_count():
        _sweep_the_lane(player, holes)
    # A creature hides the boulder that it stands on, and so does the hero.
    player.look.here()
    able = (c for c in player.creatures if not c.species or c.symbol in _ABLE_TO_SHARE)
    hidden = player.level.planned_boulders & grid.set_of(creature.square for creature in able)
    hidden |= any(item.name == "boulder" for item in player.belief.underfoot) << player.square
    player.note_on_level(boulders=player.level.boulders | hidden)
    level = player.level
    floor = floor_of(level) | holes
    is_known = level.planned_boulders or top_boulders(level)
    boulders = level.boulders & ~(_impostors(level) if is_known else 0)
    player.note_on_level(pushes=(), planned_boulders=boulders, planned_holes=holes)
    try:
        pushes = solve(floor, boulders & floor, holes, player.square)
        if pushes is None and (pits := level.pits):
            # A monster may have dug one where no boulder can go.
            pushes = solve(floor & ~pits, boulders & floor, holes & ~pits, player.square)
    except GaveUpError:
        player.note_on_level(forsaken=True, planned_boulders=level.boulders)
        raise Stop(f"no solution was found among {MOST_POSITIONS:,} positions") from None
    if not pushes:
        player.note_on_level(forsaken=True, planned_boulders=level.boulders)
        raise Stop("no pushes can fill every hole from this position")
    player.note_on_level(pushes=tuple(pushes), forsaken=False)


def _sweep_the_lane(player: Player, holes: int) -> None:
    """Whoever hid behind a boulder that had to be broken would stop the next one too."""
    if walk(player, lambda: grid.beside(holes), AWKWARD):
        player.command("s")
        player.check()


def _impostors(level: Level) -> int:
    """What may be mimics. Only the top level, which has no way up, has any (dat/sokoban.des)."""
    if level.squares(Terrain.STAIRS_UP):
        return 0
    known = level.planned_boulders or top_boulders(level)
    return level.boulders & ~(known | grid.around(grid.set_of(level.searches)))


def _probe(player: Player, boulders: int) -> bool:
    """Search beside one of these, which shows a mimic (detect.c: mfind0). False if none is left."""
    untried = boulders & ~grid.around(grid.set_of(player.level.searches))
    if not walk(player, lambda: grid.around(untried)):
        return False
    player.command("s")
    player.note(level=player.level.with_search(player.square, 1))
    return True


def _push(player: Player, square: int, target: int) -> bool:
    """False if a creature is in the way."""
    boulders, behind = player.level.boulders, 2 * square - target
    if not walk(
        player, lambda: 1 << (behind if player.level.boulders == boulders else player.square)
    ):
        raise Stop(f"no free way leads to {grid.label(behind)}", "blocked")
    if player.level.boulders != boulders:
        return True
    if (creature := player.belief.creature_at(target)) and creature.symbol != "I":
        player.command("s")
        return False
    said = player.command(grid.KEYS[target - square])
    if player.square == behind and ("other side" in said or "monster behind" in said):
        player.command("s")
        return False
    if player.square == behind and boulders >> target & 1:
        # It is a real boulder, which the next plan must not take for a mimic again.
        planned = player.level.planned_boulders | 1 << target
        player.note_on_level(pushes=(), planned_boulders=planned)
        return True
    level, is_filled = player.level, "plugs a" in said or "fills a pit" in said
    if player.square != square or not (is_filled or level.boulders >> target & 1):
        player.check()
        raise Stop(f"the boulder at {grid.label(square)} did not roll: {said}", "position")
    planned = level.planned_boulders ^ 1 << square | (not is_filled) << target
    player.note_on_level(pushes=level.pushes[1:], planned_boulders=planned, jammed=False)
    if is_filled:
        # A creature may step there before the floor is seen.
        holes = level.planned_holes & ~(1 << target)
        player.note_on_level(traps=without(level.traps, target), planned_holes=holes)
    return True
