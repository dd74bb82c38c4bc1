"""When a game is stopped although its hero lives."""

import dataclasses
import time

# Well past the point where the supervisor steps in, so that it sees a stall before the end.
MOST_TIMELESS_INTENTS = 300


class LimitReachedError(Exception):
    """The message is the result's `stopped`."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Limits:
    """For each game."""

    turns: int
    seconds: float | None


class Referee:
    def __init__(self, limits: Limits) -> None:
        self._most_turns = limits.turns
        self.deadline = None if limits.seconds is None else time.monotonic() + limits.seconds
        self._turn = self._timeless = 0

    def check(self, turn: int) -> None:
        """Call before each intent."""
        self._timeless = self._timeless + 1 if turn == self._turn else 0
        self._turn = turn
        if turn >= self._most_turns:
            raise LimitReachedError("turn limit")
        if self._timeless >= MOST_TIMELESS_INTENTS:
            raise LimitReachedError("stalled")
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise LimitReachedError("time limit")
