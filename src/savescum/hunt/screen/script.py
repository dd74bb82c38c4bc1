"""A fault's steps, kept beside its run, so that they can be tried when its own game is gone."""

import time
from pathlib import Path

import msgspec

from savescum.errors import InputError
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.screen.shrink import Stage, needs_strictness
from savescum.hunt.screen.steps import Step, steps_of
from savescum.hunt.screen.subject import Subject
from savescum.runs.run import Run, read_json
from savescum.support.checks import check_format, errors_in

FORMAT = 1
SUFFIX = ".steps"

# Apart from those on which steps are shrunk.
_FRESH_SEEDS = range(1000, 1040)
_FEWEST_GAMES, _SECONDS = 3, 5.0


class Script(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    game: str
    character: str
    options: tuple[str, ...]
    is_strict: bool
    fault: Fault
    steps: list[Step]
    hits: int = 0  # in games with fresh seeds
    games: int = 0


def script_of(subject: Subject, failure: Failure) -> Script:
    run, fault = failure
    with subject.watching():
        is_strict = fault.kind is not Kind.HANG and bool(needs_strictness(subject, failure))
        steps = steps_of(subject, run)
        script = Script(FORMAT, subject.name, run.character, run.options, is_strict, fault, steps)
        stage = Stage(subject, fault, is_strict=is_strict)
        found, script.games = try_afresh(stage, run.replace(keys="", reseed=()), steps)
    script.hits = len(found)
    return script


def try_afresh(stage: Stage, start: Run, steps: list[Step]) -> tuple[list[Failure], int]:
    """The failures, and the number of games: fewer if they are slow."""
    found, games, deadline = [], 0, time.monotonic() + _SECONDS
    for seed in _FRESH_SEEDS:
        if games >= _FEWEST_GAMES and time.monotonic() > deadline:
            break
        games += 1
        if shown := stage.attempt(start.replace(seed=seed), steps):
            found.append(shown[0])
    return found, games


def encoded(script: Script) -> bytes:
    return msgspec.json.encode(script) + b"\n"


def load_script(path: Path) -> Script:
    with errors_in(path):
        document = read_json(path, "steps")
        check_format(document.get("format") if isinstance(document, dict) else None, FORMAT)
        try:
            script = msgspec.convert(document, Script)
        except msgspec.ValidationError as error:
            raise InputError(f"not a file of steps: {error!s:.200}") from None
        keys = [answer.keys for step in script.steps for answer in step.answers]
        if not all(step.answers for step in script.steps) or not all(map(_is_typable, keys)):
            raise InputError("a step is empty, or has keys that cannot be typed")
        if not 0 <= script.hits <= script.games:
            raise InputError("hits must be from 0 to the number of games")
        return script


def _is_typable(keys: str) -> bool:
    return 0 < len(keys) <= 1024 and max(keys) <= "\xff"
