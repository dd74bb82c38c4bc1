"""The search and the race, on toy problems. There is no NetHack here."""

import dataclasses
import itertools
import multiprocessing
import os
import random
import signal
import time
import weakref

import pytest

from savescum.search.race import race
from savescum.search.timelines import Parts, Search

MOST_STEPS = 20_000


@dataclasses.dataclass(eq=False)
class Place:
    distance: int = 0
    astray: bool = False


@dataclasses.dataclass
class Road:
    """By bad luck, the first try at the fork goes astray: a better value, and then a wall."""

    fork: int
    wall: int
    length: int
    milestone_every: int = 10**6
    unlucky_tries: int = 1
    fork_tries: int = 0

    def moves(self, state):
        return ["forward"]

    def play(self, state, move):
        if state.astray and state.distance == self.wall:
            return None
        at_fork = state.distance == self.fork
        self.fork_tries += at_fork
        turns_off = at_fork and self.fork_tries <= self.unlucky_tries
        return Place(state.distance + 1, state.astray or turns_off)

    def value(self, state):
        return (
            state.distance // self.milestone_every,
            self.solved(state),
            state.astray,
            state.distance,
        )

    def doomed(self, state):
        return None

    def solved(self, state):
        return state.distance == self.length


class Lure(Road):
    """The move that looks best always goes astray, and that can be seen at once."""

    def moves(self, state):
        return ["shortcut", "forward"]

    def play(self, state, move):
        after = super().play(state, move)
        return after and Place(after.distance, after.astray or move == "shortcut")

    def doomed(self, state):
        return "astray" if state.astray else None


class Treadmill(Road):
    """Astray, every move works and none gains anything."""

    def play(self, state, move):
        return super().play(state, move) or Place(state.distance, astray=True)


class Slippery(Road):
    def __init__(self, luck):
        super().__init__(fork=-1, wall=-1, length=300)
        self.dice = random.Random(luck)

    def play(self, state, move):
        return super().play(state, move) if self.dice.random() < 0.9 else None


def explore(problem, **parts):
    search = Search(problem, Place(), Parts(**parts))
    return search, [node.state.distance for node in itertools.islice(search.steps(), MOST_STEPS)]


def solves(problem, **parts):
    return problem.solved(explore(problem, **parts)[0].furthest.state)


@pytest.mark.parametrize("rewinding", [True, False])
def test_only_rewinding_gets_past_a_dead_end(rewinding):
    road = Road(fork=20, wall=25, length=40)
    assert solves(road, rewinding=rewinding, forgetting=False) == rewinding


@pytest.mark.parametrize("forgetting", [True, False])
def test_only_forgetting_gets_out_of_a_long_misleading_value(forgetting):
    assert solves(Road(fork=3, wall=400, length=410), forgetting=forgetting) == forgetting


def test_forgetting_goes_back_one_more_milestone_each_time():
    road = Road(fork=250, wall=790, length=800, milestone_every=200)
    _, visited = explore(road)
    landings = [after for before, after in itertools.pairwise(visited) if after < before]
    assert [distance for distance in landings if distance <= 600] == [600, 400, 200]
    assert visited[-1] == 800


@pytest.mark.parametrize("pruning", [True, False])
def test_only_pruning_avoids_doomed_states(pruning):
    search, visited = explore(Lure(fork=-1, wall=5, length=10), pruning=pruning)
    assert (visited[-1] == 10) == pruning
    assert search.dead_ends["astray"] == (10 if pruning else 0)


def test_moves_that_gain_nothing_are_a_dead_end_too():
    search, visited = explore(Treadmill(fork=2, wall=4, length=10))
    assert visited[-1] == 10
    assert set(search.dead_ends) == {"no progress"}


def test_a_failed_search_keeps_its_furthest_state():
    search, _ = explore(Road(fork=0, wall=30, length=40, unlucky_tries=MOST_STEPS))
    assert search.furthest.state.distance == 30
    assert set(search.dead_ends) == {"no move worked"}


def test_the_same_luck_gives_the_same_search():
    first, again, other = (explore(Slippery(luck))[1] for luck in (1, 1, 2))
    assert first == again != other


def test_a_long_line_keeps_few_states_alive():
    search = Search(Road(fork=-1, wall=-1, length=5000), Place(), Parts())
    alive = weakref.WeakSet(node.state for node in search.steps())
    assert search.furthest.state.distance == 5000
    assert len(alive) < 500
    assert 4800 < search.ancestor(100).state.distance <= 4900


def until_stopped(worker, should_stop):
    deadline = time.monotonic() + 30
    while not should_stop():
        if time.monotonic() > deadline:
            return "never stopped"
        time.sleep(0.001)
    return f"stopped {worker}"


def run_race(job, workers, should_stop=lambda: False, head_start=0):
    results = race(job, workers, lambda result: result == "won", should_stop, head_start)
    assert not multiprocessing.active_children()
    return results


@pytest.mark.parametrize("winner", [0, 2])
def test_the_first_success_ends_the_race(winner):
    heard = []

    def job(worker, should_stop):
        should_stop()
        heard.append("won" if worker == winner else until_stopped(worker, should_stop))
        return heard[0]

    assert run_race(job, 3) == ["won"]
    assert heard == ["stopped 0" if winner else "won"]


def test_a_killed_worker_leaves_the_race_to_the_rest():
    def job(worker, should_stop):
        if worker == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return until_stopped(worker, should_stop)

    answers = iter([False])
    assert run_race(job, 3, lambda: next(answers, True)) == ["stopped 0", "stopped 2"]


def test_a_stop_collects_what_each_worker_had():
    answers = iter([False])
    results = run_race(until_stopped, 3, lambda: next(answers, True))
    assert results == ["stopped 0", "stopped 1", "stopped 2"]


def test_no_rival_starts_during_the_head_start():
    answers = iter([False] * 3)
    results = run_race(until_stopped, 3, lambda: next(answers, True), head_start=3600)
    assert results == ["stopped 0"]
