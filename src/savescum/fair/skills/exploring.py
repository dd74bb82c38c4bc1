"""Finding the rest of a level."""

import functools
from typing import Literal

from savescum.fair import guards, paths
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop, stop_for_a_shrieker
from savescum.fair.player import Player
from savescum.fair.skills.doors import KICK, open_door
from savescum.fair.skills.walking import walk, walk_beside, walk_to
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.identities import having_tested, is_tested
from savescum.seeing.level import DOORS, WALKABLE, Level, without
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS

# One search in seven finds a hidden door beside the hero (detect.c: dosearch0).
_SEARCH_TURNS = 10
_DEAD_END_WORTH = 250


@skill("survey", ignores=["hunger"])
def survey(player: Player) -> None:
    """Read the pack, and name the monsters and objects in view. Takes no time."""
    player.look.at_pack()
    player.look.at_creatures()
    player.look.here()


@skill("explore [COUNT]")
def explore(player: Player, turns: int | None = None) -> str:
    """Walk to unseen parts of the level, until stairs down appear or COUNT turns have passed."""
    began, stairs = player.status.turn, player.level.squares(Terrain.STAIRS_DOWN)

    def has_news() -> bool:
        return bool(player.level.squares(Terrain.STAIRS_DOWN) & ~stairs)

    def is_time_up() -> bool:
        return turns is not None and player.status.turn - began >= turns

    if walk(
        player, lambda: 1 << player.square if has_news() or is_time_up() else unknown(player.belief)
    ):
        return "found stairs down" if has_news() else "there is more to explore"
    if player.status.turn == began:
        raise Stop("nothing is left to explore: try `search`")
    return "nothing is left to explore"


def unknown(belief: Belief) -> int:
    """Where to go to learn more. Stairs can lie under an object."""
    level, edge = belief.level, paths.frontier(belief)
    if level.squares(Terrain.STAIRS_DOWN):
        return edge
    covered = (grid.set_of(level.objects) | level.statues) & level.squares(Terrain.COVERED)
    return edge | covered & ~(level.visited | level.shops)


@skill("search [COUNT]")
def search(player: Player, turns: int | None = None) -> str:
    """Search the likeliest places for a secret door, or with COUNT, search here for that long."""
    while True:
        if turns is None:
            walk_to(player, likeliest_spot(player.belief))
        known, end = player.level.squares(*WALKABLE), player.status.turn + (turns or _SEARCH_TURNS)
        while (left := end - player.status.turn) > 0:
            began = player.status.turn
            said = player.command(f"{min(left, _SEARCH_TURNS)}s")
            spent = max(1, player.status.turn - began)
            player.note(level=player.level.with_search(player.square, spent))
            if "You find a hidden" in said:
                return "found a way on"
            player.check()
            if not player.insists:
                stop_for_a_shrieker(said)
        if turns is not None:
            finds = [said for said in player.belief.messages if said.startswith("You find ")]
            return " ".join(finds) or "found nothing"
        belief = player.belief
        if belief.level.squares(*WALKABLE) & ~known and paths.route(belief, paths.frontier(belief)):
            return "found a way on"


def likeliest_spot(belief: Belief) -> int:
    level = belief.level
    ground, blank = level.squares(*WALKABLE), level.squares(Terrain.UNSEEN)
    # Blank squares far from all that is known, where a room could still fit.
    void = grid.MAP & ~grid.around(grid.around(grid.MAP & ~blank))
    hiding, ends = walls_with_room_behind(level), dead_ends(level)
    # Writing in the dust marks a closet with a trap, such as one into a vault (mklev.c: makeniche).
    spots = (grid.beside(hiding) | ends) & ground & ~(level.shops | grid.around(level.written_on))
    searched: dict[int, int] = {}
    for square, turns in level.searches.items():
        for near in (square, *(square + step for step in grid.STRAIGHT)):
            searched[near] = searched.get(near, 0) + turns
    _, allowed, _ = paths.passable(belief)
    allowed &= ~grid.set_of(c.square for c in belief.creatures if c.attitude != "tame")
    best, best_worth = belief.square, 0.0
    for steps, ring in enumerate(grid.rings(belief.square, allowed, *paths.corners(belief))):
        if not spots:
            break
        found, spots = ring & spots, spots & ~ring
        for square in grid.members(found):
            worth = 3.0 + (void & _surroundings(square)).bit_count()
            if ends >> square & 1:
                worth = 2 * worth + _DEAD_END_WORTH
                effort = level.searches.get(square, 0)
            else:
                worth *= (grid.around(1 << square) & hiding).bit_count() / 3
                effort = searched.get(square, 0)
            worth /= (1 + effort / _SEARCH_TURNS) ** 2.5 * (steps + 3 * _SEARCH_TURNS)
            if worth > best_worth:
                best, best_worth = square, worth
    return best


def walls_with_room_behind(level: Level) -> int:
    ground, blank = level.squares(*WALKABLE), level.squares(Terrain.UNSEEN)
    hiding = 0
    for step in grid.STRAIGHT:
        hiding |= _shift(ground, step) & _shift(blank, -step)
    return hiding & level.squares(Terrain.WALL)


def _shift(squares: int, step: int) -> int:
    return squares << step if step > 0 else squares >> -step


def dead_ends(level: Level) -> int:
    """Corridors and doorways with at most one way out, not counting diagonal ones."""
    ground, walls = level.squares(*WALKABLE), level.squares(Terrain.WALL)
    west, east, north, south = (_shift(ground, step) for step in grid.STRAIGHT)
    through = (west | east) & (north | south) | west & east | north & south
    doorways = ground & (walls << 1 & walls >> 1 | walls << COLUMNS & walls >> COLUMNS)
    doorways &= grid.beside(level.squares(Terrain.UNSEEN))
    return (level.squares(Terrain.CORRIDOR, *DOORS) | doorways) & ~through


@functools.cache
def _surroundings(square: int) -> int:
    x, y = grid.position(square)
    left, right = max(0, x - 12), min(COLUMNS - 1, x + 13)
    row = (1 << right) - (1 << left)
    return sum(row << at * COLUMNS for at in range(max(1, y - 5), y + 6))


@skill("open X,Y")
def open_(player: Player, door: int) -> None:
    """Walk to a door and open it."""
    _go_to_door(player, door)
    open_door(player, door, by_force=False)


@skill("force X,Y")
def force(player: Player, door: int) -> None:
    """Walk to a door and open it, with a key or by kicking if it is locked."""
    _go_to_door(player, door)
    open_door(player, door, by_force=True)


@skill("kick DIRECTION")
def kick(player: Player, direction: str) -> str:
    """Kick once. It may open a secret door, a loadstone does not slide, and a wall hurts."""
    if direction not in grid.STEPS:
        raise Stop("a kick needs one of the eight directions")
    player.guard(guards.against_aiming(player.belief, direction))
    target = player.square + grid.STEPS[direction]
    player.guard(guards.against_breaking_in(player.belief, target))
    is_at_a_pile = target in player.level.piles
    said = player.command(KICK, {"direction": direction})
    if is_at_a_pile and not said.startswith(("Your", "You can")):  # Those are refusals.
        outcome = "thump" if "Thump!" in said else "slide"
        player.conclude(having_tested(player.belief, outcome, f"{player.level.key} {target}"))
        # What lay under the thing kicked may look the same.
        player.note_on_level(piles=without(player.level.piles, target))
    return said


def kicked(belief: Belief, level: Level, squares: int, outcome: Literal["thump", "slide"]) -> int:
    """Those of the squares where a kick has moved what lay there, or has not."""
    places = grid.members(squares)
    return grid.set_of(at for at in places if is_tested(belief, outcome, f"{level.key} {at}"))


def _go_to_door(player: Player, door: int) -> None:
    if player.level.terrain[door] != Terrain.CLOSED_DOOR:
        raise Stop(f"there is no closed door at {grid.label(door)}")
    walk_beside(player, door, straight=True)
