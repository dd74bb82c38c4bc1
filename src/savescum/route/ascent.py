"""One search along the route, from a situation to a milestone."""

import time
from collections.abc import Callable
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.run import Run
from savescum.route.plan import MILESTONES, ROUTE
from savescum.route.problem import Expedition, Position
from savescum.search.problem import Value
from savescum.search.timelines import Parts, Search
from savescum.tactics.moves import Move
from savescum.tactics.player import Player
from savescum.tactics.situation import Situation

# Few rewinds go further back than this.
_UNSETTLED_MOVES = 28


class Passed(NamedTuple):
    """The first time that a milestone was passed. Seconds and keys count from the start."""

    name: str
    seconds: float
    keys_tried: int
    turn: int
    depth: int


class Report(NamedTuple):
    run: Run  # to the goal, or else as far as the search got
    value: Value
    turn: int
    depth: int
    milestones: tuple[Passed, ...]
    seconds: float
    keys_tried: int
    stalled_at: str | None  # None if the goal was reached
    stall: str | None


class Task(NamedTuple):
    start: Situation
    until: str
    parts: Parts


class Listener(NamedTuple):
    on_milestone: Callable[[Passed], None] = lambda _passed: None
    # Given, now and then, a start that the final run will very likely have.
    on_settled: Callable[[Run], None] | None = None


def ascend(task: Task, luck: int, should_stop: Callable[[], bool], listener: Listener) -> Report:
    """The same task and luck always give the same run, unless `should_stop` cuts it short."""
    started = time.perf_counter()
    player = Player(luck)
    expedition = Expedition(ROUTE[: MILESTONES.index(task.until) + 1], player)
    search = Search(expedition, expedition.locate(task.start), task.parts)
    milestones: list[Passed] = []
    passed = search.furthest.value[0]
    settled = 0
    for node in search.steps():
        for name in MILESTONES[passed : node.value[0]]:
            hero, seconds = node.state.view.hero, time.perf_counter() - started
            milestones.append(Passed(name, seconds, player.keys_tried, hero.turn, hero.depth))
            listener.on_milestone(milestones[-1])
        passed = max(passed, node.value[0])
        if listener.on_settled and node.moves_made >= settled + 2 * _UNSETTLED_MOVES:
            ancestor = search.ancestor(_UNSETTLED_MOVES)
            settled = ancestor.moves_made
            listener.on_settled(timeline.run_to(ancestor.state.view.snapshot))
        if should_stop():
            break
    furthest = search.furthest
    solved = expedition.solved(furthest.state)
    return Report(
        run=timeline.run_to(furthest.state.view.snapshot),
        value=furthest.value,
        turn=furthest.state.view.hero.turn,
        depth=furthest.state.view.hero.depth,
        milestones=tuple(milestones),
        seconds=time.perf_counter() - started,
        keys_tried=player.keys_tried,
        stalled_at=None if solved else MILESTONES[furthest.value[0]],
        stall=None if solved else _stall(search, expedition),
    )


def _stall(search: Search[Position, Move], expedition: Expedition) -> str:
    causes = [f"{cause} ({count})" for cause, count in search.dead_ends.most_common(3)]
    if not causes:
        return "no dead end yet"
    for (milestone, move, objection), _ in expedition.failures.most_common():
        if milestone == search.furthest.value[0]:
            return f"{', '.join(causes)}; most often failed to {move} ({objection})"
    return ", ".join(causes)
