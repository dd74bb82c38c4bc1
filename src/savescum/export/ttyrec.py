"""The classic ttyrec, which `ttyplay` plays: the terminal's bytes and their times."""

import struct
from pathlib import Path

from savescum.export.job import Job
from savescum.runs.check import Verdict

_HEADER = struct.Struct("<iii")
# Bytes above ASCII come from names that were typed, and a terminal would obey some as controls.
_ONLY_ASCII = bytes(range(128)) + b"?" * 128


def write(job: Job, scratch: Path, target: Path) -> Verdict:
    recording = job.record(scratch, terminal=True, observations={})
    with target.open("xb") as stream:
        for frame in job.frames(recording):
            if frame.output:
                stream.write(_HEADER.pack(frame.seconds, frame.microseconds, len(frame.output)))
                stream.write(frame.output.translate(_ONLY_ASCII))
    return recording.verdict
