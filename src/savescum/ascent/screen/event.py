"""A command and what came of it, and the player who learns from that."""

import re
from typing import NamedTuple, Self

from savescum.ascent.screen.lore import Lore
from savescum.ascent.screen.squares import in_game
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import Level

DIP, CHAT = "\xe4", "\xe3"
KILL = re.compile(r"You (kill|destroy) ")
_HIT = re.compile(r"You (hit|smite|strike)|crashes|Blade hits|sword hits")
# Where the heading comes among the keys of each command that has one.
_AIMED_BY = {"m": 1, "F": 1, "o": 1, "z": 2, "t": 2}


class Mind(NamedTuple):
    belief: Belief
    lore: Lore

    def knowing(self, **lore: object) -> Self:
        return self._replace(lore=self.lore.replace(**lore))

    def taught(self, **lore: object) -> Self:
        """For what a move has shown by going wrong."""
        return self._replace(lore=self.lore.taught(**lore))

    def on(self, level: Level) -> Self:
        return self._replace(belief=self.belief.replace(level=level))


class Blow(NamedTuple):
    square: int
    killed: bool
    hit: bool
    revived: bool


class Event(NamedTuple):
    """From the prompt for a command to the next."""

    before: Belief
    keys: str
    said: str
    detected: tuple[int, int] | None  # the portal and the vibrating square, if traps were shown
    role: str
    here: int = 0  # the level that it ends on, once that is known

    @property
    def step(self) -> int:
        """Its heading on the screen, or 0."""
        at = _AIMED_BY.get(self.keys[:1])
        return grid.STEPS.get(self.keys[at : at + 1], 0) if at else 0

    @property
    def blow(self) -> Blow | None:
        if self.keys[:1] not in "Ft" or not self.step:
            return None
        revived = "But wait" in self.said
        killed = bool(KILL.search(self.said)) and not revived
        hit = bool(_HIT.search(self.said))
        return Blow(in_game(self.before.square + self.step), killed, hit, revived)
