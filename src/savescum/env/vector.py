"""The vector entry point of every id, which is the attribute of that task's name."""

import functools
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gymnasium.vector import AutoresetMode, VectorEnv

from savescum.env import registry
from savescum.env.batched import Batched
from savescum.env.one_by_one import OneByOne
from savescum.errors import InputError
from savescum.support.checks import check_integer

MOST_GAMES = 4096
_MOST_THREADS = 1024


def __getattr__(name: str) -> Callable[..., VectorEnv[Any, Any, Any]]:
    if name not in registry.TASKS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return functools.partial(_make, name)


def _make(
    name: str,
    *,
    num_envs: int,
    threads: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    copy: bool = True,
    max_episode_steps: int | None = None,
    **arguments: Any,
) -> VectorEnv[Any, Any, Any]:
    count = check_integer("num_envs", num_envs, 1, MOST_GAMES)
    threads = min(check_integer("threads", threads, 1, _MOST_THREADS), count)
    if max_episode_steps is not None:
        max_episode_steps = check_integer("max_episode_steps", max_episode_steps, 1, 2**63)
    modes = {spelling: mode for mode in AutoresetMode for spelling in (mode, mode.value)}
    if not isinstance(autoreset_mode, AutoresetMode | str) or autoreset_mode not in modes:
        names = ", ".join(mode.value for mode in AutoresetMode)
        raise InputError(f"unknown autoreset_mode {autoreset_mode!r:.40}: use {names}")
    task = registry.task_named(name)
    envs = [task(**each) for each in _arguments_of_each(task, count, arguments)]
    if envs[0]._suits_a_batch():
        return Batched(envs, modes[autoreset_mode], max_episode_steps, threads, copy=copy)
    return OneByOne(envs, modes[autoreset_mode], max_episode_steps, copy=copy)


def _arguments_of_each(task: Any, count: int, arguments: dict[str, Any]) -> list[dict[str, Any]]:
    each = [task._unshared(arguments) for _ in range(count)]
    if arguments.get("save_ttyrec_every"):
        # nle names a recording by process and episode alone, so each game needs its own folder.
        folder = Path(arguments.get("savedir") or _new_savedir())
        for index, own in enumerate(each):
            own["savedir"] = os.fspath(folder / str(index))
    return each


def _new_savedir() -> str:
    """Where nle would put one (base.py: NLE.__init__)."""
    Path("nle_data").mkdir(exist_ok=True)
    return tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S_"), dir="nle_data")
