"""One moment of a game, and the trail that led to it. Neither ever changes."""

import array
import dataclasses
from typing import NamedTuple

from savescum.binary.protocol import News, Stage
from savescum.runs.run import Run
from savescum.seeing.terminal import COLUMNS, Screen


class Start(NamedTuple):
    run: Run  # with no keys
    spoils_freed: bool  # freed memory is overwritten, so that any use of it shows


@dataclasses.dataclass(slots=True, weakref_slot=True, eq=False, repr=False)
class Trail:
    earlier: "Trail | None"
    event: Start | bytes | int  # keys, or fresh luck


class Alarm(NamedTuple):
    """A complaint of the game's, or how it stopped."""

    kind: News  # IMPOSSIBLE, PANIC or STOPPED
    text: str
    template: str  # of a complaint; of a crash, what libc or a sanitizer wrote
    stack: "array.array[int]"  # offsets in the program, innermost first


@dataclasses.dataclass(slots=True, eq=False, repr=False)
class Moment:
    trail: Trail
    stage: int
    pressed: int
    wants_command: bool
    screen: Screen
    # Since the moment before. `said` has the messages whose --More-- was dismissed.
    said: tuple[str, ...]
    alarms: tuple[Alarm, ...]
    # Keeps alive the snapshot from which this moment is reached soonest.
    hold: object
    # The bottom row, from before any menu covered it.
    status_line: bytes

    @property
    def is_over(self) -> bool:
        return self.stage != Stage.PLAYING

    @property
    def rows(self) -> list[str]:
        text = self.screen.characters.decode("latin-1")
        return [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]

    def to_run(self) -> Run:
        events: list[bytes | int] = []
        trail = self.trail
        while not isinstance(trail.event, Start):
            assert trail.earlier
            events.append(trail.event)
            trail = trail.earlier
        keys, reseed = bytearray(), {}
        for event in reversed(events):
            if isinstance(event, bytes):
                keys += event
            else:
                reseed[len(keys)] = event
        return trail.event.run.replace(keys=keys.decode("latin-1"), reseed=list(reseed.items()))
