"""The file of steps (docs/upstream.md). It has its own records, so that the rest may change."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

from savescum.errors import InputError
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.screen.prompts import Asks
from savescum.hunt.screen.script import Script
from savescum.hunt.screen.steps import Answer, Step
from savescum.runs.run import Run, read_json
from savescum.support.checks import as_type, check_format, errors_in

FORMAT = 1
SUFFIX = ".steps"


class _Fault(msgspec.Struct, forbid_unknown_fields=True):
    kind: Kind
    message: str
    template: str
    pressed: int
    stack: tuple[str, ...]
    freed_by: tuple[str, ...]


class _Answer(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    asks: Asks
    question: str = ""
    keys: str
    entry: str = ""
    maker: int | None = None


class _Step(msgspec.Struct, forbid_unknown_fields=True):
    number: int
    answers: list[_Answer]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    keys_hash: str
    game: str
    is_sanitized: bool
    character: str
    options: tuple[str, ...]
    clock: int
    is_strict: bool
    fault: _Fault
    steps: list[_Step]
    hits: int
    games: int


def beside(run_file: str) -> Path:
    """A link may be /dev/stdout."""
    path = Path(run_file)
    return (path.resolve() if path.is_symlink() else path).with_suffix(SUFFIX)


def encoded(script: Script, run: Run) -> bytes:
    steps = [
        _Step(step.number, [_Answer(**it._asdict()) for it in step.answers])
        for step in script.steps
    ]
    fields: dict[str, Any] = script._asdict()
    fields.update(fault=_Fault(**script.fault._asdict()), steps=steps)
    content = msgspec.json.encode(_File(FORMAT, _hash_of(run), **fields))
    return msgspec.json.format(content) + b"\n"


def load_script(path: Path, run: Run) -> Script | None:
    """None if there is no such file, or it was left by another run of the same name."""
    if not path.exists():
        return None
    with errors_in(path):
        document = read_json(path, "steps")
        if not isinstance(document, dict) or "format" not in document:
            raise InputError("not a file of steps: that is one JSON object, with a format")
        check_format(document["format"], FORMAT)
        _check(file := as_type(document, _File))
    if file.keys_hash != _hash_of(run):
        return None
    fields = msgspec.structs.asdict
    steps = [
        Step(step.number, tuple(Answer(**fields(it)) for it in step.answers)) for step in file.steps
    ]
    plain = {name: getattr(file, name) for name in Script._fields}
    return Script(**plain)._replace(fault=Fault(**fields(file.fault)), steps=steps)


def _hash_of(run: Run) -> str:
    return hashlib.sha256(run.keys.encode("latin-1")).hexdigest()


def _check(file: _File) -> None:
    # A run has the rules for these.
    Run(
        game=file.game, character=file.character, options=file.options, clock=file.clock,
        game_hash="0" * 64, seed=0,
    )  # fmt: skip
    for at, step in enumerate(file.steps):
        if not step.answers or step.answers[0].asks is not Asks.COMMAND:
            raise InputError(f"steps[{at}] does not begin with a command")
        if not all(it.keys and max(it.keys) <= "\xff" for it in step.answers):
            raise InputError(f"steps[{at}] has keys that cannot be typed")
    if not 0 <= file.hits <= file.games:
        raise InputError("hits must be from 0 to the number of games")
