"""A campaign's folder: its SQLite database, and the files of each finding."""

import contextlib
import hashlib
import json
import random
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from savescum.errors import InputError
from savescum.hunt.examine import Failure
from savescum.hunt.faults import Fault, Kind
from savescum.hunt.fuzz.rounds import Finding, Harvest
from savescum.hunt.plain import Standing
from savescum.runs.run import Run, all_fields
from savescum.support.database import blaming, claim_database
from savescum.support.files import write_atomically

# The second is for any target but the default, and names it.
FORMATS = (1, 2)
_DATABASE = "campaign.sqlite"
_SCHEMA = (
    "CREATE TABLE corpus (run BLOB NOT NULL)",
    "CREATE TABLE reached (block INTEGER PRIMARY KEY)",
    "CREATE TABLE progress (seconds REAL, commands INTEGER, functions INTEGER, blocks INTEGER)",
    "CREATE TABLE sightings (cause TEXT PRIMARY KEY, count INTEGER NOT NULL, first REAL NOT NULL)",
    "CREATE TABLE suspects (cause TEXT PRIMARY KEY, run BLOB NOT NULL, fault TEXT NOT NULL)",
    "CREATE TABLE findings (cause TEXT PRIMARY KEY, file, title, message, standing, keys INTEGER)",
)
_GAME = "CREATE TABLE target (game TEXT, game_hash TEXT, debug_mode INTEGER)"
# Optional in format 1.
_SOMETIMES = "CREATE TABLE IF NOT EXISTS sometimes (name TEXT PRIMARY KEY)"


class Hunted(NamedTuple):
    """The game of a campaign. The default is nle's build, in normal play."""

    game: str = "NetHack 3.6.7"  # only for people
    game_hash: str = ""
    debug_mode: bool = False

    @property
    def is_default(self) -> bool:
        return not (self.game_hash or self.debug_mode)

    def __str__(self) -> str:
        game = f"{self.game} with the hash {self.game_hash!s:.12}" if self.game_hash else self.game
        return f"{game}, in {'debug mode' if self.debug_mode else 'normal play'}"


NLE = Hunted()


class Progress(NamedTuple):
    """Totals over every command that has worked on the campaign."""

    seconds: float = 0.0
    commands: int = 0
    functions: int = 0
    blocks: int = 0


class Listed(NamedTuple):
    cause: str
    file: str  # within the folder
    title: str
    message: str
    standing: str
    keys: int
    sightings: int
    first_seconds: float


@contextlib.contextmanager
def open_store(folder: Path, hunted: Hunted = NLE) -> Iterator["Store"]:
    game, game_hash, debug_mode = hunted
    quoted = game.replace("'", "''")
    naming = _GAME, f"INSERT INTO target VALUES ('{quoted}', '{game_hash}', {debug_mode:d})"
    version, schema = (1, _SCHEMA) if hunted.is_default else (2, (*_SCHEMA, *naming))
    with claim_database(folder, _DATABASE, version, schema, FORMATS) as database:
        its = NLE
        with blaming(folder):
            if database.execute("PRAGMA user_version").fetchone()[0] > 1:
                query = "SELECT game, game_hash, debug_mode FROM target"
                if not (row := database.execute(query).fetchone()):
                    raise InputError("the campaign does not name its game")
                its = Hunted(*row)
            if (its.game_hash, its.debug_mode) != (game_hash, debug_mode):
                named = "nle's build, in normal play" if its.is_default else str(its)
                raise InputError(f"this campaign is of {named:.200}: give another folder")
        yield Store(folder, database)


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        database.execute(_SOMETIMES)
        (folder / "findings").mkdir(exist_ok=True)

    def reached(self) -> set[int]:
        return {block for (block,) in self._database.execute("SELECT block FROM reached")}

    def history(self) -> list[Progress]:
        return [Progress(*row) for row in self._database.execute("SELECT * FROM progress")]

    def corpus_size(self) -> int:
        size: int | None = self._database.execute("SELECT max(rowid) FROM corpus").fetchone()[0]
        return size or 0

    def sample(self, dice: random.Random, count: int) -> tuple[Run, ...]:
        """Later runs are likelier, since they reached what was harder to reach."""
        size = self.corpus_size()
        rows = {1 + int(size * dice.random() ** 0.5) for _ in range(count if size else 0)}
        query = "SELECT run FROM corpus WHERE rowid = ?"
        return tuple(_run(self._database.execute(query, (row,)).fetchone()[0]) for row in rows)

    def suspects(self) -> list[Failure]:
        """Those that are still to be shrunk and replayed."""
        rows = self._database.execute("SELECT run, fault FROM suspects").fetchall()
        return [Failure(_run(run), _fault(fault)) for run, fault in rows]

    def findings(self) -> list[Listed]:
        query = "SELECT findings.*, count, first FROM findings JOIN sightings USING (cause)"
        return [Listed(*row) for row in self._database.execute(f"{query} ORDER BY first")]

    def has_example(self, name: str) -> bool:
        return self._example(name).exists()

    def sometimes(self) -> dict[str, bool]:
        """Whether each was met: those of the latest file of properties, and any met before it."""
        names = [name for (name,) in self._database.execute("SELECT name FROM sometimes")]
        met = sorted(path.stem for path in self.folder.glob("sometimes/*.json"))
        return {name: self.has_example(name) for name in names + met}

    def set_sometimes(self, names: Sequence[str]) -> None:
        with self._database as database:
            database.execute("DELETE FROM sometimes")
            database.executemany("INSERT INTO sometimes VALUES (?)", zip(names))

    def add_round(self, harvest: Harvest, progress: Progress) -> None:
        for name, run in harvest.examples.items():
            self._example(name).parent.mkdir(exist_ok=True)
            run.save(self._example(name))
        with self._database as database:
            database.executemany(
                "INSERT INTO corpus VALUES (?)", ((_blob(it),) for it in harvest.corpus)
            )
            database.executemany("INSERT OR IGNORE INTO reached VALUES (?)", zip(harvest.reached))
            database.execute("INSERT INTO progress VALUES (?, ?, ?, ?)", progress)
            database.executemany(
                # The replay of a fault counts only as its first sighting.
                "INSERT INTO sightings VALUES (?, max(?, 1), ?) "
                "ON CONFLICT (cause) DO UPDATE SET count = count + ?",
                ((cause, n, progress.seconds, n) for cause, n in harvest.sightings.items()),
            )
            database.executemany(
                "REPLACE INTO suspects VALUES (?, ?, ?)",
                (
                    (cause, _blob(run), json.dumps(fault))
                    for cause, (run, fault) in harvest.suspects.items()
                ),
            )

    def settle(self, cause: str, finding: Finding | None) -> None:
        """Close the case of a suspect, with what is to replace any earlier finding of its cause."""
        if finding:
            run, fault = finding.failure
            file = place_of(fault, finding.standing)
            (self.folder / file).parent.mkdir(exist_ok=True)
            run.save(self.folder / file)
            write_atomically((self.folder / file).with_suffix(".md"), finding.report.encode())
            if finding.script:
                write_atomically((self.folder / file).with_suffix(".steps"), finding.script)
            row = (cause, str(file), finding.title, fault.message, finding.standing, len(run.keys))
        with self._database as database:
            database.execute("DELETE FROM suspects WHERE cause = ?", (cause,))
            if finding:
                database.execute("REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?)", row)
        if finding and finding.standing is not Standing.UNCONFIRMED:
            outdated = self.folder / place_of(fault, Standing.UNCONFIRMED)
            for suffix in (".json", ".md", ".steps"):
                outdated.with_suffix(suffix).unlink(missing_ok=True)

    def _example(self, name: str) -> Path:
        return self.folder / "sometimes" / f"{name}.json"


def place_of(fault: Fault, standing: Standing) -> Path:
    """Within the campaign's folder."""
    return Path("unconfirmed" if standing is Standing.UNCONFIRMED else "findings", file_name(fault))


def file_name(fault: Fault) -> str:
    where = re.sub(r"\W+", "_", fault.function or fault.template, flags=re.ASCII)[:40]
    return f"{fault.kind}-{where}-{hashlib.sha256(fault.cause.encode()).hexdigest()[:6]}.json"


def _blob(run: Run) -> bytes:
    return zlib.compress(json.dumps(all_fields(run)).encode())


def _run(blob: bytes) -> Run:
    return Run(**json.loads(zlib.decompress(blob)))


def _fault(text: str) -> Fault:
    kind, message, template, pressed, stack, freed_by = json.loads(text)
    return Fault(Kind(kind), message, template, pressed, tuple(stack), tuple(freed_by))
