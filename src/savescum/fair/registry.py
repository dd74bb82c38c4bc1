"""The skills that a pilot has, and the one place where an intent is read from text."""

import importlib
import os
import pkgutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from savescum.errors import InputError
from savescum.fair import skills
from savescum.fair.intents import LEGEND, Intent, Skill
from savescum.support.checks import read_bounded
from savescum.support.user_code import run_module

MOST_INTENT_CHARACTERS = 300
_MOST_FILE_BYTES = 2**20
# A user's skill of one of these names may be older than ours, and mean something else.
_NEWER = (
    "appraise", "buy", "cast", "chat", "engrave", "enter", "genocide", "invoke", "offer", "play",
    "review", "sacrifice", "uncurse", "kick", "gaze", "write", "enchant", "autopickup", "wrest",
    "carve", "ward",
)  # fmt: skip
_OURS = "savescum."


class Registry:
    """The skills of every module in skills/, then the user's, which may replace them."""

    def __init__(self, files: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.skills: dict[str, Skill[...]] = {}
        for module in pkgutil.iter_modules(skills.__path__, f"{skills.__name__}."):
            self.skills |= _skills_in(vars(importlib.import_module(module.name)))
        built_in = list(self.skills.values())
        self._qualified = {_OURS + name: each for name, each in self.skills.items()}
        for path in map(Path, [files] if isinstance(files, str | os.PathLike) else files):
            own = {k: s for k, s in _skills_in(_run(path)).items() if s not in built_in}
            if not own:
                raise InputError(f"{path}: defines no skill: mark a function with @skill")
            self.skills |= own

    def describe(self) -> str:
        return "\n".join([*(self.skills[name].describe() for name in sorted(self.skills)), LEGEND])

    def resolve(self, intent: str | Intent) -> Intent:
        if isinstance(intent, Intent) and self.skills.get(intent.skill.name) is intent.skill:
            return intent
        # A user's skill that replaces one of ours has a usage of its own.
        return self.parse(self.write(intent) if isinstance(intent, Intent) else intent)

    def write(self, intent: Intent) -> str:
        """One of the script's intents, as text that `parse` takes."""
        name = intent.skill.name
        is_hidden = name in _NEWER and self.skills[name] is not intent.skill
        return _OURS * is_hidden + str(intent)

    def parse(self, intent: str) -> Intent:
        if not isinstance(intent, str) or len(intent) > MOST_INTENT_CHARACTERS:
            raise InputError(f"an intent is text of at most {MOST_INTENT_CHARACTERS} characters")
        if len(intent.strip().splitlines()) != 1:
            raise InputError("an intent is one line, such as `explore`")
        word, *rest = intent.replace("\ufeff", "").split() or [""]
        name = word.lower().removesuffix("!")
        found = self.skills.get(name) or self._qualified.get(name)
        if not found:
            raise InputError(f"no skill {word!r:.40}: choose from {', '.join(sorted(self.skills))}")
        if (arguments := found.read_arguments(rest)) is None:
            raise InputError(f"cannot read {intent.strip()!r:.60}: write `{found.usage}`")
        return Intent(found, arguments, word.endswith("!"))


def _skills_in(names: dict[str, Any]) -> dict[str, Skill[...]]:
    return {value.name: value for value in names.values() if isinstance(value, Skill)}


def _run(path: Path) -> dict[str, Any]:
    try:
        source = read_bounded(path, _MOST_FILE_BYTES, "a file of skills")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return run_module(str(path), source)
