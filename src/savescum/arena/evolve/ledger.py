"""The folder of one evolution. evolution.sqlite is the truth, and all else is written before it."""

import contextlib
import dataclasses
import json
import secrets
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from savescum.arena.bots import EVOLUTION_FILE, Bot
from savescum.arena.evolve.lineage import Lineage
from savescum.arena.evolve.records import Candidate, Fate, Settings, Verdict
from savescum.arena.records import FOLDER_FORMATS, USUAL_RATING
from savescum.arena.store import UNRECORDED_FACTS, check_agreement, is_taken, naming
from savescum.arena.suites import GAME_VERSION
from savescum.errors import InputError
from savescum.support.checks import as_type, check_fields, check_format, errors_in
from savescum.support.database import claim_database

_Record = TypeVar("_Record", Candidate, Verdict)
_SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE candidates (number INTEGER PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE verdicts (number INTEGER PRIMARY KEY, value TEXT NOT NULL)",
)


class Ledger:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.lineage = Lineage(folder / "lineage.git")
        self._database = database
        check_format(
            database.execute("PRAGMA user_version").fetchone()[0], *FOLDER_FORMATS.values()
        )
        with database:
            database.execute("BEGIN")  # All three tables as of one moment.
            self.facts = self._read("facts")
            self.candidates = self._records("candidates", Candidate)
            self.verdicts = self._records("verdicts", Verdict)
        if not self.facts:
            raise InputError("its evolution has not begun")
        self.facts = UNRECORDED_FACTS | self.facts
        check_agreement(self.facts, {"game_version": GAME_VERSION}, "evolution")
        self.settings = Settings(
            **{each.name: self.facts[each.name] for each in dataclasses.fields(Settings)}
        )

    def note(self, **facts: object) -> None:
        _write(self._database, "facts", facts)
        self.facts |= facts

    def save(self, *candidates: Candidate) -> None:
        rows = {each.number: msgspec.to_builtins(each) for each in candidates}
        _write(self._database, "candidates", rows)
        self.candidates += [each for each in candidates if each.number >= len(self.candidates)]

    def save_verdict(self, verdict: Verdict) -> None:
        _write(self._database, "verdicts", {verdict.number: msgspec.to_builtins(verdict)})
        self.verdicts[verdict.number - 1 :] = [verdict]

    def having(self, fate: Fate) -> list[Candidate]:
        return [each for each in self.candidates if each.fate is fate]

    def ranking(self) -> list[Candidate]:
        """Those that were scored, the best first."""
        return sorted(self.having(Fate.SCORED), key=lambda each: -each.score.rating)

    @property
    def verdict(self) -> Verdict | None:
        """The latest that is complete."""
        return next((each for each in reversed(self.verdicts) if each.gain), None)

    @property
    def has_ended(self) -> bool:
        """The last search was taken to its end, and no child has been bred since."""
        judged = self.facts.get("judged", 0)
        is_judged = judged > 0 and not any(each.parents for each in self.candidates[judged:])
        return is_judged and all(each.gain for each in self.verdicts)

    def bot(self, candidate: Candidate) -> Bot:
        files, settings = self.lineage.files(candidate.tree), self.settings
        return Bot(f"candidate {candidate.number}", files, settings.python, settings.action_table)

    def place(self, number: int, name: str) -> Path:
        """Where a candidate's evaluation, brief or log is kept."""
        return self.folder / "candidates" / str(number) / name

    def _records(self, table: str, kind: type[_Record]) -> list[_Record]:
        rows = list(self._read(table).values())
        with errors_in(f"cannot use {EVOLUTION_FILE}: {table}"):
            for row in rows:
                check_fields(row, kind.__struct_fields__)
            return [as_type(row, kind) for row in rows]

    def _read(self, table: str) -> dict[Any, Any]:
        rows = self._database.execute(f"SELECT * FROM {table} ORDER BY 1")
        return {key: json.loads(value) for key, value in rows}


@contextlib.contextmanager
def claim_ledger(folder: Path, start: tuple[Bot, Settings] | None = None) -> Iterator[Ledger]:
    """Carry on or, given a start, begin. Keeps other writers out meanwhile."""
    if start is None:
        read_ledger(folder)
    version = FOLDER_FORMATS[start[1].rating if start else USUAL_RATING]
    readable = list(FOLDER_FORMATS.values())
    with claim_database(folder, EVOLUTION_FILE, version, _SCHEMA, readable) as database:
        with naming(folder, EVOLUTION_FILE):
            wanted = {"bot_digest": start[0].digest} | dataclasses.asdict(start[1]) if start else {}
            if start and not database.execute("SELECT * FROM facts").fetchone():
                labels = {"bot": start[0].name, "game_version": GAME_VERSION}
                fresh = {"id": secrets.token_hex(6), "seconds": 0.0}
                _write(database, "facts", wanted | labels | fresh)
            ledger = Ledger(folder, database)
            check_agreement(ledger.facts, wanted, "evolution")
        ledger.lineage.prepare()
        yield ledger


def check_folder(folder: Path, bot: Bot, settings: Settings) -> None:
    """Raise what `claim_ledger` would, but leave no new folder behind."""
    if is_taken(folder):
        with claim_ledger(folder, (bot, settings)):
            pass


def read_ledger(folder: Path) -> Ledger:
    """A picture of this moment, even while the evolution runs. It cannot be saved to."""
    with naming(folder, EVOLUTION_FILE):
        if not (folder / EVOLUTION_FILE).is_file() or not (folder / EVOLUTION_FILE).stat().st_size:
            raise InputError("not a folder that savescum evolve wrote")
        with contextlib.closing(sqlite3.connect(folder / EVOLUTION_FILE, timeout=60)) as database:
            return Ledger(folder, database)


def _write(database: sqlite3.Connection, table: str, rows: dict[Any, Any]) -> None:
    with database:
        database.executemany(
            f"REPLACE INTO {table} VALUES (?, ?)",
            [(key, json.dumps(value)) for key, value in rows.items()],
        )
