"""Record a search along a route as a Tree."""

from savescum.ascent.route.goals import Route
from savescum.ascent.route.problem import Position
from savescum.ascent.route.sight import Sight
from savescum.ascent.tactics.moves import Move
from savescum.ascent.tactics.reroller import Rerolling
from savescum.runs.tree import Tree


class TreeRecorder:
    def __init__(self, start: Position, route: Route, reroller: Rerolling, sight: Sight) -> None:
        self._reroller, self._sight = reroller, sight
        self.tree = Tree(sight.run_to(start.view), list(route.names))
        self._append(-1, "", "start", start)

    def add(self, parent: int, before: Position, move: Move, after: Position) -> int:
        keys = self._sight.keys_between(before.view, after.view)
        return self._append(parent, keys, move.why, after)

    def mark_dead_end(self, node: int, cause: str) -> None:
        self.tree.dead_end[node] = cause

    def _append(self, parent: int, keys: str, move: str, position: Position) -> int:
        tree, hero = self.tree, position.view.hero
        tree.parent.append(parent)
        tree.keys.append(keys)
        tree.move.append(move)
        tree.effort.append(self._reroller.keys_tried)
        tree.passed.append(position.value[0])
        tree.turn.append(hero.turn)
        tree.depth.append(hero.depth)
        tree.dead_end.append(None)
        return len(tree.parent) - 1
