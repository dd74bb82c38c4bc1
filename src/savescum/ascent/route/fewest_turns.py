"""Spend the time on ending sooner: run each stage of the sprint many times, and keep the best."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from savescum.ascent.route.ascent import Listener, Passed, Report, Task, ascend
from savescum.ascent.route.problem import Expedition
from savescum.ascent.route.sprint import FIRST_TIMED, SPRINT
from savescum.ascent.tactics import costs
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views.gauges import Gauge
from savescum.search.timelines import Parts, Search

# Runs of each stage, pass by pass. The last is repeated.
_BREADTHS = (1, 4, 16, 64)
# A stage that takes more steps of the search than this is given up.
_MOST_STEPS = 600
_TRIES_BEFORE_THE_GATE = 3
# Of an air elemental at its fastest (allmain.c: moveloop).
_MOVEMENT_A_TURN = 48
# With what stands in the way.
_STEPS_A_TURN = 2.5


class _Stage(NamedTuple):
    last_but_one: Situation
    end: Situation


def fewest_turns(
    task: Task, luck: int, should_stop: Callable[[], bool], listener: Listener
) -> Report:
    """The usual route comes first, so that there is always a win to hand in."""
    started = time.perf_counter()
    best = ascend(task, luck, should_stop, Listener(on_fault=listener.on_fault))
    sprinter = _Sprinter(luck, should_stop, started)
    rules = task.start.rules._replace(hurried=True)
    tried = best.keys_tried
    if not best.stalled_at:
        listener.on_win(best.turn)
    for breadth in itertools.chain(_BREADTHS, itertools.repeat(_BREADTHS[-1])):
        if should_stop() or best.stalled_at or not best.milestones:
            break
        start = Situation(task.start.snapshot, rules)
        try:
            ends = dict(sprinter.run(start, breadth))
        except Exception as fault:
            if listener.on_fault is None:
                raise
            listener.on_fault(fault)
            break
        *_, end = start, *ends.values()
        if SPRINT.milestones[-1].done(end) and end.hero.turn < best.turn:
            run = task.sight.run_to(end)
            best = best._replace(run=run, turn=end.hero.turn, milestones=tuple(ends))
            listener.on_win(best.turn)
    return best._replace(
        seconds=time.perf_counter() - started, keys_tried=tried + sprinter.keys_tried
    )


class _Sprinter:
    def __init__(self, luck: int, should_stop: Callable[[], bool], started: float) -> None:
        self._reroller = Reroller(luck)
        self._should_stop, self._started = should_stop, started

    @property
    def keys_tried(self) -> int:
        return self._reroller.keys_tried

    def run(self, view: Situation, breadth: int) -> Iterator[tuple[Passed, Situation]]:
        """Each milestone that is passed, until one cannot be."""
        for index, milestone in enumerate(SPRINT.milestones):
            if milestone.done(view):
                continue
            if not (end := self._best_stage(view, index, breadth)):
                return
            view, seconds = end, time.perf_counter() - self._started
            hero = view.hero
            yield Passed(milestone.name, seconds, self.keys_tried, hero.turn, hero.depth), view

    def _best_stage(self, view: Situation, index: int, breadth: int) -> Situation | None:
        if index < FIRST_TIMED:
            stage = next(self._stages(view, index, _TRIES_BEFORE_THE_GATE), None)
            return stage.end if stage else None
        stages = list(self._stages(view, index, breadth + 1))
        if not stages:
            return None
        quickest = min(stages, key=lambda stage: _time(stage.end))
        # The last move makes the next level, whose luck has nothing to do with the stage's.
        if quickest.end.hero.level != quickest.last_but_one.hero.level:
            stages += self._stages(quickest.last_but_one, index, 3 * breadth)
        return min((stage.end for stage in stages), key=lambda end: _outlook(end, index + 1))

    def _stages(self, view: Situation, index: int, count: int) -> Iterator[_Stage]:
        """Each has other luck, since a situation remembers the rolls that it has had."""
        expedition = Expedition(SPRINT.first(index + 1), self._reroller)
        for _ in range(count):
            search = Search(expedition, expedition.locate(view), Parts())
            for _ in itertools.islice(search.steps(), _MOST_STEPS):
                if self._should_stop():
                    return
            end = search.furthest.state
            if expedition.solved(end) and not _is_hopeless(end.view, index + 1):
                yield _Stage(search.ancestor(1).state.view, end.view)


def _time(view: Situation) -> float:
    return view.hero.turn - view.gauge(Gauge.MOVEMENT) / _MOVEMENT_A_TURN


def _is_hopeless(view: Situation, following: int) -> bool:
    expedition = Expedition(SPRINT, Reroller())
    return following < len(SPRINT.milestones) and bool(expedition.doomed(expedition.locate(view)))


def _outlook(view: Situation, following: int) -> float:
    ahead = SPRINT.milestones[following : following + 1]
    walk = ahead[0].goals[-1].effort(view) if ahead and _leads_on(view, following) else 0
    return _time(view) + walk / costs.STEP / _STEPS_A_TURN


def _leads_on(view: Situation, following: int) -> bool:
    """Whether the next milestone's effort is a walk on this level."""
    return all(goal.met(view) for goal in SPRINT.milestones[following].goals[:-1])
