"""A run: all that plain nle needs to replay one game. See docs/run-format.md."""

import dataclasses
import json
import os
import re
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
    is_boolean,
    read_bounded,
)
from savescum.support.files import write_atomically

RngMode = Literal["stock", "tempered", "sealed"]
RNG_MODES: tuple[RngMode, ...] = get_args(RngMode)

# Noon UTC on a day with no full moon, new moon or Friday the 13th.
DEFAULT_CLOCK = 1700568000
MAX_SEED = 2**64 - 1
MAX_CLOCK = 2**31 - 1
MAX_KEYS = 10_000_000
# Room for MAX_KEYS even if each is a six-byte JSON escape.
MAX_FILE_BYTES = 64 * 2**20

_REQUIRED_FIELDS = ("seed", "clock", "character", "options", "rng", "keys")
# By format.
_OPTIONAL_FIELDS = {
    1: ("describe", "reseed"),
    2: ("describe", "reseed", "asked"),
    3: ("reseed", "game", "game_hash"),
}
FORMATS = tuple(_OPTIONAL_FIELDS)
# NetHack's options for the four parts of a character.
FACETS = ("role", "race", "align", "gender")
UNSAID, RANDOM = "any", "random"
_OF_OTHER_GAMES = {
    "game": (r"[ -~]{1,60}", "a name and version, in up to 60 printable ASCII characters"),
    "game_hash": (r"[0-9a-f]{64}", "a SHA-256 in 64 hex digits"),
    # A variant has roles and races of its own.
    "character": (
        r"((?!any)[a-z]{3}|random)(-((?!any)[a-z]{3}|random)){3}",
        "role-race-alignment-gender, each as three letters in lower case or as random",
    ),
    "rng": ("stock", "stock in a game other than nle's"),
}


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
    asked: str = ""
    # Of a game other than nle's: its name and version, and the SHA-256 of its program.
    game: str = ""
    game_hash: str = ""

    def __post_init__(self) -> None:
        seed = check_integer("seed", self.seed, 0, MAX_SEED)
        clock = check_integer("clock", self.clock, 1, MAX_CLOCK)
        is_nles = (self.game, self.game_hash) == ("", "")
        if is_nles:
            _check_character(self.character)
        else:
            _check_other_game(self)
        if self.rng not in RNG_MODES:
            raise InputError(f"rng must be stock, tempered or sealed, not {self.rng!r:.40}")
        _check_keys(self.keys)
        if not is_boolean(self.describe):
            raise InputError(f"describe must be true or false, not {self.describe!r:.40}")
        check_options(options := _as_tuple("options", self.options), is_nles=is_nles)
        _check_asked(self.asked, self.character)
        # NumPy's numbers and strings would not survive being saved, or sent to plain nle.
        vars(self).update(
            seed=seed,
            clock=clock,
            rng=str(self.rng),
            describe=bool(self.describe),
            options=options,
            reseed=_checked_reseed(self.reseed, len(self.keys)),
        )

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
        parts = zip(FACETS, (self.asked or self.character).split("-"), strict=True)
        return [*self.options, *(f"{facet}:{part}" for facet, part in parts if part != UNSAID)]


def format_of(run: Run) -> int:
    """The oldest that can hold it, which the most programs can read."""
    return 3 if run.game else 2 if run.asked else 1


def check_is_nles(run: Run) -> None:
    if run.game:
        raise InputError(
            f"this is a run of {run.game}, not of nle's build: it needs a command that takes "
            "--binary"
        )


def check_program_is_named(run: Run, path: str | None, binary: str | None) -> None:
    """For a command that takes --binary."""
    if run.game and binary is None:
        raise InputError(f"{path} is a run of {run.game}: name its program with --binary")


def field_names(version: int) -> tuple[str, ...]:
    return *_REQUIRED_FIELDS, *_OPTIONAL_FIELDS[version]


def all_fields(run: Run) -> dict[str, Any]:
    """Every field of the run's format, for a file that has a version of its own."""
    return {name: getattr(run, name) for name in field_names(format_of(run))}


def run_to_json(run: Run) -> dict[str, Any]:
    given = {name: it for name, it in all_fields(run).items() if it or name in _REQUIRED_FIELDS}
    return {"format": format_of(run)} | given


def run_from_json(document: object) -> Run:
    return Run(**_fields(document))


def _check_character(character: object) -> None:
    if character not in CHARACTERS:
        example = matching_characters(character)[0] if isinstance(character, str) else CHARACTERS[0]
        raise InputError(
            "character must be role-race-alignment-gender in lower case, "
            f"such as {example}, not {character!r:.40}"
        )


def _check_other_game(run: Run) -> None:
    for name, (pattern, meaning) in _OF_OTHER_GAMES.items():
        if not (isinstance(value := getattr(run, name), str) and re.fullmatch(pattern, value)):
            raise InputError(f"{name} must be {meaning}, not {value!r:.40}")
    if run.describe or run.asked:
        raise InputError("describe and asked are only for nle's build")


def _check_asked(asked: object, character: str) -> None:
    if asked == "":
        return
    pattern = "-".join(f"({part}|{UNSAID}|{RANDOM})" for part in character.split("-"))
    if not (isinstance(asked, str) and re.fullmatch(pattern, asked)):
        raise InputError(
            f"asked must be {character} with {UNSAID} or {RANDOM} for some parts, not {asked!r:.40}"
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
    pairs, previous = [], -1
    for entry in _as_tuple("reseed", reseed):
        pair = _as_tuple("each reseed entry", entry)
        if len(pair) != 2:
            raise InputError(f"each reseed entry must be [key index, value], not {pair!r:.40}")
        index = check_integer("a reseed index", pair[0], 0, key_count)
        pairs.append((index, check_integer("a reseed value", pair[1], 0, MAX_SEED)))
        if index <= previous:
            raise InputError(f"reseed indices must rise, but {index} follows {previous}")
        previous = index
    return tuple(pairs)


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
    version = check_format(document.pop("format"), *FORMATS)
    check_fields(document, _REQUIRED_FIELDS, _OPTIONAL_FIELDS[version])
    if "game" in _OPTIONAL_FIELDS[version] and not document.get("game"):
        raise InputError(f"a run of format {version} must name its game")
    return document
