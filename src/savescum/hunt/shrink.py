"""Make a run with the same fault and fewer keys.

The best run so far always has the fault, and only a strictly shorter one replaces it. Its seed,
character and options never change. Passes work from the end, where a trial has least to replay.
"""

import contextlib
import functools
import re
import time
from collections.abc import Callable, Iterator

from savescum.ascent.route.start import rules_for
from savescum.engine import library, timeline
from savescum.engine.machine import Machine, Snapshot
from savescum.engine.probes import Probe, probing
from savescum.engine.reads import commands
from savescum.engine.views import PromptKind
from savescum.engine.views.prompt import status_of
from savescum.hunt.examine import Checks, Failure, reproduce
from savescum.hunt.faults import Kind, take_faults
from savescum.hunt.plain import Standing, standing_of
from savescum.hunt.properties import Properties
from savescum.hunt.repair import Repairer, asks
from savescum.hunt.steps import Script, Step, script_of

# Tries at the last step: first cheaply, then again for a fault that needs rarer luck.
_ROLLS = (4, 24, 150)
_MOST_CHECKPOINTS = 256
# Keys are deleted one by one only this near the end.
_LAST_KEYS = 400
_KEY_SPANS = (16, 8, 4, 3, 2, 1)
_ROLLS_AFTER_DELETING = 6
# Trials take this for a hang. The result is checked against the real limit.
_HANG_SECONDS = 0.5
_MOST_CONFIRMATIONS = 6
_NO_STEP = Step((), frozenset())


class _OutOfTimeError(Exception):
    pass


def shrink(
    failure: Failure,
    properties: Properties,
    seconds: float,
    on_progress: Callable[[Failure], None] = lambda _failure: None,
) -> tuple[Failure, Standing]:
    """The shortest run found that plain nle confirms as well as it does the first."""
    deadline = time.monotonic() + seconds
    # Asked last, and only if it matters: plain nle is slow to confirm a hang.
    first_standing = functools.cache(lambda: standing_of(failure))
    found: list[Failure] = []
    with probing(Probe.ALARMS), library.hang_limit(_HANG_SECONDS):
        shrinker = _Shrinker(failure, Checks.needed_for(failure.fault, properties), deadline)
        with contextlib.suppress(_OutOfTimeError):
            for better in shrinker.improvements():
                found.append(better)
                on_progress(better)
    ranks = list(Standing)
    for back in range(min(len(found).bit_length(), _MOST_CONFIRMATIONS)):
        if again := reproduce(found[-(2**back)], properties):
            standing = standing_of(again)
            if standing is Standing.SHOWN or ranks.index(standing) <= ranks.index(first_standing()):
                return again, standing
    return failure, first_standing()


class _Shrinker:
    def __init__(self, failure: Failure, checks: Checks, deadline: float) -> None:
        self._best = failure
        self._deadline = deadline
        start = checks.begin(failure.run)
        rules = rules_for(start, failure.run, frozenset())
        self._repairer = Repairer(failure.fault.cause, checks, rules)
        # Moments of the best run, by the number of keys pressed.
        self._checkpoints = {0: start}

    def improvements(self) -> Iterator[Failure]:
        for rolls in _ROLLS[:1] if self._best.fault.kind is Kind.HANG else _ROLLS:
            length = None
            while length != self._length:
                length = self._length
                yield from self._answer_sooner()
                yield from self._delete_steps(rolls)
                yield from self._use_single_keys()
                yield from self._delete_keys()

    @property
    def _length(self) -> int:
        return len(self._best.run.keys)

    def _script(self) -> Script:
        run = timeline.part_of(self._best.run, self._best.fault.pressed)
        script = script_of(run, self._moment(0))
        take_faults()
        return script

    def _moment(self, index: int) -> Snapshot:
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError
        stride = max(8, self._length // _MOST_CHECKPOINTS)
        at = max(known for known in self._checkpoints if known <= index)
        moment = self._checkpoints[at]
        while at < index:
            stop = min(index, at - at % stride + stride)
            moment = timeline.play_out(moment, timeline.part_of(self._best.run, stop, at))
            if stop % stride == 0:
                self._checkpoints[stop] = moment
            at = stop
        take_faults()
        return moment

    def _accept(self, failure: Failure | None, same_until: int) -> bool:
        if failure is None or len(failure.run.keys) >= self._length:
            return False
        self._best = failure
        self._checkpoints = {at: it for at, it in self._checkpoints.items() if at <= same_until}
        return True

    def _answer_sooner(self) -> Iterator[Failure]:
        """If a line of text does the harm, such as a wish, type it when it is first asked for."""
        steps, starts = self._script()
        last = steps[-1].exchanges[-1] if steps else None
        if last is None or last.prompt != PromptKind.LINE:
            return
        for step, start in zip(steps[:-1], starts, strict=False):
            for number, exchange in enumerate(step.exchanges):
                if asks(last, exchange.prompt, exchange.question):
                    grafted = Step((*step.exchanges[:number], last), frozenset())
                    failure = self._repairer.provoke(self._moment(start), grafted, _ROLLS[0])
                    if self._accept(failure, start):
                        yield self._best
                    return

    def _delete_steps(self, rolls: int) -> Iterator[Failure]:
        """Walk back through the run, deleting ever more at once while that works."""
        steps, starts = self._script()
        if not steps:
            return
        kept, undecided, span = steps[-1:], len(steps) - 1, len(steps) - 1
        while undecided:
            first = max(undecided - span, 0)
            failure = self._replayed(self._moment(starts[first]), kept, rolls)
            # A deletion that costs more in re-rolls than it saves may yet lead to others.
            if failure:
                undecided, span = first, 2 * span
                if self._accept(failure, starts[first]):
                    yield failure
            elif undecided - first > 1:
                span = (undecided - first) // 2
            else:
                undecided, span = first, 2
                kept.insert(0, steps[first])
                if len(kept) & len(kept) - 1 == 0:
                    # Perhaps this is all that the fault needs.
                    span = undecided

    def _replayed(self, moment: Snapshot, steps: list[Step], rolls: int) -> Failure | None:
        for step in steps[:-1]:
            after = self._repairer.play(moment, step)
            if not isinstance(after, Snapshot):
                return after
            if time.monotonic() > self._deadline:
                raise _OutOfTimeError
            moment = after
        return self._repairer.provoke(moment, steps[-1], rolls)

    def _use_single_keys(self) -> Iterator[Failure]:
        """Most extended commands also have a key of their own."""
        for typed in reversed(list(re.finditer(r"#([a-z]+)[\n\r]", self._best.run.keys))):
            for name, key, _ in commands():
                if key and name.startswith(typed[1]) and self._try_edit(*typed.span(), chr(key)):
                    yield self._best
                    break

    def _delete_keys(self) -> Iterator[Failure]:
        """What whole steps cannot reach: stray keys in a menu, a long name, a needless count."""
        for span in _KEY_SPANS:
            for start in reversed(range(max(self._length - _LAST_KEYS, 0), self._length - span)):
                if self._try_edit(start, start + span, ""):
                    yield self._best

    def _try_edit(self, start: int, stop: int, replacement: str) -> bool:
        keys = self._best.run.keys
        if stop > len(keys):
            return False
        prompt = self._last_prompt(start)
        rest = (keys[prompt:start] + replacement + keys[stop:]).encode("latin-1")
        rerolled = self._repairer.rerolled(self._moment(prompt), _NO_STEP)
        for _, moment in zip(range(_ROLLS_AFTER_DELETING), rerolled, strict=False):
            if status_of(moment).pressed + len(rest) >= len(keys):
                break
            machine = Machine(moment)
            machine.press(rest)
            if self._accept(self._repairer.shown_at(machine), prompt):
                return True
        return False

    def _last_prompt(self, index: int) -> int:
        """Where the command that holds this key began: a re-roll can go only there."""
        while index and status_of(self._moment(index)).prompt != PromptKind.COMMAND:
            index -= 1
        return index
