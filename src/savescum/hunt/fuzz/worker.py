"""One round of fuzzing. It plants breakpoints, so it belongs in a process of its own."""

import contextlib
import functools
import random
import time
from collections import deque

from savescum.ascent.route.start import rules_for
from savescum.ascent.tactics.situation import Rules, Situation
from savescum.engine import library, timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.probes import Probe, plant, probing, take_alarms, take_messages, take_reached
from savescum.engine.views import PromptKind, State
from savescum.engine.views.prompt import status_of
from savescum.errors import InputError
from savescum.hunt.examine import Checks, failure_at
from savescum.hunt.faults import Fault, take_faults
from savescum.hunt.fuzz import policy, situations, vocabulary
from savescum.hunt.fuzz.hands import Hands
from savescum.hunt.fuzz.novelty import Novelty
from savescum.hunt.fuzz.population import Foothold, Population
from savescum.hunt.fuzz.rounds import Harvest, Round
from savescum.runs.run import Run

# A suspect is checked against the real limit.
_HANG_SECONDS = 1.5
# Longer runs are slow to share and to shrink.
_MOST_KEYS = 25_000
_BURSTS, _MOST_ACTIONS = 3, 40
_CORPUS_PER_ROUND = 24
_MOMENTS_PER_RUN = 12
# What is worth most to find.
_FOR_CODE, _FOR_STATE, _FOR_MESSAGE, _FOR_A_START, _FOR_THE_USERS = 12.0, 4.0, 0.3, 6.0, 60.0
# Shares of the games, and of the time.
_FENCED, _DRAWN = 0.3, 0.15
_ON_NEW_GAMES, _ON_THE_ROUTE, _ON_QUESTIONS = 0.1, 0.06, 0.1
_MOST_QUESTIONS, _PHRASES = 500, 1000
_COMMANDS_PER_SANITY_CHECK = 4


class _TimelineOverError(Exception):
    pass


def play_round(task: Round) -> Harvest:
    with probing(Probe.ALARMS | Probe.MESSAGES), library.hang_limit(_HANG_SECONDS):
        plant(task.unreached)
        try:
            return _worker().play(task)
        except InputError as error:
            return Harvest(refusal=str(error))
        finally:
            plant(b"")


@functools.cache
def _worker() -> "_Worker":
    return _Worker()


class _Worker:
    """It lasts from round to round."""

    def __init__(self) -> None:
        self._dice = random.Random()
        self._population: Population[tuple[Snapshot, Rules]] = Population(self._dice)
        self._novelty = Novelty()
        self._seconds = self._seconds_on_new_games = self._seconds_on_the_route = 0.0
        self._seconds_on_questions = self._gain = 0.0
        self._reached: list[int] = []  # by the command in progress
        self._new_questions: deque[Situation] = deque(maxlen=_MOST_QUESTIONS)

    def play(self, task: Round) -> Harvest:
        self._task, self._harvest = task, Harvest()
        self._checks = Checks(sanity=True, properties=task.properties)
        self._discoveries: list[tuple[int, Snapshot]] = []
        self._dice.seed(task.seed)
        deadline = time.monotonic() + task.seconds
        for run in task.given:
            # Drawn, as in plain nle, or a fault of the drawing would be missed.
            self._adopt(run, _FOR_THE_USERS, _MOMENTS_PER_RUN, share_drawn=1)
        for run in task.reminders:
            self._adopt(run, _FOR_THE_USERS, _MOMENTS_PER_RUN)
        for run in task.shared:
            self._adopt(run, _FOR_CODE, 1)
        while time.monotonic() < deadline:
            self._work()
        self._harvest.reached += take_reached()
        self._discoveries.sort(key=lambda discovery: -discovery[0])
        self._harvest.corpus = [
            timeline.run_to(it) for _, it in self._discoveries[:_CORPUS_PER_ROUND]
        ]
        return self._harvest

    def _work(self) -> None:
        began = time.thread_time()
        if not self._population or self._seconds_on_new_games < _ON_NEW_GAMES * self._seconds:
            self._try_a_new_game()
            self._seconds_on_new_games += time.thread_time() - began
        elif self._seconds_on_the_route < _ON_THE_ROUTE * self._seconds + 1 and self._seconds > 0.3:
            self._follow_the_route()
            self._seconds_on_the_route += time.thread_time() - began
        elif self._new_questions and self._seconds_on_questions < _ON_QUESTIONS * self._seconds:
            self._try_every_key(self._new_questions.popleft())
            self._seconds_on_questions += time.thread_time() - began
        else:
            place, foothold = self._population.choose()
            merit = sum(self._burst(*foothold.start) for _ in range(_BURSTS))
            for prospect in (place, foothold):
                prospect.credit(merit, time.thread_time() - began)
        self._seconds += time.thread_time() - began

    def _begin(self, run: Run, share_drawn: float = _DRAWN) -> tuple[Snapshot, Rules]:
        drawn, fenced = self._dice.random() < share_drawn, self._dice.random() < _FENCED
        first = timeline.begin(run, drawn=drawn, fenced=fenced)
        return first, rules_for(first, run, frozenset())

    def _add(self, snapshot: Snapshot, rules: Rules, merit: float) -> None:
        # A game has one set of rules.
        place = id(rules), State(snapshot).hero.level
        self._population.add(place, Foothold(start=(snapshot, rules), merit=merit))

    def _keep(self, snapshot: Snapshot, rules: Rules, merit: float) -> None:
        for fault in take_faults():
            self._report(snapshot, fault, sightings=0)
        if ready := situations.at_a_prompt(snapshot):
            self._add(ready, rules, merit)

    def _adopt(self, run: Run, merit: float, moments: int, share_drawn: float = _DRAWN) -> None:
        snapshot, rules = self._begin(run, share_drawn)
        length = len(run.keys)
        for part in range(moments):
            stretch = timeline.part_of(
                run, length * (part + 1) // moments, length * part // moments
            )
            if stretch.keys or part == 0:
                snapshot = timeline.play_out(snapshot, stretch)
                self._keep(snapshot, rules, merit)
        take_messages()

    def _try_a_new_game(self) -> None:
        first, rules = self._begin(situations.new_run(self._dice, for_route=False), 0.8)
        if ready := situations.at_a_prompt(first):
            if not self._population:
                self._add(ready, rules, _FOR_A_START)
            for _ in range(6):
                self._burst(ready, rules)

    def _follow_the_route(self) -> None:
        first, rules = self._begin(situations.new_run(self._dice, for_route=True))
        ready = situations.at_a_prompt(first)
        for view in situations.along_a_route(Situation(ready, rules), self._dice) if ready else ():
            take_alarms()
            self._keep(view.snapshot, rules, _FOR_A_START)
        take_alarms()
        take_messages()

    def _burst(self, start: Snapshot, rules: Rules) -> float:
        """Returns the worth of what it found."""
        self._gain = 0.0
        hands = Hands(Situation(start, rules), self._dice, self)
        with contextlib.suppress(_TimelineOverError):
            for _ in range(self._dice.randint(1, _MOST_ACTIONS)):
                policy.next_action(self._dice, can_wish=hands.view.can.resupply)(hands)
        return self._gain

    def _try_every_key(self, asking: Situation) -> None:
        """Sensible answers leave most of a prompt's code alone."""
        answers = list(map(chr, range(256)))
        if State(asking.snapshot).prompt.kind == PromptKind.LINE:
            answers += [vocabulary.phrase(self._dice) + "\n" for _ in range(_PHRASES)]
        for keys in answers:
            with contextlib.suppress(_TimelineOverError):
                Hands(asking, self._dice, self).do(keys)

    def at_question(self, machine: Machine, rules: Rules) -> None:
        if reached := take_reached():
            self._reached += reached
            self._new_questions.append(Situation(machine.snapshot(), rules))

    def after_command(self, view: Situation) -> None:
        harvest, snapshot = self._harvest, view.snapshot
        harvest.commands += 1
        reached, self._reached = self._reached + take_reached(), []
        harvest.reached += reached
        merit = _FOR_CODE * bool(reached) + _FOR_STATE * self._novelty.of_state(view)
        merit += _FOR_MESSAGE * bool(self._novelty.of_messages(take_messages()))
        self._gain += merit
        faults = take_faults()
        if (
            merit
            or self._task.properties.source
            or harvest.commands % _COMMANDS_PER_SANITY_CHECK == 0
        ):
            faults += self._checks.faults_at(snapshot)
            # The checks' own code was not reached by play.
            take_reached()
        for fault in faults[:1]:
            self._report(snapshot, fault, sightings=1)
        status = status_of(snapshot)
        if faults or status.prompt != PromptKind.COMMAND:
            raise _TimelineOverError
        awaited = [name for name in self._task.awaited if name not in harvest.examples]
        for name in self._task.properties.met(State(snapshot), awaited):
            harvest.examples[name] = timeline.run_to(snapshot)
            merit += _FOR_THE_USERS
        if status.pressed > _MOST_KEYS:
            return
        if reached:
            self._discoveries.append((len(reached), snapshot))
        if merit > _FOR_MESSAGE or self._dice.random() < merit / 3:
            self._add(snapshot, view.rules, merit)

    def _report(self, snapshot: Snapshot, fault: Fault, sightings: int) -> None:
        cause, suspects = fault.cause, self._harvest.suspects
        self._harvest.sightings[cause] += sightings
        shortest = (
            len(suspects[cause].run.keys) if cause in suspects else self._task.known.get(cause)
        )
        if shortest is None or fault.pressed < shortest:
            suspects[cause] = failure_at(snapshot, fault)
