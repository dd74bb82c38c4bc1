"""What has the last word on a run that the search has found."""

from typing import Protocol

from savescum.runs.check import Verdict
from savescum.runs.run import Run


class Checker(Protocol):
    """As `Verifier`, which is the one for nle's build."""

    def verify(self, run: Run) -> Verdict: ...

    def warm_up(self, run: Run) -> None: ...

    def close(self) -> None: ...


def replayer_of(run: Run) -> str:
    return f"a fresh {run.game}" if run.game else "plain nle"


def how_checked(run: Run) -> str:
    return f"checked {'by the xlogfile of' if run.game else 'in'} {replayer_of(run)}"
