"""One game to export, and which of its keys to show."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from savescum.engine.machine import Snapshot
from savescum.export import labels, recording
from savescum.export.labels import Labels
from savescum.export.recording import Frame, Parts, Recording
from savescum.runs.check import verifier
from savescum.runs.run import Run

_NEGATION = bytes.maketrans(b"\0\1", b"\1\0")


@dataclasses.dataclass(frozen=True)
class Job:
    run: Run
    drops_rerolls: bool = False
    # For a game that nle recorded: what its run cannot hold, and its first moment.
    settings: verifier.Settings = verifier.AS_IN_RUNS
    first: Snapshot | None = None

    def record(
        self, folder: Path, *, terminal: bool, observations: Mapping[str, Mapping[str, Any]]
    ) -> Recording:
        return recording.record(
            self.run, folder, terminal=terminal, observations=observations, settings=self.settings
        )

    @functools.cached_property
    def labels(self) -> Labels:
        """It plays the game, so it is for a run that has been recorded without a fault."""
        return labels.labels_of(self.run, self.first)

    def shown(self, recorded: Recording) -> bytes:
        """A byte for each key pressed, which is 1 if the export has that key."""
        if self.drops_rerolls:
            return bytes(self.labels.rerolls.translate(_NEGATION))
        return b"\1" * recorded.verdict.pressed

    def frames(self, recorded: Recording) -> Iterator[Frame]:
        shown = self.shown(recorded)
        parts = _only(shown, recorded.between_keys())
        return recording.paced(self.run.clock, shown.count(1), parts)


def _only(shown: bytes, frames: Iterator[Parts]) -> Iterator[Parts]:
    """What hidden keys print comes with the result of the next key that is shown."""
    output, score, key = next(frames)
    unseen = bytearray()
    for is_shown, (printed, next_score, next_key) in zip(shown, frames, strict=True):
        unseen += printed
        if is_shown:
            yield output, score, key
            output, score = bytes(unseen), next_score
            unseen.clear()
        key = next_key
    yield output, score, b""
