"""Plays a scenario. The player gets only the terminal; the checks get the hidden state."""

import contextlib
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from savescum.engine.views import Outcome, PromptKind, State
from savescum.fair.console import Console
from savescum.fair.pilot import Pilot, Report, check_keys
from savescum.fair.registry import Registry
from savescum.fair.scripted import Scripted
from savescum.harness.backends.engine import EngineTerminal
from savescum.harness.scenarios.facts import Check, Evidence
from savescum.harness.scenarios.scenario import Scenario, Step
from savescum.support.checks import errors_in
from savescum.support.scratch import ScratchError

_MOST_IDLE_INTENTS = 500
_STILL_PLAYING = Check.parse(f"outcome = {Outcome.PLAYING}")


class Failure(NamedTuple):
    step: int  # from 1
    fact: str | None  # None if the step itself broke
    text: str


class MortalTerminal(EngineTerminal):
    """Debug mode asks before it lets the hero die (end.c: done). Here the answer is yes."""

    @property
    def state(self) -> State:
        return self.game.state

    def restore(self, state: State) -> None:
        self.game.restore(state.snapshot)

    def send(self, keys: str) -> None:
        for key in keys:
            super().send(key)
            kind, question = self.state.prompt
            if kind is PromptKind.CHOICE and question.startswith("Die?"):
                super().send("y")


def check_steps(scenarios: Mapping[Path, Scenario], skill_files: Sequence[str]) -> None:
    """Raise InputError at a step that could not be played."""
    with contextlib.redirect_stdout(sys.stderr):
        registry = Registry(skill_files)
    for path, scenario in scenarios.items():
        for number, step in enumerate(scenario.steps, 1):
            with errors_in(f"{path}: step {number}"):
                for intent in () if step.do is None else (step.do, *step.between):
                    registry.parse(intent)
                if step.keys is not None:
                    check_keys(step.keys)


def play(scenario: Scenario, skill_files: Sequence[str] = ()) -> list[Failure]:
    """The failures of the first step that has any."""
    terminal = MortalTerminal(scenario.run)
    if terminal.is_over():
        return [Failure(1, None, "the game is over before the first step")]
    # A `print` in a user's skill must not end up among JSON lines.
    with contextlib.redirect_stdout(sys.stderr):
        pilot = Pilot(terminal, scenario.memory, skill_files)
        for number, step in enumerate(scenario.steps, 1):
            try:
                faults = _judge(step, pilot, terminal)
            except ScratchError:
                raise
            except Exception as error:
                faults = [(None, f"crashed: {type(error).__name__}: {error}")]
            if faults:
                return [Failure(number, fact, f"{step!s:.60}: {text}") for fact, text in faults]
    return []


def _judge(step: Step, pilot: Pilot, terminal: MortalTerminal) -> list[tuple[str | None, str]]:
    before = Evidence(terminal.state, pilot.look().text())
    reports = _perform(step, pilot, terminal)
    last, state = reports[-1], terminal.state
    messages = " ".join(message for report in reports for message in report.messages)
    turns = state.hero.turn - before.state.hero.turn
    after = Evidence(state, pilot.look().text(), last.cause or "done", last.reason, messages, turns)
    facts = {check.fact for check in step.check}
    if "outcome" not in facts and _STILL_PLAYING.failure(before, after):
        return [("outcome", f"the game ended on turn {state.hero.turn}: {state.cause}")]
    if last.cause == "error" and "cause" not in facts:
        return [(None, last.reason)]
    texts = ((check.fact, check.failure(before, after)) for check in step.check)
    why = {"cause": f" ({last.reason})" if last.reason else ""}
    return [(fact, text + why.get(fact, "")) for fact, text in texts if text]


def _perform(step: Step, pilot: Pilot, terminal: MortalTerminal) -> list[Report]:
    if step.keys is not None:
        reports = [pilot.keys(step.keys)]
        if terminal.state.hero.hit_points <= 0:
            Console(
                terminal, pilot.belief
            ).cancel()  # The game ends only after its closing questions.
        return reports
    if step.do is None:
        return _follow_script(pilot, terminal, step.script or 0)
    reports = [pilot.do(step.do)]
    for _ in range(step.tries - 1):
        if reports[-1].finished or reports[-1].cause in ("over", "error"):
            break
        reports += [pilot.do(intent) for intent in (*step.between, step.do)]
    return reports


def _follow_script(pilot: Pilot, terminal: MortalTerminal, turns: int) -> list[Report]:
    script, end = Scripted(), terminal.state.hero.turn + turns
    reports = [pilot.do(script.choose(pilot.belief).intent)]
    while not terminal.is_over() and terminal.state.hero.turn < end:
        if pilot.belief.idle_intents > _MOST_IDLE_INTENTS:
            raise RuntimeError(f"no turn has passed in {_MOST_IDLE_INTENTS} intents")
        reports.append(pilot.do(script.choose(pilot.belief).intent))
    return reports
