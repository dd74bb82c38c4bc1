"""Keep every worker busy with rounds and with suspects, and record what comes back."""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from savescum.engine.library import HANG_SECONDS
from savescum.errors import InputError, SavescumError
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.fuzz.coverage import packed
from savescum.hunt.fuzz.quarry import quarry_of
from savescum.hunt.fuzz.rounds import Case, Finding, Harvest, Round, Target
from savescum.hunt.fuzz.store import Listed, Progress, Store
from savescum.hunt.plain import Standing
from savescum.hunt.properties import Properties
from savescum.runs.run import Run
from savescum.support.executor import Done, Executor

_ROUND_SECONDS, _SHORTEST_ROUND = 4.0, 0.3
_SHRINK_SECONDS, _SHORTEST_SHRINK = 15.0, 1.0
# It is waited out before and after shrinking, and twice as long in plain nle.
_SECONDS_FOR_A_HANG = 4 * HANG_SECONDS
_SHARED_RUNS = 3
_GIVEN_PER_ROUND = 2
# A user's runs are handed out again now and then, since workers forget and others join.
_REMINDERS = 0.25
_MOST_ATTEMPTS = 3
_MOST_LOST_IN_A_ROW = 5


class Settings(NamedTuple):
    seed: int
    seconds: float
    given: Sequence[Run] = ()
    properties: Properties = Properties()
    target: Target = Target()


class Lost(NamedTuple):
    """A task that failed by a fault of ours."""

    reason: str


def waits_for(fault: Fault) -> str:
    """What a command needs to take up a suspect that an earlier one left."""
    if fault.kind is Kind.HANG:
        return f"a --time-limit of over {_SECONDS_FOR_A_HANG:g} s"
    return "its --properties" if fault.kind is Kind.PROPERTY else "any --time-limit"


class Campaign:
    def __init__(self, store: Store, executor: Executor, settings: Settings) -> None:
        self._store, self._executor, self._settings = store, executor, settings
        self.quarry = quarry_of(settings.target)
        self._rounds = itertools.count(len(store.history()))
        self.progress = self._earlier = (store.history() or [Progress()])[-1]
        # A resumed campaign must not repeat its first rounds.
        self._dice = random.Random(f"{settings.seed} {self._earlier.commands}")
        self.unreached = set(self.quarry.blocks) - store.reached()
        self._listed = {finding.cause: finding for finding in store.findings()}
        self._waiting = {suspect.fault.cause: suspect for suspect in store.suspects()}
        self._in_triage: set[str] = set()
        self._attempts: dict[str, int] = {}
        self._to_give = list(settings.given)
        self._second_chances = list(settings.given)
        self._running = self._lost_in_a_row = 0
        if settings.properties.source:
            store.set_sometimes(settings.properties.sometimes)

    def run(self) -> Iterator[Listed | Lost | None]:
        """Yields each new or shorter finding, and otherwise None about once a second."""
        self._began = time.monotonic()
        while True:
            while self._running < self._executor.slots and self._submit():
                self._running += 1
            if not self._running:
                return
            done = self._executor.next_done(timeout=1)
            self._running -= bool(done)
            yield done and self._take(done)

    def _awaited(self) -> tuple[str, ...]:
        names = self._settings.properties.sometimes
        return tuple(name for name in names if not self._store.has_example(name))

    def _submit(self) -> bool:
        left = self._settings.seconds - (time.monotonic() - self._began)
        for cause, suspect in self._waiting.items():
            if not self._can_examine(suspect.fault, left):
                continue
            del self._waiting[cause]
            self._in_triage.add(cause)
            seconds = min(max(left / 4, _SHORTEST_SHRINK), _SHRINK_SECONDS)
            case = Case(
                suspect,
                self._settings.properties,
                seconds,
                self._store.folder,
                self._settings.target,
            )
            self._executor.submit(self.quarry.triage, case)
            return True
        is_first = self.progress == self._earlier and not self._running
        if left >= _SHORTEST_ROUND or is_first:
            seconds = min(max(left, _SHORTEST_ROUND), _ROUND_SECONDS)
        elif self._to_give:
            # However short the time, each of the user's runs is replayed for its faults.
            seconds = 0
        else:
            return False
        self._executor.submit(self.quarry.play_round, self._round(seconds, is_last=left <= seconds))
        return True

    def _can_examine(self, fault: Fault, seconds_left: float) -> bool:
        if fault.kind is Kind.PROPERTY:
            return fault.template in self._settings.properties.always
        return fault.kind is not Kind.HANG or seconds_left >= _SECONDS_FOR_A_HANG

    def _round(self, seconds: float, *, is_last: bool) -> Round:
        settings = self._settings
        given, self._to_give = self._to_give[:_GIVEN_PER_ROUND], self._to_give[_GIVEN_PER_ROUND:]
        is_early = time.monotonic() - self._began < _ROUND_SECONDS
        reminds = settings.given and not given and (is_early or self._dice.random() < _REMINDERS)
        return Round(
            seed=self._dice.getrandbits(64),
            seconds=seconds,
            unreached=packed(self.unreached),
            shared=self._store.sample(self._dice, _SHARED_RUNS),
            given=tuple(given),
            reminders=(self._dice.choice(settings.given),) if reminds else (),
            known={
                cause: self._length_to_beat(cause) for cause in {*self._listed, *self._attempts}
            },
            properties=settings.properties,
            awaited=self._awaited(),
            target=settings.target,
            number=next(self._rounds),
            is_last=is_last,
        )

    def _length_to_beat(self, cause: str) -> int:
        """A cause is taken up again for a run that is shorter even before it is shrunk, or
        a few times for one that plain nle may confirm."""
        listed = self._listed.get(cause)
        if listed and listed.standing != Standing.UNCONFIRMED:
            return listed.keys
        return 0 if self._attempts.get(cause, 0) >= _MOST_ATTEMPTS else 2**31

    def _take(self, done: Done) -> Listed | Lost | None:
        if isinstance(done.argument, Case):
            return self._take_case(done.argument.suspect, done)
        if not done.failure:
            self._lost_in_a_row = 0
            self._reap(done.result)
            return None
        self._lost_in_a_row += 1
        if self._lost_in_a_row == _MOST_LOST_IN_A_ROW:
            raise SavescumError(f"the workers keep failing: {done.failure}")
        for run in done.argument.given:
            if run in self._second_chances:
                self._second_chances.remove(run)
                self._to_give.append(run)
        return Lost(done.failure)

    def _take_case(self, suspect: Failure, done: Done) -> Listed | Lost | None:
        cause = suspect.fault.cause
        self._in_triage.remove(cause)
        self._attempts[cause] = self._attempts.get(cause, 0) + 1
        if done.failure:
            # The suspect stays in the store, for the next command.
            return Lost(done.failure)
        if isinstance(done.result, Harvest):
            self._reap(done.result)
        return self._settle(cause, done.result if isinstance(done.result, Finding) else None)

    def _reap(self, harvest: Harvest) -> None:
        if harvest.refusal:
            raise InputError(harvest.refusal)
        self.unreached.difference_update(harvest.reached)
        self.progress = Progress(
            seconds=self._earlier.seconds + time.monotonic() - self._began,
            commands=self.progress.commands + harvest.commands,
            functions=len(self.quarry.functions.keys() - self.unreached),
            blocks=len(self.quarry.blocks) - len(self.unreached),
        )
        harvest.suspects = {
            cause: suspect
            for cause, suspect in harvest.suspects.items()
            if cause not in self._in_triage and cause not in self._waiting
            if len(suspect.run.keys) < self._length_to_beat(cause)
        }
        self._store.add_round(harvest, self.progress)
        self._waiting |= harvest.suspects

    def _settle(self, cause: str, finding: Finding | None) -> Listed | None:
        if finding and finding.standing is Standing.UNCONFIRMED and cause in self._listed:
            finding = None
        self._store.settle(cause, finding)
        self._listed = {listed.cause: listed for listed in self._store.findings()}
        return self._listed[cause] if finding else None
