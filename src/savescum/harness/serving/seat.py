"""A game that is played a call at a time, with text in and text out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.harness.aids.changes import what_changed
from savescum.harness.aids.overview import overview
from savescum.harness.aids.pricing import price
from savescum.harness.record.folder import is_game
from savescum.harness.record.results import describe
from savescum.harness.session import DO, KEYS, Session
from savescum.harness.strategist import handbook
from savescum.harness.strategist.journal import FILE_NAME, LONGEST_NOTE, Journal, one_line
from savescum.support.database import locked
from savescum.support.spelling import unspell

_PATIENCE_SECONDS = 10


class Seat:
    """Holds the game's lock only during a call, so a shell and an MCP client may take turns."""

    def __init__(self, folder: Path, before_keys: Callable[[], None] = lambda: None) -> None:
        self.folder, self._before_keys = folder, before_keys
        self._session: Session | None = None

    def call(self, verb: str, text: str = "", short: bool = False) -> str:
        """The verbs are those of `savescum game`. The answer is given only once it is recorded."""
        if not is_game(self.folder):
            raise InputError(f"there is no game in {self.folder}")
        with locked(self.folder, _PATIENCE_SECONDS):
            if self._session and not self._session.is_current():
                self.close()
            self._session = self._session or Session(self.folder, before_keys=self._before_keys)
            try:
                answer = _answer(self._session, verb, text, short)
                self._session.save()
            except BaseException as error:
                if not isinstance(error, InputError):
                    self.close()
                if isinstance(error, Exception) and not isinstance(error, SavescumError | OSError):
                    raise SavescumError(f"{verb} crashed: {error!r:.300}") from error
                raise
        return answer

    @property
    def is_playing(self) -> bool:
        return self._session is not None and self._session.result is None

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None


def _answer(session: Session, verb: str, text: str, short: bool) -> str:
    if verb == "guide":
        return handbook.guide(session.pilot)
    if verb in ("overview", "price"):
        session.pilot.look()  # A resumed game has not read its screen yet.
        belief = session.pilot.belief
        return overview(belief, text) if verb == "overview" else price(text, belief)
    if verb == "note":
        return _note(session, one_line(text))
    if verb == "notes":
        return _notes(Journal(session.folder / FILE_NAME), one_line(text))
    if verb == "end":
        return _ending(session, session.end("ended by the player"))
    before = session.pilot.look()
    if verb in (DO, KEYS):
        order = unspell(text) if verb == KEYS else text
        report = session.act(verb, order, observation=before.text())
        after = session.pilot.look()
        parts = [report, what_changed(before, after) if short else after.text()]
    else:
        parts = [before.text()]
    if session.result is not None:
        parts.append(_ending(session, session.result))
    return "\n".join(filter(None, parts))


def _note(session: Session, words: str) -> str:
    if not 0 < len(words) <= LONGEST_NOTE:
        raise InputError(f"a note is 1 to {LONGEST_NOTE} characters, not {len(words):,}")
    Journal(session.folder / FILE_NAME).add(session.pilot.result().turns, words)
    return "Noted."


def _notes(journal: Journal, words: str) -> str:
    notes = journal.recent(words)
    if older := len(journal.having(words)) - len(notes):
        notes.insert(0, f"Older notes, to be found by their words: {older:,}")
    return "\n".join(notes) or f"There is no note{' with those words' * bool(words)}."


def _ending(session: Session, result: dict[str, Any]) -> str:
    return f"The game is over: {describe(result)}. Its record is in {session.folder}"
