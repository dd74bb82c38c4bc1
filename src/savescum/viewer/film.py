"""Replay a run into frames: one a key, or evenly spaced ones if the run is very long."""

import itertools
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.builds import Build, Sight
from savescum.engine.timeline import AnyMachine
from savescum.engine.views import PromptKind
from savescum.runs.run import Run
from savescum.viewer.album import Album
from savescum.viewer.lenses import Lens, lens_for
from savescum.viewer.messages import MessageLog
from savescum.viewer.milestones import Mark, with_ends

MOST_FRAMES = 50_000


class Film(NamedTuple):
    """Frame N is the album's moment N."""

    album: Album
    positions: list[int]  # the keys pressed by each frame
    messages: list[tuple[int, str]]
    marks: list[Mark]
    end: Sight
    lens: Lens


def stride_of(run: Run) -> int:
    """The keys from one frame to the next."""
    return max(1, -(-len(run.keys) // MOST_FRAMES))


def film_of(build: Build, run: Run, tails: frozenset[bytes]) -> Film:
    machine = build.begin(run)
    lens = lens_for(run, build.state_of(machine), tails)
    album, log = Album(lens), MessageLog()
    stride = stride_of(run)
    positions: list[int] = []
    counter = itertools.count()

    def shoot(pressed: int, state: Sight) -> None:
        positions.append(pressed)
        log.see(album.add(state), state)
        # In the middle of a command a level may be half made, or not yet drawn.
        if state.prompt.kind is PromptKind.COMMAND:
            lens.watch(pressed, state)

    def after_each_key(machine: AnyMachine) -> None:
        if (pressed := next(counter)) % stride == 0:
            shoot(pressed, build.state_of(machine))

    timeline.play_on(machine, run, after_each_key)
    end, length = build.state_of(machine), next(counter) - 1
    if positions[-1] != length:
        shoot(length, end)
    marks = with_ends(lens.marks(), length, end.outcome)
    return Film(album, positions, log.entries, marks, end, lens)
