"""From keys and the screen that they led to, to the next belief."""

from savescum.seeing import answers, attributes, grid
from savescum.seeing.belief import Belief
from savescum.seeing.charting import chart
from savescum.seeing.creatures import STONE_COLORS, follow, presumed
from savescum.seeing.drifting import note_drift
from savescum.seeing.enemies import note_enemies, with_defiers
from savescum.seeing.hearing import hear_of_place
from savescum.seeing.level import ENDGAME, MAIN_DUNGEON, SOKOBAN
from savescum.seeing.screen.display import Display, read_display
from savescum.seeing.screen.ending import Result
from savescum.seeing.screen.status import Status
from savescum.seeing.screen.windows import More
from savescum.seeing.terminal import ESCAPE, REDRAW, Screen
from savescum.seeing.tidings import hear_of_hero

_PAGING_KEYS = f" >{ESCAPE}{REDRAW}"
_GHOST_TURNS = 6
_INNARDS = tuple((grid.STEPS[key], symbol) for key, symbol in zip("yubn", "/\\\\/", strict=True))
_FAINT = ("Fainting", "Fainted")


def perceive(belief: Belief, keys: str, screen: Screen, over: bool = False) -> Belief:
    """A pure function. With no keys, it only reads the screen again.

    The map is read once a command is over and the level is known. What the screen cannot tell,
    the belief marks as open, for a look to settle.
    """
    display = read_display(belief.display, keys, screen, over)
    result = _tally(belief.result, belief.display, keys, display)
    pack_changed = belief.pack_changed or _shows_other_pack(belief.display.status, display.status)
    belief = belief.replace(display=display, result=result, pack_changed=pack_changed)
    if not keys or display.has_more_to_show:
        return belief
    if display.said:
        belief = hear_of_hero(belief, display.said)
    if belief.oriented and answers.is_bare_map(belief):
        return answers.read_bare_map(belief)
    if not display.wants_command or not display.status:
        return belief
    command = display.command.rstrip(_PAGING_KEYS)
    if belief.oriented and (reader := answers.READERS.get(command)):
        return reader(belief)  # No time has passed, so the map is as it was.
    if not grid.MAP >> display.cursor & 1:
        return belief
    if not belief.oriented:
        is_answered = command == answers.ATTRIBUTES
        return _take_in(belief, belief.unplaced, arrived=True) if is_answered else belief
    if display.status.level != belief.level.label:
        return belief.replace(oriented=False, unplaced=display.transcript)
    now = _take_in(belief, display.transcript, arrived=False)
    return note_drift(belief, now) if now.level.label == "Water" else now


def _tally(result: Result, before: Display, keys: str, now: Display) -> Result:
    if keys and isinstance(before.waiting, More) and before.waiting.is_window:
        result = result.with_window(before.waiting.lines)
    if now.status and now.status is not before.status:
        result = result.with_status(now.status)
    return result.with_last_screen(now.text, now.status) if now.over else result


def _shows_other_pack(before: Status | None, now: Status | None) -> bool:
    if before is now or not before or not now:
        return False
    return before.gold != now.gold or before.armor_class != now.armor_class


def _is_jostled(belief: Belief) -> bool:
    peaceful = (c.square for c in belief.creatures if c.attitude == "peaceful")
    return any(square - belief.square in grid.KEYS for square in peaceful)


def _take_in(belief: Belief, said: tuple[str, ...], arrived: bool) -> Belief:
    """A screen that waits for a command, and the messages that led to it."""
    display, status, here = belief.display, belief.status, belief.display.cursor
    moved, stepped = here != belief.square, here - belief.square in grid.KEYS and not arrived
    belief = belief.replace(
        square=here,
        engulfed=_is_engulfed(display.text, here),
        turn=status.turn,
        hit_points=status.hp,
        last_hurt=status.turn if status.hp < belief.hit_points else belief.last_hurt,
        last_wound=max(0, belief.hit_points - status.hp) or belief.last_wound,
        last_step=status.turn if stepped else belief.last_step,
        jostled_since=belief.jostled_since if _is_jostled(belief) else status.turn,
        weak_since=belief.weak_since if status.hunger in ("Weak", *_FAINT) else status.turn,
        fainting_since=belief.fainting_since if status.hunger in _FAINT else status.turn,
        level=belief.level.with_time_spent(0 if arrived else max(0, status.turn - belief.turn)),
        oriented=True,
        unplaced=(),
        underfoot_unread=False,
        afflictions=belief.afflictions if display.is_crowded else None,
        afflictions_unread=display.is_crowded,
    )
    if arrived:
        belief = attributes.read_level(attributes.read_hero(belief))
    if belief.engulfed:
        return belief.replace(creatures=())
    level, charted = chart(belief.level, belief.charted, display)
    if "Blind" not in belief.status.conditions:
        level = level.replace(seen_closely=level.seen_closely | grid.around(1 << here))
    belief = belief.replace(
        level=level,
        charted=charted,
        elbereth=None if moved else belief.elbereth,
        underfoot_unread=arrived or any(_hides_a_pile(line, moved) for line in said),
    )
    if said or moved:
        belief = hear_of_place(belief, said, whole=moved, stepped=stepped)
    return _follow_creatures(belief)


def _hides_a_pile(line: str, moved: bool) -> bool:
    """A change of form drops armor and weapon (polyself.c: break_armor, drop_weapon)."""
    return line.startswith(("You turn into", "You return to")) or (moved and "objects here" in line)


def _is_engulfed(text: str, here: int) -> bool:
    """At the edge of the map, only a part of the picture is drawn (display.c: swallowed)."""
    if text[here - 1] != "|" and text[here + 1] != "|":
        return False
    drawn = grid.around(1 << here)
    corners = ((here + step, symbol) for step, symbol in _INNARDS)
    return all(text[at] == symbol for at, symbol in corners if at > 0 and drawn >> at & 1)


def _follow_creatures(belief: Belief) -> Belief:
    display, here, statues = belief.display, belief.square, belief.level.statues
    squares = [
        at
        for at in grid.members(belief.charted.occupied & ~(1 << here))
        if not (statues >> at & 1 and display.colors[at] in STONE_COLORS)
    ]
    if belief.turn - belief.last_haunted <= _GHOST_TURNS and belief.level.branch != ENDGAME:
        # Ghosts are drawn blank, as rock is. The game's list of monsters will tell them apart.
        squares += (at for at in grid.members(grid.around(1 << here)) if display.text[at] == " ")
    if not (squares or belief.creatures):
        return note_enemies(belief)
    squares.sort(key=lambda square: (grid.distance(here, square), square))
    creatures = follow(belief.creatures, squares, display.text, display.colors)
    if "Hallu" in belief.status.conditions:
        creatures = [c._replace(species=None, description="") for c in creatures]
    elif belief.level.branch in (MAIN_DUNGEON, SOKOBAN):  # Other levels have friends of any kind.
        creatures = [presumed(c, belief.status.alignment) for c in creatures]
    belief = belief.replace(creatures=with_defiers(belief, creatures))
    return note_enemies(belief)
