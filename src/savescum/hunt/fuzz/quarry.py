"""What a campaign needs to know of its target, and who does its work."""

from collections.abc import Callable
from typing import NamedTuple

from savescum.hunt.fuzz import triage, worker
from savescum.hunt.fuzz.rounds import Case, Finding, Harvest, Round, Target
from savescum.hunt.fuzz.store import NLE, Hunted
from savescum.hunt.screen import triage as screen_triage
from savescum.hunt.screen import worker as screen_worker
from savescum.hunt.screen.subject import subject_of


class Quarry(NamedTuple):
    hunted: Hunted
    functions: dict[int, str]
    blocks: frozenset[int]
    play_round: Callable[[Round], Harvest]
    triage: Callable[[Case], Finding | Harvest | None]


def quarry_of(target: Target) -> Quarry:
    subject = subject_of(target.binary)
    code = subject.functions, subject.blocks
    if target == Target():
        return Quarry(NLE, *code, worker.play_round, triage.triage)
    digest = subject.new_run(subject.words.characters[0], 0, ()).game_hash
    hunted = Hunted(subject.name, digest, target.debug_mode)
    return Quarry(hunted, *code, screen_worker.play_round, screen_triage.triage)
