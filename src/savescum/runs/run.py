"""A run: all that plain nle needs to replay one game. See docs/run-format.md."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any, Literal, Self, get_args

from savescum.errors import InputError
from savescum.nethack.character import CHARACTERS, matching_characters
from savescum.runs.options import check_options
from savescum.support.checks import (
    check_fields,
    check_format,
    check_integer,
    errors_in,
    read_bounded,
)
from savescum.support.files import write_atomically

RngMode = Literal["stock", "tempered", "sealed"]
RNG_MODES: tuple[RngMode, ...] = get_args(RngMode)

FORMAT = 1
# Noon UTC on a day with no full moon, new moon or Friday the 13th.
DEFAULT_CLOCK = 1700568000
MAX_SEED = 2**64 - 1
MAX_CLOCK = 2**31 - 1
MAX_KEYS = 10_000_000
# Room for MAX_KEYS even if each is a six-byte JSON escape.
MAX_FILE_BYTES = 64 * 2**20

_REQUIRED_FIELDS = ("seed", "clock", "character", "options", "rng", "keys")
_OPTIONAL_FIELDS = ("describe", "reseed")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Run:
    """A game as its starting conditions and the keys typed. Every instance is valid."""

    seed: int
    clock: int = DEFAULT_CLOCK
    character: str
    options: tuple[str, ...] = ()
    rng: RngMode = "stock"
    keys: str = ""
    describe: bool = False
    reseed: tuple[tuple[int, int], ...] = ()

    def __post_init__(self) -> None:
        check_integer("seed", self.seed, 0, MAX_SEED)
        check_integer("clock", self.clock, 1, MAX_CLOCK)
        _check_character(self.character)
        if self.rng not in RNG_MODES:
            raise InputError(f"rng must be stock, tempered or sealed, not {self.rng!r:.40}")
        _check_keys(self.keys)
        if not isinstance(self.describe, bool):
            raise InputError(f"describe must be true or false, not {self.describe!r:.40}")
        object.__setattr__(self, "options", _as_tuple("options", self.options))
        check_options(self.options)
        object.__setattr__(self, "reseed", _checked_reseed(self.reseed, len(self.keys)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a run file. Any fault is an InputError that names the file and the cause."""
        with errors_in(os.fspath(path)):
            return cls(**_fields(read_json(Path(path), "run")))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a run file, replacing any file at `path` in one step."""
        fields = run_to_json(self)
        lines = ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in fields.items())
        write_atomically(path, f"{{\n{lines}\n}}\n".encode())

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return dataclasses.replace(self, **changes)

    def nethack_options(self) -> list[str]:
        """The run's options, then those that choose its character. The name is not included."""
        role, race, align, gender = self.character.split("-")
        return [*self.options, f"role:{role}", f"race:{race}", f"align:{align}", f"gender:{gender}"]


def run_to_json(run: Run) -> dict[str, Any]:
    names = [*_REQUIRED_FIELDS, *(name for name in _OPTIONAL_FIELDS if getattr(run, name))]
    return {"format": FORMAT} | {name: getattr(run, name) for name in names}


def run_from_json(document: object) -> Run:
    return Run(**_fields(document))


def _check_character(character: object) -> None:
    if character not in CHARACTERS:
        example = matching_characters(character)[0] if isinstance(character, str) else CHARACTERS[0]
        raise InputError(
            "character must be role-race-alignment-gender in lower case, "
            f"such as {example}, not {character!r:.40}"
        )


def _check_keys(keys: object) -> None:
    if not isinstance(keys, str):
        raise InputError(f"keys must be a string, not {keys!r:.40}")
    if len(keys) > MAX_KEYS:
        raise InputError(f"a run holds at most {MAX_KEYS:,} keys, not {len(keys):,}")
    try:
        keys.encode("latin-1")
    except UnicodeEncodeError as error:
        raise InputError(
            f"keys must be U+0000 to U+00FF, but key {error.start} "
            f"is U+{ord(keys[error.start]):04X}"
        ) from None


def _as_tuple(name: str, value: object) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {value!r:.40}")
    return tuple(value)


def _checked_reseed(reseed: object, key_count: int) -> tuple[tuple[int, int], ...]:
    pairs = tuple(_as_tuple("each reseed entry", pair) for pair in _as_tuple("reseed", reseed))
    previous = -1
    for pair in pairs:
        if len(pair) != 2:
            raise InputError(f"each reseed entry must be [key index, value], not {pair!r:.40}")
        index, value = pair
        check_integer("a reseed index", index, 0, key_count)
        check_integer("a reseed value", value, 0, MAX_SEED)
        if index <= previous:
            raise InputError(f"reseed indices must rise, but {index} follows {previous}")
        previous = index
    return pairs


def read_json(path: Path, what: str) -> object:
    """A run file, or another that holds a run. `what` names it in an error."""
    data = read_bounded(path, MAX_FILE_BYTES, f"a {what} file")
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(_json_problem(error, what)) from None
    except UnicodeDecodeError as error:
        raise InputError(f"not UTF-8 text (byte {error.start})") from None
    except RecursionError:
        raise InputError(f"nested too deeply to be a {what}") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("holds a number with too many digits") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"field {name!r:.40} is given twice")
        fields[name] = value
    return fields


def _json_problem(error: json.JSONDecodeError, what: str) -> str:
    text = error.doc.strip()
    if not text:
        return "the file is empty"
    unclosed = text.startswith("{") and not text.endswith("}") and error.msg != "Extra data"
    if unclosed or error.msg.startswith("Unterminated"):
        return f"truncated: the JSON ends before the {what} does"
    return f"not valid JSON: {error}"


def _fields(document: object) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise InputError("not a run: a run file holds one JSON object")
    if "format" not in document:
        raise InputError("not a run: the field format is missing")
    # The version comes first, since a newer format may have other fields.
    check_format(document.pop("format"), FORMAT)
    check_fields(document, _REQUIRED_FIELDS, _OPTIONAL_FIELDS)
    return document
