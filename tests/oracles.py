"""What the tests of traces and odds share."""

import json

from savescum.hunt.trace.writer import write_trace

HEADER = {"format": 1, "kind": "trace"}


def steps_of(run, *, whole=True):
    lines = []
    write_trace(run, lines.append, whole=whole)
    return [json.loads(line) for line in lines[1:]]


def save_trace(path, steps):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in (HEADER, *steps)))
    return path
