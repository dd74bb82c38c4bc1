"""Ask plain nle, which shares nothing with the engine, whether a fault is really the game's."""

import enum

from savescum.engine import library, timeline
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Kind, without_numbers
from savescum.runs.check import Verdict, verify
from savescum.runs.check.verifier import verify_sanity

_SECONDS_PER_KEY = 0.001


class Standing(enum.StrEnum):
    SHOWN = "shown"  # by plain nle
    SILENT = "silent"  # plain nle plays the same game, and notices nothing
    UNCONFIRMED = "unconfirmed"


def standing_of(failure: Failure) -> Standing:
    run, fault = failure
    if fault.kind is Kind.SANITY:
        return Standing.SILENT if _objects(verify_sanity(run), failure) else Standing.UNCONFIRMED
    time_limit = 2 * library.HANG_SECONDS + _SECONDS_PER_KEY * len(run.keys)
    if _objects(verify(run, time_limit=time_limit), failure):
        return Standing.SHOWN
    # After the last key a memory fault may have made the two games differ.
    lead_up = timeline.part_of(run, max(fault.pressed - 1, 0))
    can_be_silent = fault.kind in (Kind.MEMORY, Kind.PROPERTY)
    if can_be_silent and verify(lead_up).rng_digest == timeline.rng_digest(lead_up):
        return Standing.SILENT
    return Standing.UNCONFIRMED


def _objects(verdict: Verdict, failure: Failure) -> bool:
    fault, error = failure.fault, verdict.error or ""
    said = map(without_numbers, (*verdict.complaints, verdict.panic or ""))
    if fault.kind is Kind.HANG:
        return error.startswith("the replay did not finish")
    # A panic can crash while it saves the game, before it is logged (end.c: panic).
    crashed = error.startswith(("the game crashed", "the game exited"))
    return without_numbers(fault.message) in said or (crashed and fault.is_fatal)
