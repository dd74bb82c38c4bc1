"""What passes between a campaign and its workers: runs and numbers, never snapshots."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from savescum.hunt.examine import Failure
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.runs.run import Run


class Target(NamedTuple):
    """What is hunted in. The default is nle's build in normal play, with its memory in sight."""

    binary: str | None = None
    debug_mode: bool = False


class Round(NamedTuple):
    seed: int
    seconds: float
    unreached: bytes  # blocks, packed
    shared: tuple[Run, ...]  # from the corpus
    given: tuple[Run, ...]  # by the user, and not yet replayed
    reminders: tuple[Run, ...]  # given earlier
    known: Mapping[str, int]  # by cause, the length of the shortest run that has it
    properties: Properties
    awaited: tuple[str, ...]  # the `sometimes` properties not yet met
    target: Target = Target()
    number: int = 0  # in the campaign
    is_last: bool = False


@dataclasses.dataclass
class Harvest:
    commands: int = 0
    reached: list[int] = dataclasses.field(default_factory=list)
    corpus: list[Run] = dataclasses.field(default_factory=list)
    suspects: dict[str, Failure] = dataclasses.field(default_factory=dict)
    # A fault that was only replayed is here with a count of 0.
    sightings: Counter[str] = dataclasses.field(default_factory=Counter)
    examples: dict[str, Run] = dataclasses.field(default_factory=dict)
    refusal: str | None = None  # an error in the user's properties


class Case(NamedTuple):
    suspect: Failure
    properties: Properties
    seconds: float  # for shrinking
    folder: Path  # the campaign's, as the user wrote it
    target: Target = Target()


class Finding(NamedTuple):
    failure: Failure
    standing: Standing
    title: str
    report: str
    script: bytes = b""  # its steps, if it was found by the screen
