"""NetHack 3.6.7 with save and restore. See docs/python-api.md."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from savescum.engine.game import Game
    from savescum.engine.machine import Snapshot
    from savescum.engine.views import Outcome
    from savescum.errors import InputError, SavescumError
    from savescum.runs.run import Run

__all__ = ["Game", "InputError", "Outcome", "Run", "SavescumError", "Snapshot"]

# Imported on first use, so that `verify` never loads the engine that it checks.
_HOMES = {
    "Game": "engine.game",
    "InputError": "errors",
    "Outcome": "engine.views",
    "Run": "runs.run",
    "SavescumError": "errors",
    "Snapshot": "engine.machine",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'savescum' has no attribute {name!r}")
    return getattr(importlib.import_module(f"savescum.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
