"""Leaving a level, or the game."""

from savescum.fair import guards
from savescum.fair.console import ENTER
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.registry import skill
from savescum.fair.skills.walking import walk
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

DIGGING_TOOLS = ("pick-axe", "dwarvish mattock")
_PET_PATIENCE = 15
_MOST_DIGS = 8


@skill("descend [X,Y]")
def descend(player: Player, square: int | None = None) -> str:
    """Walk to stairs down, wait up to 15 turns for a pet in view to come close, and go down."""
    return take_stairs(player, Terrain.STAIRS_DOWN, square)


@skill("ascend [X,Y]")
def ascend(player: Player, square: int | None = None) -> str:
    """The same for stairs up."""
    player.guard(guards.against_leaving(player))
    return take_stairs(player, Terrain.STAIRS_UP, square)


def take_stairs(player: Player, stairs: Terrain, square: int | None, wait: bool = True) -> str:
    level = player.level
    goals = level.squares(stairs) & (grid.MAP if square is None else 1 << square)
    if not walk(player, lambda: goals):
        raise Stop("no known way leads to the stairs" if goals else "no such stairs are known")
    for _ in range(_PET_PATIENCE if wait and not player.insists else 0):
        # Only a pet on a neighbouring square follows (dog.c: keepdogs).
        pets = [c.square for c in player.creatures if c.attitude == "tame"]
        if not pets or grid.distance(pets[0], player.square) == 1 or player.threats():
            break
        player.command("s")
        player.check()
    departure = player.square
    said = player.command(chr(stairs), {"Still climb": "y"})
    if player.level is level:
        if "You can't go" in said:
            level.set_terrain(departure, Terrain.FLOOR)
        raise Stop(said or "the stairs led nowhere")
    level.exits[departure] = player.level.key
    back = Terrain.STAIRS_UP if stairs is Terrain.STAIRS_DOWN else Terrain.STAIRS_DOWN
    if "Blind" in player.status.conditions:
        player.level.set_terrain(player.square, back)
    if player.level.terrain[player.square] == back:
        player.level.exits[player.square] = level.key
    return f"now on {player.level.key}"


def digging_spots(player: Player, wet_too: bool = False) -> int:
    """Plain floor, away from water that would fill the hole (dig.c: fillholetyp)."""
    level = player.level
    wet = grid.around(level.squares(Terrain.LAVA))
    if not wet_too:
        wet |= grid.around(level.squares(Terrain.WATER))
    unfit = wet | grid.around(level.shops) | level.boulders
    ground = level.squares(Terrain.FLOOR, Terrain.CORRIDOR, Terrain.COVERED)
    traps = grid.set_of(square for square in level.traps if square != player.square)
    return 0 if level.undiggable else ground & ~(unfit | traps)


@skill("dig [DIRECTION]")
def dig(player: Player, direction: str | None = None) -> str:
    """Dig with a pick-axe or a mattock: through the floor, unless a direction is given."""
    if not (tool := player.carried(*DIGGING_TOOLS)):
        raise Stop("there is nothing to dig with in the pack")
    level, direction = player.level, direction or ">"
    if direction == ">" and not walk(player, lambda: digging_spots(player, player.insists)):
        raise Stop("there is no place to dig down here")
    for _ in range(_MOST_DIGS):
        sheltered = player.on_elbereth
        said = player.command("a", {"use or apply": tool.letter, "direction": direction})
        player.pack_changed = True
        if "can't reach the bottom" in said or "can't reach the floor" in said:
            said += player.command(">")  # The hero hovers at the edge of a pit or a hole.
        if player.level is not level:
            return f"now on {player.level.key}"
        if "too hard to" in said:
            if direction in grid.STEPS:
                level.hard_rock |= 1 << player.square + grid.STEPS[direction]
            elif "here is too hard" in said:
                level.undiggable = True
            else:
                player.look_here()
            raise Stop(said)
        if "You succeed" in said or "You make an opening" in said or "falls apart" in said:
            return "dug through"
        if sheltered:
            player.look_here()
            if not player.on_elbereth and player.threats():
                raise Stop("Elbereth has worn away", "condition")
        if "digging" not in said and "hitting" not in said:
            raise Stop(said or "nothing was dug")
        player.check()
    raise Stop("the digging goes on")


@skill("quit", ignores=["hunger"])
def quit_(player: Player) -> None:
    """Give up the game."""
    player.command(f"#quit{ENTER}", {"Really quit": "y"})
