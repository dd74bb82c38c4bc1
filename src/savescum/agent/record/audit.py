"""Check a game's chain, and replay its keys against its recorded screens."""

import contextlib
import dataclasses
from pathlib import Path

from savescum.agent.backends import Backend, open_backend
from savescum.agent.backends.installation import trusted_binary
from savescum.agent.record.folder import RUN, Record, check_tail, read_checkpoint, read_game
from savescum.agent.record.results import in_explore_mode, logged_result
from savescum.agent.record.screens import ScreenEncoder
from savescum.agent.record.trail import BrokenTrailError
from savescum.engine.options import DEBUG_MODE
from savescum.engine.run import Run
from savescum.errors import InputError


@dataclasses.dataclass(frozen=True)
class Finding:
    """A game that passed has a record, and one that failed a fault."""

    record: Record | None = None
    fault: str | None = None


def audit(folder: Path, binary: str | None = None) -> Finding:
    """Changes nothing, so the game may be under way. `binary` replays games played in a binary."""
    try:
        checkpoint = read_checkpoint(folder)
        record = read_game(folder)
        program = trusted_binary(record.setup.binary, binary)
        first = record.setup.run(record.seed)
        with contextlib.closing(open_backend(first, program)) as backend:
            _replay(record, backend)
            check_tail(record, checkpoint)
            _check_ending(folder, record, backend)
    except BrokenTrailError as error:
        return Finding(fault=str(error))
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    return Finding(record)


def _replay(record: Record, backend: Backend) -> None:
    encoder = ScreenEncoder()
    for event in record.events:
        if event["kind"] == "keys":
            backend.send(event["keys"])
        elif event["kind"] != "start":
            continue
        for name, replayed in encoder.fields(backend.screen()).items():
            if event[name] != replayed:
                raise BrokenTrailError(
                    f"event {event['n']} does not replay: its keys lead to another screen"
                )


def _check_ending(folder: Path, record: Record, backend: Backend) -> None:
    if DEBUG_MODE in record.setup.options or in_explore_mode(backend.log_line()):
        raise BrokenTrailError("the game was played in debug or explore mode")
    if record.result is None:
        return
    logged = {"ascended": False} | logged_result(backend.log_line())
    for name, value in logged.items():
        if record.result.get(name) != value:
            raise BrokenTrailError(
                f"event {len(record.events) - 1} was edited: by replay, {name} is {value!r}"
            )
    if (run := backend.to_run()) and (folder / RUN).exists() and not _holds(folder / RUN, run):
        raise BrokenTrailError(f"{RUN} was edited: it is not the game in the trail")


def _holds(path: Path, run: Run) -> bool:
    try:
        return Run.load(path) == run
    except InputError:
        return False
