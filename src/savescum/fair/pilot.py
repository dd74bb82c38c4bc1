"""Plays a game through its terminal alone: looks, types, and carries out intents."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.fair import guards
from savescum.fair.console import Console
from savescum.fair.intents import Intent
from savescum.fair.interrupts import Stop
from savescum.fair.looking import Looking
from savescum.fair.player import Player
from savescum.fair.registry import Registry
from savescum.seeing.belief import Belief
from savescum.seeing.hearing import THEFT
from savescum.seeing.observation import Observation
from savescum.seeing.screen.ending import Result
from savescum.seeing.sightings import observe
from savescum.seeing.stored import belief_from_json, belief_to_json
from savescum.seeing.terminal import Terminal
from savescum.support.user_code import describe_error

OPTIONS = (
    "color", "hilite_pet", "time", "showexp", "showscore", "mention_walls", "autopickup",
    "pickup_types:$", "pickup_burden:unencumbered", "runmode:teleport", "tombstone", "!legacy",
    "!bones", "!cmdassist", "!sparkle", "number_pad:0", "disclose:-i -a -v -g -c -o",
)  # fmt: skip
MOST_KEYS = 1000
_ERRANDS = frozenset(("travel", "pickup", "wear", "remove", "appraise", "buy", "loot", "sacrifice"))
_GAME_OVER = Stop("the game is over", "over")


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
        belief = belief_from_json(memory, terminal.screen(), terminal.is_over())
        self._console = Console(terminal, belief)
        self._look = Looking(self._console)

    @property
    def belief(self) -> Belief:
        """All that the pilot knows. Keep it beside a snapshot, and set it again to go back."""
        return self._console.belief

    @belief.setter
    def belief(self, belief: Belief) -> None:
        if not isinstance(belief, Belief):
            raise InputError(f"a belief must be one that a Pilot had, not {belief!r:.40}")
        self._console.belief = belief

    def look(self) -> Observation:
        """Sends no keys."""
        if not self.belief.oriented:
            self._console.refresh()
        return observe(self.belief)

    def keys(self, keys: str) -> Report:
        """Type keys unguarded, passing each --More--. A menu or a prompt stays open."""
        check_keys(keys)
        before = self._begin()
        self.belief = before.disoriented()
        self._console.turn_pages()
        for key in keys:
            self._console.send(key)
            # They may move a cursor that is not the hero, so the map is not read meanwhile.
            self.belief = self.belief.disoriented()
        return self._report(before, _GAME_OVER if self.belief.display.over else "")

    def check(self, intent: str) -> None:
        """Raise InputError if `do` would."""
        self._registry.parse(intent)

    def do(self, intent: str | Intent) -> Report:
        """Carry out one line such as `travel 40,12`. Any open menu or prompt is cancelled first."""
        intent = self._registry.resolve(intent)
        before = self._begin()
        outcome: Stop | str
        try:
            outcome = self._carry_out(intent)
        except Stop as stop:
            outcome = stop
        self._take_stock()
        after = self.belief
        if after.display.over:
            outcome = "" if intent.skill.name == "quit" else _GAME_OVER
        report = self._report(before, outcome)
        moved = (before.level.key, before.square) != (after.level.key, after.square)
        failed = report.cause in ("failed", "blocked")
        is_errand = intent.skill.name in _ERRANDS and not intent.insists
        if (is_errand and (failed or report.finished or report.turns > 3)) or (
            intent.skill.name == "move" and moved
        ):
            after = after.having_run(intent.as_errand(before.square))
        took_time = report.turns > 0 or moved
        is_refused = report.cause == "guard" and not took_time
        self.belief = after.having_tried(str(intent), took_time, failed or is_refused)
        return report

    def text_of(self, intent: Intent) -> str:
        return self._registry.write(intent)

    def memory(self) -> dict[str, Any]:
        """For a Pilot in another process to go on with."""
        return belief_to_json(self.belief)

    def describe_skills(self) -> str:
        return self._registry.describe()

    def result(self) -> Result:
        return self.belief.result.replace()

    def _begin(self) -> Belief:
        self._console.refresh()
        self.belief = self.belief.replace(messages=())
        return self.belief

    def _carry_out(self, intent: Intent) -> str:
        if not self.belief.oriented or self.belief.display.waiting:
            self._look.afresh()
        if self.belief.display.over:
            return ""
        if not self.belief.display.status:
            raise Stop("the screen shows no status lines")
        if self.belief.pack_changed:
            self._look.at_pack()
        skill = intent.skill
        player = Player(self._console, skill.ignores, intent.insists)
        if "hunger" not in skill.ignores and not player.threats(1):
            player.guard(guards.against_going_hungry(self.belief))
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
        if self.belief.display.waiting:
            self._console.cancel()
            self._look.around()
        if self.belief.display.wants_command and self.belief.oriented:
            if self.belief.pack_changed:
                self._look.at_pack()
            self._look.at_objects()

    def _report(self, before: Belief, outcome: Stop | str) -> Report:
        messages = self.belief.messages
        turns = max(0, self.belief.result.turns - before.result.turns)
        reason, cause = (
            (outcome.reason, outcome.cause) if isinstance(outcome, Stop) else (outcome, None)
        )
        if not self.belief.display.over:
            unsaid = (news for news in _grave_news(before, self.belief) if news not in reason)
            reason = "; ".join(filter(None, [reason, *unsaid]))
        return Report(cause is None, reason, cause, messages, turns)


def _grave_news(before: Belief, after: Belief) -> Iterator[str]:
    """What a report must not leave out, whatever the skill made of it."""
    yield from (f"a theft: {message}" for message in filter(THEFT.search, after.messages))
    if before.display.status and after.display.status:
        new = after.status.conditions - before.status.conditions
        yield from (f"now {name}" for name in sorted(new & guards.DEADLY_CONDITIONS))
