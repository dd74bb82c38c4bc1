"""Declaring skills, finding them, and reading an intent."""

import dataclasses
import importlib
import inspect
import os
import pkgutil
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from savescum.errors import InputError
from savescum.fair import skills
from savescum.fair.interrupts import INTERRUPTS
from savescum.seeing import grid
from savescum.support.checks import read_bounded
from savescum.support.user_code import run_module

MOST_INTENT_CHARACTERS = 300
_MOST_FILE_BYTES = 2**20
_COMPASS = {"w": "h", "e": "l", "north": "k", "s": "j", "nw": "y", "ne": "u", "sw": "b", "se": "n"}
_COMPASS |= {"west": "h", "east": "l", "south": "j", "northwest": "y", "northeast": "u"}
_COMPASS |= {"southwest": "b", "southeast": "n"}

Action = Callable[..., str | None]


def _square(text: str) -> int:
    x, y = map(int, text.strip("()").split(","))
    if x > 78 or not 1 <= y <= 21:
        raise InputError(f"{x},{y} is off the map: X runs from 0 to 78, and Y from 1 to 21")
    return grid.square_at(x, y)


def _direction(text: str) -> str:
    return _COMPASS.get(text.lower(), text.lower())


_ARGUMENTS: dict[str, tuple[str, Callable[[str], object]]] = {
    "X,Y": (r"\(?\d{1,3} ?, ?\d{1,3}\)?", _square),
    "ITEM": (r"[a-zA-Z$#-]", str),
    "DIRECTION": (rf"(?i:[hjklyubn.<>]|{'|'.join(k for k in _COMPASS if len(k) > 1)})", _direction),
    "COUNT": (r"[1-9]\d{0,3}", int),
    "MOVES": (r"[hjklyubns][hjklyubns ]*", lambda text: text.replace(" ", "")),
    "TEXT": (r"[ -~]+", str),
}
LEGEND = (
    "X,Y is a column and a row of the screen. ITEM is an inventory letter. DIRECTION is h (west), "
    "j (south), k (north), l (east), y (northwest), u (northeast), b (southwest) or n (southeast). "
    "[ ] marks what may be left out. A ! after the name, as in `pray!`, overrules the guards."
)


@dataclasses.dataclass(frozen=True)
class Skill:
    name: str
    usage: str
    action: Action
    ignores: frozenset[str]
    pattern: re.Pattern[str]
    readers: tuple[Callable[[str], object], ...]

    def __call__(self, *arguments: Any) -> str | None:
        """So that one skill can use another."""
        return self.action(*arguments)

    def describe(self) -> str:
        summary = (inspect.getdoc(self.action) or "").partition("\n\n")[0]
        return f"{self.usage}: {' '.join(summary.split())}"


class Intent(NamedTuple):
    skill: Skill
    arguments: tuple[object, ...]
    insists: bool


def skill(usage: str, *, ignores: Iterable[str] = ()) -> Callable[[Action], Skill]:
    """Declare a skill, such as `@skill("shoot X,Y [ITEM]")`.

    The function is given the Player and then one value for each argument, None if it was left out.
    `ignores` names the interrupts that do not stop it.
    """
    if not isinstance(usage, str) or not re.match(r"[a-z][a-z_-]*( |$)", usage):
        raise InputError('a usage starts with a lower-case name, as in @skill("wave [COUNT]")')
    name, *words = usage.split()
    if unknown := set(ignores) - set(INTERRUPTS):
        raise InputError(f"{min(unknown)!r} is no interrupt: choose from {', '.join(INTERRUPTS)}")
    pattern, readers = "", []
    for word in words:
        if word.strip("[]") not in _ARGUMENTS:
            raise InputError(f"{word} is no kind of argument: choose from {' '.join(_ARGUMENTS)}")
        shape, reader = _ARGUMENTS[word.strip("[]")]
        pattern += f"(?: ({shape})){'?' if word.startswith('[') else ''}"
        readers.append(reader)

    def declare(action: Action) -> Skill:
        try:
            inspect.signature(action).bind(None, *words)
        except TypeError:
            raise InputError(f"`{usage}` needs a function of {len(words) + 1} arguments") from None
        return Skill(
            name, usage, action, frozenset(ignores), re.compile(pattern, re.ASCII), tuple(readers)
        )

    return declare


class Registry:
    """The skills of every module in this package, then the user's, which may replace them."""

    def __init__(self, files: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.skills: dict[str, Skill] = {}
        for module in pkgutil.iter_modules(skills.__path__, f"{skills.__name__}."):
            self.skills |= _skills_in(vars(importlib.import_module(module.name)))
        built_in = list(self.skills.values())
        for path in map(Path, [files] if isinstance(files, str | os.PathLike) else files):
            own = {k: s for k, s in _skills_in(_run(path)).items() if s not in built_in}
            if not own:
                raise InputError(f"{path}: defines no skill: mark a function with @skill")
            self.skills |= own

    def describe(self) -> str:
        return "\n".join([*(self.skills[name].describe() for name in sorted(self.skills)), LEGEND])

    def parse(self, intent: str) -> Intent:
        if not isinstance(intent, str) or len(intent) > MOST_INTENT_CHARACTERS:
            raise InputError(f"an intent is text of at most {MOST_INTENT_CHARACTERS} characters")
        if len(intent.strip().splitlines()) != 1:
            raise InputError("an intent is one line, such as `explore`")
        word, *rest = intent.replace("\ufeff", "").split() or [""]
        found = self.skills.get(word.lower().removesuffix("!"))
        if not found:
            raise InputError(f"no skill {word!r:.40}: choose from {', '.join(sorted(self.skills))}")
        if not (given := found.pattern.fullmatch("".join(f" {part}" for part in rest))):
            raise InputError(f"cannot read {intent.strip()!r:.60}: write `{found.usage}`")
        texts = zip(found.readers, given.groups(), strict=True)
        arguments = tuple(None if text is None else read(text) for read, text in texts)
        return Intent(found, arguments, word.endswith("!"))


def _skills_in(names: dict[str, Any]) -> dict[str, Skill]:
    return {value.name: value for value in names.values() if isinstance(value, Skill)}


def _run(path: Path) -> dict[str, Any]:
    try:
        source = read_bounded(path, _MOST_FILE_BYTES, "a file of skills")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return run_module(str(path), source)
