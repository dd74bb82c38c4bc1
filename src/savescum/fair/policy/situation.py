"""What a rule is given."""

import functools
from collections.abc import Callable, Iterator, Mapping

from savescum.fair import paths
from savescum.fair.player import Player
from savescum.seeing import grid

_LONGEST_SULK = 400


class Situation:
    """One moment of a game. Rules read it, and press no key."""

    def __init__(self, player: Player, settings: Mapping[str, float]) -> None:
        self.player, self.settings = player, settings
        self.status, self.level, self.memory = player.status, player.level, player.memory
        self.here = player.square
        self.health = self.status.hp / max(1, self.status.max_hp)
        self.pack = player.inventory
        self.threats = player.threats()
        self.adjacent = player.threats(1)

    def reaches(self, goals: int, fuss: int = paths.DESPERATE) -> bool:
        return bool(goals and goals & self._reachable(fuss))

    def steps_to(self, goals: int) -> int | None:
        path = paths.route(self.player, goals, paths.EASY)
        return None if path is None else len(path)

    def is_worth_trying(self, intent: str) -> bool:
        """An intent that came to nothing waits twice as long each time."""
        count, turn = self.memory.setbacks.get(intent, (0, 0))
        return not count or self.status.turn - turn >= min(_LONGEST_SULK, 1 << min(count - 1, 10))

    def _reachable(self, fuss: int) -> int:
        allowed = self._passable[fuss]
        return sum(grid.rings(self.here, allowed, *paths.corners(self.player)))

    @functools.cached_property
    def _passable(self) -> list[int]:
        return list(paths.passable(self.player))


# A rule offers intents, the best first, or none.
Rule = Callable[[Situation], Iterator[str]]
