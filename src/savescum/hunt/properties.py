"""The user's own properties: functions of a State, named `always_...` or `sometimes_...`."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, Self

from savescum.engine.views import State
from savescum.errors import InputError
from savescum.support.checks import read_bounded
from savescum.support.user_code import describe_error, run_module

_MOST_BYTES = 2**20
_ALWAYS, _SOMETIMES = "always_", "sometimes_"


class Properties(NamedTuple):
    """Held as source, since workers on a cluster share no disk."""

    path: str = ""
    source: bytes = b""

    @classmethod
    def load(cls, path: str | None) -> Self:
        if path is None:
            return cls()
        try:
            properties = cls(path, read_bounded(Path(path), _MOST_BYTES, "a file of properties"))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if not properties.always and not properties.sometimes:
            raise InputError(f"{path}: no function is named {_ALWAYS}... or {_SOMETIMES}...")
        for name in properties.always + properties.sometimes:
            function = _functions(properties)[name]
            # What these return is always true, so they could never fail.
            if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
                raise InputError(f"{path}: {name:.60} must be a plain function: no async or yield")
        return properties

    @property
    def always(self) -> tuple[str, ...]:
        return _names(self, _ALWAYS)

    @property
    def sometimes(self) -> tuple[str, ...]:
        return _names(self, _SOMETIMES)

    def broken(self, state: State) -> list[str]:
        """One that returns nothing has passed, so that it may be written with `assert`."""
        return [name for name in self.always if self._answer(name, state) is False]

    def met(self, state: State, among: Iterable[str]) -> list[str]:
        return [name for name in among if self._answer(name, state)]

    def _answer(self, name: str, state: State) -> bool | None:
        try:
            answer = _functions(self)[name](state)
            return None if answer is None else bool(answer)
        except AssertionError:
            return False
        except (Exception, SystemExit) as error:
            raise InputError(describe_error(self.path, error)) from None


@functools.cache
def _functions(properties: Properties) -> dict[str, Callable[[State], object]]:
    module = run_module(properties.path, properties.source) if properties.source else {}
    return {name: value for name, value in module.items() if callable(value)}


@functools.cache
def _names(properties: Properties, prefix: str) -> tuple[str, ...]:
    return tuple(name for name in _functions(properties) if name.startswith(prefix))
