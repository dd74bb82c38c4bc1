"""Replay a run under every detector, and find its fault."""

from collections.abc import Iterator
from typing import NamedTuple

from savescum.engine import timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.probes import Probe, check_sanity, probing
from savescum.engine.views import PromptKind, State
from savescum.engine.views.prompt import status_of
from savescum.hunt.faults import Fault, Kind, take_faults
from savescum.hunt.properties import Properties
from savescum.runs.run import Run

# A broken state is reported again at every later command.
_MOST_FAULTS = 1000


class Failure(NamedTuple):
    run: Run  # it ends on the key that shows the fault
    fault: Fault


class Checks(NamedTuple):
    """The detectors that cost something. Panics, complaints, crashes and hangs are always seen."""

    fenced: bool = False
    sanity: bool = False
    properties: Properties = Properties()

    @classmethod
    def needed_for(cls, fault: Fault, properties: Properties) -> "Checks":
        return cls(
            fenced=fault.kind is Kind.MEMORY,
            sanity=fault.kind is Kind.SANITY,
            properties=properties if fault.kind is Kind.PROPERTY else Properties(),
        )

    def begin(self, run: Run) -> Snapshot:
        # Drawn, since plain nle draws, and drawing has faults of its own.
        return timeline.begin(run, drawn=True, fenced=self.fenced)

    def faults_at(self, snapshot: Snapshot) -> list[Fault]:
        """What is wrong with this moment itself. Only a game between commands is judged."""
        if not self.sanity and not self.properties.always:
            return []
        status = status_of(snapshot)
        if status.prompt != PromptKind.COMMAND:
            return []
        if self.sanity:
            check_sanity(snapshot)
        return take_faults() + [
            Fault(Kind.PROPERTY, f"{name} does not hold", name, status.pressed)
            for name in self.properties.broken(State(snapshot))
        ]


def examine(run: Run, properties: Properties) -> Failure | None:
    """The fault that ends the game; or else its last complaint; or else its first silent fault."""
    with probing(Probe.ALARMS):
        loud = list(_failures(run, Checks()))
    if loud:
        return chief(loud)
    with probing(Probe.ALARMS | Probe.FREES):
        return next(_failures(run, Checks(fenced=True, sanity=True, properties=properties)), None)


def chief(failures: list[Failure]) -> Failure | None:
    """The one that ends the game, or else the last."""
    return next((it for it in failures if it.fault.is_fatal), failures[-1] if failures else None)


def reproduce(suspect: Failure, properties: Properties) -> Failure | None:
    """The same fault in a replay from the first key, if it comes."""
    checks = Checks.needed_for(suspect.fault, properties)
    with probing(Probe.ALARMS | Probe.FREES):
        failures = _failures(suspect.run, checks)
        return next((it for it in failures if it.fault.cause == suspect.fault.cause), None)


def failure_at(snapshot: Snapshot, fault: Fault) -> Failure:
    """Given any moment of the timeline from the fault on."""
    if fault.kind is not Kind.PANIC:
        return Failure(timeline.part_of(timeline.run_to(snapshot), fault.pressed), fault)
    # The game logs a panic only after it has waited for a key (end.c: panic).
    machine = Machine(snapshot)
    machine.type(b"")
    take_faults()
    return Failure(timeline.run_to(machine.snapshot()), fault)


def _failures(run: Run, checks: Checks) -> Iterator[Failure]:
    faults: list[Fault] = []

    def check(machine: Machine) -> None:
        faults.extend(take_faults())
        if len(faults) < _MOST_FAULTS:
            faults.extend(checks.faults_at(machine.snapshot()))

    at_each_key = checks.sanity or checks.properties.always
    end = timeline.play_out(checks.begin(run), run, check if at_each_key else None)
    return (failure_at(end, fault) for fault in faults + take_faults())
