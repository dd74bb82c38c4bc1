"""Why a step, a zap or a door did not do what the map promised."""

import re

from savescum.ascent.screen.event import KILL, Event, Mind
from savescum.ascent.screen.squares import in_game
from savescum.ascent.tactics import supplies
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

_BUMP = re.compile(r"You move right into|There's something there")
_NOBODY = re.compile(r"attack thin air|harmlessly attack")
_BLOCKED = re.compile(r"in vain|cannot move it|It's (a wall|solid stone)|boulder blocks")
_WALL = re.compile(r"It's (a wall|solid stone)")
_NO_DOOR = re.compile(r"no door there|already open|is broken|The door is razed")


def bumps(mind: Mind, event: Event) -> Mind:
    """A creature may be hidden by a cloud, or by blindness."""
    said, bumped = event.said, mind.lore.bumped
    if event.keys[:1] == "F" and _NOBODY.search(said):
        return mind.taught(bumped=0)
    if event.keys[:1] == "m" and _BUMP.search(said) and "turbulence" not in said:
        target = in_game(event.before.square + event.step)
        return mind if target == bumped else mind.taught(bumped=target)
    if not bumped:
        return mind
    is_stale = event.keys[:1] in "zs" or mind.belief.square != event.before.square
    return mind.knowing(bumped=0) if is_stale or KILL.search(said) else mind


def underfoot(mind: Mind, event: Event) -> Mind:
    (belief, lore), said, level = mind, event.said, mind.belief.level
    if event.keys[:1] == "s" and "Blind" in belief.status.conditions:
        # A search feels every neighbour (detect.c: dosearch0).
        return mind.on(
            level.replace(seen_closely=level.seen_closely | grid.around(1 << belief.square))
        )
    if event.keys[:2] == "1s" and not lore.wished:
        return mind.on(level.with_search(belief.square, 1))
    if "prevents you from teleporting" in said and event.here not in lore.no_teleport:
        return mind.taught(no_teleport=lore.no_teleport | {event.here})
    if "Wow!  This makes you feel great" in said:
        return mind.taught()  # A magic fountain is spent, and is now as any other.
    if "fountain dries up" in said:
        return mind.on(level.with_terrain(belief.square, Terrain.FLOOR))
    # Only once, or the search would take the same lesson for progress for ever.
    if "You can't go" in said and level.terrain[belief.square] != Terrain.FLOOR:
        return mind.on(level.with_terrain(belief.square, Terrain.FLOOR)).taught()
    return mind


def dug_blind(mind: Mind, event: Event) -> Mind:
    """Neither the hole nor a failure shows, so the hero hopes until a step says otherwise."""
    if not event.step or "Blind" not in mind.belief.status.conditions:
        return mind
    level, target = mind.belief.level, event.before.square + event.step
    wand = mind.lore.wished.get(event.keys[1]) if event.keys[0] == "z" else None
    if wand and wand.name == supplies.DIGGING.name and wand.enchantment:
        return mind.on(level.with_terrain(target, Terrain.FLOOR))
    is_wall = event.keys[0] == "m" and _WALL.search(event.said)
    if is_wall and event.before.level.terrain[target] == Terrain.FLOOR:
        level = level.with_terrain(target, Terrain.WALL)
        return mind.on(level.replace(hard_rock=level.hard_rock | 1 << target)).taught()
    return mind


def ahead(mind: Mind, event: Event) -> Mind:
    belief, said, level = mind.belief, event.said, mind.belief.level
    if not said or event.keys[:1] not in "mzo" or not event.step:
        return mind
    target = event.before.square + event.step
    if "glows then fades" in said or "too hard to dig" in said:
        level = level.replace(hard_rock=level.hard_rock | 1 << target)
    elif "This door is locked" in said:
        level = level.replace(locked=level.locked | 1 << target)
    elif "diagonally" in said:
        level = level.with_terrain(belief.square if "out of" in said else target, Terrain.OPEN_DOOR)
    elif said.startswith("The door opens") and level.terrain[target] == Terrain.CLOSED_DOOR:
        level = level.with_terrain(target, Terrain.OPEN_DOOR)  # A ghost may hide it.
    elif _NO_DOOR.search(said):
        level = level.with_terrain(target, Terrain.FLOOR)
    elif "bump into a door" in said or "That door is closed" in said:
        level = level.with_terrain(target, Terrain.CLOSED_DOOR)
        return mind.on(level).taught() if event.before.level.terrain != level.terrain else mind
    elif _BLOCKED.search(said):
        level = level.replace(blocked=level.blocked | 1 << target)
    elif "carrying too much" in said and not belief.too_wide:
        return mind._replace(belief=belief.replace(too_wide=True)).taught()
    elif "carrying too much" in said:  # So there is rock on both sides (hack.c: test_move).
        for side in grid.members(grid.beside(1 << belief.square) & grid.beside(1 << target)):
            level = level.with_terrain(side, Terrain.WALL)
    return mind if level == belief.level else mind.on(level).taught()
