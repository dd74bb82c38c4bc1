"""One game of a dataset for `nle.dataset`: a folder with a ttyrec of version 3 and an xlogfile."""

import bz2
import collections
import io
import time
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from nle import nethack

from savescum.export import arrays
from savescum.export.job import Job
from savescum.export.recording import KEY, NLE_HEADER, OUTPUT, SCORE, Frame, Recording
from savescum.nethack import xlogfile
from savescum.runs.check import Verdict
from savescum.runs.options import DEBUG_MODE
from savescum.runs.run import Run

# nle pairs the two by their stem (populate_db.py: add_nledata_directory).
_XLOGFILE, _TTYREC = "nle.xlogfile", "nle.0.ttyrec3.bz2"
_LABELS = "labels.npz"
_OBSERVATIONS = {name: nethack.OBSERVATION_DESC[name] for name in ("blstats", "internal")}
_DEEPEST_LEVEL = 0  # within `internal` (winrl.cc: fill_obs)


class Ending(NamedTuple):
    """A game, and its last `blstats` and `internal`."""

    run: Run
    options: Sequence[str]
    turns: int
    status: Any
    internal: Any

    @property
    def score(self) -> int:
        return int(self.status[nethack.NLE_BL_SCORE])


def write(job: Job, scratch: Path, target: Path) -> Verdict:
    recording = job.record(scratch, terminal=True, observations=_OBSERVATIONS)
    target.mkdir()
    with (target / _TTYREC).open("xb") as stream:
        write_ttyrec(job.frames(recording), stream)
    with zipfile.ZipFile(target / _LABELS, "x") as archive:
        arrays.store_labels(archive, job, job.shown(recording))
    last_rows = (_last_row(recording, name) for name in _OBSERVATIONS)
    ending = Ending(job.run, job.run.options, recording.verdict.turns, *last_rows)
    (target / _XLOGFILE).write_bytes(log_line(recording.xlogfile, ending, _TTYREC))
    return recording.verdict


def write_ttyrec(frames: Iterable[Frame], file: BinaryIO) -> None:
    # The level sets the size of a block, and so the memory that a long game comes to use.
    with io.BufferedWriter(bz2.BZ2File(file, "wb", compresslevel=1)) as stream:
        for seconds, microseconds, output, score, key in frames:
            for channel, data in ((OUTPUT, output), (SCORE, score), (KEY, key)):
                # The reader gives up at an empty record (converter.c: read_header).
                if data:
                    stream.write(NLE_HEADER.pack(seconds, microseconds, len(data), channel) + data)


def log_line(log: str, ending: Ending, ttyrec_name: str) -> bytes:
    logged = xlogfile.parse(log)
    entry: dict[str, object] = dict(logged) if logged else _unfinished_entry(ending)
    # The game logs who ran it, which would make one run give different files.
    entry["uid"] = 0
    # nle wants this field last, and the line in ASCII (populate_db.py: xlogfile_gen_filter).
    entry.pop("ttyrecname", None)
    entry["ttyrecname"] = ttyrec_name
    line = "\t".join(f"{name}={value}" for name, value in entry.items())
    return f"{line}\n".encode("ascii", errors="replace")


def _unfinished_entry(ending: Ending) -> dict[str, object]:
    """NetHack logs a game only at its end, and nle loads no game without a line."""
    run, status = ending.run, ending.status
    role, race, align, gender = run.character.title().split("-")
    date = time.strftime("%Y%m%d", time.gmtime(run.clock))
    return {
        "version": "3.6.7",
        "points": status[nethack.NLE_BL_SCORE],
        "deathdnum": status[nethack.NLE_BL_DNUM],
        "deathlev": status[nethack.NLE_BL_DEPTH],
        "maxlvl": ending.internal[_DEEPEST_LEVEL],
        "hp": status[nethack.NLE_BL_HP],
        "maxhp": status[nethack.NLE_BL_HPMAX],
        "deaths": 0,
        "deathdate": date,
        "birthdate": date,
        "role": role,
        "race": race,
        "gender": gender,
        "align": align,
        "name": "Agent",
        "death": "unfinished",
        # Not observed. Left out, nle would make them -1, in which every bit is set.
        "conduct": "0x0",
        "achieve": "0x0",
        "turns": ending.turns,
        "realtime": 0,
        "starttime": run.clock,
        "endtime": run.clock,
        "gender0": gender,
        "align0": align,
        "flags": hex(DEBUG_MODE in ending.options),
    }


def _last_row(recording: Recording, observation: str) -> list[int]:
    blank = np.zeros(**_OBSERVATIONS[observation])
    (row,) = collections.deque(recording.rows(observation, blank.nbytes), maxlen=1)
    return [int(value) for value in np.frombuffer(row, blank.dtype)]
