"""Replay a run into frames: one a key, or evenly spaced ones if the run is very long."""

import itertools
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.machine import Machine
from savescum.engine.views import State
from savescum.runs.run import Run
from savescum.viewer.album import Album
from savescum.viewer.messages import MessageLog
from savescum.viewer.milestones import Mark, MilestoneWatch

MOST_FRAMES = 50_000


class Film(NamedTuple):
    """Frame N is the album's moment N."""

    album: Album
    positions: list[int]  # the keys pressed by each frame
    messages: list[tuple[int, str]]
    marks: list[Mark]
    end: State


def stride_of(run: Run) -> int:
    """The keys from one frame to the next."""
    return max(1, -(-len(run.keys) // MOST_FRAMES))


def film_of(run: Run, tails: frozenset[bytes]) -> Film:
    start = State(timeline.begin(run, drawn=True))
    album, log, watch = Album(start.dungeon, tails), MessageLog(), MilestoneWatch(run, start)
    stride = stride_of(run)
    positions: list[int] = []
    counter = itertools.count()

    def shoot(pressed: int, state: State) -> None:
        positions.append(pressed)
        log.see(album.add(state), state)
        watch.see(pressed, state)

    def after_each_key(machine: Machine) -> None:
        if (pressed := next(counter)) % stride == 0:
            shoot(pressed, State(machine.snapshot()))

    end = State(timeline.replay(run, drawn=True, after_each_key=after_each_key))
    length = next(counter) - 1
    if positions[-1] != length:
        shoot(length, end)
    return Film(album, positions, log.entries, watch.marks(length, end), end)
