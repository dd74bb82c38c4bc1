"""Try a fault's steps on another version of the game."""

import enum
from typing import NamedTuple

from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.screen.script import Script, try_afresh
from savescum.hunt.screen.shrink import Stage
from savescum.hunt.screen.subject import Subject
from savescum.runs.options import DEBUG_MODE, SANITY_CHECK
from savescum.runs.run import RANDOM

# The most that luck alone may have to do with a fault that is called gone.
_DOUBT = 0.01
_CRASHES = (Kind.CRASH, Kind.MEMORY)


class Verdict(enum.StrEnum):
    STILL_THERE = "Still there"
    GONE = "Fixed, or out of these steps' reach"
    UNKNOWN = "Cannot tell"


class Trial(NamedTuple):
    verdict: Verdict
    failures: list[Failure]
    games: int


def try_on(subject: Subject, script: Script) -> Trial:
    options = dict.fromkeys(script.options)
    if DEBUG_MODE in options and script.fault.kind is Kind.SANITY:
        options[SANITY_CHECK] = None
    character = script.character
    if script.game.split()[0] != subject.name.split()[0]:
        # Variants differ in what goes with a role, and in the roles too.
        alike = (it for it in subject.words.characters if it[:3] == character[:3])
        character = next(alike, "-".join([RANDOM] * 4))
    stage = Stage(subject, script.fault, is_strict=script.is_strict)
    stage.is_same = lambda other: _is_alike(script.fault, other)
    with subject.watching():
        failures, games = try_afresh(stage, subject.new_run(character, 0, options), script.steps)
    # With one game added that fails, so that a perfect record is not taken for a certainty.
    by_luck = (1 - script.hits / (script.games + 1)) ** games
    missed = Verdict.GONE if by_luck < _DOUBT else Verdict.UNKNOWN
    return Trial(Verdict.STILL_THERE if failures else missed, failures, games)


def _is_alike(fault: Fault, other: Fault) -> bool:
    """Functions move, and may have no names. What a crash is called depends on the build."""
    if fault.kind in _CRASHES:
        return other.kind in _CRASHES
    return other.template == fault.template
