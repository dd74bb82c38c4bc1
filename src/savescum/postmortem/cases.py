"""Finds the games under a path, and reads each as a run and the intents behind its keys."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from savescum.errors import InputError
from savescum.harness.record.folder import Record, is_game, read_game
from savescum.harness.session import DO
from savescum.runs.run import Run
from savescum.support.checks import errors_in

_RUNS_OF_AN_EVALUATION = "runs"


class Order(NamedTuple):
    """An intent as it was recorded."""

    text: str
    keys: int  # how many it pressed


class Case(NamedTuple):
    run: Run
    orders: Mapping[int, Order]  # by the index of the first key


def is_collection(path: Path) -> bool:
    # Not Path.is_dir, which raises at a name that is too long.
    return os.path.isdir(path) and not is_game(path)  # noqa: PTH112


def games_under(folder: Path) -> list[Path]:
    """Its games' folders and run files, or those of its `runs` folder."""
    for place in (folder / _RUNS_OF_AN_EVALUATION, folder):
        if not is_collection(place):
            continue
        try:
            found = [it for it in place.iterdir() if it.suffix.lower() == ".json" or is_game(it)]
        except OSError as error:
            raise InputError(f"{place}: cannot be read: {error.strerror}") from None
        if found:
            return sorted(found, key=lambda path: (len(path.name), path.name))
    raise InputError(f"{folder} holds no game's folder and no run file")


def load_case(path: Path) -> Case:
    record = None
    if is_game(path):
        with errors_in(path):
            record = read_game(path)
    case = Case(record.run(), _orders(record)) if record else Case(Run.load(path), {})
    if case.run.game or (record and record.setup.binary):
        raise InputError(f"{path}: a post-mortem needs a game of nle's build, not of --binary")
    return case


def _orders(record: Record) -> dict[int, Order]:
    # A user's skill may have replaced any of ours, and a folder never chooses what code is run.
    if record.setup.skills:
        return {}
    orders, pressed = {}, 0
    for intent, outcome in record.steps:
        if intent["verb"] == DO and outcome["keys"] and not outcome.get("crashed"):
            orders[pressed] = Order(intent["text"], len(outcome["keys"]))
        pressed += len(outcome["keys"])
    return orders
