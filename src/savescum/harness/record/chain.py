"""Read a whole trail, and name the first event at which its chain is broken."""

from pathlib import Path

from savescum.errors import InputError
from savescum.harness.record.events import Event, parse_event
from savescum.harness.record.lines import (
    MOST_BYTES,
    NO_EVENT,
    is_sealed,
    lines_of,
    without_torn_line,
)
from savescum.support.checks import read_bounded

_MAY_FOLLOW = {
    None: ("start",),
    "intent": ("keys", "lost"),
    "end": (),
} | dict.fromkeys(("start", "keys", "lost"), ("intent", "end"))


class BrokenTrailError(InputError):
    """The record is not as it was written. The message names the first event at fault."""


def read_trail(path: Path) -> list[Event]:
    """Every whole event, with the chain checked. There is at least the start."""
    lines = lines_of(without_torn_line(read_bounded(path, MOST_BYTES, "a trail")))
    if not lines:
        raise BrokenTrailError("event 0 was dropped: the trail is empty")
    events: list[Event] = []
    for number, line in enumerate(lines):
        if not is_sealed(line):
            raise BrokenTrailError(f"event {number} was edited: it does not match its hash")
        if (event := parse_event(line)) is None:
            raise BrokenTrailError(f"event {number} was edited: it lacks the fields of its kind")
        if event["n"] != number:
            raise BrokenTrailError(_misplaced(number, event["n"], lines))
        if event["prev"] != (events[-1]["hash"] if events else NO_EVENT):
            raise BrokenTrailError(
                f"event {max(0, number - 1)} was edited or replaced: "
                f"event {number} is chained to another"
            )
        if event["kind"] not in _MAY_FOLLOW[events[-1]["kind"] if events else None]:
            raise BrokenTrailError(f"event {number} is out of place: no {event['kind']} is due")
        events.append(event)
    return events


def _misplaced(due: int, found: int, lines: list[bytes]) -> str:
    if found < due:
        return f"event {found} is repeated: it stands again before event {due}"
    if any(event["n"] == due for event in filter(None, map(parse_event, lines[due:]))):
        return f"event {due} was reordered: event {found} stands in its place"
    if found == due + 1:
        return f"event {due} was dropped"
    return f"events {due} to {found - 1} were dropped"
