"""One search along a route, from a situation to a milestone."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from savescum.ascent.route.checker import Checker
from savescum.ascent.route.goals import Route
from savescum.ascent.route.problem import Expedition, Position
from savescum.ascent.route.recorder import TreeRecorder
from savescum.ascent.route.sight import MEMORY, Sight
from savescum.ascent.tactics.moves import Move
from savescum.ascent.tactics.situation import Situation
from savescum.errors import InputError
from savescum.runs.check import Verifier
from savescum.runs.run import Run
from savescum.runs.tree import Tree
from savescum.search.problem import Value
from savescum.search.timelines import Node, Parts, Search

# Few rewinds go further back than this.
_UNSETTLED_MOVES = 28
_MOST_FRESH_STARTS = 3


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
    tree: Tree | None


class Task(NamedTuple):
    start: Situation
    route: Route
    parts: Parts
    recorded: bool = False
    sight: Sight = MEMORY
    fewest_turns: bool = False
    gives_up: bool = False  # once it has had to start afresh a few times
    checker: Callable[[], Checker] = Verifier


class Listener(NamedTuple):
    on_milestone: Callable[[Passed], None] = lambda _passed: None
    # Given, now and then, a start that the final run will very likely have.
    on_settled: Callable[[Run], None] | None = None
    # Given an error of ours in place of its being raised, so that the furthest run is reported.
    on_fault: Callable[[Exception], None] | None = None
    # Given the last turn of each win that is shorter than those before.
    on_win: Callable[[int], None] = lambda _turn: None


def ascend(task: Task, luck: int, should_stop: Callable[[], bool], listener: Listener) -> Report:
    """The same task and luck always give the same run, unless `should_stop` cuts it short."""
    started = time.perf_counter()
    reroller = task.sight.reroller(luck)
    names = task.route.names
    expedition = Expedition(task.route, reroller)
    start = expedition.locate(task.start)
    recorder = TreeRecorder(start, task.route, reroller, task.sight) if task.recorded else None
    search = Search(expedition, start, task.parts, recorder)
    milestones: list[Passed] = []
    passed = start.value[0]
    settled = 0
    stall = None

    def surviving() -> Iterator[Node[Position]]:
        nonlocal stall
        try:
            yield from search.steps()
        except Exception as fault:
            if listener.on_fault is None or isinstance(fault, InputError):
                raise
            listener.on_fault(fault)
            stall = f"a bug in savescum: {fault!r}"

    for node in surviving():
        for name in names[passed : node.state.value[0]]:
            hero, seconds = node.state.view.hero, time.perf_counter() - started
            milestones.append(Passed(name, seconds, reroller.keys_tried, hero.turn, hero.depth))
            listener.on_milestone(milestones[-1])
        passed = max(passed, node.state.value[0])
        if listener.on_settled and node.moves_made >= settled + 2 * _UNSETTLED_MOVES:
            ancestor = search.ancestor(_UNSETTLED_MOVES)
            settled = ancestor.moves_made
            listener.on_settled(task.sight.run_to(ancestor.state.view))
        if should_stop() or (task.gives_up and search.fresh_starts >= _MOST_FRESH_STARTS):
            break
    furthest = search.furthest
    solved = expedition.solved(furthest.state)
    if recorder:
        recorder.tree.best = furthest.number
    task.sight.keep(furthest.state.view)
    return Report(
        run=task.sight.run_to(furthest.state.view),
        value=furthest.value,
        turn=furthest.state.view.hero.turn,
        depth=furthest.state.view.hero.depth,
        milestones=tuple(milestones),
        seconds=time.perf_counter() - started,
        keys_tried=reroller.keys_tried,
        stalled_at=None if solved else names[furthest.state.value[0]],
        stall=None if solved else stall or _stall(search, expedition),
        tree=recorder.tree if recorder else None,
    )


def _stall(search: Search[Position, Move], expedition: Expedition) -> str:
    causes = [f"{cause} ({count})" for cause, count in search.dead_ends.most_common(3)]
    if not causes:
        return "no dead end yet"
    for (milestone, move, objection), _ in expedition.failures.most_common():
        if milestone == search.furthest.value[0]:
            return f"{', '.join(causes)}; most often failed to {move} ({objection})"
    return ", ".join(causes)
