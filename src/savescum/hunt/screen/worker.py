"""One round of fuzzing by the screen. It lasts from round to round, in a process of its own."""

import array
import contextlib
import functools
import itertools
import random
import time
from collections.abc import Callable

from savescum.hunt.faults import Fault, Kind
from savescum.hunt.fuzz.population import Foothold, Population
from savescum.hunt.fuzz.rounds import Harvest, Round, Target
from savescum.hunt.screen import actions, staging, sweep
from savescum.hunt.screen.hands import Hands, TimelineOverError
from savescum.hunt.screen.opening import new_options, to_first_command
from savescum.hunt.screen.subject import Mark, Scene, Subject, first_keys, subject_of
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS, ROWS

Action = Callable[[Hands], None]

_ALWAYS: dict[Action, float] = {
    actions.use_any_item: 16, actions.any_command: 6, actions.fight: 6, actions.wander: 6,
    actions.wait: 4, actions.use_this_square: 6, actions.meddle: 4, actions.do_again: 2.5,
}  # fmt: skip
_IN_NORMAL_PLAY = _ALWAYS | {actions.wander: 12, actions.travel: 10, actions.go_down: 2}
_IN_DEBUG_MODE = _ALWAYS | {
    staging.wish_and_use: 26, staging.wish_and_leave: 3, staging.mix: 2.5, staging.pack_up: 1.5,
    staging.meet: 12, staging.polymorph: 4, staging.shape_the_ground: 6, staging.stir_up_trouble: 7,
    staging.set_an_intrinsic: 1, staging.ride: 1.2, staging.be_engulfed: 1, staging.grow: 1,
    staging.change_level: 1.2, staging.visit: 3,
}  # fmt: skip
# Longer runs are slow to shrink, and their heroes are too weighed down to do much.
_MOST_KEYS = 2500
_BURSTS, _MOST_ACTIONS, _MOST_SLOW_ACTIONS = 3, 24, 120
_CORPUS_PER_ROUND = _MOMENTS_PER_RUN = 12
_FOR_CODE, _FOR_A_START, _FOR_THE_USERS, _FOR_CHANGE = 12.0, 6.0, 60.0, 2.0
# Shares of the games, of the visits, and of the bursts.
_STRICT, _TO_NEW_GAMES, _KEPT_ANYWAY = 0.4, 0.2, 0.15
# About a third of a round each.
_CASES_PER_ROUND, _SLOW_CASES_PER_ROUND, _CASES_PER_GAME = 1200, 40, 20
# Its test of panics (cmd.c: wiz_panic), and a second of a unique item (invent.c: addinv_core1).
_DEBUG_MODES_OWN = ("crash test", "already have", "don't have")
_LEVEL = slice((ROWS - 1) * COLUMNS, (ROWS - 1) * COLUMNS + len("Dlvl:50"))


def play_round(task: Round) -> Harvest:
    return _worker(task.target).play(task)


def is_debug_modes_own(subject: Subject, fault: Fault) -> bool:
    """For a fault of the subject's latest scene."""
    if (fault.kind, fault.message) != (Kind.CRASH, "abort"):
        return fault.template.lower().startswith(_DEBUG_MODES_OWN)
    # It offers to abort when the player quits, and then clears the screen (end.c: done2).
    end, run = subject.mark(), subject.failure(fault).run
    before = subject.play(first_keys(run, max(fault.pressed - 1, 0)), is_strict=False)
    subject.restore(end)
    return b"Dump core?" in before.screen.characters


def _moments_of(run: Run) -> list[Run]:
    counts = {len(run.keys) * (1 + it) // _MOMENTS_PER_RUN for it in range(_MOMENTS_PER_RUN)}
    return [first_keys(run, count) for count in sorted(counts)]


@functools.cache
def _worker(target: Target) -> "_Worker":
    return _Worker(target)


class _Worker:
    def __init__(self, target: Target) -> None:
        self._subject, self._is_debugging = subject_of(target.binary, "rounds"), target.debug_mode
        self._dice = random.Random()
        self._population: Population[tuple[Mark, int]] = Population(self._dice)
        weights = _IN_DEBUG_MODE if target.debug_mode else _IN_NORMAL_PLAY
        self._actions, self._totals = list(weights), list(itertools.accumulate(weights.values()))
        self._cases = sweep.cases_for(self._subject.words, is_debugging=target.debug_mode)
        self._game = 0
        self._gain = 0.0

    def play(self, task: Round) -> Harvest:
        self._task, self._harvest = task, Harvest()
        self._discoveries: list[tuple[int, Mark]] = []
        self._dice.seed(task.seed)
        deadline = time.monotonic() + task.seconds
        with self._subject.watching(array.array("I", task.unreached)):
            for run in task.given:
                # With no time to fuzz, it is only replayed for its faults.
                for moment in _moments_of(run)[0 if task.seconds else -1 :]:
                    self._adopt(moment, _FOR_THE_USERS)
            for run in task.reminders:
                self._adopt(self._dice.choice(_moments_of(run)), _FOR_THE_USERS)
            for run in task.shared[: 1 if self._subject.is_slow_to_restore else None]:
                self._adopt(run, _FOR_CODE)
            if task.seconds:
                self._sweep(task.number, deadline)
            while time.monotonic() < deadline:
                self._visit()
            self._harvest.reached += self._subject.take_reached()
        self._discoveries.sort(key=lambda discovery: -discovery[0])
        best = self._discoveries[:_CORPUS_PER_ROUND]
        self._harvest.corpus = [self._subject.run_to(mark) for _, mark in best]
        return self._harvest

    def _begin(self, run: Run) -> Mark | None:
        self._game = self._dice.getrandbits(32)
        scene = self._subject.play(run, is_strict=self._dice.random() < _STRICT)
        scene = to_first_command(self._subject, scene)
        for fault in scene.faults:
            self._report(fault, sightings=not run.keys)
        self._harvest.reached += self._subject.take_reached()
        return self._subject.mark() if scene.wants_command and not scene.faults else None

    def _new_game(self) -> Mark | None:
        dice, subject = self._dice, self._subject
        options = new_options(dice, is_debugging=self._is_debugging)
        return self._begin(
            subject.new_run(dice.choice(subject.words.characters), dice.getrandbits(32), options)
        )

    def _adopt(self, run: Run, merit: float) -> None:
        if mark := self._begin(run):
            self._add(mark, merit)

    def _add(self, mark: Mark, merit: float) -> None:
        place = self._game, mark.scene.screen.characters[_LEVEL]
        self._population.add(place, Foothold(start=(mark, self._game), merit=merit))

    def _sweep(self, number: int, deadline: float) -> None:
        size = _SLOW_CASES_PER_ROUND if self._subject.is_slow_to_restore else _CASES_PER_ROUND
        share, start = self._cases[number * size : (number + 1) * size], None
        for count, case in enumerate(share):
            # A round may run over for its share, but not the last of a hunt.
            if self._task.is_last and time.monotonic() > deadline:
                return
            if start := (start if count % _CASES_PER_GAME else None) or self._new_game():
                self._act(start, [case])

    def _visit(self) -> None:
        if not self._population or self._dice.random() < _TO_NEW_GAMES:
            if start := self._new_game():
                self._bursts(start)
            return
        began, (place, foothold) = time.monotonic(), self._population.choose()
        start, self._game = foothold.start
        merit = self._bursts(start)
        for prospect in (place, foothold):
            prospect.credit(merit, time.monotonic() - began)

    def _bursts(self, start: Mark) -> float:
        """Returns the worth of what they found."""
        dice, self._gain = self._dice, 0.0
        for _ in range(_BURSTS):
            count = dice.randint(
                1, _MOST_SLOW_ACTIONS if self._subject.is_slow_to_restore else _MOST_ACTIONS
            )
            chosen = dice.choices(self._actions, cum_weights=self._totals, k=count)
            end = self._act(start, chosen)
            if end and end.pressed < _MOST_KEYS and dice.random() < _KEPT_ANYWAY:
                self._add(self._subject.mark(), _FOR_CHANGE)
        return self._gain

    def _act(self, start: Mark, chosen: list[Action]) -> Scene | None:
        """None if the timeline has ended."""
        hands = Hands(self._subject, self._subject.restore(start), self._dice, self._watch)
        with contextlib.suppress(TimelineOverError):
            for action in chosen:
                action(hands)
            return hands.scene
        return None

    def _watch(self, scene: Scene) -> None:
        self._harvest.commands += 1
        self._harvest.reached += (reached := self._subject.take_reached())
        if scene.faults:
            self._report(scene.faults[0], sightings=1)
        elif reached and scene.wants_command and scene.pressed < _MOST_KEYS:
            self._gain += _FOR_CODE
            self._discoveries.append((len(reached), mark := self._subject.mark()))
            self._add(mark, _FOR_CODE)

    def _report(self, fault: Fault, sightings: int) -> None:
        if sightings and self._is_debugging and is_debug_modes_own(self._subject, fault):
            return
        cause, suspects = fault.cause, self._harvest.suspects
        self._harvest.sightings[cause] += sightings
        shortest = (
            len(suspects[cause].run.keys) if cause in suspects else self._task.known.get(cause)
        )
        if shortest is None or fault.pressed < shortest:
            suspects[cause] = self._subject.failure(fault)
