"""Turns a death into a scenario: the position some turns earlier, and the demand to survive."""

import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from savescum.engine import timeline
from savescum.engine.machine import Machine, back_out
from savescum.engine.views import Outcome, PromptKind, State
from savescum.errors import InputError, SavescumError
from savescum.fair.pilot import Pilot
from savescum.harness.batch import SCRIPTED
from savescum.harness.record.folder import Record, is_game, read_game
from savescum.harness.record.recorder import LOOK, Recorder
from savescum.harness.scenarios.runner import MortalTerminal, check_steps, play
from savescum.harness.scenarios.scenario import MOST_SCRIPT_TURNS, MOST_STEPS, Scenario, Step
from savescum.harness.session import DO, repeat
from savescum.runs.options import option_name
from savescum.runs.run import Run
from savescum.support.checks import errors_in

_TURNS_TO_OUTLIVE = 20
# The player needs these, and they change what is drawn but not what a key does.
_DISPLAY_OPTIONS = ("color", "hilite_pet", "time")


def from_death(source: Path, turns: int, skill_files: Sequence[str] = ()) -> Scenario:
    """A scenario that fails. `source` is a game's folder or a run file.

    It starts at least `turns` before the end, or as early as the hero still dies from.
    """
    if not is_game(source) and source.is_dir():
        raise InputError(f"{source} is no game: name one folder that has a trail.jsonl")
    run = None if is_game(source) else Run.load(source)
    with errors_in(source):
        origin = run or read_game(source)
    for lead in (turns >> halvings for halvings in range(turns.bit_length() + 1)):
        with errors_in(source):
            if isinstance(origin, Run):
                scenario = _from_run(origin, lead)
            else:
                scenario = _from_game(origin, lead, skill_files)
        check_steps({source: scenario}, skill_files)
        if any(failure.fact == "outcome" for failure in play(scenario, skill_files)):
            return scenario
    raise SavescumError(
        f"{source}: the hero now survives from every start that was tried, "
        "so a scenario would test nothing"
    )


def _death(run: Run) -> State:
    """A run may stop at `You die...`, before the closing questions."""
    state = State(timeline.replay(run, drawn=False))
    if state.outcome is Outcome.PLAYING:
        machine = Machine(state.snapshot)
        back_out(machine)
        state = State(machine.snapshot())
    if state.outcome is not Outcome.DIED:
        ending = "goes on" if state.outcome is Outcome.PLAYING else f"ended in: {state.cause}"
        raise InputError(f"the hero did not die: the game {ending}")
    return state


def _about(death: State) -> str:
    return f"On turn {death.hero.turn}, at depth {death.hero.depth}: {death.cause}"


def _script(first_turn: int, death: State) -> tuple[Step]:
    turns = death.hero.turn - first_turn + _TURNS_TO_OUTLIVE
    return (Step(script=min(turns, MOST_SCRIPT_TURNS)),)


def _from_run(run: Run, turns: int) -> Scenario:
    death = _death(run)
    if any(option_name(o) == "number_pad" and o != "number_pad:0" for o in run.options):
        raise InputError("skills cannot play with the option number_pad")
    commands: list[tuple[int, int]] = []
    pressed = 0

    def note(machine: Machine) -> None:
        nonlocal pressed
        state = State(machine.snapshot())
        is_early = not commands or state.hero.turn <= death.hero.turn - turns
        if is_early and state.prompt.kind is PromptKind.COMMAND:
            commands[:] = [(pressed, state.hero.turn)]
        pressed += 1

    timeline.replay(run, drawn=False, after_each_key=note)
    keys, turn = commands[0] if commands else (0, 1)
    kept = [option for option in run.options if option_name(option) not in _DISPLAY_OPTIONS]
    start = timeline.part_of(run, keys).replace(options=(*kept, *_DISPLAY_OPTIONS))
    return Scenario(about=_about(death), run=start, steps=_script(turn, death))


def _from_game(record: Record, turns: int, skill_files: Sequence[str]) -> Scenario:
    if record.setup.binary:
        raise InputError("scenarios run in the engine, which cannot replay another NetHack's game")
    death, steps = _death(record.run()), record.steps
    past = sum(step.keys["turn"] <= death.hero.turn - turns for step in steps[:-1])
    past = max(past, len(steps) - MOST_STEPS)
    again = tuple(
        Step(do=intent["text"]) if intent["verb"] == DO else Step(keys=intent["text"])
        for intent, outcome in steps[past:]
        if intent["verb"] != LOOK and not outcome.get("refused")
    )
    first_turn = steps[past - 1].keys["turn"] if past else 1
    return Scenario(
        about=_about(death),
        run=record.run(steps[past].intent["n"]),
        steps=_script(first_turn, death) if record.setup.model == SCRIPTED else again,
        memory=_remember(record, past, skill_files),
    )


def _remember(record: Record, steps: int, skill_files: Sequence[str]) -> dict[str, Any]:
    """What a player knows after so many steps, by doing them again."""
    terminal = MortalTerminal(record.run(1))
    recorder = Recorder(terminal)
    with contextlib.redirect_stdout(sys.stderr):
        pilot = Pilot(recorder, None, skill_files)
        for intent, outcome in record.steps[:steps]:
            before = terminal.state
            repeat(pilot, intent, outcome)
            if recorder.take_keys() != outcome["keys"]:
                # The game was resumed here, or the skill has changed: the record decides.
                terminal.restore(before)
                terminal.send(outcome["keys"])
                pilot = Pilot(recorder, pilot.memory(), skill_files)
    return pilot.memory()
