"""Opening, unlocking and kicking doors."""

from savescum.fair import guards
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

KICK = "\x04"
_MOST_TRIES = 25


def get_through(player: Player, door: int) -> bool:
    """Work once at a closed door next to the hero. False if it turns out to be no door."""
    if player.level.locked >> door & 1:
        _attack_lock(player, door)
        return True
    said = player.command("o", {"direction": grid.KEYS[door - player.square]})
    if "locked" in said:
        player.note_on_level(locked=player.level.locked | 1 << door)
    elif "already open" in said or "is broken" in said or "has no door" in said:
        # A brown spellbook, or a mimic, looks like a closed door.
        player.note(level=player.level.with_terrain(door, Terrain.OPEN_DOOR))
    elif "edge of the pit" in said:
        player.command(grid.KEYS[door - player.square])  # A step is a try at climbing out.
    elif "no hands" in said or "too small" in said:
        raise Stop("this form cannot open doors")
    return "no door" not in said


def open_door(player: Player, door: int, by_force: bool) -> None:
    for _ in range(_MOST_TRIES):
        if player.level.terrain[door] != Terrain.CLOSED_DOOR:
            return
        if player.level.locked >> door & 1 and not by_force:
            raise Stop("the door is locked: try `force`")
        if not get_through(player, door):
            raise Stop(f"there is no door at {grid.label(door)}")
        player.check()
    raise Stop("the door holds")


def _attack_lock(player: Player, door: int) -> None:
    player.guard(guards.against_breaking_in(player.belief, door))
    direction = grid.KEYS[door - player.square]
    if key := player.belief.carried(*guards.KEYS):
        answers = {"use or apply": key.letter, "direction": direction, "Unlock it": "y"}
        if "You succeed" in player.command("a", answers):
            player.note_on_level(locked=player.level.locked & ~(1 << door))
        return
    said = player.command(KICK, {"direction": direction})
    if "in no shape" in said or "no legs" in said or "too small" in said or "too heavy" in said:
        raise Stop(said)
