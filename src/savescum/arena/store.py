"""The folder of one evaluation: results.sqlite, runs/, logs/ and, once verified, rerun/.

A game counts from the moment its row is committed, which is after its run file is in place.
"""

import contextlib
import dataclasses
import json
import os
import secrets
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_type_hints

from savescum.arena.bots import RESULTS_FILE, Bot
from savescum.arena.records import (
    FOLDER_FORMATS,
    USUAL_RATING,
    Ending,
    Limits,
    Played,
    Rating,
    check_rating,
)
from savescum.arena.results import Result
from savescum.arena.suites import GAME_VERSION, Suite
from savescum.errors import InputError, SavescumError
from savescum.runs.run import Run
from savescum.support.checks import check_format
from savescum.support.database import blaming, claim_database
from savescum.support.files import write_atomically

RERUN = "rerun"
# Release 0.1.0 knew one table and one rating, and did not record them.
UNRECORDED_FACTS = {"action_table": "current", "rating": USUAL_RATING}
_REASONS = {"bot_digest": ": its files differ, as a built-in bot's may after an upgrade"}
_FIELDS = get_type_hints(Played)
_SQL_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL", str: "TEXT", Ending: "TEXT"}
# A seed is text, since it may be past SQLite's integers.
_COLUMNS = {name: _SQL_TYPES[kind] for name, kind in _FIELDS.items()} | {"seed": "TEXT PRIMARY KEY"}
# Release 0.1.0 did not have them.
_ADDED_COLUMNS = ("places", "steps")
_SCHEMA = (
    f"CREATE TABLE games ({', '.join(map(' '.join, _COLUMNS.items()))})",
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        check_format(
            database.execute("PRAGMA user_version").fetchone()[0], *FOLDER_FORMATS.values()
        )
        facts = database.execute("SELECT name, value FROM facts").fetchall()
        self.facts: dict[str, Any] = {name: json.loads(value) for name, value in facts}
        if not self.facts:
            raise InputError("its evaluation has not begun")
        if self.facts["game_version"] != GAME_VERSION:
            raise InputError(
                f"these results are of {self.facts['game_version']}, not {GAME_VERSION}"
            )
        self.suite = Suite(
            **{each.name: self.facts[each.name] for each in dataclasses.fields(Suite)}
        )
        self._rating = check_rating((UNRECORDED_FACTS | self.facts)["rating"])
        self._names = str(self.facts["bot"]), str(self.facts["bot_digest"])
        self._rerun_suite = (
            dataclasses.replace(self.suite, seed=self.facts["rerun_seed"])
            if "rerun_seed" in self.facts
            else None
        )
        rows = database.execute("SELECT * FROM games")
        self._columns = [column[0] for column in rows.description]
        # All at once: a cursor left half read by a bad row would keep the file locked.
        games = (_played(dict(zip(self._columns, row, strict=True))) for row in rows.fetchall())
        self.games = {game.seed: game for game in games}
        if {(game.seed, game.character) for game in self.games.values()} - set(self.suite.deals()):
            raise InputError("it holds a game that is not of its objective and seeds")

    def run_file(self, game: Played) -> Path:
        return self.folder / "runs" / f"{game.name}.json"

    def add(self, game: Played, run: Run | None, log: bytes) -> None:
        if run:
            self.run_file(game).parent.mkdir(exist_ok=True)
            run.save(self.run_file(game))
        if log:
            (self.folder / "logs").mkdir(exist_ok=True)
            write_atomically(self.folder / "logs" / f"{game.name}.log", log)
        self.record(game)

    def record(self, game: Played) -> None:
        row = dataclasses.asdict(game) | {"seed": str(game.seed)}
        for column in _ADDED_COLUMNS:
            if column not in self._columns:
                self._write(f"ALTER TABLE games ADD COLUMN {column} TEXT DEFAULT ''")
                self._columns.append(column)
        blanks = ", ".join("?" * len(row))
        self._write(f"REPLACE INTO games ({', '.join(row)}) VALUES ({blanks})", *row.values())
        self.games[game.seed] = game

    def rerun_suite(self) -> Suite:
        """The same games but for their seeds, which are drawn once, and by nobody's choice."""
        if self._rerun_suite is None:
            self._rerun_suite = dataclasses.replace(self.suite, seed=secrets.randbits(62))
            self._write("INSERT INTO facts VALUES ('rerun_seed', ?)", str(self._rerun_suite.seed))
        return self._rerun_suite

    def result(self, *, with_rerun: bool = True) -> Result:
        bot, bot_digest = self._names
        rerun = None
        if with_rerun and self._rerun_suite and _is_begun(self.folder / RERUN):
            with open_store(self.folder / RERUN) as store:
                rerun = store.result(with_rerun=False)
            expected = self._rerun_suite, bot_digest, self._rating
            if (rerun.suite, rerun.bot_digest, rerun.rated_by) != expected:
                raise InputError(f"{self.folder / RERUN}: not the rerun of this evaluation")
        games = tuple(game for _, game in sorted(self.games.items()))
        return Result(
            bot=bot,
            bot_digest=bot_digest,
            suite=self.suite,
            games=games,
            rerun=rerun,
            rated_by=self._rating,
        )

    def _write(self, statement: str, *values: object) -> None:
        try:
            with self._database:
                self._database.execute(statement, values)
        except sqlite3.Error as error:
            raise SavescumError(f"{self.folder / RESULTS_FILE}: {error}") from None


def read_result(folder: str | os.PathLike[str]) -> Result:
    """What an evaluation has recorded so far, even while it runs."""
    with open_store(Path(folder)) as store:
        return store.result()


@contextlib.contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    with contextlib.ExitStack() as stack:
        with naming(folder):
            if not _is_begun(folder):
                raise InputError("not a folder that savescum evaluate wrote")
            database = sqlite3.connect(folder / RESULTS_FILE, timeout=60)
            store = Store(folder, stack.enter_context(contextlib.closing(database)))
        yield store


@contextlib.contextmanager
def claim_store(
    folder: Path, bot: Bot, suite: Suite, limits: Limits, rating: Rating
) -> Iterator[Store]:
    """Begin an evaluation or carry one on, and keep any other out meanwhile."""
    facts = {"bot_digest": bot.digest, "action_table": bot.action_table, "rating": rating}
    facts |= dataclasses.asdict(suite) | dataclasses.asdict(limits)
    version, readable = FOLDER_FORMATS[rating], list(FOLDER_FORMATS.values())
    with claim_database(folder, RESULTS_FILE, version, _SCHEMA, readable) as database:
        with naming(folder):
            if not database.execute("SELECT * FROM facts").fetchall():
                labels = {"bot": bot.name, "digest": suite.digest, "game_version": GAME_VERSION}
                rows = [(name, json.dumps(value)) for name, value in (facts | labels).items()]
                with database:
                    database.executemany("INSERT INTO facts VALUES (?, ?)", rows)
            store = Store(folder, database)
            check_agreement(UNRECORDED_FACTS | store.facts, facts, "evaluation")
        yield store


def check_folder(folder: Path, bot: Bot, suite: Suite, limits: Limits, rating: Rating) -> None:
    """Raise what `claim_store` would, but leave no new folder behind."""
    if is_taken(folder):
        with claim_store(folder, bot, suite, limits, rating):
            pass


def is_taken(folder: Path) -> bool:
    return folder.exists() and (not folder.is_dir() or any(folder.iterdir()))


def _is_begun(folder: Path) -> bool:
    return (folder / RESULTS_FILE).is_file() and (folder / RESULTS_FILE).stat().st_size > 0


def check_agreement(recorded: dict[str, Any], wanted: dict[str, Any], work: str) -> None:
    differences = [
        f"{name.replace('_', ' ')} {recorded[name]}, not {value}{_REASONS.get(name, '')}"
        for name, value in wanted.items()
        if recorded[name] != value
    ]
    if differences:
        raise InputError(f"holds another {work} ({'; '.join(differences)}): give another folder")


def _played(row: dict[str, Any]) -> Played:
    row = dict.fromkeys(_ADDED_COLUMNS, "") | row
    return Played(**{name: kind(row[name]) for name, kind in _FIELDS.items()})


@contextlib.contextmanager
def naming(folder: Path, database: str = RESULTS_FILE) -> Iterator[None]:
    with blaming(folder):
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            raise InputError(f"cannot use {database}: {error!s:.100}") from None
