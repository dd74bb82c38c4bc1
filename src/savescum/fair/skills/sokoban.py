"""Solving a Sokoban level, one checked push at a time."""

from savescum.fair import guards
from savescum.fair.console import ENTER, ESCAPE
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.registry import skill
from savescum.fair.skills.sokoban_losses import flood
from savescum.fair.skills.sokoban_solver import MOST_POSITIONS, GaveUpError, solve
from savescum.fair.skills.walking import walk
from savescum.seeing import grid
from savescum.seeing.level import DOORS, SOKOBAN, WALKABLE, Level
from savescum.seeing.screen.symbols import Terrain

_MOST_WAITS = 10


@skill("sokoban")
def sokoban(player: Player) -> str:
    """Push boulders until this Sokoban level's holes are filled. Repeat it after any stop."""
    level, waits = player.level, 0
    if level.branch != SOKOBAN:
        raise Stop("this is not Sokoban")
    _check_fitness(player)
    _find_holes(player)
    while level.traps:
        _check_fitness(player)
        if not _can_push(player, level.planned_boulders):
            _plan(player)
        if not _can_push(player, level.boulders):
            # A boulder that the map did not have is in the way.
            if not _probe(player, level.boulders & ~level.planned_boulders):
                level.pushes = []
        elif _push(player, *level.pushes[0]):
            waits = 0
        elif (waits := waits + 1) > _MOST_WAITS:
            where = grid.label(level.pushes[0][1])
            raise Stop(f"a creature stays behind the boulder: try `shoot {where}`", "blocked")
        if level.traps:
            player.check()
    return "every hole is filled"


def _check_fitness(player: Player) -> None:
    if player.status.conditions & {"Blind", "Hallu"} or player.engulfed:
        raise Stop("the boulders cannot be made out")
    player.guard(guards.against_pushing(player))


def _find_holes(player: Player) -> None:
    """Things can lie on a hole. `#terrain` leaves them out (detect.c: reveal_terrain)."""
    console = player.console
    console.send(f"#terrain{ENTER}")
    for entry in console.menu.entries if console.menu else ():
        if entry.text.endswith("without monsters and objects"):
            console.send(entry.key)
            holes = (at for at in range(grid.FIRST, grid.END) if console.text[at] == "^")
            player.level.traps = {square: console.colors[square] for square in holes}
    console.send(ESCAPE)
    console.cancel()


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
    behind = 2 * square - target
    return bool(boulders >> square & reach >> behind & ~boulders >> target & 1)


def _plan(player: Player) -> None:
    level = player.level
    holes = grid.set_of(level.traps)
    if player.square in level.traps:
        raise Stop("climb out of the pit first")
    # Only the top level, which has no way up, has mimics that pass for boulders (sokoban.des).
    while not level.squares(Terrain.STAIRS_UP) and _probe(player, level.boulders):
        player.check()
    try:
        pushes = solve(_floor(level) | holes, level.boulders, holes, player.square)
    except GaveUpError:
        raise Stop(f"no solution was found among {MOST_POSITIONS:,} positions") from None
    if not pushes:
        raise Stop("no pushes can fill every hole from this position")
    level.pushes, level.planned_boulders, level.planned_holes = pushes, level.boulders, holes


def _probe(player: Player, boulders: int) -> bool:
    """Search beside one of these, which shows a mimic (detect.c: mfind0). False if none is left."""
    level = player.level
    untried = boulders & ~grid.around(grid.set_of(level.searches))
    if not walk(player, lambda: grid.around(untried)):
        return False
    player.command("s")
    level.searches[player.square] = level.searches.get(player.square, 0) + 1
    return True


def _push(player: Player, square: int, target: int) -> bool:
    """False if a creature is in the way."""
    level, boulders = player.level, player.level.boulders
    behind = 2 * square - target
    if not walk(player, lambda: 1 << (behind if level.boulders == boulders else player.square)):
        raise Stop(f"no free way leads to {grid.label(behind)}", "blocked")
    if level.boulders != boulders:
        return True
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
