"""Skills as they are declared, and intents: a skill with its arguments."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec

from savescum.errors import InputError
from savescum.fair.interrupts import INTERRUPTS
from savescum.fair.player import Player
from savescum.seeing import grid

LEGEND = (
    "X,Y is a column and a row of the screen. ITEM is an inventory letter. DIRECTION is h (west), "
    "j (south), k (north), l (east), y (northwest), u (northeast), b (southwest) or n (southeast). "
    "[ ] marks what may be left out. A ! after the name, as in `pray!`, overrules the guards."
)
_COMPASS = {"west": "h", "east": "l", "north": "k", "south": "j"}
_COMPASS |= {"northwest": "y", "northeast": "u", "southwest": "b", "southeast": "n"}
_COMPASS |= {"nw": "y", "ne": "u", "sw": "b", "se": "n"}

_Arguments = ParamSpec("_Arguments")


class _Kind(NamedTuple):
    """How an argument is written."""

    shape: str
    read: Callable[[str], object] = str
    write: Callable[[Any], str] = str


def _square(text: str) -> int:
    x, y = map(int, text.strip("()").split(","))
    if x > 78 or not 1 <= y <= 21:
        raise InputError(f"{x},{y} is off the map: X runs from 0 to 78, and Y from 1 to 21")
    return grid.square_at(x, y)


def _direction(text: str) -> str:
    return _COMPASS.get(text.lower(), text.lower())


_KINDS = {
    "X,Y": _Kind(r"\(?\d{1,3} ?, ?\d{1,3}\)?", _square, grid.label),
    "ITEM": _Kind(r"[a-zA-Z$#-]"),
    "DIRECTION": _Kind(rf"(?i:[hjklyubn.<>]|{'|'.join(_COMPASS)})", _direction),
    "COUNT": _Kind(r"[1-9]\d{0,3}", int),
    "MOVES": _Kind(r"[hjklyubns][hjklyubns ]*", lambda text: text.replace(" ", "")),
    "TEXT": _Kind(r"[ -~]+"),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Skill(Generic[_Arguments]):
    name: str
    usage: str
    action: Callable[Concatenate[Player, _Arguments], str | None]
    ignores: frozenset[str]
    pattern: re.Pattern[str]
    kinds: tuple[_Kind, ...]

    def __call__(
        self, player: Player, /, *arguments: _Arguments.args, **named: _Arguments.kwargs
    ) -> str | None:
        """So that one skill can use another."""
        return self.action(player, *arguments, **named)

    def intent(self, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> "Intent":
        """The intent to use this skill, with the arguments of its function after the player."""
        given: list[object] = [*arguments, *[None] * (len(self.kinds) - len(arguments))]
        for name, value in named.items():
            given[list(inspect.signature(self.action).parameters).index(name) - 1] = value
        return Intent(self, tuple(given))

    def read_arguments(self, words: list[str]) -> tuple[object, ...] | None:
        if not (given := self.pattern.fullmatch("".join(f" {word}" for word in words))):
            return None
        texts = zip(self.kinds, given.groups(), strict=True)
        return tuple(None if text is None else kind.read(text) for kind, text in texts)

    def describe(self) -> str:
        summary = (inspect.getdoc(self.action) or "").partition("\n\n")[0]
        return f"{self.usage}: {' '.join(summary.split())}"


class Intent(NamedTuple):
    skill: Skill[...]
    arguments: tuple[object, ...]  # None for one that is left out
    insists: bool = False

    def __str__(self) -> str:
        """As a person would type it."""
        given = zip(self.skill.kinds, self.arguments, strict=True)
        words = (kind.write(value) for kind, value in given if value is not None)
        return " ".join([self.skill.name + "!" * self.insists, *words])

    def insisting(self, insists: bool = True) -> "Intent":
        return self._replace(insists=insists)

    def as_errand(self, square: int) -> str:
        """What makes it the same again. A step is that only from the same square."""
        return f"{self} from {square}" if self.skill.name == "move" else str(self)

    def because(self, reason: str) -> "Decision":
        return Decision(self, reason)


class Decision(NamedTuple):
    intent: Intent
    reason: str


def skill(
    usage: str, *, ignores: Iterable[str] = ()
) -> Callable[[Callable[Concatenate[Player, _Arguments], str | None]], Skill[_Arguments]]:
    """Declare a skill, such as `@skill("shoot X,Y [ITEM]")`.

    The function is given the Player and then one value for each argument, None if it was left out.
    `ignores` names the interrupts that do not stop it.
    """
    if not isinstance(usage, str) or not re.match(r"[a-z][a-z_-]*( |$)", usage):
        raise InputError('a usage starts with a lower-case name, as in @skill("wave [COUNT]")')
    name, *words = usage.split()
    if unknown := set(ignores) - set(INTERRUPTS):
        raise InputError(f"{min(unknown)!r} is no interrupt: choose from {', '.join(INTERRUPTS)}")
    pattern, kinds = "", []
    for word in words:
        if not (kind := _KINDS.get(word.strip("[]"))):
            raise InputError(f"{word} is no kind of argument: choose from {' '.join(_KINDS)}")
        pattern += f"(?: ({kind.shape})){'?' if word.startswith('[') else ''}"
        kinds.append(kind)

    def declare(action: Callable[Concatenate[Player, _Arguments], str | None]) -> Skill[_Arguments]:
        try:
            inspect.signature(action).bind(None, *words)
        except TypeError:
            raise InputError(f"`{usage}` needs a function of {len(words) + 1} arguments") from None
        return Skill(
            name, usage, action, frozenset(ignores), re.compile(pattern, re.ASCII), tuple(kinds)
        )

    return declare
