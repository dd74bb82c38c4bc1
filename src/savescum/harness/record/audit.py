"""Check a game's chain, and replay its keys against its recorded screens."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

from savescum.errors import InputError
from savescum.harness.backends import Backend, open_backend
from savescum.harness.backends.installation import trusted_binary
from savescum.harness.record.chain import BrokenTrailError
from savescum.harness.record.folder import (
    RUN,
    TRAIL,
    Record,
    check_tail,
    is_game,
    read_checkpoint,
    read_game,
)
from savescum.harness.record.results import logged_result, progress_of
from savescum.harness.record.screens import ScreenEncoder
from savescum.nethack import xlogfile
from savescum.runs.run import Run
from savescum.seeing.screen.ending import Result
from savescum.seeing.screen.status import parse_status
from savescum.seeing.terminal import COLUMNS, Screen

_BACK_OUT = "\x1b" * 200
# Meta-q, which no option changes. It wants `y`, or `yes` from a player who asked for paranoia.
_QUIT = f"{_BACK_OUT}\xf1yes\r{_BACK_OUT}"
# From `S`, which saves, to the exit: its question, and any --More--.
_KEYS_TO_SAVE = 8


@dataclasses.dataclass(frozen=True)
class Finding:
    """A game that passed has a record, and one that failed a fault."""

    record: Record | None = None
    fault: str | None = None


def audit(folder: Path, binary: str | None = None) -> Finding:
    """Changes nothing, so the game may be under way. `binary` replays games played in a binary."""
    if not is_game(folder):
        return Finding(fault=f"every event was dropped: there is no {TRAIL}")
    try:
        # Both before the trail, which may grow meanwhile.
        checkpoint, filed = read_checkpoint(folder), (folder / RUN).exists()
        record = read_game(folder)
        program = trusted_binary(record.setup.binary, binary)
        first = record.setup.run(record.seed)
        with contextlib.closing(open_backend(first, program)) as backend:
            shown = _replay(record, backend)
            check_tail(record, checkpoint)
            if filed:
                _check_run_file(folder / RUN, record, backend)
            ended = bool(backend.log_line())
            log_line = _final_log_line(record, backend, program)
        if xlogfile.in_unfair_mode(xlogfile.parse(log_line)):
            raise BrokenTrailError("the game was played in debug or explore mode")
        if record.result is not None:
            _check_result(record, logged_result(log_line), ended)
            _check_feats(record, shown, program)
    except BrokenTrailError as error:
        return Finding(fault=str(error))
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    return Finding(record)


def _replay(record: Record, backend: Backend) -> Result:
    """Returns what the recorded screens show."""
    encoder, shown = ScreenEncoder(), Result(experience=1)
    for event in record.events:
        if event["kind"] == "keys":
            backend.send(event["keys"])
        elif event["kind"] != "start":
            continue
        screen = backend.screen()
        shown = _with_screen(shown, screen)
        for name, replayed in encoder.fields(screen).items():
            if event[name] != replayed:
                raise BrokenTrailError(
                    f"event {event['n']} does not replay: its keys lead to another screen"
                )
    return shown


def _final_log_line(record: Record, backend: Backend, program: str | None) -> str:
    """NetHack tells its mode and its figures only at the end, so a replay that goes on is quit."""
    if backend.is_over() and not backend.log_line():
        # It was saved, or it crashed: quit just before that.
        run = record.run()
        earlier = run.replace(keys=run.keys[: run.keys.rfind("S", -_KEYS_TO_SAVE)])
        with contextlib.closing(open_backend(earlier, program)) as again:
            again.send(_QUIT)
            log_line = again.log_line()
    else:
        backend.send(_QUIT)
        log_line = backend.log_line()
    if not logged_result(log_line):
        raise BrokenTrailError("the replay cannot be quit, so its mode and result are unknown")
    return log_line


def _check_result(record: Record, logged: dict[str, Any], ended: bool) -> None:
    result = record.events[-1]["result"]
    if ended:
        wanted = logged
    else:
        # These were read from the status line, which may lag behind the game but never leads it.
        wanted = {name: min(result[name], logged[name]) for name in ("depth", "turns")}
        wanted["ascended"] = False
        if result["death"] not in (None, "unknown", logged["death"]):
            wanted["death"] = None
    for name, value in wanted.items():
        if result[name] != value:
            raise _edited_result(record, name, value)
    value = progress_of(result)
    if result["progress"] != value:
        raise _edited_result(record, "progress", value)


def _check_feats(record: Record, shown: Result, program: str | None) -> None:
    """The experience level and the places, of which NetHack's log says nothing."""
    claimed = record.events[-1]["result"]
    places = set(claimed.get("places", ()))
    if claimed["experience"] <= shown.experience and places.issubset(shown.places):
        return
    # A level may be won and lost within one intent, so only now is every screen read.
    with contextlib.closing(open_backend(record.setup.run(record.seed), program)) as backend:
        for key in record.run().keys:
            backend.send(key)
            shown = _with_screen(shown, backend.screen())
    if claimed["experience"] > shown.experience:
        raise _edited_result(record, "experience", shown.experience)
    if not places.issubset(shown.places):
        raise _edited_result(record, "places", list(shown.places))


def _with_screen(shown: Result, screen: Screen) -> Result:
    lines = screen.characters[-2 * COLUMNS :].decode("latin-1").replace("\0", " ")
    status = parse_status(lines[:COLUMNS], lines[COLUMNS:])
    return shown.with_status(status) if status else shown


def _edited_result(record: Record, name: str, value: object) -> BrokenTrailError:
    number = len(record.events) - 1
    return BrokenTrailError(f"event {number} was edited: by replay, {name} is {value!r}")


def _check_run_file(path: Path, record: Record, backend: Backend) -> None:
    if record.result is None:
        raise BrokenTrailError(
            f"event {len(record.events)} was dropped, with all after it: {RUN} shows an end"
        )
    if (run := backend.to_run()) is None:
        return
    with contextlib.suppress(InputError):
        if Run.load(path) == run:
            return
    raise BrokenTrailError(f"{RUN} was edited: it is not the game in the trail")
