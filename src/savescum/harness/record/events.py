"""The events of a trail, and the fields that each kind must have. Any may have more."""

import json
from typing import Annotated, Any

from msgspec import Meta, defstruct

from savescum.errors import InputError
from savescum.support.checks import as_type, check_format

FORMAT = 1
Event = dict[str, Any]

_Keys = Annotated[str, Meta(pattern=r"\A[\x00-\xff]*\Z")]
_RESULT: dict[str, Any] = {
    **dict.fromkeys(("depth", "experience", "score", "turns"), int),
    **dict.fromkeys(("death", "stopped"), str | None),
    "ascended": bool,
    "progress": float,
}
_CHAIN = {"n": int, "time": float, "prev": str, "hash": str}
_VIEW = {"rows": dict, "seen": str}
_TOKENS = [("tokens", int, 0)]
_FIELDS: dict[str, dict[str, Any]] = {
    "start": {**_VIEW, "setup": dict, "commitment": str},
    "intent": {"verb": str, "text": str},
    "keys": {**_VIEW, "keys": _Keys, "report": str, "turn": int, "depth": int},
    "lost": {},
    "end": {
        "result": defstruct("result", [*_RESULT.items(), ("places", tuple[str, ...], ())]),
        "seed": int,
        "salt": str,
    },
}
_KINDS = {
    kind: defstruct(kind, [*_CHAIN.items(), *fields.items(), *_TOKENS * (kind != "end")])
    for kind, fields in _FIELDS.items()
}


def parse_event(line: bytes) -> Event | None:
    """None unless it has the fields of its kind. Its hash is not checked."""
    try:
        event: Event = json.loads(line)
        kind = _KINDS[event["kind"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if event["kind"] == "start":
        check_format(event.get("format"), FORMAT)
    try:
        as_type(event, kind)
    except InputError:
        return None
    # msgspec takes an integer for a float, but savescum never writes one.
    floats = event["time"], event["result"]["progress"] if event["kind"] == "end" else 0.0
    return event if all(isinstance(number, float) for number in floats) else None
