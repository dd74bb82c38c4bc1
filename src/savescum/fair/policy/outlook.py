"""What a rule is given."""

import functools
from collections.abc import Callable, Iterator, Mapping

from savescum.fair import paths
from savescum.fair.intents import Decision
from savescum.seeing import grid
from savescum.seeing.belief import Belief

_LONGEST_SULK = 400


class Outlook:
    """A belief and the policy's settings, with what most rules want to know of them."""

    def __init__(self, belief: Belief, settings: Mapping[str, float]) -> None:
        self.belief, self.settings = belief, settings
        self.status, self.level, self.here = belief.status, belief.level, belief.square
        self.health = self.status.hp / max(1, self.status.max_hp)
        self.pack = belief.inventory
        self.threats = belief.threats()
        self.adjacent = belief.threats(1)

    def reaches(self, goals: int, fuss: int = paths.DESPERATE) -> bool:
        return bool(goals and goals & self._reachable(fuss))

    def steps_to(self, goals: int) -> int | None:
        path = paths.route(self.belief, goals, paths.EASY)
        return None if path is None else len(path)

    def is_worth_trying(self, decision: Decision) -> bool:
        """An intent that came to nothing waits twice as long each time."""
        count, turn = self.belief.setbacks.get(str(decision.intent), (0, 0))
        return not count or self.status.turn - turn >= min(_LONGEST_SULK, 1 << min(count - 1, 10))

    def _reachable(self, fuss: int) -> int:
        return sum(grid.rings(self.here, self._passable[fuss], *paths.corners(self.belief)))

    @functools.cached_property
    def _passable(self) -> list[int]:
        return list(paths.passable(self.belief))


# A rule offers decisions, the best first, or none.
Decisions = Iterator[Decision]
Rule = Callable[[Outlook], Decisions]
