"""One game under way: a pilot at a recorded terminal, restored from the game's folder."""

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.fair.console import Console
from savescum.fair.intents import Intent
from savescum.fair.looking import Looking
from savescum.fair.pilot import Pilot
from savescum.harness.backends import Backend, open_backend
from savescum.harness.record import screens
from savescum.harness.record.events import Event
from savescum.harness.record.folder import (
    RUN,
    TRAIL,
    Checkpoint,
    check_tail,
    read_checkpoint,
    read_game,
)
from savescum.harness.record.recorder import LOOK, Recorder
from savescum.harness.record.results import logged_result, progress_of
from savescum.harness.record.trail import Trail, ends_with
from savescum.support.scratch import ScratchError

DO, KEYS = "do", "keys"
MOST_CHARACTERS = 2000
_READ_FROM_SCREEN = ("depth", "experience", "score", "turns", "death")


class Session:
    """The caller holds the folder's lock while it uses one, and closes it.

    After Ctrl-C or an OSError it may only be closed: the step under way is lost, as in a kill.
    """

    def __init__(
        self, folder: Path, *, syncing: bool = True, before_keys: Callable[[], None] = lambda: None
    ) -> None:
        """If `syncing`, each intent is on the disk before its keys are sent. A script's intents
        cost nothing to make again, and need not be. `before_keys` may interrupt, as Ctrl-C does.
        """
        self.folder = folder
        self._syncing, self._before_keys = syncing, before_keys
        try:
            checkpoint = read_checkpoint(folder)
            self.record = read_game(folder)
            check_tail(self.record, checkpoint)
        except InputError as error:
            raise InputError(f"{folder}: {error}") from None
        self.result = self.record.result
        # What a strategist adds to the result.
        self.totals: Callable[[], dict[str, int]] = dict
        self._saved = checkpoint.head if checkpoint else None
        with contextlib.ExitStack() as cleanup:
            self._cleanup = cleanup
            self._trail = Trail(folder / TRAIL, self.record.events[-1])
            self._cleanup.callback(self._trail.close)
            self._restore(checkpoint)
            self._cleanup = cleanup.pop_all()

    def act(self, verb: str, order: str | Intent, **notes: Any) -> str:
        """Carry out an intent or type keys, and return the report. `notes` join the intent."""
        text = order if isinstance(order, str) else self.pilot.text_of(order)
        if self.result is not None:
            raise InputError("the game is over: start another")
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"at most {MOST_CHARACTERS:,} characters at once, not {len(text):,}")
        self._settle()
        self._recorder.begin_step(verb, text, **notes)
        try:
            report = _perform(self.pilot, verb, order)
        except InputError as error:
            self._end_step(str(error), refused=True)
            raise
        except ScratchError:
            raise  # No fault of the skill's, and a replay would not show it: the step is lost.
        except Exception as error:
            self._end_step(f"{type(error).__name__}: {error}", crashed=True)
            raise
        self._end_step(report)
        if self._recorder.is_over():
            self.end(None)
        return report

    def end(self, stopped: str | None) -> dict[str, Any]:
        """Close the record and reveal the seed. `stopped` says why, if the hero could go on."""
        if self.result is None:
            self._read_score()
            self._settle()
            result = {name: getattr(self.pilot.result(), name) for name in _READ_FROM_SCREEN}
            result["ascended"] = False
            result |= logged_result(self._backend.log_line())
            if places := self.pilot.result().places:
                result["places"] = list(places)
            result["progress"] = progress_of(result)
            if not (stopped or result["death"]):
                stopped = "NetHack exited"  # It was told to save, or it crashed.
            result |= {"stopped": stopped, **self.totals()}
            self._trail.append("end", result=result, seed=self.record.seed, salt=self.record.salt)
            self.result = result
            self.save()
        return self.result

    def save(self) -> None:
        """Make all so far safe from a power cut, and quick to resume."""
        self._settle()
        if self._saved != self._trail.head:
            self._trail.sync()
            Checkpoint(self._trail.count, self._trail.head, self.pilot.memory()).save(self.folder)
            self._saved = self._trail.head
        wanted = self.result is not None and not (self.folder / RUN).exists()
        if wanted and (run := self._backend.to_run()):
            run.save(self.folder / RUN)

    def is_current(self) -> bool:
        """Whether nobody else has played since."""
        return ends_with(self.folder / TRAIL, self._trail.head)

    def close(self) -> None:
        self._cleanup.close()

    def _read_score(self) -> None:
        """The status line often has no room for it."""
        display, status = self.pilot.belief.display, self.pilot.belief.display.status
        if display.wants_command and status and status.score is None and status.turn > 1:
            console = Console(self._recorder, self.pilot.belief)
            Looking(console).at_self()
            self.pilot.belief = console.belief

    def _settle(self) -> None:
        if self._recorder.in_step:
            self._end_step("")

    def _end_step(self, report: str, **flags: bool) -> None:
        so_far = self.pilot.result()
        self._recorder.end_step(report=report, turn=so_far.turns, depth=so_far.depth, **flags)

    def _restore(self, checkpoint: Checkpoint | None) -> None:
        memory = checkpoint.memory if checkpoint else None
        remembered = checkpoint.events if checkpoint else 0
        behind = any(
            step.keys["keys"] for step in self.record.steps if step.keys["n"] >= remembered
        )
        rehearsed = behind and self._rehearse(memory, remembered)
        if not rehearsed:
            self._open(len(self.record.events))
        last = next(
            event for event in self.record.events[::-1] if event["kind"] in ("start", "keys")
        )
        if screens.digest(self._backend.screen()) != last["seen"]:
            raise SavescumError(
                f"{self.folder}: the keys no longer lead to the recorded screen: "
                "has NetHack been changed since?"
            )
        self._trail.mend_last_line()
        if self.record.events[-1]["kind"] == "intent":
            self._trail.append("lost")
        self._recorder.record_to(self._trail, syncing=self._syncing)
        if not rehearsed:
            self.pilot = Pilot(self._recorder, memory, self.record.setup.skills)
        if self._recorder.is_over():
            self.end(None)

    def _rehearse(self, memory: dict[str, Any] | None, remembered: int) -> bool:
        """Update an old memory by doing the later steps again, if they go the same way."""
        self._open(remembered)
        self.pilot = Pilot(self._recorder, memory, self.record.setup.skills)
        for intent, outcome in self.record.steps:
            if outcome["n"] < remembered:
                continue
            repeat(self.pilot, intent, outcome)
            if self._recorder.take_keys() != outcome["keys"]:
                return False
        return True

    def _open(self, events: int) -> None:
        self._backend: Backend = open_backend(self.record.run(events), self.record.setup.binary)
        self._cleanup.callback(self._backend.close)
        self._recorder = Recorder(self._backend, self._before_keys)


def repeat(pilot: Pilot, intent: Event, outcome: Event) -> None:
    """Do a recorded step again. A crash is raised, unless the record has it too."""
    if intent["verb"] == LOOK:
        return
    try:
        _perform(pilot, intent["verb"], intent["text"])
    except InputError:
        pass  # It was refused, or its skill has changed since. Either way it sends no key.
    except Exception:
        if not outcome.get("crashed"):
            raise


def _perform(pilot: Pilot, verb: str, order: str | Intent) -> str:
    # A `print` in a user's skill must not end up among JSON lines or MCP's messages.
    with contextlib.redirect_stdout(sys.stderr):
        return (pilot.do(order) if verb == DO else pilot.keys(str(order))).text()
