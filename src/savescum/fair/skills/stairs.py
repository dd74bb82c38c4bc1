"""Leaving a level, or the game."""

from savescum.fair import guards, paths
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.using import note_guilt
from savescum.fair.skills.walking import step, walk
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import Level
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS, ENTER, ROWS

_PET_PATIENCE = 15
_MOST_DIGS = 8


@skill("descend [X,Y]")
def descend(player: Player, square: int | None = None) -> str:
    """Walk to stairs down, wait up to 15 turns for a pet in view to come close, and go down."""
    return take_stairs(player, Terrain.STAIRS_DOWN, square)


@skill("ascend [X,Y]")
def ascend(player: Player, square: int | None = None) -> str:
    """The same for stairs up."""
    player.guard(guards.against_leaving(player.belief))
    return take_stairs(player, Terrain.STAIRS_UP, square)


def take_stairs(player: Player, stairs: Terrain, square: int | None, wait: bool = True) -> str:
    goals = player.level.squares(stairs) & (grid.MAP if square is None else 1 << square)
    if not walk(player, lambda: goals):
        raise Stop("no known way leads to the stairs" if goals else "no such stairs are known")
    for _ in range(_PET_PATIENCE if wait and not player.insists else 0):
        # Only a pet on a neighbouring square follows (dog.c: keepdogs).
        pets = [c.square for c in player.creatures if c.attitude == "tame"]
        if not pets or grid.distance(pets[0], player.square) == 1 or player.threats():
            break
        player.command("s")
        player.check()
    left, departure = player.level.key, player.square
    said = player.command(chr(stairs), {"Still climb|sure you want to enter": "y"})
    level, others = player.level, player.belief.other_levels
    if level.key == left:
        if "You can't go" in said:
            player.note(level=level.with_terrain(departure, Terrain.FLOOR))
            player.look.here()  # On the Rogue level they may lead the other way.
        if "mysterious force momentarily" in said:
            return "the Amulet's force has moved the hero"
        raise Stop(said or "the stairs led nowhere")
    if "mysterious force momentarily" in said:
        return f"the Amulet's force has sent the hero to {level.key}"
    back = Terrain.STAIRS_UP if stairs is Terrain.STAIRS_DOWN else Terrain.STAIRS_DOWN
    if "Blind" in player.status.conditions:
        level = level.with_terrain(player.square, back)
    if level.terrain[player.square] == back:
        level = level.with_exit(player.square, left)
    player.note(
        level=level, other_levels={**others, left: others[left].with_exit(departure, level.key)}
    )
    return f"now on {level.key}"


@skill("enter X,Y")
def enter(player: Player, square: int) -> str:
    """Walk into a portal, a hole or a trap door."""
    left, bit = player.level.key, 1 << square
    beside = grid.neighbours(bit, *paths.corners(player.belief)) & ~grid.set_of(player.level.traps)
    if not walk(player, lambda: beside):
        raise Stop(f"no known way leads to {grid.label(square)}")
    if blocker := player.belief.creature_at(square):
        raise Stop(f"{blocker.label} is in the way", "blocked")
    if step(player, square):
        player.command(">")  # A trap door that is known may be dodged (trap.c: dotrap).
    if player.level.key == left:
        raise Stop("it led nowhere", "position")
    return f"now on {player.level.key}"


def digging_spots(belief: Belief, wet_too: bool = False) -> int:
    """Plain floor, away from water that would fill the hole (dig.c: fillholetyp)."""
    level = belief.level
    wet = grid.around(level.squares(Terrain.LAVA))
    if not wet_too:
        wet |= grid.around(level.squares(Terrain.WATER))
    unfit = wet | grid.around(level.shops) | level.boulders
    ground = level.squares(Terrain.FLOOR, Terrain.CORRIDOR, Terrain.COVERED)
    traps = grid.set_of(square for square in level.traps if square != belief.square)
    return 0 if level.undiggable else ground & ~(unfit | traps)


@skill("dig [DIRECTION]")
def dig(player: Player, direction: str | None = None) -> str:
    """Dig with a pick-axe or a mattock: through the floor, unless a direction is given."""
    if not (tool := player.belief.carried(*guards.DIGGING_TOOLS)):
        raise Stop("there is nothing to dig with in the pack")
    began_on, direction = player.level.key, direction or ">"
    if direction == ">" and not walk(player, lambda: digging_spots(player.belief, player.insists)):
        raise Stop("there is no place to dig down here")
    for _ in range(_MOST_DIGS):
        player.guard(guards.against_digging(player.belief, tool, direction))
        sheltered = player.belief.is_sheltered
        said = player.command("a", {"use or apply": tool.letter, "direction": direction})
        player.note(pack_changed=True)
        note_guilt(player, said)
        if "can't reach the bottom" in said or "can't reach the floor" in said:
            said += player.command(">")  # The hero hovers at the edge of a pit or a hole.
        if player.level.key != began_on:
            return f"now on {player.level.key}"
        if "too hard to" in said:
            if direction in grid.STEPS:
                rock = _wall_at(player.level, player.square + grid.STEPS[direction])
                player.note_on_level(hard_rock=player.level.hard_rock | rock)
            elif "here is too hard" in said:
                player.note_on_level(undiggable=True)
            else:
                player.look.here()
            raise Stop(said)
        if (
            "You succeed" in said
            or "You make an opening" in said
            or "You break through" in said
            or "falls apart" in said
        ):
            return "dug through"
        if sheltered:
            player.look.here()
            if not player.belief.on_elbereth and player.threats():
                raise Stop("Elbereth has worn away", "condition")
        if "thin air" in said and direction in grid.STEPS:
            gap = player.square + grid.STEPS[direction]
            player.note(level=player.level.with_terrain(gap, Terrain.COVERED))
        if "digging" not in said and "hitting" not in said:
            raise Stop(said or "nothing was dug")
        player.check()
    raise Stop("the digging goes on")


def _wall_at(level: Level, square: int) -> int:
    """With all of the straight walls that it is part of."""
    x, y = grid.position(square)
    lines = grid.rectangle(0, y, COLUMNS - 2, y), grid.rectangle(x, 0, x, ROWS)
    across, down = (grid.flood(1 << square, line & level.squares(Terrain.WALL)) for line in lines)
    return across | down


@skill("quit", ignores=["hunger"])
def quit_(player: Player) -> None:
    """Give up the game."""
    player.command(f"#quit{ENTER}", {"Really quit": "y"})
