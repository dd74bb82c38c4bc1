"""Get to another level, by the quickest means that the rules and the pack allow."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.ascent.tactics import gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Check,
    Move,
    Moves,
    Step,
    answer,
    between,
    choose,
    command,
    exactly,
    line,
)
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import using
from savescum.engine.views import Deed, Dungeon, Item, Terrain, TrapKind
from savescum.engine.views.dungeon import branch_of, floor_of
from savescum.engine.views.gauges import Gauge, Property

# Ways to judge an arrival, each with the tries that it is worth, the choosiest first.
Arrivals = tuple[tuple[Check | None, int], ...]
ANY_ARRIVAL: Arrivals = ((None, 24),)

_ONE_LEVEL = 10_000
_SHORT_WALK = 30
# For the levels that forbid teleporting.
_POTIONS_KEPT = 12
_PLAIN_FLOOR = (Terrain.FLOOR, Terrain.CORRIDOR, Terrain.ICE)


class Leg(NamedTuple):
    """The next change of level: how, to where, and from which squares (none: from anywhere)."""

    means: str
    to: int
    squares: tuple[int, ...] = ()


def _lineage(dungeon: Dungeon, level: int) -> Iterator[int]:
    """A level, then the level that its branch hangs from, and so on to the main dungeon."""
    while level:
        yield level
        level = dungeon.branch(level).reached_from


def _waypoints(dungeon: Dungeon, here: int, target: int) -> list[int]:
    """The ends of each stretch within one branch, from here to the target."""
    if branch_of(here) == branch_of(target):
        return [here, target]
    ahead = {branch_of(level): level for level in _lineage(dungeon, target)}
    points = [here]
    while branch_of(points[-1]) not in ahead:
        branch = dungeon.branch(points[-1])
        points += [branch.entered_at, branch.reached_from]
    inward = list(ahead.values())[: list(ahead).index(branch_of(points[-1]))]
    points.append(ahead[branch_of(points[-1])])
    for level in reversed(inward):
        points += [dungeon.branch(level).entered_at, level]
    return points


def _can_level_teleport(view: Situation) -> bool:
    """teleport.c: level_tele"""
    return (
        view.can.level_teleport
        and not view.hero.deeds & Deed.HAS_AMULET
        and view.reads_scrolls
        # One that is got now would be unseen (read.c: doread).
        and not (view.is_whirlwind and not view.count(supplies.LEVEL_TELEPORT))
        and view.rules.dungeon.branch(view.hero.level).name not in ("Sokoban", "Fort Ludios")
    )


def _level_teleport_stop(view: Situation, points: list[int]) -> int | None:
    """As far along as one scroll goes (dungeon.c: get_level)."""
    dungeon, here = view.rules.dungeon, points[0]
    if len(points) > 2 and dungeon.branch(here).name != "The Quest":
        beyond = points[2]
        if beyond == dungeon.special_levels["valley"]:
            return beyond
        # A depth above this branch's top lands in the branch that it hangs from.
        if beyond == dungeon.branch(here).reached_from:
            above = dungeon.depth(points[3]) < dungeon.branch(here).top_depth
            return points[3] if above else beyond - floor_of(beyond) + 1
    return points[1] if points[1] != here else None


def _spares_potions(view: Situation) -> bool:
    """A wish is worth 5 potions or 30 teleports, but those take a move more for each level."""
    is_short = view.count(supplies.RISING) <= _POTIONS_KEPT and not view.rules.hurried
    if not (is_short and view.rules.source.favours_patience(view)):
        return False
    return walking.can_teleport(view) and view.has(Property.TELEPORT_CONTROL)


def next_leg(view: Situation, target: int) -> Leg:
    dungeon, here, level = view.rules.dungeon, view.hero.level, view.level
    points = _waypoints(dungeon, here, target)
    # The Sanctum's stairs are further from its temple than any teleport lands.
    by_air = target == dungeon.special_levels["sanctum"] and _can_level_teleport(view)
    if points[1] == here + 1 and view.hero.square == level.stairs_down and not by_air:
        return Leg("stairs", here + 1, (level.stairs_down,))
    if _can_level_teleport(view) and (stop := _level_teleport_stop(view, points)):
        return Leg("scroll", stop)
    # potion.c: peffects, dungeon.c: Can_rise_up
    can_rise = view.can.rise and dungeon.branch(here).name != "Sokoban"
    if points[1] < here:
        if _spares_potions(view):
            return Leg("stairs", here - 1, (level.stairs_up,))
        return Leg("potion", here - 1) if can_rise else Leg("stairs", here - 1, (level.stairs_up,))
    if points[1] > here:
        if view.can.dig and not level.hard_floor and not view.traps(TrapKind.VIBRATING_SQUARE):
            return Leg("wand", points[1])
        return Leg("stairs", here + 1, (level.stairs_down,))
    if view.is_on("valley") and can_rise:
        return Leg("potion", points[2])
    if points[2] == dungeon.special_levels["valley"]:
        return Leg("fall", points[2], view.traps(TrapKind.TRAP_DOOR))
    if {dungeon.branch(here).name, dungeon.branch(points[2]).name} & {"The Quest", "Fort Ludios"}:
        return Leg("portal", points[2], view.traps(TrapKind.MAGIC_PORTAL))
    return Leg("stairs", points[2], (level.branch_stairs,))


def effort_to(view: Situation, target: int) -> int:
    points = _waypoints(view.rules.dungeon, view.hero.level, target)
    floors = sum(abs(end - start) + 1 for start, end in zip(points[::2], points[1::2], strict=True))
    squares = next_leg(view, target).squares
    return floors * _ONE_LEVEL + (walking.effort_to(view, squares) if squares else 0)


def travel(view: Situation, target: int, arrivals: Arrivals = ANY_ARRIVAL) -> Moves:
    leg = next_leg(view, target)
    if leg.to != target:
        arrivals = _arrivals_on_the_way(view, leg, target)
    return take(view, leg, arrivals)


def _walk_on(view: Situation, target: int) -> int:
    squares = next_leg(view, target).squares
    return walking.effort_to(view, squares) if any(squares) else 0


def _arrivals_on_the_way(view: Situation, leg: Leg, target: int) -> Arrivals:
    """Where there will be a walk, a few more tries at arriving can shorten it."""

    def within(effort: int) -> Check:
        return lambda there: walking.can_teleport(there) or _walk_on(there, target) <= effort

    if leg.means == "stairs" and view.rules.source.is_frugal and not view.reads_scrolls:
        return (lambda there: _walk_on(there, target) <= _SHORT_WALK, 40), *ANY_ARRIVAL
    if leg.means != "scroll":
        return ANY_ARRIVAL
    # A player has to read the whole map at every try.
    choosy = ((within(30), 4),) if view.needs_eyes else ((within(8), 16), (within(30), 16))
    return *choosy, *ANY_ARRIVAL


def take(view: Situation, leg: Leg, arrivals: Arrivals) -> Moves:
    for move in _MEANS[leg.means](view, leg):
        if move.changes_level:
            yield from (move._replace(check=check, tries=tries) for check, tries in arrivals)
        else:
            yield move


def _changing_level(leg: Leg, *script: Step) -> Move:
    arrived = exactly(Gauge.LEVEL, leg.to)
    return Move(Act.LEAVE, script, (arrived,), changes_level=True, about=leg.means)


def _read_scroll(view: Situation, leg: Leg) -> Moves:
    dungeon = view.rules.dungeon
    # The Quest numbers its own floors (teleport.c: level_tele).
    in_quest = dungeon.branch(leg.to).name == "The Quest"
    number = floor_of(leg.to) if in_quest else dungeon.depth(leg.to)

    def read(scroll: Item) -> Move:
        destination = line(b"To what level", b"%d" % number)
        return _changing_level(leg, command(b"r"), choose(scroll), destination)

    return walking.with_control(view, using(view, supplies.LEVEL_TELEPORT, read))


def _rise(view: Situation, leg: Leg) -> Moves:
    return using(
        view,
        supplies.RISING,
        lambda potion: _changing_level(leg, *gear.drinking(view, potion)),
    )


def _dig_down(view: Situation, leg: Leg) -> Moves:
    def dig(wand: Item) -> Move:
        lower = between(Gauge.LEVEL, view.hero.level + 1, leg.to)
        return _changing_level(leg, *gear.zapping(wand, b">"))._replace(accept=(lower,))

    if gear.is_floating(view):
        yield from gear.land(view)
    elif view.level.terrain[view.hero.square] in _PLAIN_FLOOR:
        yield from using(view, supplies.DIGGING, dig)
    yield from walking.step_aside(view)


def _use_stairs(view: Situation, leg: Leg) -> Moves:
    dungeon = view.rules.dungeon
    down = dungeon.depth(leg.to) > dungeon.depth(view.hero.level)
    if view.hero.square not in leg.squares:
        yield from walking.go_to(view, leg.squares)
    elif down and gear.is_floating(view):
        yield from gear.land(view)
    else:
        no_return = answer(b"Beware", b"y", if_asked=True)
        yield _changing_level(leg, command(b">" if down else b"<"), no_return)


def _enter_trap(view: Situation, leg: Leg) -> Moves:
    way = walking.way_to(view, leg.squares)
    if not leg.squares:
        yield from view.look(Question.TRAP)
    elif way and not way.squares:
        yield from walking.step_aside(view)
    elif way is None or len(way.squares) > 1 or view.gauge(Gauge.OCCUPIED, way.squares[0]):
        yield from walking.go_to(view, leg.squares)
    elif leg.means == "fall" and gear.is_floating(view):
        yield from gear.land(view)
    else:
        yield _changing_level(leg, *walking.stepping(view, way.squares[0]))


_MEANS = {
    "scroll": _read_scroll,
    "potion": _rise,
    "wand": _dig_down,
    "stairs": _use_stairs,
    "portal": _enter_trap,
    "fall": _enter_trap,
}
