"""Turn a suspect into a finding: replay it from its first key, shrink it, and write it up."""

from savescum.hunt.examine import reproduce
from savescum.hunt.fuzz.rounds import Case, Finding
from savescum.hunt.shrink import shrink
from savescum.hunt.writeup import title_of, write_up


def triage(case: Case) -> Finding | None:
    """None if the fault does not come again, as a slow key that was taken for a hang does not."""
    again = reproduce(case.suspect, case.properties)
    if again is None:
        return None
    failure, standing = shrink(again, case.properties, case.seconds)
    report = write_up(failure, standing, case.file_name)
    return Finding(failure, standing, title_of(failure.fault), report)
