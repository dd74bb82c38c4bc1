"""Find the fewest steps that give a fault, in any new game.

Since steps outlive a change of luck, the set-up shrinks too: another seed may do with fewer.
"""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.screen import staging
from savescum.hunt.screen.prompts import Asks
from savescum.hunt.screen.steps import Answer, Step, act_out, in_debug_mode, steps_of
from savescum.hunt.screen.subject import Mark, Subject
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run

# The steps that one trial may play in all its games: first cheaply, then for rarer luck.
_EFFORTS = (40, 300, 1500)
_MOST_GAMES, _REPEATS = 120, 4
_LASTING = (staging.POLYMORPH, staging.LEVEL_TELEPORT, staging.CREATE, "#levelchange\n")
_DRESSING = ("W", "P", "w", "#ride\n")


class _OutOfTimeError(Exception):
    pass


class Stage:
    """New games in which to try steps. Use it while the subject is watching."""

    def __init__(self, subject: Subject, fault: Fault, *, is_strict: bool) -> None:
        self._subject, self._is_strict = subject, is_strict
        self.is_same: Callable[[Fault], bool] = lambda other: other.cause == fault.cause
        self.others: list[Fault] = []  # that came in its place
        self._starts: dict[Run, Mark] = {}

    def attempt(self, start: Run, steps: Sequence[Step]) -> tuple[Failure, int] | None:
        """The failure, and how many of the steps it took."""
        subject = self._subject
        if start in self._starts:
            first = subject.restore(self._starts[start])
        else:
            first = subject.play(start, is_strict=self._is_strict)
            self._starts[start] = subject.mark()
        for index, scene in act_out(subject, first, steps):
            if scene.faults:
                if fault := next(filter(self.is_same, scene.faults), None):
                    return subject.failure(fault), index + 1
                self.others.append(scene.faults[0])
                break
        return None


def needs_strictness(subject: Subject, failure: Failure) -> bool | None:
    """Whether the fault shows only in a strict game. None if it shows in neither."""
    for is_strict in (False, True):
        faults = subject.play(failure.run, is_strict=is_strict).faults
        if failure.fault.cause in [it.cause for it in faults]:
            return is_strict
    return None


def shrink(
    subject: Subject,
    failure: Failure,
    seconds: float,
    on_progress: Callable[[Failure], None] = lambda _failure: None,
    *,
    into_debug_mode: bool = False,
) -> list[Failure]:
    """Ever shorter failures, the given one first."""
    deadline, found = time.monotonic() + seconds, [failure]
    with subject.watching():
        is_strict = failure.fault.kind is not Kind.HANG and bool(needs_strictness(subject, failure))
        start, steps = failure.run.replace(keys="", reseed=()), steps_of(subject, failure.run)
        if into_debug_mode and DEBUG_MODE not in start.options:
            options = DEBUG_MODE, *start.options
            start, steps = start.replace(options=options, rng="stock"), in_debug_mode(steps)
        stage = Stage(subject, failure.fault, is_strict=is_strict)
        with contextlib.suppress(_OutOfTimeError):
            for better in _Shrinker(stage, start, steps, deadline).improvements():
                if len(better.run.keys) <= len(found[-1].run.keys):
                    found.append(better)
                    on_progress(better)
    return found


class _Shrinker:
    def __init__(self, stage: Stage, start: Run, steps: list[Step], deadline: float) -> None:
        self._stage, self._start, self._steps, self._deadline = stage, start, steps, deadline
        self._effort = 0

    def improvements(self) -> Iterator[Failure]:
        for effort in _EFFORTS:
            self._effort, before = effort, None
            while before != (self._start.options, self._steps):
                before = self._start.options, self._steps
                yield from self._keep_the_end()
                yield from self._delete_kinds()
                yield from self._delete_steps()
                yield from self._simplify_steps()
                yield from self._drop_options()

    def _try(self, steps: list[Step], start: Run | None = None) -> Iterator[Failure]:
        start, kept = start or self._start, []
        made: set[int] = set()
        for step in steps:
            # Without its monster, a direction is still a direction.
            if all(it.asks is not Asks.ITEM or it.maker in {None, *made} for it in step.answers):
                kept.append(step)
                made.add(step.number)
        games = min(self._effort // (len(kept) or 1), _MOST_GAMES)
        # The last step may need luck, and a few more tries cost less than a new game.
        tries = kept + kept[-1:] * min(_REPEATS, max(len(self._steps) - len(kept) - 1, 0))
        for seed in (start.seed, *range(games)) if kept else ():
            if time.monotonic() > self._deadline:
                raise _OutOfTimeError
            if shown := self._stage.attempt(game := start.replace(seed=seed), tries):
                self._start, self._steps = game, tries[: shown[1]]
                yield shown[0]
                return

    def _keep_the_end(self) -> Iterator[Failure]:
        """The last few steps with what they use, and with what may have set their scene."""
        steps, count = self._steps, 1
        lasting = {*{it.command: it.number for it in steps if it.command in _LASTING}.values()}
        dressing = {n for it in steps if it.command in _DRESSING for n in (it.number, *it.needs)}
        while count < len(steps) // 2:
            needed = {it for step in steps[-count:] for it in (step.number, *step.needs)}
            handling = {step.number for step in steps if step.needs & needed}
            scenes = (needed, needed | lasting, needed | handling | lasting | dressing)
            for numbers in dict.fromkeys(map(frozenset, scenes)):
                for failure in self._try([it for it in steps if it.number in numbers]):
                    yield failure
                    return
            count *= 2

    def _delete_kinds(self) -> Iterator[Failure]:
        """Every wish that nothing uses, then every step with the same command."""
        used = {number for step in self._steps for number in step.needs}
        idle = [
            it for it in self._steps[:-1] if it.command == staging.WISH and it.number not in used
        ]
        if len(idle) > 1:
            yield from self._try([it for it in self._steps if it not in idle])
        for command, count in Counter(it.command for it in self._steps[:-1]).most_common():
            kept = [it for it in self._steps[:-1] if it.command != command]
            if count > 1 and len(kept) + 1 < len(self._steps):
                yield from self._try(kept + self._steps[-1:])

    def _delete_steps(self) -> Iterator[Failure]:
        span = len(self._steps) // 2
        while span:
            at = 0
            while at + span < len(self._steps):
                steps = self._steps
                yield from self._try(steps[:at] + steps[at + span :])
                at += span if self._steps is steps else 0
            span //= 2

    def _simplify_steps(self) -> Iterator[Failure]:
        at = 0
        while at < len(self._steps):
            steps = self._steps
            for simpler in _simpler(steps[at]):
                yield from self._try([*steps[:at], simpler, *steps[at + 1 :]])
                if self._steps is not steps:
                    break
            else:
                at += 1

    def _drop_options(self) -> Iterator[Failure]:
        for option in self._start.options:
            if option not in (DEBUG_MODE, "!legacy"):
                rest = [it for it in self._start.options if it != option]
                yield from self._try(self._steps, self._start.replace(options=rest))


def _simpler(step: Step) -> Iterator[Step]:
    for at, answer in enumerate(step.answers):
        rest = step.answers[at + 1 :]
        if at:
            yield step._replace(answers=(*step.answers[:at], *rest))
        for keys in _shorter(answer):
            yield step._replace(answers=(*step.answers[:at], answer._replace(keys=keys), *rest))


def _shorter(answer: Answer) -> Iterator[str]:
    """Only words that describe are dropped. A bare `wand` would be whatever luck gives."""
    keys = answer.keys
    if answer.asks is Asks.LINE:
        for word in staging.DESCRIBING.finditer(keys):
            yield keys[: word.start()] + keys[word.end() :]
    elif answer.asks is Asks.COMMAND and (plain := re.sub(r"^\d+|^[mgG]", "", keys)) not in (
        keys,
        "",
    ):
        yield plain
