"""The classic ttyrec, which `ttyplay` plays: the terminal's bytes and their times."""

import struct
from pathlib import Path

from savescum.export.recording import record
from savescum.runs.check import Verdict
from savescum.runs.run import Run

_HEADER = struct.Struct("<iii")
# Bytes above ASCII come from names that were typed, and a terminal would obey some as controls.
_ONLY_ASCII = bytes(range(128)) + b"?" * 128


def write(run: Run, scratch: Path, target: Path) -> Verdict:
    recording = record(run, scratch, terminal=True, observations={})
    with target.open("xb") as stream:
        for frame in recording.frames():
            if frame.output:
                stream.write(_HEADER.pack(frame.seconds, frame.microseconds, len(frame.output)))
                stream.write(frame.output.translate(_ONLY_ASCII))
    return recording.verdict
