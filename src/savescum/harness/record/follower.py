"""Read a trail as it grows, for those who only look on."""

from pathlib import Path

from savescum.harness.record.events import Event, parse_event
from savescum.harness.record.lines import MOST_BYTES, lines_of, without_torn_line


class Follower:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def fresh_events(self) -> list[Event]:
        with self._path.open("rb") as stream:
            stream.seek(self._offset)
            data = without_torn_line(stream.read(MOST_BYTES))
        self._offset += len(data)
        return [event for line in lines_of(data) if (event := parse_event(line))]
