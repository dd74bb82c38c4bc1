"""The reasons for which any skill stops and hands control back."""

import re
from collections.abc import Iterator, Sequence

from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.screen.status import Status

INTERRUPTS = ("level", "trap", "low health", "damage", "condition", "hunger", "creature", "turns")
MOST_TURNS = 300
NEAR = 5

# trap.c: dotrap
TRAP_SPRUNG = re.compile(
    r"Click!|KAABLAMM|shoots out at you|trap door (in the|opens)|A board beneath you|loud click"
    r"|bear trap closes|cloud of gas|gush of water hits (you|your)|tower of flame|gaping hole"
    r"|You (fall|plunge|stumble|dive) into (a|your) |You trigger|You activated|soft click"
    r"|magical energy drain|caught in a magical explosion|momentarily (blinded|lethargic)"
)
_APPETITE = {None: 0, "Satiated": 0, "Hungry": 1, "Weak": 2}


class Stop(Exception):  # noqa: N818 (it is no error)
    """Ends a skill early. `cause` is a word or two for programs, `reason` a phrase for people."""

    def __init__(self, reason: str, cause: str = "failed") -> None:
        super().__init__(reason)
        self.reason, self.cause = reason, cause


def appetite(status: Status) -> int:
    """0 when fed, 1 when hungry, 2 when weak, 3 when fainting."""
    return _APPETITE.get(status.hunger, 3)


def has_low_health(status: Status) -> bool:
    return status.hp * 3 <= status.max_hp


class Watch:
    """Compares each moment of a skill with the one before."""

    def __init__(self, status: Status, level: str, threats: int, ignored: frozenset[str]) -> None:
        self.ignored = ignored
        self._began, self._status, self._level, self._threats = status.turn, status, level, threats
        self._trap = ""

    def hear(self, message: str) -> None:
        if TRAP_SPRUNG.search(message):
            self._trap = message

    def check(self, status: Status, level: str, hero: int, near: Sequence[Creature]) -> None:
        alarms = [a for a in self._alarms(status, level, hero, near) if a[1] not in self.ignored]
        self._status, self._level, self._threats, self._trap = status, level, len(near), ""
        if alarms:
            raise Stop(*alarms[0])

    def _alarms(
        self, status: Status, level: str, hero: int, near: Sequence[Creature]
    ) -> Iterator[tuple[str, str]]:
        before = self._status
        if level != self._level:
            yield f"a new level: {level}", "level"
        if self._trap:
            yield f"a trap: {self._trap}", "trap"
        if has_low_health(status):
            yield f"low health: {status.hp} of {status.max_hp}", "low health"
        if status.hp < before.hp:
            yield f"took {before.hp - status.hp} damage", "damage"
        if new := status.conditions - before.conditions:
            yield f"now {', '.join(sorted(new))}", "condition"
        if status.polymorphed != before.polymorphed:
            yield "changed form", "condition"
        if appetite(status) > appetite(before) or appetite(status) == 3:
            yield f"now {status.hunger}", "hunger"
        if near and (len(near) > self._threats or grid.distance(hero, near[0].square) == 1):
            yield f"{near[0].name} at {grid.label(near[0].square)}", "creature"
        if status.turn - self._began >= MOST_TURNS:
            yield f"{status.turn - self._began} turns have passed", "turns"
