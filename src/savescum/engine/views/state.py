"""All of the views together, for one moment of a game."""

from functools import cached_property
from types import MappingProxyType

from savescum.engine import _native
from savescum.engine._native import Snapshot
from savescum.engine.views.dungeon import Branch, Dungeon
from savescum.engine.views.hero import Hero
from savescum.engine.views.items import Item
from savescum.engine.views.level import Level, Trap, TrapKind
from savescum.engine.views.monsters import Monster
from savescum.engine.views.prompt import Outcome, Prompt, PromptKind, status_of
from savescum.nethack import xlogfile

# world.h: outcome. How a game that ended did so is in its log.
_OUTCOMES = (Outcome.PLAYING, None, Outcome.PANICKED, Outcome.CRASHED, Outcome.HUNG)
_ENDINGS = {"ascended": Outcome.ASCENDED, "quit": Outcome.QUIT, "escaped": Outcome.QUIT}


def outcome_after(death: str | None) -> Outcome:
    """Of a game that ended with this in its log."""
    return _ENDINGS.get((death or "quit").partition(" (")[0], Outcome.DIED)


class State:
    """One moment of a game. It stays as it is while the game goes on.

    Once the game has stopped only the hero and the map remain: the lists are empty.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def hero(self) -> Hero:
        return Hero._make(_native.hero(self.snapshot))

    @cached_property
    def inventory(self) -> tuple[Item, ...]:
        return tuple(map(Item._make, _native.inventory(self.snapshot)))

    @cached_property
    def floor_items(self) -> tuple[Item, ...]:
        return tuple(map(Item._make, _native.floor(self.snapshot)))

    @cached_property
    def level(self) -> Level:
        return Level._make(_native.level(self.snapshot))

    @cached_property
    def monsters(self) -> tuple[Monster, ...]:
        return tuple(map(Monster._make, _native.monsters(self.snapshot)))

    @cached_property
    def traps(self) -> tuple[Trap, ...]:
        records = _native.traps(self.snapshot)
        return tuple(Trap(square, TrapKind(kind), bool(seen)) for square, kind, seen in records)

    @cached_property
    def dungeon(self) -> Dungeon:
        branches, specials, leader, nemesis = _native.dungeon(self.snapshot)
        return Dungeon(
            tuple(map(Branch._make, branches)), MappingProxyType(dict(specials)), leader, nemesis
        )

    @cached_property
    def prompt(self) -> Prompt:
        status = status_of(self.snapshot)
        return Prompt(PromptKind(status.prompt), status.question)

    @property
    def message(self) -> str:
        """The game's latest line of messages."""
        return status_of(self.snapshot).message

    @property
    def outcome(self) -> Outcome:
        if outcome := _OUTCOMES[status_of(self.snapshot).outcome]:
            return outcome
        return outcome_after(self.cause)

    @property
    def cause(self) -> str | None:
        """Why the game stopped: the death in its log, or the panic, crash or hang."""
        if fault := status_of(self.snapshot).fault:
            return fault
        log = _native.file(self.snapshot, "xlogfile").decode("latin-1")
        return xlogfile.parse(log).get("death") or None
