"""The reasons for which any skill stops and hands control back."""

from collections.abc import Iterable, Iterator

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature, newcomers
from savescum.seeing.hearing import THEFT, TRAP_SPRUNG
from savescum.seeing.screen.status import Status

INTERRUPTS = (
    "level", "trap", "theft", "low health", "damage", "condition", "hunger", "creature", "turns",
    "vault",
)  # fmt: skip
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


def intruder_among(near: list[Creature], before: list[Creature], hero: int) -> Creature | None:
    """The enemy that is adjacent, or else the one that has made them more than before."""
    if near and grid.distance(hero, near[0].square) == 1:
        return near[0]
    return newcomers(before, near)[0] if len(near) > len(before) else None


def stop_for_a_shrieker(said: str) -> None:
    if "shrieker shrieks" in said:
        raise Stop("a shrieker is calling monsters", "creature")


class Watch:
    """Compares each moment of a skill with the one before."""

    def __init__(self, belief: Belief, ignored: frozenset[str]) -> None:
        self._ignored = ignored
        self._began, self._before, self._threats = belief.status.turn, belief, belief.threats()
        self._trap = self._theft = ""

    def hear(self, said: Iterable[str]) -> None:
        for message in said:
            self._trap = message if TRAP_SPRUNG.search(message) else self._trap
            self._theft = message if THEFT.search(message) else self._theft

    def check(self, belief: Belief) -> None:
        near = belief.threats()
        alarms = [alarm for alarm in self._alarms(belief, near) if alarm[1] not in self._ignored]
        self._before, self._threats, self._trap, self._theft = belief, near, "", ""
        if alarms:
            raise Stop(*alarms[0])

    def _alarms(self, belief: Belief, near: list[Creature]) -> Iterator[tuple[str, str]]:
        status, before, hero = belief.status, self._before.status, belief.square
        if belief.level.key != self._before.level.key:
            yield f"a new level: {belief.level.key}", "level"
        if self._trap:
            yield f"a trap: {self._trap}", "trap"
        if self._theft:
            yield f"a theft: {self._theft}", "theft"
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
        if intruder := intruder_among(near, self._threats, hero):
            yield intruder.label, "creature"
        escort = next((c for c in belief.creatures if c.is_escort), None)
        if escort and not any(c.is_escort for c in self._before.creatures):
            yield escort.label, "vault"
        if status.turn - self._began >= MOST_TURNS:
            yield f"{status.turn - self._began} turns have passed", "turns"
