"""All that the search knows of a game."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

State = TypeVar("State")
Move = TypeVar("Move")
State_contra = TypeVar("State_contra", contravariant=True)
Move_contra = TypeVar("Move_contra", contravariant=True)

# Higher is better. The first number counts the milestones passed.
Value = tuple[float, ...]


class Problem(Protocol[State, Move]):
    def moves(self, state: State) -> Iterable[Move]:
        """What is worth trying here, the best first."""

    def play(self, state: State, move: Move) -> State | None:
        """Where the move leads, or None if it did not come off. Each call has fresh luck."""

    def value(self, state: State) -> Value: ...

    def doomed(self, state: State) -> str | None:
        """Why the goal is out of reach from here, if it is."""

    def solved(self, state: State) -> bool: ...


class Recorder(Protocol[State_contra, Move_contra]):
    """Told of every state that a move leads to. The start is node 0."""

    def add(self, parent: int, before: State_contra, move: Move_contra, after: State_contra) -> int:
        """Returns the new node's number."""

    def mark_dead_end(self, node: int, cause: str) -> None: ...
