"""Get to a square of this level: by teleport where that is allowed, or else step by step."""

from functools import partial
from itertools import takewhile

from savescum.ascent.tactics import combat, costs, gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Move,
    Moves,
    Step,
    aim,
    at_least,
    at_most,
    between,
    command,
    cursor_keys,
    direction,
    exactly,
    heading,
)
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import using
from savescum.engine.views import Item, Monster, Terrain, TrapKind, Trouble
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.glance import Way
from savescum.engine.views.prompt import PromptKind
from savescum.engine.views.squares import around, distance, offset

# Troubles that only cost time, and so are accepted when no luck avoids them.
HINDRANCES = Trouble.TRAPPED | Trouble.HELD | Trouble.ENGULFED

_FLOOR_TRAPS = (
    TrapKind.BEAR, TrapKind.PIT, TrapKind.SPIKED_PIT, TrapKind.HOLE, TrapKind.TRAP_DOOR,
)  # fmt: skip
_LONGEST_STRIDE = 10
_NO_WAY = 5000
# A teleport takes as much effort as walking this far.
_WORTH_TELEPORTING = 4
# A beam reaches at most this far (zap.c: weffects).
_BEAM_RANGE = 13


def way_to(view: Situation, goals: tuple[int, ...]) -> Way | None:
    is_meek = not view.can.banish and view.rules.keeps("pacifist")
    return view.way(costs.costs_for(view.can, view.hero.load, is_meek=is_meek), goals)


def effort_to(view: Situation, goals: tuple[int, ...]) -> int:
    way = way_to(view, goals)
    return way.cost if way else _NO_WAY


def can_teleport(view: Situation) -> bool:
    return view.can.teleport and view.level.allows_teleport


def fetch(view: Situation, supply: supplies.Supply, item: Item) -> Moves:
    if item.square == view.hero.square:
        return gear.pick_up(view, supply, item)
    return go_to(view, (item.square,))


def go_to(view: Situation, goals: tuple[int, ...]) -> Moves:
    if not any(goals):
        yield from view.look(Question.WAY)
    if not goals:
        return
    way = way_to(view, goals)
    if can_teleport(view) and (way is None or way.cost > costs.STEP * _WORTH_TELEPORTING):
        yield from _teleport(view, way.squares[-1] if way else goals[0])
    if way is None and view.hero.load > costs.WIDEST_LOAD:
        yield from gear.drop_junk(view)
        if view.way(costs.costs_for(view.can, load=0), goals):
            yield from gear.drop_ballast(view)
    if way is None and any(goals):
        yield from view.look(Question.WAY)
    elif way and way.squares:
        yield from _stride(view, way.squares[:-1])
        yield from advance(view, way.squares[0], way.squares[-1])


def _stride(view: Situation, path: tuple[int, ...]) -> Moves:
    """Take several steps in one move, as far as no enemy is likely to interfere."""
    length = min(view.gauge(Gauge.ENEMY_DISTANCE) // 2 + 1, _LONGEST_STRIDE)
    if view.is_whirlwind:  # It takes three steps to most monsters' one.
        length = min(2 * view.gauge(Gauge.ENEMY_DISTANCE) - 1, _LONGEST_STRIDE)
    if length < 2 or view.hero.troubles & HINDRANCES or view.is_on("air") or view.rules.hurried:
        return
    traps = view.traps()
    ahead = list(takewhile(lambda at: is_clear(view, at) and at not in traps, path[:length]))
    if len(ahead) > 1:
        script = tuple(map(partial(_step, view), (view.hero.square, *ahead), ahead))
        yield Move(Act.STRIDE, script, (exactly(Gauge.SQUARE, ahead[-1]),), tries=2)


def with_control(view: Situation, moves: Moves) -> Moves:
    if view.has(Property.TELEPORT_CONTROL):
        return moves
    return gear.wear(view, supplies.TELEPORT_CONTROL)


def _teleport(view: Situation, goal: int) -> Moves:
    traps = view.traps()
    # One cannot land on a monster or a trap (teleport.c: teleok).
    spots = [
        square
        for square in (goal, *around(goal))
        if view.level.terrain[square] in costs.OPEN
        and not view.gauge(Gauge.OCCUPIED, square)
        and (square not in traps or square == view.level.vibrating_square)
    ]
    if not spots or view.hero.square in spots:
        return
    point = PromptKind.POSITION, b"", cursor_keys(view.hero.square, spots[0]) + b".", False
    yield from with_control(
        view,
        using(
            view,
            supplies.TELEPORTATION,
            lambda wand: Move(
                Act.TELEPORT,
                (*gear.zapping(wand, b"."), point),
                early=(exactly(Gauge.SQUARE, spots[0]),),
                tries=8,
            ),
        ),
    )


def is_clear(view: Situation, square: int) -> bool:
    return view.level.terrain[square] in costs.OPEN and not view.gauge(Gauge.OCCUPIED, square)


def _step(view: Situation, origin: int, square: int, *, warily: bool = False) -> Step:
    # With `m` the hero neither attacks thin air nor stops to look at the floor.
    is_unsure = view.needs_eyes or view.rules.hurried or view.hero.troubles & Trouble.BLINDED
    return command((b"m" if warily or is_unsure else b"") + direction(origin, square))


def stepping(view: Situation, square: int, *, warily: bool = True) -> tuple[Step, ...]:
    return (_step(view, view.hero.square, square, warily=warily),)


def advance(view: Situation, square: int, goal: int) -> Moves:
    """Step onto a neighbouring square, or deal with what prevents that."""
    terrain = view.level.terrain[square]
    if monster := view.monster_on(square):
        yield from _get_past(view, square, monster, goal)
    elif view.hero.troubles & Trouble.TRAPPED:
        looser = at_most(Gauge.TRAP_GRIP, view.gauge(Gauge.TRAP_GRIP) - 1)
        yield Move(Act.PULL_FREE, stepping(view, square), early=(looser,), allows=HINDRANCES)
    elif terrain == Terrain.CLOSED_DOOR and not view.is_whirlwind:
        opening = command(b"o"), aim(direction(view.hero.square, square))
        yield Move(Act.OPEN, opening, early=(_opened(square),))
        yield from _break_through(view, square)
    elif terrain in costs.ROCK or terrain in costs.SHUT or terrain == Terrain.CLOSED_DOOR:
        yield from _break_through(view, square)
    elif _needs_levitation(view, square) and not gear.is_floating(view):
        yield from gear.wear(view, supplies.LEVITATION)
    elif view.tile(square).boulder and view.can.banish and not _would_lose_prize(view, square):
        yield from combat.banish(view, square)
    else:
        yield Move(
            Act.STEP,
            stepping(view, square, warily=False),
            early=(exactly(Gauge.SQUARE, square),),
            tries=16,
        )
        if view.tile(square).boulder:
            # With nothing at all, the hero can squeeze past (hack.c: moverock).
            yield from gear.strip(view)
        yield _struggle(view, square)


def _needs_levitation(view: Situation, square: int) -> bool:
    if view.is_whirlwind:
        return False
    if view.level.terrain[square] in costs.LIQUID or view.is_on("air"):
        return True
    over_a_trap = view.can.levitate and square in view.traps(*_FLOOR_TRAPS)
    return over_a_trap and not _holds_prize(view, square)


def _struggle(view: Situation, square: int) -> Move:
    free = exactly(Gauge.TROUBLES, 0, of=HINDRANCES)
    # A hole in the only way has to be fallen through.
    falls = not view.can.levitate and square in view.traps(TrapKind.HOLE, TrapKind.TRAP_DOOR)
    return Move(
        Act.STRUGGLE, stepping(view, square), prefer=(free,), allows=HINDRANCES, changes_level=falls
    )


def _opened(square: int) -> tuple[int, int, int, int]:
    return between(Gauge.TERRAIN, Terrain.DOORWAY, Terrain.OPEN_DOOR, of=square)


def _break_through(view: Situation, square: int) -> Moves:
    keys = direction(view.hero.square, square)
    if view.can.dig:
        yield from gear.zap(view, supplies.DIGGING, keys, _opened(square))
    elif view.level.terrain[square] in (Terrain.LOCKED_DOOR, Terrain.CLOSED_DOOR):
        yield Move(Act.KICK, (command(b"\x04"), aim(keys)), early=(_opened(square),), tries=60)
    else:
        found = at_least(Gauge.TERRAIN, Terrain.DOORWAY, of=square)
        yield Move(Act.SEARCH, (command(b"s"),), early=(found,), tries=60)


def _get_past(view: Situation, square: int, monster: Monster, goal: int) -> Moves:
    if monster.tame:
        swap = command(direction(view.hero.square, square))
        yield Move(Act.SWAP_PLACES, (swap,), early=(exactly(Gauge.SQUARE, square),))
    if monster.peaceful:
        gone = exactly(Gauge.OCCUPIED, 0, of=square)
        yield Move(Act.GIVE_WAY, (command(b"s"),), accept=(gone,), tries=8)
        if monster.species == view.rules.dungeon.leader_species:
            return
    if _in_line(view.hero.square, square, goal) and _holds_prize(view, goal):
        yield from combat.strike(view, square, monster)
    else:
        yield from combat.remove(view, square, monster)


def _holds_prize(view: Situation, square: int) -> bool:
    return any(item.name in supplies.PRIZES for item in view.pile(square))


def _would_lose_prize(view: Situation, square: int) -> bool:
    """A beam carries it off too, and only memory tells where to."""
    return view.needs_eyes and _holds_prize(view, square)


def _in_line(origin: int, neighbour: int, goal: int) -> bool:
    """Whether a beam would also carry off whatever lies on the goal."""
    reach = distance(origin, goal)
    across, down = offset(origin, neighbour)
    return reach <= _BEAM_RANGE and offset(origin, goal) == (across * reach, down * reach)


def step_aside(view: Situation) -> Moves:
    traps = view.traps()
    for square in around(view.hero.square):
        if is_clear(view, square) and square not in traps:
            arrived = exactly(Gauge.SQUARE, square)
            way = heading(view.hero.square, square)
            yield Move(Act.STEP_ASIDE, stepping(view, square), early=(arrived,), tries=4, about=way)
