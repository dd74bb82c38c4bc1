"""Moving, one checked step at a time."""

import re
from collections.abc import Callable

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.paths import DESPERATE, route
from savescum.fair.player import Player
from savescum.fair.skills.doors import get_through
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import DOORS, ENDGAME, UNWALKABLE, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_IMPASSABLE = re.compile(r"in vain|cannot move it|won't roll|^It's (a|solid) |cannot pass")
_LIQUIDS = (Terrain.WATER, Terrain.LAVA)
_MOST_WAITS = 6
_MOST_STUMBLES = 12


def step(player: Player, target: int) -> bool:
    """Try to step to a neighbouring square, and learn from failure. True if the hero is there."""
    player.guard(guards.against_staggering(player.belief))
    level, origin, turn = player.level, player.square, player.status.turn
    if level.terrain[target] == Terrain.CLOSED_DOOR and get_through(player, target):
        return False
    said = player.command(grid.KEYS[target - origin])
    if player.level.key != level.key and "activated a magic portal" in said:
        _note_portal(player, level.key, target)
    if player.level.key != level.key or player.square == target:
        return player.level.key == level.key
    if player.square != origin:
        player.check()
        raise Stop(f"at {grid.label(player.square)}, not {grid.label(target)}", "position")
    if "diagonally" in said:
        door = origin if "out of" in said else target
        player.note(level=player.level.with_terrain(door, Terrain.OPEN_DOOR))
    elif "door is locked" in said:
        level = player.level.with_terrain(target, Terrain.CLOSED_DOOR).without_objects(target)
        player.note(level=level.replace(locked=level.locked | 1 << target))
    elif "carrying too much" in said or "too large to fit" in said:
        player.note(too_wide=True)
        for corner in grid.members(grid.beside(1 << origin) & grid.beside(1 << target)):
            _unchart(player, corner)
    elif "Really attack" in said or player.belief.creature_at(target):
        player.look.at_creatures()
    elif said.startswith("It's solid stone") and level.terrain[target] in WALKABLE:
        _unchart(player, target)
        player.note_on_level(blocked=player.level.blocked | 1 << target)
    elif _IMPASSABLE.search(said) or (player.status.turn == turn and not said):
        player.note_on_level(blocked=player.level.blocked | 1 << target)
    return False


def _unchart(player: Player, rock: int) -> None:
    """A creature was sensed there, but one that passes through rock. Or it has caved in."""
    if player.level.terrain[rock] in WALKABLE and "Blind" not in player.status.conditions:
        player.note(level=player.level.with_terrain(rock, Terrain.UNSEEN))


def _note_portal(player: Player, left: str, portal: int) -> None:
    """One arrives on the portal back, except on the Planes (do.c: goto_level)."""
    level, others = player.level, player.belief.other_levels
    if level.branch != ENDGAME:
        there = others[left].with_portal(portal, level.key)
        player.note(
            level=level.with_portal(player.square, left), other_levels={**others, left: there}
        )


def walk(player: Player, find_goals: Callable[[], int], fuss: int = DESPERATE) -> bool:
    """Walk until the hero is on a goal. False if none can be reached."""
    path: list[int] | None = None
    planned_for = None
    waits = stumbles = 0
    while True:
        goals = find_goals()
        situation = goals, player.level.terrain, len(player.level.traps)
        if not path or situation != planned_for or _is_obstructed(player.belief, path):
            path, planned_for = route(player.belief, goals, fuss), situation
        if not path:
            return path is not None
        blocker = player.belief.creature_at(path[0])
        if blocker and blocker.attitude != "tame":
            waits += 1
            if not blocker.is_friendly or waits > _MOST_WAITS:
                raise Stop(f"{blocker.label} is in the way", "blocked")
            player.command("s")
            path = None
        elif step(player, path[0]):
            del path[0]
            stumbles = 0
        else:
            path = None
            stumbles += 1
            if stumbles > _MOST_STUMBLES:
                raise Stop(f"cannot get away from {grid.label(player.square)}", "position")
        player.check()


def _is_obstructed(belief: Belief, path: list[int]) -> bool:
    return any(c.square in path[:3] and c.attitude != "tame" for c in belief.creatures)


def walk_to(player: Player, square: int) -> None:
    if not walk(player, lambda: 1 << square):
        raise Stop(f"no known way leads to {grid.label(square)}")


def walk_beside(player: Player, square: int, straight: bool = False) -> None:
    bit = 1 << square
    if not walk(player, lambda: grid.beside(bit) if straight else grid.around(bit) & ~bit):
        raise Stop(f"no known way leads to {grid.label(square)}")


@skill("travel X,Y")
def travel(player: Player, square: int) -> None:
    """Walk to a square over the remembered map, round traps and through doors."""
    terrain = player.level.terrain[square]
    if terrain in UNWALKABLE and not (terrain in _LIQUIDS and player.belief.floats):
        raise Stop(f"{grid.label(square)} is not known to be ground", "square")
    walk_to(player, square)


@skill("move MOVES")
def move(player: Player, moves: str) -> None:
    """Take steps, such as `hhjj`, each checked before and after. `s` waits a turn."""
    for number, key in enumerate(moves, 1):
        try:
            if key == "s":
                player.command(key)
            else:
                _checked_step(player, player.square + grid.STEPS[key])
            player.check()
            if number < len(moves):
                _check_company(player)
        except Stop as stop:
            raise Stop(f"at step {number} of {len(moves)}: {stop.reason}", stop.cause) from None


def _checked_step(player: Player, target: int) -> None:
    if not grid.MAP >> target & 1:
        raise Stop("that is the edge of the map", "square")
    creature = player.belief.creature_at(target)
    if creature and creature.attitude != "tame":
        raise Stop(f"{creature.label} is in the way", "creature")
    if not player.insists and (danger := guards.against_square(player.belief, target)):
        raise Stop(danger, "square")
    was_door = player.level.terrain[target] in DOORS
    if not step(player, target):
        player.check()
        if not (was_door and player.level.terrain[target] == Terrain.OPEN_DOOR) or not step(
            player, target
        ):
            raise Stop(f"still at {grid.label(player.square)}", "position")


def _check_company(player: Player) -> None:
    for creature in player.creatures:
        near = grid.distance(creature.square, player.square) <= 2
        if near and creature.attitude != "tame" and not player.insists:
            raise Stop(creature.label, "creature")
