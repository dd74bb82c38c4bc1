"""Loaded by child.py, only when a replay is to be recorded. It imports nothing of savescum."""

import gzip
from typing import Any

import numpy as np


class Recorder:
    """Stands in for nle's game, and writes what it shows to files as the keys are pressed.

    `terminal` is a path for nle's own ttyrec, or None. `observations` gives each name a shape,
    a type and a path, which gets one row after start-up and one after each key.
    """

    def __init__(
        self,
        game: Any,
        terminal: bytes | None,
        observations: dict[str, tuple[tuple[int, ...], str, bytes]],
    ) -> None:
        self._game = game
        self._terminal = terminal
        self._buffers = {
            name: np.zeros(shape, dtype) for name, (shape, dtype, _) in observations.items()
        }
        self._spools = [
            (gzip.GzipFile(path, "xb", compresslevel=1), self._buffers[name].data.cast("B"))
            for name, (_, _, path) in observations.items()
        ]
        self.done = game.done

    def set_buffers(self, **buffers: Any) -> None:
        self._game.set_buffers(**buffers | self._buffers)

    def reset(self) -> None:
        if self._terminal is None:
            self._game.reset()
        else:
            self._game.reset(self._terminal)

    def step(self, key: int) -> None:
        self._game.step(key)
        self.write_rows()

    def finish(self) -> None:
        for spool, _ in self._spools:
            spool.close()
        if self._terminal is not None:
            # Nothing else ends the compressed stream (nle.c: nle_end).
            self._game.close()

    def write_rows(self) -> None:
        for spool, row in self._spools:
            spool.write(row)
