"""Follow one timeline greedily; rewind when it fails, and forget when rewinding fails too.

Invariants: `line` runs from the start to the present, and each node descends from the one
before. No step depends on a clock, so the same problem always gets the same search.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Generic, NamedTuple

from savescum.search.problem import Move, Problem, Recorder, State, Value

# Moves that a timeline may make without beating its own best value.
_PATIENCE = 24
# The only way on may be a long detour, so fresh starts take turns at being more patient.
_MOST_PATIENCES = 4
# Setbacks in a row before forgetting. The rewinds double, so the last goes back 2**this moves.
_MOST_SETBACKS = 7
# Snapshots kept: the latest few, every so many before those, and the start of each milestone.
_RECENT, _STRIDE = 16, 16


class Parts(NamedTuple):
    """The parts of the search, each of which can be switched off to see what it is worth."""

    forgetting: bool = True
    rewinding: bool = True
    pruning: bool = True


PART_NAMES = Parts._fields


class Node(NamedTuple, Generic[State]):
    state: State
    value: Value
    moves_made: int
    best_on_line: Value
    moves_since_best: int
    begins_milestone: bool
    number: int = 0  # as the recorder knows it


class Search(Generic[State, Move]):
    def __init__(
        self,
        problem: Problem[State, Move],
        start: State,
        parts: Parts,
        recorder: Recorder[State, Move] | None = None,
    ) -> None:
        self._recorder = recorder
        self._problem = problem
        self._parts = parts
        value = problem.value(start)
        self._line = [Node(start, value, 0, value, 0, begins_milestone=True)]
        self._to_beat = value
        self._setbacks = 0
        self._forgettings = 0
        self.fresh_starts = 0  # how often all was forgotten
        self.furthest = self._line[0]
        self.dead_ends: Counter[str] = Counter()

    def steps(self) -> Iterator[Node[State]]:
        """Yield the present after each move or rewind. Ends when `furthest` is a solution."""
        while not self._problem.solved(self._line[-1].state):
            node = self._line[-1]
            if node.moves_since_best >= _PATIENCE * (1 + self.fresh_starts % _MOST_PATIENCES):
                self._retreat("no progress")
            elif child := self._first_child(node):
                self._advance(child)
            else:
                self._retreat("no move worked")
            yield self._line[-1]

    def ancestor(self, moves_back: int) -> Node[State]:
        """The latest node kept that is at least this far behind the present."""
        latest = self._line[-1].moves_made - moves_back
        return next((n for n in reversed(self._line) if n.moves_made <= latest), self._line[0])

    def _first_child(self, node: Node[State]) -> Node[State] | None:
        problem = self._problem
        for move in problem.moves(node.state):
            state = problem.play(node.state, move)
            if state is None:
                continue
            number = (
                self._recorder.add(node.number, node.state, move, state) if self._recorder else 0
            )
            if self._parts.pruning and (cause := problem.doomed(state)):
                self._note_dead_end(number, cause)
                continue
            value = problem.value(state)
            improved = value > node.best_on_line
            return Node(
                state,
                value,
                node.moves_made + 1,
                value if improved else node.best_on_line,
                0 if improved else node.moves_since_best + 1,
                begins_milestone=value[0] > node.best_on_line[0],
                number=number,
            )
        return None

    def _advance(self, node: Node[State]) -> None:
        line = self._line
        line.append(node)
        if len(line) > _RECENT:
            old = line[-_RECENT - 1]
            if old.moves_made % _STRIDE and not old.begins_milestone:
                del line[-_RECENT - 1]
        if node.value > self._to_beat:
            self._to_beat = node.value
            self._setbacks = 0
        if node.value > self.furthest.value:
            if node.value[0] > self.furthest.value[0]:
                self._forgettings = 0
            self.furthest = node

    def _note_dead_end(self, number: int, cause: str) -> None:
        self.dead_ends[cause] += 1
        if self._recorder:
            self._recorder.mark_dead_end(number, cause)

    def _retreat(self, cause: str) -> None:
        self._note_dead_end(self._line[-1].number, cause)
        self._setbacks += 1
        if self._setbacks > _MOST_SETBACKS and self._parts.forgetting:
            self._forget()
            return
        # Moves made since the last gain were wasted, so the rewind is counted from there.
        present = self._line[-1]
        further = 2 ** min(self._setbacks, _MOST_SETBACKS) - 1 if self._parts.rewinding else 0
        back_to = present.moves_made - present.moves_since_best - further
        while len(self._line) > 1 and self._line[-1].moves_made > back_to:
            self._line.pop()

    def _forget(self) -> None:
        """Start again from an ever earlier milestone, as if nothing past it had been seen."""
        self._forgettings += 1
        starts = [index for index, node in enumerate(self._line) if node.begins_milestone]
        del self._line[starts[max(0, len(starts) - self._forgettings)] + 1 :]
        self.fresh_starts += len(self._line) == 1
        self._to_beat = self._line[-1].value
        self._setbacks = 0
