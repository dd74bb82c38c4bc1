"""The trail: JSON Lines, each an event that holds the hash of the one before.

A line ends in `,"hash":"..."}`, the SHA-256 of all its bytes before that. A last line that
has no newline and does not match its hash was cut short by a kill, and costs no earlier event.
"""

import hashlib
import json
import os
import time
from pathlib import Path
from types import NoneType
from typing import Any

from savescum.errors import InputError
from savescum.support.checks import check_format, read_bounded

FORMAT = 1
MOST_BYTES = 1 << 30
Event = dict[str, Any]

_NO_EVENT = "0" * 64
_SEAL_LENGTH = len(f',"hash":"{_NO_EVENT}"}}')
_encode = json.JSONEncoder(separators=(",", ":")).encode
_CHAIN = {"n": int, "time": float, "prev": str, "hash": str}
_VIEW = {"rows": dict, "seen": str}
_FIELDS: dict[str, dict[str, type]] = {
    "start": _CHAIN | _VIEW | {"setup": dict, "commitment": str},
    "intent": _CHAIN | {"verb": str, "text": str},
    "keys": _CHAIN | _VIEW | {"keys": str, "report": str, "turn": int, "depth": int},
    "lost": _CHAIN,
    "end": _CHAIN | {"result": dict, "seed": int, "salt": str},
}
_RESULT: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("depth", "experience", "score", "turns"), (int,)),
    **dict.fromkeys(("death", "stopped"), (str, NoneType)),
    "ascended": (bool,),
    "progress": (float,),
}
_MAY_FOLLOW = {
    None: ("start",),
    "intent": ("keys", "lost"),
    "end": (),
} | dict.fromkeys(("start", "keys", "lost"), ("intent", "end"))


class BrokenTrailError(InputError):
    """The record is not as it was written. The message names the first event at fault."""


class Trail:
    """Appends events. The caller holds the game's lock."""

    def __init__(self, path: Path, last: Event | None = None) -> None:
        self._stream = path.open("a+b")
        self.count: int = last["n"] + 1 if last else 0
        self.head: str = last["hash"] if last else _NO_EVENT

    def mend_last_line(self) -> None:
        """Drop it if a kill tore it, or give it back the newline that an editor took."""
        self._stream.seek(0)
        data = self._stream.read()
        last = _unended_line(data)
        if _is_sealed(last):
            self._stream.write(b"\n")
            self._stream.flush()
        else:
            self._stream.truncate(len(data) - len(last))

    def append(self, kind: str, **fields: Any) -> None:
        """Once this returns, the event survives a kill."""
        stamp = round(time.time(), 2)
        event = {"n": self.count, "kind": kind, **fields, "time": stamp, "prev": self.head}
        body = _encode(event)[:-1].encode()
        digest = hashlib.sha256(body).hexdigest()
        self._stream.write(b'%s,"hash":"%s"}\n' % (body, digest.encode()))
        self._stream.flush()
        self.count, self.head = self.count + 1, digest

    def sync(self) -> None:
        """Once this returns, all events survive a power cut."""
        os.fdatasync(self._stream.fileno())

    def close(self) -> None:
        self._stream.close()


def ends_with(path: Path, head: str) -> bool:
    ending = f'{head}"}}\n'.encode()
    with path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - len(ending)))
        return stream.read() == ending


def read_trail(path: Path) -> list[Event]:
    """Every whole event, with the chain checked. There is at least the start."""
    data = read_bounded(path, MOST_BYTES, "a trail")
    lines = _clean(data.splitlines())
    if _clean([last := _unended_line(data)]) and not _is_sealed(last):
        lines.pop()
    if not lines:
        raise BrokenTrailError("event 0 was dropped: the trail is empty")
    events: list[Event] = []
    for number, line in enumerate(lines):
        if not _is_sealed(line):
            raise BrokenTrailError(f"event {number} was edited: it does not match its hash")
        if (event := parse_event(line)) is None:
            raise BrokenTrailError(f"event {number} was edited: it lacks the fields of its kind")
        if event["n"] != number:
            raise BrokenTrailError(_misplaced(number, event["n"], lines))
        if event["prev"] != (events[-1]["hash"] if events else _NO_EVENT):
            raise BrokenTrailError(
                f"event {max(0, number - 1)} was edited or replaced: "
                f"event {number} is chained to another"
            )
        if event["kind"] not in _MAY_FOLLOW[events[-1]["kind"] if events else None]:
            raise BrokenTrailError(f"event {number} is out of place: no {event['kind']} is due")
        events.append(event)
    return events


def parse_event(line: bytes) -> Event | None:
    """None unless it has the fields of its kind. Its hash is not checked."""
    try:
        event: Event = json.loads(line)
        fields = _FIELDS[event["kind"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if event["kind"] == "start":
        check_format(event.get("format"), FORMAT)
    if not all(type(event.get(name)) is kind for name, kind in fields.items()):
        return None
    return event if _has_sound_values(event) else None


def _has_sound_values(event: Event) -> bool:
    if event["kind"] == "end":
        result = event["result"]
        return all(type(result.get(name, ...)) in kinds for name, kinds in _RESULT.items())
    if event["kind"] == "keys" and max(event["keys"], default="") > "\xff":
        return False
    return type(event.get("tokens", 0)) is int


class Follower:
    """Reads a trail as it grows, for those who only look on."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def fresh_events(self) -> list[Event]:
        with self._path.open("rb") as stream:
            stream.seek(self._offset)
            data = stream.read(MOST_BYTES)
        if not _is_sealed(last := _unended_line(data)):
            data = data[: len(data) - len(last)]
        self._offset += len(data)
        return [event for line in _clean(data.splitlines()) if (event := parse_event(line))]


def _clean(lines: list[bytes]) -> list[bytes]:
    """What git or an editor may add on the way changes no event."""
    return [bare for line in lines if (bare := line.removeprefix(b"\xef\xbb\xbf").strip())]


def _unended_line(data: bytes) -> bytes:
    return data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]


def _is_sealed(line: bytes) -> bool:
    bare = b"".join(_clean([line]))
    digest = hashlib.sha256(bare[:-_SEAL_LENGTH]).hexdigest()
    return bare.endswith(b',"hash":"%s"}' % digest.encode())


def _misplaced(due: int, found: int, lines: list[bytes]) -> str:
    if found < due:
        return f"event {found} is repeated: it stands again before event {due}"
    if any(event["n"] == due for event in filter(None, map(parse_event, lines[due:]))):
        return f"event {due} was reordered: event {found} stands in its place"
    if found == due + 1:
        return f"event {due} was dropped"
    return f"events {due} to {found - 1} were dropped"
