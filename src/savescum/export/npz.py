"""One game as NumPy arrays: nle's observations, the keys with their labels, and the rewards."""

import itertools
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from nle import nethack

from savescum.export.arrays import store, store_labels
from savescum.export.job import Job
from savescum.export.recording import Recording
from savescum.runs.check import Verdict

_NO_ACTION = -1
_PIECE_BYTES = 2**16


def write(job: Job, scratch: Path, target: Path) -> Verdict:
    observations = dict(nethack.OBSERVATION_DESC)
    if not job.run.describe:
        # Describing the screen draws random numbers, so it would be another game.
        del observations["screen_descriptions"]
    recording = job.record(scratch, terminal=False, observations=observations)
    shown = job.shown(recording)
    keys = bytes(itertools.compress(job.run.keys.encode("latin-1"), shown))
    steps = len(keys)
    terminated = bytearray(steps)
    if recording.verdict.over and steps:
        terminated[-1] = True

    with zipfile.ZipFile(target, "x") as archive:
        store_labels(archive, job, shown)
        store(archive, "keypresses", np.uint8, (steps,), [keys])
        store(archive, "actions", np.int8, (steps,), [keys.translate(_action_of_each_key())])
        store(
            archive, "rewards", np.float32, (steps,), _rewards(_rows(recording, "blstats", shown))
        )
        store(archive, "terminated", np.bool_, (steps,), [terminated])
        for name, layout in observations.items():
            shape = (steps + 1, *layout["shape"])
            store(archive, name, layout["dtype"], shape, _rows(recording, name, shown))
    return recording.verdict


def _rows(recording: Recording, name: str, shown: bytes) -> Iterator[bytes]:
    """The first row, and the one after each key that is shown, in pieces of whole rows."""
    size = np.zeros(**nethack.OBSERVATION_DESC[name]).nbytes
    wanted, done = np.frombuffer(b"\1" + shown, np.bool_), 0
    for piece in recording.rows(name, size * max(_PIECE_BYTES // size, 1)):
        rows = np.frombuffer(piece, np.uint8).reshape(-1, size)
        yield rows[wanted[done : done + len(rows)]].tobytes()
        done += len(rows)


def _action_of_each_key() -> bytes:
    actions = nethack.ACTIONS
    indices = [actions.index(key) if key in actions else _NO_ACTION for key in range(256)]
    return np.array(indices, np.int8).tobytes()


def _rewards(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The change of score, and 0 once nle blanks the status (base.py: NLE._reward_fn)."""
    blank = np.zeros(**nethack.OBSERVATION_DESC["blstats"])
    previous = np.zeros((0, blank.size), blank.dtype)
    for piece in pieces:
        status = np.vstack([previous, np.frombuffer(piece, blank.dtype).reshape(-1, blank.size)])
        gains = np.diff(status[:, nethack.NLE_BL_SCORE])
        yield np.where(status[1:].any(axis=1), gains, 0).astype(np.float32).tobytes()
        previous = status[-1:]
