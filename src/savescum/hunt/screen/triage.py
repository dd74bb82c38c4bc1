"""Turn a suspect into a finding: shrink it, confirm it, and write it up."""

from savescum.hunt.examine import Failure
from savescum.hunt.fuzz.rounds import Case, Finding
from savescum.hunt.fuzz.store import place_of
from savescum.hunt.plain import Standing
from savescum.hunt.screen.report import write_up
from savescum.hunt.screen.script import script_of
from savescum.hunt.screen.script_file import encoded
from savescum.hunt.screen.shrink import shrink
from savescum.hunt.screen.subject import Subject, subject_of
from savescum.hunt.writeup import title_of

_MOST_CONFIRMATIONS = 4


def triage(case: Case) -> Finding | None:
    """None if the fault does not come again."""
    subject = subject_of(case.target.binary)
    if not (best := best_confirmed(subject, shrink(subject, case.suspect, case.seconds))):
        return None
    failure, standing = best
    script, path = script_of(subject, failure), case.folder / place_of(failure.fault, standing)
    report = write_up(case.target.binary, failure, standing, script, str(path))
    return Finding(failure, standing, title_of(failure.fault), report, encoded(script, failure.run))


def best_confirmed(subject: Subject, found: list[Failure]) -> tuple[Failure, Standing] | None:
    """Of ever shorter failures, the last that stands."""
    doubtful = None
    count = min((len(found) - 1).bit_length(), _MOST_CONFIRMATIONS)
    for failure in [*(found[-(2**back)] for back in range(count)), found[0]]:
        if not (again := subject.confirm(failure)):
            continue
        if again[1] is not Standing.UNCONFIRMED:
            return again
        doubtful = doubtful or again
    return doubtful
