"""One game as NumPy arrays: nle's observations, the keys and the rewards.

`numpy.savez` wants whole arrays in memory, so each is streamed into the archive instead.
"""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from nle import nethack
from numpy.typing import DTypeLike

from savescum.export.recording import Recording, record
from savescum.runs.check import Verdict
from savescum.runs.run import Run

FORMAT = 1
_NO_ACTION = -1
_PIECE_BYTES = 2**16
_ROWS_PER_PIECE = 256


def write(run: Run, scratch: Path, target: Path) -> Verdict:
    observations = dict(nethack.OBSERVATION_DESC)
    if not run.describe:
        # Describing the screen draws random numbers, so it would be another game.
        del observations["screen_descriptions"]
    recording = record(run, scratch, terminal=False, observations=observations)
    steps = recording.verdict.pressed
    keys = run.keys[:steps].encode("latin-1")
    terminated = bytearray(steps)
    if recording.verdict.over and steps:
        terminated[-1] = True

    with zipfile.ZipFile(target, "x") as archive:
        _store(archive, "format", np.int32, (), [np.int32(FORMAT).tobytes()])
        _store(archive, "keypresses", np.uint8, (steps,), [keys])
        _store(archive, "actions", np.int8, (steps,), [keys.translate(_action_of_each_key())])
        _store(archive, "rewards", np.float32, (steps,), _rewards(recording))
        _store(archive, "terminated", np.bool_, (steps,), [terminated])
        for name, layout in observations.items():
            shape = (steps + 1, *layout["shape"])
            _store(archive, name, layout["dtype"], shape, recording.rows(name, _PIECE_BYTES))
    return recording.verdict


def _action_of_each_key() -> bytes:
    actions = nethack.ACTIONS
    indices = [actions.index(key) if key in actions else _NO_ACTION for key in range(256)]
    return np.array(indices, np.int8).tobytes()


def _rewards(recording: Recording) -> Iterator[bytes]:
    """The change of score, and 0 once nle blanks the status (base.py: NLE._reward_fn)."""
    blank = np.zeros(**nethack.OBSERVATION_DESC["blstats"])
    previous = np.zeros((0, blank.size), blank.dtype)
    for piece in recording.rows("blstats", blank.nbytes * _ROWS_PER_PIECE):
        status = np.vstack([previous, np.frombuffer(piece, blank.dtype).reshape(-1, blank.size)])
        gains = np.diff(status[:, nethack.NLE_BL_SCORE])
        yield np.where(status[1:].any(axis=1), gains, 0).astype(np.float32).tobytes()
        previous = status[-1:]


def _store(
    archive: zipfile.ZipFile,
    name: str,
    dtype: DTypeLike,
    shape: tuple[int, ...],
    pieces: Iterable[bytes | bytearray],
) -> None:
    # A bare ZipInfo has a fixed date, so one run always gives the same file.
    member = zipfile.ZipInfo(f"{name}.npy")
    member.compress_type = zipfile.ZIP_DEFLATED
    with archive.open(member, "w", force_zip64=True) as stream:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(stream, header)
        stream.writelines(pieces)
