"""The reasons for which any skill stops and hands control back."""

from collections.abc import Iterable, Iterator

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature
from savescum.seeing.hearing import TRAP_SPRUNG
from savescum.seeing.screen.status import Status

INTERRUPTS = ("level", "trap", "low health", "damage", "condition", "hunger", "creature", "turns")
MOST_TURNS = 300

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

    def __init__(self, belief: Belief, ignored: frozenset[str]) -> None:
        self._ignored = ignored
        self._began, self._before, self._threats = belief.status.turn, belief, len(belief.threats())
        self._trap = ""

    def hear(self, said: Iterable[str]) -> None:
        for message in filter(TRAP_SPRUNG.search, said):
            self._trap = message

    def check(self, belief: Belief) -> None:
        near = belief.threats()
        alarms = [alarm for alarm in self._alarms(belief, near) if alarm[1] not in self._ignored]
        self._before, self._threats, self._trap = belief, len(near), ""
        if alarms:
            raise Stop(*alarms[0])

    def _alarms(self, belief: Belief, near: list[Creature]) -> Iterator[tuple[str, str]]:
        status, before, hero = belief.status, self._before.status, belief.square
        if belief.level.key != self._before.level.key:
            yield f"a new level: {belief.level.key}", "level"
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
