"""The ids. MiniHack's are listed apart, so that they are known without importing it."""

import importlib
import json
from importlib import resources
from typing import Any

import gymnasium

_NLE_TASKS = (
    "NetHack", "NetHackScore", "NetHackStaircase", "NetHackStaircasePet", "NetHackOracle",
    "NetHackGold", "NetHackEat", "NetHackScout", "NetHackChallenge",
)  # fmt: skip
_MINIHACK_IDS = json.loads(resources.files(__package__).joinpath("minihack_ids.json").read_bytes())

# The name of each task's class, and the module that has it.
TASKS: dict[str, str] = {
    **dict.fromkeys(_NLE_TASKS, "savescum.env.tasks"),
    **dict.fromkeys(_MINIHACK_IDS, "savescum.env.minihack_tasks"),
}


class _SyncUnlessAsked(dict[str, Any]):
    """`make_vec` with no mode picks a vector entry point if there is one, and that takes no
    `wrappers`. It looks for a mode here first (registration.py: make_vec)."""

    def pop(self, name: str, /, *given: Any) -> Any:
        value = super().pop(name, *given)
        return "sync" if name == "vectorization_mode" and value is None else value


def task_named(name: str) -> Any:
    return getattr(importlib.import_module(TASKS[name]), name)


def register_all() -> None:
    for name, module in TASKS.items():
        gymnasium.register(
            f"savescum/{name}-v0" if name in _NLE_TASKS else f"savescum/{name}",
            entry_point=f"{module}:{name}",
            vector_entry_point=f"savescum.env.vector:{name}",
            kwargs=_SyncUnlessAsked(),
            # With no wrapper in front, `env.snapshot()` reaches the environment.
            order_enforce=False,
            disable_env_checker=True,
        )
