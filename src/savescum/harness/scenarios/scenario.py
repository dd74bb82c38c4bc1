"""The scenario file, and where such files are found."""

import dataclasses
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from savescum.errors import InputError
from savescum.harness.scenarios.facts import Check
from savescum.runs.run import Run, read_json, run_from_json, run_to_json
from savescum.support.checks import as_type, check_fields, check_format, check_integer, errors_in
from savescum.support.files import write_atomically

FORMAT = 1
SHIPPED = Path(__file__).parent / "shipped"
MOST_STEPS, MOST_TRIES, MOST_SCRIPT_TURNS = 2000, 500, 50_000


@dataclasses.dataclass(frozen=True, kw_only=True)
class Step:
    """One of `do`, `keys` and `script`, and what must hold after it."""

    do: str | None = None
    keys: str | None = None
    script: int | None = None  # turns for the scripted strategist
    tries: int = 1  # `do` is repeated until it finishes
    between: tuple[str, ...] = ()  # intents for after each try that stopped
    check: tuple[Check, ...] = ()

    def __post_init__(self) -> None:
        if [self.do, self.keys, self.script].count(None) != 2:
            raise InputError("a step needs exactly one of do, keys and script")
        if self.script is not None:
            check_integer("script", self.script, 1, MOST_SCRIPT_TURNS)
        check_integer("tries", self.tries, 1, MOST_TRIES)
        if (self.tries > 1 and self.do is None) or (self.between and self.tries == 1):
            raise InputError("tries needs do, and between needs more than one try")

    def __str__(self) -> str:
        return self.do or ("the script" if self.script else f"keys {self.keys!r}")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Scenario:
    about: str = ""
    covers: tuple[str, ...] = ()  # such as `guard:prayer`
    steps: tuple[Step, ...]
    run: Run
    memory: dict[str, Any] | None = None

    @classmethod
    def load(cls, path: Path) -> Self:
        with errors_in(path):
            return as_type(_scenario_fields(read_json(path, "scenario")), cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        """A line for each field and each step, so that it is easy to edit."""
        steps = (_given(step) | {"check": list(map(str, step.check))} for step in self.steps)
        fields = {"format": FORMAT} | _given(self) | {"run": run_to_json(self.run), "steps": []}
        texts = {name: json.dumps(value) for name, value in fields.items()}
        texts["steps"] = "[\n{}\n  ]".format(",\n".join(f"    {json.dumps(s)}" for s in steps))
        lines = ",\n".join(f'  "{name}": {text}' for name, text in texts.items())
        write_atomically(path, f"{{\n{lines}\n}}\n".encode())


def find(names: Iterable[str]) -> list[Path]:
    """Each name is a file, a folder of them, or the start of shipped scenarios' names."""
    paths: dict[str, Path] = {}
    for name in names:
        # Not Path.is_dir, which raises at a name that is too long.
        if os.path.isdir(name):  # noqa: PTH112
            if not (found := files_in(Path(name))):
                raise InputError(f"there is no scenario in {name}: each is a .json file")
        elif os.path.exists(name):  # noqa: PTH110
            found = [Path(name)]
        else:
            start = name.strip().lower()
            found = [path for path in files_in(SHIPPED) if start and path.name.startswith(start)]
        if not found:
            raise InputError(f"{name!r:.200} is no file, folder or shipped scenario: see --list")
        paths |= {os.path.realpath(path): path for path in found}
    return list(paths.values())


def files_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix.lower() == ".json" and p.name[0] != ".")


def _given(value: Step | Scenario) -> dict[str, Any]:
    fields = dataclasses.fields(value)
    return {f.name: getattr(value, f.name) for f in fields if getattr(value, f.name) != f.default}


def _fields_of(kind: type[Step | Scenario], document: object, *lists: str) -> dict[str, Any]:
    """Each of `lists` may be left out, or be one text in place of a list of one."""
    if not isinstance(document, dict):
        raise InputError(f"a {kind.__name__.lower()} is one JSON object")
    check_fields(document, (), [field.name for field in dataclasses.fields(kind)])
    for name in lists:
        if not isinstance(value := document.get(name, []), list | str):
            raise InputError(f"{name} must be a list, not {value!r:.40}")
        document[name] = [value] if isinstance(value, str) else value
    return document


def _scenario_fields(document: object) -> dict[str, Any]:
    if not isinstance(document, dict) or "format" not in document:
        raise InputError("not a scenario: that is one JSON object with a format")
    check_format(document.pop("format"), FORMAT)
    if missing := [name for name in ("run", "steps") if name not in document]:
        raise InputError(f"not a scenario: the field {missing[0]} is missing")
    fields = _fields_of(Scenario, document, "covers", "steps")
    if not 0 < len(steps := fields["steps"]) <= MOST_STEPS:
        raise InputError(f"a scenario has 1 to {MOST_STEPS:,} steps, not {len(steps):,}")
    with errors_in("run"):
        run = run_from_json(fields["run"])
    return fields | {"run": run, "steps": [_step(*each) for each in enumerate(steps, 1)]}


def _step(number: int, document: object) -> Step:
    with errors_in(f"step {number}"):
        fields = _fields_of(Step, document, "check", "between")
        return as_type(fields | {"check": list(map(Check.parse, fields["check"]))}, Step)
