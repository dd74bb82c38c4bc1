"""Replay a run, and write its trace as it goes."""

import itertools
import json
from collections.abc import Callable
from typing import Any

from savescum.engine import timeline
from savescum.engine.functions import function_at
from savescum.engine.machine import Machine
from savescum.engine.probes import Probe, probing, take_draws, take_messages
from savescum.hunt.trace.changes import Follower
from savescum.hunt.trace.format import FORMAT, KIND
from savescum.runs.run import Run, all_fields
from savescum.version import VERSION

_DISPLAY_GENERATOR = "rn2_on_display_rng"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def write_trace(run: Run, write: Callable[[bytes], object], *, whole: bool = False) -> int:
    """Returns the number of steps. Unless `whole`, each after the first holds only its changes."""
    follower, steps = Follower(), itertools.count()

    def write_line(line: dict[str, Any]) -> None:
        write(f"{_encode(line)}\n".encode())

    def write_step(machine: Machine) -> None:
        step = next(steps)
        if not step:
            # Not sooner: the game may still refuse the run's options.
            game = {name: value for name, value in all_fields(run).items() if name != "keys"}
            write_line({"format": FORMAT, "kind": KIND, "by": f"savescum {VERSION}", "run": game})
        line = {"step": step} | ({"key": ord(run.keys[step - 1])} if step else {}) | _heard()
        patch = follower.advance(machine.snapshot())
        write_line(line | ({"state": follower.state} if whole or not step else {"patch": patch}))

    with probing(Probe.MESSAGES | Probe.DRAWS):
        timeline.replay(run, drawn=True, after_each_key=write_step)
    return next(steps)


def _heard() -> dict[str, Any]:
    heard: dict[str, Any] = {"messages": take_messages(), "rng": [], "display_rng": []}
    for function, arguments, result, caller in take_draws():
        calls = heard["display_rng" if function == _DISPLAY_GENERATOR else "rng"]
        calls.append((function, arguments, result, function_at(caller)))
    return heard
