"""Games as training data: one JSON line for each decision of a model that may be learnt from."""

from collections.abc import Collection, Iterator
from typing import Any

from savescum.harness.record.folder import Record, Setup
from savescum.harness.record.recorder import LOOK
from savescum.seeing.terminal import ROWS

FORMAT = 1


def objection(setup: Setup, allowed_models: Collection[str]) -> str | None:
    """Why a game may not be exported. The user says whose output may be trained on."""
    if setup.purpose != "training":
        return f"its purpose is {setup.purpose}"
    if setup.model.casefold() not in {name.strip().casefold() for name in allowed_models}:
        return f"its model, {setup.model}, is not allowed"
    return None


def decisions(record: Record) -> Iterator[dict[str, Any]]:
    """Leaves out what was refused, what crashed, and what a fallback chose in the model's place."""
    start = record.events[0]
    rows, turn, depth = dict(start["rows"]), 1, 1
    for intent, outcome in record.steps:
        failed = outcome.get("refused") or outcome.get("crashed")
        if intent["verb"] != LOOK and not intent.get("fallback") and not failed:
            yield {
                "format": FORMAT,
                "game": start["hash"][:16],
                "model": record.setup.model,
                "character": record.setup.character,
                "event": intent["n"],
                "turn": turn,
                "depth": depth,
                "screen": [rows.get(str(row), "") for row in range(ROWS)],
                "observation": intent.get("observation"),
                "reply": intent.get("reply"),
                "verb": intent["verb"],
                "intent": intent["text"],
                "keys": outcome["keys"],
                "report": outcome["report"],
                "result": record.result,
            }
        rows |= outcome["rows"]
        turn, depth = outcome["turn"], outcome["depth"]
