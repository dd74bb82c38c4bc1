"""A fault's steps, kept beside its run, so that they can be tried when its own game is gone."""

import time
from typing import NamedTuple

from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.screen.shrink import Stage, needs_strictness
from savescum.hunt.screen.steps import Step, steps_of
from savescum.hunt.screen.subject import Subject
from savescum.runs.run import Run

# Apart from those on which steps are shrunk.
_FRESH_SEEDS = range(1000, 1040)
_FEWEST_GAMES, _SECONDS = 3, 5.0


class Script(NamedTuple):
    game: str
    is_sanitized: bool
    character: str
    options: tuple[str, ...]
    clock: int
    is_strict: bool
    fault: Fault
    steps: list[Step]
    hits: int  # in games with fresh seeds
    games: int


def script_of(subject: Subject, failure: Failure) -> Script:
    run, fault = failure
    with subject.watching():
        is_strict = fault.kind is not Kind.HANG and bool(needs_strictness(subject, failure))
        steps = steps_of(subject, run)
        stage = Stage(subject, fault, is_strict=is_strict)
        found, games = try_afresh(stage, run.replace(keys="", reseed=()), steps)
    start = run.character, run.options, run.clock
    return Script(
        subject.name, subject.is_sanitized, *start, is_strict, fault, steps, len(found), games
    )


def try_afresh(stage: Stage, start: Run, steps: list[Step]) -> tuple[list[Failure], int]:
    """The failures, and the number of games: fewer if they are slow."""
    found, games, deadline = [], 0, time.monotonic() + _SECONDS
    for seed in _FRESH_SEEDS:
        if games >= _FEWEST_GAMES and time.monotonic() > deadline:
            break
        games += 1
        if shown := stage.attempt(start.replace(seed=seed), steps):
            found.append(shown[0])
    return found, games
