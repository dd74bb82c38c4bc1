"""A game's folder: how it was set up, its secret, and the steps played so far."""

import contextlib
import dataclasses
import hashlib
import json
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from savescum.errors import InputError
from savescum.harness.backends import open_backend
from savescum.harness.record.chain import BrokenTrailError, read_trail
from savescum.harness.record.events import FORMAT, Event
from savescum.harness.record.screens import ScreenEncoder
from savescum.harness.record.trail import Trail
from savescum.runs.run import DEFAULT_CLOCK, RngMode, Run
from savescum.support import scratch
from savescum.support.checks import check_format, errors_in, read_bounded
from savescum.support.files import naming, rename_exclusively, write_atomically
from savescum.version import VERSION

TRAIL, SECRET, MEMORY, RUN = "trail.jsonl", "secret.json", "memory.json", "run.json"
PURPOSES = ("analysis", "training")
_LONGEST_MODEL_NAME = 200
_MOST_SIDE_FILE_BYTES = 256 << 20


@dataclasses.dataclass(frozen=True, kw_only=True)
class Setup:
    """All that is said of a game at its start. The seed is not."""

    model: str
    purpose: str
    character: str
    options: tuple[str, ...]
    clock: int = DEFAULT_CLOCK
    rng: RngMode = "stock"
    binary: str | None = None
    skills: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (0 < len(self.model) <= _LONGEST_MODEL_NAME and str.isprintable(self.model)):
            raise InputError(f"a model's name is 1 to {_LONGEST_MODEL_NAME} printable characters")
        if self.purpose not in PURPOSES:
            raise InputError(f"the purpose must be analysis or training, not {self.purpose!r:.40}")
        if not isinstance(self.binary, str | None):
            raise InputError(f"the binary must be a path, not {self.binary!r:.40}")
        object.__setattr__(self, "options", tuple(self.options))
        object.__setattr__(self, "skills", tuple(map(str, self.skills)))

    def run(self, seed: int, keys: str = "") -> Run:
        return Run(
            seed=seed,
            keys=keys,
            character=self.character,
            options=self.options,
            clock=self.clock,
            rng=self.rng,
        )


class Step(NamedTuple):
    intent: Event
    keys: Event


@dataclasses.dataclass(frozen=True)
class Record:
    """A game as read from its folder, with the chain checked."""

    setup: Setup
    seed: int
    salt: str
    events: list[Event]

    @property
    def steps(self) -> list[Step]:
        """An intent that a kill cut short is none: its keys were never recorded."""
        events = self.events
        return [Step(events[event["n"] - 1], event) for event in events if event["kind"] == "keys"]

    @property
    def result(self) -> dict[str, Any] | None:
        return self.events[-1]["result"] if self.events[-1]["kind"] == "end" else None

    def run(self, events: int | None = None) -> Run:
        """The game after so many events, or after all. It holds the seed: no player may see it."""
        keys = "".join(event["keys"] for event in self.events[:events] if event["kind"] == "keys")
        return self.setup.run(self.seed, keys)


def create_game(folder: Path, setup: Setup, seed: int) -> None:
    """The game appears whole or not at all. Its folder must be missing or empty."""
    with contextlib.closing(open_backend(setup.run(seed), setup.binary)) as backend:
        view = ScreenEncoder().fields(backend.screen())
    folder.mkdir(parents=True, exist_ok=True)
    # What a kill in here leaves behind does not count.
    names = {entry.name for entry in folder.iterdir()}
    drafted = {name for name in names if name.startswith(scratch.PREFIX)}
    if names - (drafted and drafted | {SECRET}):
        raise _taken(folder)
    salt = secrets.token_hex(16)
    with naming(folder), scratch.ScratchFolder(folder) as drafts:
        with Path(drafts, SECRET).open("x") as stream:
            os.fchmod(stream.fileno(), 0o600)
            json.dump({"format": FORMAT, "seed": seed, "salt": salt}, stream)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.closing(Trail(Path(drafts, TRAIL))) as trail:
            facts = {"format": FORMAT, "savescum": VERSION, "setup": dataclasses.asdict(setup)}
            trail.append("start", **facts, commitment=_commitment(seed, salt), **view)
            trail.sync()
        if SECRET in names:
            (folder / SECRET).unlink()
        try:
            rename_exclusively(drafts / SECRET, folder / SECRET)
        except FileExistsError:
            raise _taken(folder) from None
        (drafts / TRAIL).rename(folder / TRAIL)


def _taken(folder: Path) -> InputError:
    return InputError(f"cannot start a game in {folder}: it is not empty")


def read_game(folder: Path) -> Record:
    """Raises BrokenTrailError if the record was tampered with."""
    events = read_trail(folder / TRAIL)
    secret = events[-1] if events[-1]["kind"] == "end" else _read_side_file(folder / SECRET)
    if secret is None:
        raise BrokenTrailError(
            f"event {len(events)} was dropped, or {SECRET} is lost: one of them holds the seed"
        )
    if _commitment(secret.get("seed"), secret.get("salt")) != events[0]["commitment"]:
        raise BrokenTrailError("the seed was changed: it is not the one that event 0 is bound to")
    try:
        record = Record(Setup(**events[0]["setup"]), secret["seed"], secret["salt"], events)
        record.run()
    except (TypeError, InputError) as error:
        raise BrokenTrailError(f"event 0 or the keys describe no game: {error}") from None
    return record


class Checkpoint(NamedTuple):
    """What the player remembered after so many events. It also shows if the trail was cut short."""

    events: int
    head: str
    memory: dict[str, Any]

    def save(self, folder: Path) -> None:
        document = {"format": FORMAT} | self._asdict()
        write_atomically(folder / MEMORY, json.dumps(document, separators=(",", ":")).encode())


def read_checkpoint(folder: Path) -> Checkpoint | None:
    """Read this before the trail, which may grow meanwhile."""
    match _read_side_file(folder / MEMORY):
        case {"events": int(events), "head": str(head), "memory": dict(memory)} if events > 0:
            return Checkpoint(events, head, memory)
    return None


def check_tail(record: Record, checkpoint: Checkpoint | None) -> None:
    """A chain cannot show that its own end is missing."""
    if checkpoint is None:
        return
    if checkpoint.events > len(record.events):
        raise BrokenTrailError(
            f"event {len(record.events)} was dropped, with all after it: "
            f"{MEMORY} has seen event {checkpoint.events - 1}"
        )
    if record.events[checkpoint.events - 1]["hash"] != checkpoint.head:
        raise BrokenTrailError(
            f"event {checkpoint.events - 1} or an earlier one was edited: "
            f"{MEMORY} has another hash for it"
        )


def is_game(folder: Path) -> bool:
    # Not Path.is_file, which raises at a name that is too long.
    return os.path.isfile(folder / TRAIL)  # noqa: PTH113


def was_game(folder: Path) -> bool:
    """Even if its trail has been removed."""
    return is_game(folder) or os.path.isfile(folder / MEMORY)  # noqa: PTH113


def games_in(folder: Path, counts: Callable[[Path], bool] = is_game) -> list[Path]:
    """The folder itself if it is a game, or else the games just below it."""
    if counts(folder):
        return [folder]
    if not os.path.isdir(folder):  # noqa: PTH112
        return []
    games = [entry for entry in folder.iterdir() if counts(entry)]
    return sorted(games, key=lambda game: (len(game.name), game.name))


def _commitment(seed: object, salt: object) -> str:
    """Without the salt, a seed could be found by trying them in turn."""
    return hashlib.sha256(f"{seed}:{salt}".encode(errors="replace")).hexdigest()


def _read_side_file(path: Path) -> dict[str, Any] | None:
    """None if it is missing or unreadable, as after a power cut."""
    try:
        document = json.loads(read_bounded(path, _MOST_SIDE_FILE_BYTES, path.name))
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or "format" not in document:
        return None
    with errors_in(path.name):
        check_format(document["format"], FORMAT)
    return document
