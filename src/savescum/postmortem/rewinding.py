"""Replays a lost game before a fair player, and keeps the decisions near its end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from savescum.engine.views import PromptKind, State
from savescum.errors import InputError, SavescumError
from savescum.fair.looking import Looking
from savescum.postmortem.cases import Case
from savescum.postmortem.choices import Choice
from savescum.postmortem.endings import Course
from savescum.postmortem.sandbox import Position, Sandbox
from savescum.seeing.answers import ATTRIBUTES, TERRAIN
from savescum.seeing.perception import perceive
from savescum.seeing.terminal import ESCAPE, REDRAW
from savescum.support import replays

# Commands that only show something. To give one is no decision.
_LOOKS = (*f"{ESCAPE}{REDRAW}{ATTRIBUTES}\x0f\x10\r\n :;/\\i@", TERRAIN)
# A screen is read only when a count, a prefix or the name of a command is complete.
_HALF_TYPED = (PromptKind.OTHER, PromptKind.EXTENDED_COMMAND)
# end.c: done, disclose
_CLOSING = re.compile(r"Die\?|Do you want (your possessions|to see|an account)")


class Moment(NamedTuple):
    keys: int  # of the run, pressed so far
    position: Position
    made: Choice


class _Step(NamedTuple):
    start: int
    stop: int
    intent: str | None


def last_decisions(sandbox: Sandbox, case: Case, course: Course, turns: int) -> list[Moment]:
    """Those of the last `turns` turns, and always the very last. The latest comes first."""
    replay, moments = _Replay(sandbox, case, course.prompts), []
    steps = list(_steps(case, course.prompts))
    decisions = [step for step in steps if step.intent or not replay.is_look(step)]
    last, counted = decisions[-1:], set(decisions)
    report = replays.reporter(len(course.prompts))
    for step in steps:
        report(step.start)
        is_late = sandbox.pilot.belief.result.turns >= course.ending.turn - turns
        if not ((is_late and step in counted) or step in last):
            replay.watch(step)
            continue
        before, intent = sandbox.position(), _if_readable(sandbox, step.intent)
        if not (intent and replay.repeats(step, intent)):
            sandbox.go_to(before)
            replay.watch(step)
        made = Choice((intent,)) if intent else Choice(keys=replay.command(step))
        moments.append(Moment(step.start, before, made))
    if State(sandbox.machine.snapshot()).hero != course.hero:
        raise SavescumError("the run plays differently once its screen is drawn")
    return moments[::-1]


def _steps(case: Case, prompts: bytes) -> Iterator[_Step]:
    """Each recorded intent, and each command outside those. Together they hold every key."""
    start = 0
    while start < len(prompts):
        order = case.orders.get(start)
        stop = min(start + (order.keys if order else 1), len(prompts))
        while stop < len(prompts) and prompts[stop] != PromptKind.COMMAND:
            if stop in case.orders:
                break
            stop += 1
        yield _Step(start, stop, order.text if order else None)
        start = stop


def _if_readable(sandbox: Sandbox, intent: str | None) -> str | None:
    """Another release may have recorded a skill that this one lacks."""
    try:
        sandbox.pilot.check(intent or "")
    except InputError:
        return None
    return intent


class _Replay:
    def __init__(self, sandbox: Sandbox, case: Case, prompts: bytes) -> None:
        self._sandbox, self._keys, self._lucks = sandbox, case.run.keys, dict(case.run.reseed)
        self._prompts = prompts + bytes([PromptKind.NONE])
        self._closing: list[int] = []  # the keys that answer a question after a death

    def is_look(self, step: _Step) -> bool:
        """Or no command at all, as are the keys that pass the opening screens."""
        is_command = self._prompts[step.start] == PromptKind.COMMAND
        return not is_command or self._keys.startswith(_LOOKS, step.start)

    def command(self, step: _Step) -> str:
        """Of a step that was watched. Other luck brings other messages, so no key turns a page."""
        stop = next((at for at in self._closing if at > step.start), step.stop)
        typed = range(step.start, stop)
        keys = "".join(self._keys[at] for at in typed if self._prompts[at] != PromptKind.MORE)
        return keys.rstrip(" ")

    def repeats(self, step: _Step, intent: str) -> bool:
        """Whether the intent still presses its keys. If so, the player has its conclusions too."""
        sent: list[str] = []
        with self._sandbox.overheard_by(sent.append):
            self._sandbox.pilot.do(intent)
        return "".join(sent) == self._keys[step.start : step.stop]

    def watch(self, step: _Step) -> None:
        sandbox, prompts, pending = self._sandbox, self._prompts, ""
        self._get_bearings(step.start)
        belief = sandbox.pilot.belief
        for at in range(step.start, step.stop):
            if at in self._lucks:
                sandbox.machine.reseed(self._lucks[at])
            sandbox.press(self._keys[at])
            pending += self._keys[at]
            in_a_line = prompts[at] == prompts[at + 1] == PromptKind.LINE
            if at + 1 == step.stop or not (in_a_line or prompts[at + 1] in _HALF_TYPED):
                belief = perceive(belief, pending, sandbox.screen(), sandbox.is_over())
                pending = ""
                if (prompt := belief.display.prompt) and _CLOSING.match(prompt.question):
                    self._closing.append(at + 1)
        sandbox.pilot.belief = belief

    def _get_bearings(self, at: int) -> None:
        """No map is read without ^X on each new level, and ^R after a long message.

        A run that lacks them gets them in a timeline that is dropped. They take no time.
        """
        sandbox = self._sandbox
        belief = sandbox.pilot.belief
        if belief.oriented and not belief.display.smudged:
            return
        if self._prompts[at] != PromptKind.COMMAND or self._keys[at] in (ATTRIBUTES, REDRAW):
            return
        snapshot = sandbox.machine.snapshot()
        with sandbox.console() as console:
            console.turn_pages()
            Looking(console).around()
        display = belief.display.replace(smudged=False)
        sandbox.go_to(Position(snapshot, sandbox.pilot.belief.replace(display=display)))
