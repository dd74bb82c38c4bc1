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
    others: list[Fault]  # that came in its place
    doubt: str = ""


def try_on(subject: Subject, script: Script) -> Trial:
    options = dict.fromkeys(script.options)
    if DEBUG_MODE in options and script.fault.kind is Kind.SANITY:
        options[SANITY_CHECK] = None
    character = script.character
    if script.game.split()[0] != subject.name.split()[0]:
        # Variants differ in what goes with a role, and in the roles too.
        alike = (it for it in subject.words.characters if it[:3] == character[:3])
        character = next(alike, "-".join([RANDOM] * 4))
    stage = Stage(subject, script.fault, is_strict=script.is_strict or script.is_sanitized)
    stage.is_same = lambda other: _is_alike(script.fault, other)
    start = subject.new_run(character, 0, options).replace(clock=script.clock)
    with subject.watching():
        failures, games = try_afresh(stage, start, script.steps)
    # A key that was cut short as a hang may only be slow.
    if failures and script.fault.kind is Kind.HANG and not subject.confirm(failures[0]):
        failures = []
    trial = Trial(Verdict.STILL_THERE, failures, games, stage.others)
    if failures:
        return trial
    doubt = _doubt(subject, script, trial)
    return trial._replace(verdict=Verdict.UNKNOWN if doubt else Verdict.GONE, doubt=doubt)


def _doubt(subject: Subject, script: Script, trial: Trial) -> str:
    """Why a fault that did not show may be there even so."""
    kind = script.fault.kind
    if kind in subject.unheard:
        return "This kind of fault cannot be detected in that program: see check-binary."
    is_subtle = kind is Kind.MEMORY and (script.is_sanitized or script.is_strict)
    if is_subtle and not subject.is_sanitized:
        return "Only a build with a sanitizer is sure to show this fault."
    # With one game added that fails, so that a perfect record is not taken for a certainty.
    miss = 1 - script.hits / (script.games + 1)
    if miss**trial.games >= _DOUBT:
        return "The steps work too seldom for so few games to tell."
    if miss ** (trial.games - len(trial.others)) >= _DOUBT:
        return "It may hide behind the other fault, or have become it."
    return ""


def _is_alike(fault: Fault, other: Fault) -> bool:
    """Functions move, and may have no names. What a crash is called depends on the build."""
    if fault.kind in _CRASHES:
        return other.kind in _CRASHES
    return other.template == fault.template
