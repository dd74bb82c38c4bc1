"""What the trails of a batch say about its health, since its last launch."""

import collections
import dataclasses
from pathlib import Path

from savescum.harness.record.events import Event
from savescum.harness.record.folder import TRAIL, games_in
from savescum.harness.record.follower import Follower
from savescum.harness.record.recorder import LOOK

MOST_CRASHES = 3
MOST_REPEATS = 25
MOST_TIMELESS = 100
_EVENTS_KEPT = 40


@dataclasses.dataclass
class GameVitals:
    follower: Follower
    turn: int = 0
    depth: int = 0
    is_over: bool = False
    repeats: int = 0
    timeless: int = 0
    fallbacks: int = 0
    latest: collections.deque[Event] = dataclasses.field(
        default_factory=lambda: collections.deque(maxlen=_EVENTS_KEPT)
    )
    _intent: tuple[str, str] = ("", "")
    _previous: object = None

    def note(self, event: Event) -> None:
        self.latest.append(event)
        self.is_over = event["kind"] == "end"
        if event["kind"] == "intent":
            self._intent = event["verb"], event["text"]
            self.fallbacks += "fallback" in event
        elif event["kind"] == "keys" and self._intent[0] != LOOK:
            # With the screen, which shows the turn: forty blows at one monster are no loop.
            step = self._intent, event["seen"]
            self.repeats = self.repeats + 1 if step == self._previous else 1
            self.timeless = self.timeless + 1 if event["turn"] == self.turn else 0
            self._previous, self.turn, self.depth = step, event["turn"], event["depth"]

    def sickness(self) -> str | None:
        if self.repeats >= MOST_REPEATS:
            verb, text = self._intent
            return f"repeated action: {verb} {text!r:.60}, {self.repeats} times to no effect"
        if self.timeless >= MOST_TIMELESS:
            return f"no turns passing: {self.timeless} intents at turn {self.turn}"
        return None


class Vitals:
    def __init__(self, out: Path) -> None:
        """What is in the trails already gives turns and depths, but counts against nobody."""
        self._out = out
        self.games: dict[Path, GameVitals] = {}
        self.sickness: str | None = None
        self.suspect: Path | None = None
        self._crashes = 0
        self.refresh()
        self.sickness, self.suspect, self._crashes = None, None, 0
        for game in self.games.values():
            game.repeats = game.timeless = 0

    def refresh(self) -> int:
        """Returns how many events are new."""
        fresh = 0
        folders = games_in(self._out)
        newest = max(folders, default=None)
        for folder in folders:
            game = self.games.setdefault(folder, GameVitals(Follower(folder / TRAIL)))
            for event in [] if game.is_over else game.follower.fresh_events():
                fresh += 1
                game.note(event)
                if event["kind"] == "end":
                    self._note_ending(folder, str(event["result"].get("stopped")))
                elif not self.sickness and (sickness := game.sickness()):
                    self.sickness, self.suspect = f"{folder.name}: {sickness}", folder
            # A report shows one game, and a night's batch has thousands.
            if game.is_over and folder not in (self.suspect, newest):
                game.latest.clear()
        return fresh

    def note_crash(self, cause: str) -> None:
        self._crashes += 1
        if self._crashes >= MOST_CRASHES and not self.sickness:
            self.sickness = f"crash loop: {self._crashes} crashes in a row, the last with {cause}"

    @property
    def finished(self) -> int:
        return sum(game.is_over for game in self.games.values())

    def deepest_under_way(self) -> GameVitals | None:
        playing = (game for game in self.games.values() if not game.is_over)
        return max(playing, key=lambda game: game.depth, default=None)

    def _note_ending(self, folder: Path, stopped: str) -> None:
        if stopped.startswith("crashed"):
            self.suspect = self.suspect if self.sickness else folder
            self.note_crash(stopped.removeprefix("crashed: "))
        else:
            self._crashes = 0
