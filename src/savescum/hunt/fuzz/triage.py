"""Turn a suspect into a finding: replay it from its first key, shrink it, and write it up."""

from collections import Counter

from savescum.hunt.examine import examine, reproduce
from savescum.hunt.faults import Kind
from savescum.hunt.fuzz.rounds import Case, Finding, Harvest
from savescum.hunt.fuzz.store import place_of
from savescum.hunt.shrink import shrink
from savescum.hunt.writeup import title_of, write_up


def triage(case: Case) -> Finding | Harvest | None:
    """None if the fault does not come again, and a harvest if another comes in its place."""
    if again := reproduce(case.suspect, case.properties):
        failure, standing = shrink(again, case.properties, case.seconds)
        path = case.folder / place_of(failure.fault, standing)
        report = write_up(failure, standing, str(path), case.properties)
        return Finding(failure, standing, title_of(failure.fault), report)
    # A slow key that was cut short as a hang has now run to its end, which may be a crash.
    run, fault = case.suspect
    if fault.kind is Kind.HANG and (other := examine(run, case.properties)):
        cause = other.fault.cause
        return Harvest(suspects={cause: other}, sightings=Counter({cause: 0}))
    return None
