"""Plays a game through its terminal alone: looks, types, and carries out intents."""

import contextlib
import dataclasses
import os
from collections.abc import Iterable
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.fair import guards
from savescum.fair.console import Console
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.registry import Intent, Registry
from savescum.fair.sightings import observe
from savescum.seeing.belief import Memory
from savescum.seeing.observation import Observation
from savescum.seeing.screen.ending import Result
from savescum.seeing.terminal import Terminal
from savescum.support.user_code import describe_error

__all__ = ["OPTIONS", "Observation", "Pilot", "Report", "Result"]

OPTIONS = (
    "color", "hilite_pet", "time", "showexp", "showscore", "mention_walls", "autopickup",
    "pickup_types:$", "pickup_burden:unencumbered", "runmode:teleport", "tombstone", "!legacy",
    "!bones", "!cmdassist", "!sparkle", "number_pad:0", "disclose:-i -a -v -g -c -o",
)  # fmt: skip
MOST_KEYS = 1000


@dataclasses.dataclass(frozen=True)
class Report:
    finished: bool
    reason: str  # what came of it, or why it stopped
    cause: str | None  # why it stopped, in a word or two: see docs/skills.md
    messages: tuple[str, ...]
    turns: int

    def text(self) -> str:
        head = "Done" if self.finished else "Stopped"
        plural = "" if self.turns == 1 else "s"
        return f"{head} after {self.turns} turn{plural}{': ' if self.reason else ''}{self.reason}"


def check_keys(keys: str) -> None:
    if not isinstance(keys, str) or not 0 < len(keys) <= MOST_KEYS:
        raise InputError(f"keys must be text of 1 to {MOST_KEYS} characters")
    if not 0 < ord(min(keys)) <= ord(max(keys)) <= 0xFF:
        raise InputError("keys must be U+0001 to U+00FF")


class Pilot:
    def __init__(
        self,
        terminal: Terminal,
        memory: dict[str, Any] | None = None,
        skill_files: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self._registry = Registry(skill_files)
        remembered = Memory.from_json(memory)
        console = Console(terminal, Result())
        if console.status and console.status.turn < remembered.turn:
            remembered = Memory()  # It is of another game.
        if console.status:
            remembered.result.note_status(console.status)
        console.result = remembered.result
        console.read()
        if not remembered.here:
            remembered.messages = remembered.messages or console.top_line()
        self.player = Player(console, remembered)

    def look(self) -> Observation:
        """Sends no keys."""
        return observe(self.player)

    def keys(self, keys: str) -> Report:
        """Type keys unguarded, passing each --More--. A menu or a prompt stays open."""
        check_keys(keys)
        console, memory = self.player.console, self.player.memory
        began = self._begin()
        said = console.turn_pages()
        for key in keys:
            if console.over:
                break
            shown = console.top_line()
            news = console.send(key)
            # A count leaves the last message standing.
            said += [] if key.isdigit() and news == shown else news
        for message in said:
            memory.hear(message)
        self.player.oriented = False
        return self._report(began, Stop("the game is over", "over") if console.over else "")

    def check(self, intent: str) -> None:
        """Raise InputError if `do` would."""
        self._registry.parse(intent)

    def do(self, intent: str) -> Report:
        """Carry out one line such as `travel 40,12`. Any open menu or prompt is cancelled first."""
        parsed = self._registry.parse(intent)
        player, began = self.player, self._begin()
        place = player.level, player.square
        outcome: Stop | str
        try:
            outcome = self._carry_out(parsed)
        except Stop as stop:
            outcome = stop
        with contextlib.suppress(Stop):
            self._take_stock()
        if player.console.over:
            outcome = "" if parsed.skill.name == "quit" else Stop("the game is over", "over")
        report = self._report(began, outcome)
        took_time = report.turns > 0 or place != (player.level, player.square)
        player.memory.note_intent(intent, took_time, failed=report.cause == "failed")
        return report

    def memory(self) -> dict[str, Any]:
        """For a Pilot in another process to go on with."""
        return self.player.memory.to_json()

    def describe_skills(self) -> str:
        return self._registry.describe()

    def result(self) -> Result:
        return dataclasses.replace(self.player.memory.result)

    def _begin(self) -> int:
        self.player.console.read()
        self.player.memory.messages = []
        return self.player.memory.result.turns

    def _carry_out(self, intent: Intent) -> str:
        player, skill = self.player, intent.skill
        if not player.oriented or player.console.waiting:
            player.orient()
        if player.console.over:
            raise Stop("the game is over", "over")
        if player.pack_changed:
            player.read_inventory()
        player.begin(skill.ignores, intent.insists)
        if "hunger" not in skill.ignores and not player.threats(1):
            player.guard(guards.against_going_hungry(player))
        try:
            return str(skill(player, *intent.arguments) or "")
        except (Stop, SavescumError, OSError):
            raise
        except (Exception, SystemExit) as error:
            if skill.action.__module__.startswith("savescum."):
                raise
            fault = describe_error(skill.action.__code__.co_filename, error)
            raise Stop(" ".join(fault.split()), "error") from error

    def _take_stock(self) -> None:
        player = self.player
        player.cancel()
        if player.console.wants_command:
            if player.pack_changed:
                player.read_inventory()
            player.name_objects()

    def _report(self, began: int, outcome: Stop | str) -> Report:
        memory = self.player.memory
        messages, turns = tuple(memory.messages), max(0, memory.result.turns - began)
        if isinstance(outcome, Stop):
            return Report(False, outcome.reason, outcome.cause, messages, turns)
        return Report(True, outcome, None, messages, turns)
