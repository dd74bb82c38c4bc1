"""Write a trail: JSON Lines, each an event that holds the hash of the one before."""

import json
import os
import time
from pathlib import Path
from typing import Any

from savescum.harness.record.events import Event
from savescum.harness.record.lines import NO_EVENT, is_sealed, seal, unended_line
from savescum.support.files import naming, read_tail

_encode = json.JSONEncoder(separators=(",", ":")).encode


class Trail:
    """Appends events. The caller holds the game's lock."""

    def __init__(self, path: Path, last: Event | None = None) -> None:
        self._path = path
        # Unbuffered, so that a line that could not be written does not come out later.
        self._stream = path.open("a+b", buffering=0)
        self.count: int = last["n"] + 1 if last else 0
        self.head: str = last["hash"] if last else NO_EVENT

    def mend_last_line(self) -> None:
        """Drop it if a kill tore it, or give it back the newline that an editor took."""
        self._stream.seek(0)
        data = self._stream.read()
        last = unended_line(data)
        if is_sealed(last):
            self._write(b"\n")
        else:
            self._stream.truncate(len(data) - len(last))

    def append(self, kind: str, **fields: Any) -> None:
        """Once this returns, the event survives a kill."""
        stamp = round(time.time(), 2)
        event = {"n": self.count, "kind": kind, **fields, "time": stamp, "prev": self.head}
        line, digest = seal(_encode(event)[:-1].encode())
        self._write(line + b"\n")
        self.count, self.head = self.count + 1, digest

    def sync(self) -> None:
        """Once this returns, all events survive a power cut."""
        with naming(self._path):
            os.fdatasync(self._stream.fileno())

    def close(self) -> None:
        self._stream.close()

    def _write(self, data: bytes) -> None:
        with naming(self._path):
            while data:
                data = data[self._stream.write(data) :]


def ends_with(path: Path, head: str) -> bool:
    ending = f'{head}"}}\n'.encode()
    with path.open("rb") as stream:
        return read_tail(stream, len(ending)) == ending
