"""Solving a Sokoban level, one checked push at a time."""

from savescum.agent.memory import grid
from savescum.agent.memory.level import DOORS, SOKOBAN, WALKABLE, Level
from savescum.agent.skills import guards
from savescum.agent.skills.interrupts import Stop
from savescum.agent.skills.player import Player
from savescum.agent.skills.registry import skill
from savescum.agent.skills.sokoban_losses import flood
from savescum.agent.skills.sokoban_solver import MOST_POSITIONS, GaveUpError, solve
from savescum.agent.skills.walking import walk

_MOST_WAITS = 10


@skill("sokoban")
def sokoban(player: Player) -> str:
    """Push boulders until this Sokoban level's holes are filled. Repeat it after any stop."""
    level, waits = player.level, 0
    if level.branch != SOKOBAN:
        raise Stop("this is not Sokoban")
    while level.traps:
        if player.status.conditions & {"Blind", "Hallu"} or player.engulfed:
            raise Stop("the boulders cannot be made out")
        player.guard(guards.against_pushing(player))
        if not _can_push(player, level.planned_boulders):
            _plan(player)
        if not _can_push(player, level.boulders):
            _probe(player)
        elif _push(player, *level.pushes[0]):
            waits = 0
        elif (waits := waits + 1) > _MOST_WAITS:
            raise Stop(f"a creature at {grid.label(level.pushes[0][1])} is in the way", "blocked")
        if level.traps:
            player.check()
    return "every hole is filled"


def _floor(level: Level) -> int:
    return level.squares(*WALKABLE) & ~level.squares(*DOORS)


def _can_push(player: Player, boulders: int) -> bool:
    """Whether the plan still fits the level, and its next push is possible among these boulders."""
    level = player.level
    holes = grid.set_of(level.traps)
    if not level.pushes or level.planned_boulders & ~level.boulders or level.planned_holes != holes:
        return False
    square, target = level.pushes[0]
    reach = flood(1 << player.square, _floor(level) & ~(boulders | holes))
    return bool(reach >> 2 * square - target & 1) and not boulders >> target & 1


def _plan(player: Player) -> None:
    level = player.level
    holes = grid.set_of(level.traps)
    if player.square in level.traps:
        raise Stop("climb out of the pit first")
    try:
        pushes = solve(_floor(level) | holes, level.boulders, holes, player.square)
    except GaveUpError:
        raise Stop(f"no solution was found among {MOST_POSITIONS:,} positions") from None
    if not pushes:
        raise Stop("no pushes can fill every hole from this position")
    level.pushes, level.planned_boulders, level.planned_holes = pushes, level.boulders, holes


def _probe(player: Player) -> None:
    """A boulder that the map did not have is in the way. The top level has mimics (sokoban.des)."""
    level = player.level
    strangers = level.boulders & ~level.planned_boulders
    if not walk(player, lambda: grid.around(strangers & level.boulders)):
        level.pushes = []
        return
    # A search always shows a mimic beside the hero for what it is (detect.c: mfind0).
    player.command("s")
    if strangers & level.boulders & grid.around(1 << player.square):
        level.pushes = []


def _push(player: Player, square: int, target: int) -> bool:
    """False if a creature is in the way."""
    level, boulders = player.level, player.level.boulders
    behind = 2 * square - target
    if not walk(player, lambda: 1 << (behind if level.boulders == boulders else player.square)):
        raise Stop(f"no free way leads to {grid.label(behind)}", "blocked")
    if level.boulders != boulders:
        return True
    player.guard(guards.against_pushing(player))
    if (creature := player.creature_at(target)) and creature.symbol != "I":
        player.command("s")
        return False
    said = player.command(grid.KEYS[target - square])
    if player.square == behind and ("other side" in said or "monster behind" in said):
        player.command("s")
        return False
    is_filled = "plugs a" in said or "fills a pit" in said
    if player.square != square or not (is_filled or level.boulders >> target & 1):
        player.check()
        raise Stop(f"the boulder at {grid.label(square)} did not roll: {said}", "position")
    del level.pushes[0]
    level.planned_boulders ^= 1 << square
    if is_filled:
        level.traps.pop(target, None)  # A creature may step there before the floor is seen.
        level.planned_holes &= ~(1 << target)
    else:
        level.planned_boulders |= 1 << target
    return True
