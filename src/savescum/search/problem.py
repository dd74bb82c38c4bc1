"""All that the search knows of a game."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

State = TypeVar("State")
Move = TypeVar("Move")

# Higher is better. The first number counts the milestones passed.
Value = tuple[int, ...]


class Problem(Protocol[State, Move]):
    def moves(self, state: State) -> Iterable[Move]:
        """What is worth trying here, the best first."""

    def play(self, state: State, move: Move) -> State | None:
        """Where the move leads, or None if it did not come off. Each call has fresh luck."""

    def value(self, state: State) -> Value: ...

    def doomed(self, state: State) -> str | None:
        """Why the goal is out of reach from here, if it is."""

    def solved(self, state: State) -> bool: ...
