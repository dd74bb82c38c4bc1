"""What a check can ask about. The player never sees these: most are hidden state."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from savescum.engine.views import State
from savescum.engine.views.hero import Trouble
from savescum.engine.views.items import READY, WIELDED
from savescum.engine.views.level import Terrain
from savescum.engine.views.monsters import Monster
from savescum.engine.views.squares import COLUMNS, distance
from savescum.errors import InputError

BEFORE = "before"


class Evidence(NamedTuple):
    """A game before or after a step, with what the player made of it."""

    state: State
    observation: str
    cause: str = ""
    reason: str = ""
    messages: str = ""
    turns: int = 0


def _names(things: Iterable[Any]) -> str:
    return ", ".join(sorted(thing.name for thing in things))


def _enemies(evidence: Evidence) -> list[Monster]:
    return [monster for monster in evidence.state.monsters if not monster.peaceful]


def _count(evidence: Evidence, *terrains: Terrain) -> int:
    return sum(map(evidence.state.level.terrain.count, terrains))


def _position(evidence: Evidence) -> str:
    x, y = evidence.state.hero.position
    return f"{x - 1},{y + 1}"


_NUMBERS: dict[str, Callable[[Evidence], int]] = {
    "turns": lambda m: m.turns,
    "hp": lambda m: m.state.hero.hit_points,
    "wounds": lambda m: m.state.hero.max_hit_points - m.state.hero.hit_points,
    "depth": lambda m: m.state.hero.depth,
    "experience": lambda m: m.state.hero.experience,
    "ac": lambda m: m.state.hero.armor_class,
    "nutrition": lambda m: m.state.hero.nutrition,
    "luck": lambda m: m.state.hero.luck,
    "gold": lambda m: sum(i.quantity for i in m.state.inventory if i.name == "gold piece"),
    "distance": lambda m: min(
        (distance(m.state.hero.square, enemy.square) for enemy in _enemies(m)), default=COLUMNS
    ),
    "traps": lambda m: len(m.state.traps),
    "doors": lambda m: _count(m, Terrain.CLOSED_DOOR, Terrain.LOCKED_DOOR),
    "secrets": lambda m: _count(m, Terrain.SECRET_DOOR, Terrain.SECRET_CORRIDOR),
}
_TEXTS: dict[str, Callable[[Evidence], str]] = {
    "cause": lambda m: m.cause,
    "reason": lambda m: m.reason,
    "messages": lambda m: m.messages,
    "observation": lambda m: m.observation,
    "outcome": lambda m: m.state.outcome.value,
    "position": _position,
    "troubles": lambda m: ", ".join(
        trouble.name.lower() for trouble in Trouble if m.state.hero.troubles & trouble
    ),
    "pack": lambda m: _names(m.state.inventory),
    "wielded": lambda m: _names(i for i in m.state.inventory if i.worn & WIELDED),
    "worn": lambda m: _names(i for i in m.state.inventory if i.worn & ~(WIELDED | READY)),
    "underfoot": lambda m: _names(
        item for item in m.state.floor_items if item.square == m.state.hero.square
    ),
    "enemies": lambda m: _names(_enemies(m)),
    "friends": lambda m: _names(monster for monster in m.state.monsters if monster.peaceful),
}
_EQUALITY = {"=": operator.eq, "!=": operator.ne}
_FOR_NUMBERS = _EQUALITY | {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FOR_TEXTS = _EQUALITY | {"has": operator.contains, "lacks": lambda text, part: part not in text}
_CHECK = re.compile(r"([a-z]+) ?([<>!=]+|(?<= )[a-z]+\b) ?(.+)")


class Check(NamedTuple):
    """Such as `hp > before` or `pack has dagger`. Letter case does not count."""

    fact: str
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: object) -> Self:
        found = isinstance(text, str) and _CHECK.fullmatch(" ".join(text.lower().split()))
        if not found:
            raise InputError(f"a check is text such as `hp > 5`, not {text!r:.60}")
        fact, comparison, value = found.groups()
        if fact not in _NUMBERS | _TEXTS:
            raise InputError(f"no fact {fact!r:.40}: choose from {', '.join(_NUMBERS | _TEXTS)}")
        known = _FOR_NUMBERS if fact in _NUMBERS else _FOR_TEXTS
        if comparison not in known:
            raise InputError(f"{fact} takes one of {' '.join(known)}, not {comparison!r:.40}")
        if fact in _NUMBERS and not re.fullmatch(rf"[-+]?[0-9]{{1,9}}|{BEFORE}", value):
            raise InputError(f"{fact} needs a whole number or `{BEFORE}`, not {value!r:.40}")
        return cls(fact, comparison, value)

    def __str__(self) -> str:
        return " ".join(self)

    def failure(self, before: Evidence, after: Evidence) -> str | None:
        found, earlier = self._read(after), self._read(before)
        wanted = earlier if self.value == BEFORE else type(found)(self.value)
        if (_FOR_NUMBERS | _FOR_TEXTS)[self.comparison](found, wanted):
            return None
        history = f", and was {earlier!r:.200}" if self.value == BEFORE else ""
        return f"expected {self}, but it is {found!r:.200}{history}"

    def _read(self, evidence: Evidence) -> Any:
        if self.fact in _NUMBERS:
            return _NUMBERS[self.fact](evidence)
        return " ".join(_TEXTS[self.fact](evidence).lower().split())
