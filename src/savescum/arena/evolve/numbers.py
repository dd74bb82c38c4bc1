"""The numbers that a bot declares in TUNABLES, and their values in its settings.json."""

import dataclasses
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from savescum.arena.bots import Bot, BotFile
from savescum.errors import InputError
from savescum.fair.scripted import Tunable
from savescum.support import children

SETTINGS = "settings.json"
_MOST_NUMBERS = 200
_LARGEST = 1e15
_SECONDS_TO_IMPORT = 120
# For the bot's own interpreter, which may lack savescum.
_READER = """
import json, os, sys
sys.path.insert(0, os.getcwd())
import bot
with open(sys.argv[1], "w") as file:
    json.dump(getattr(bot, "TUNABLES", None), file, default=float)
os._exit(0)
"""


def read_declaration(bot: Bot) -> tuple[Tunable, ...] | str:
    """A task, since it imports the bot. Gives the numbers, or why there are none."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        folder, answer = Path(scratch, "bot"), Path(scratch, "answer")
        bot.unpack(folder)
        command = [bot.python or sys.executable, "-c", _READER, str(answer)]
        with children.start(command, cwd=folder, stdout=output, stderr=output) as process:
            try:
                status = process.wait(_SECONDS_TO_IMPORT)
            except subprocess.TimeoutExpired:
                children.kill(process)
                return f"its import took over {_SECONDS_TO_IMPORT} s"
        if status or not answer.exists():
            return f"its TUNABLES cannot be read: {children.cause_of_death(status, output):.200}"
        try:
            return _checked(json.loads(answer.read_bytes()))
        except InputError as error:
            return str(error)


def _checked(declared: Any) -> tuple[Tunable, ...]:
    if declared is None:
        raise InputError("its bot.py declares no TUNABLES")
    if not isinstance(declared, list) or not 0 < len(declared) <= _MOST_NUMBERS:
        raise InputError(f"its TUNABLES must list from 1 to {_MOST_NUMBERS} numbers")
    for entry in declared:
        match entry:
            case [str(), default, lowest, highest] if (
                all(map(_is_number, entry[1:]))
                and lowest <= default <= highest
                and lowest < highest
            ):
                pass
            case _:
                raise InputError(
                    f"each of its TUNABLES is (name, default, lowest, highest), not {entry!r:.80}"
                )
    if len({entry[0] for entry in declared}) < len(declared):
        raise InputError("its TUNABLES name a number twice")
    return tuple(Tunable(*entry) for entry in declared)


def settings_of(bot: Bot) -> dict[str, Any]:
    content = next((each.content for each in bot.files if each.path == SETTINGS), b"")
    try:
        settings = json.loads(content.strip() or b"{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"its {SETTINGS} is not JSON: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"its {SETTINGS} must hold an object")
    return settings


def numbers_of(bot: Bot) -> dict[str, float]:
    """Empty for a bot whose settings.json is something else."""
    try:
        return {name: value for name, value in settings_of(bot).items() if _is_number(value)}
    except InputError:
        return {}


def with_numbers(bot: Bot, numbers: dict[str, float]) -> Bot:
    text = json.dumps(settings_of(bot) | numbers, indent=2, sort_keys=True) + "\n"
    files = (*without_settings(bot).files, BotFile(SETTINGS, text.encode(), False))
    return dataclasses.replace(bot, files=tuple(sorted(files)))


def without_settings(bot: Bot) -> Bot:
    return dataclasses.replace(bot, files=tuple(f for f in bot.files if f.path != SETTINGS))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST and math.isfinite(value)
