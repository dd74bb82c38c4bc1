"""Replay a run in plain nle, which leaves what it showed on disk, and read that back in pieces."""

import bz2
import dataclasses
import gzip
import io
import os
import struct
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from savescum.errors import SavescumError
from savescum.runs.check import Verdict, verifier, verify
from savescum.runs.options import option_name
from savescum.runs.run import MAX_CLOCK, Run

KEYS_PER_SECOND = 20
# Seconds, microseconds, length and channel (nle.c: write_ttyrec_header, nle_step).
NLE_HEADER = struct.Struct("<iiiB")
OUTPUT, KEY, SCORE = 0, 1, 2

_TERMINAL = "terminal.bz2"
_WIPE = b"\x1b[2J"


class ReplayError(SavescumError):
    """The game crashed, panicked, hung or would not start."""


# What the game printed before one key, the score, and the key. The score is empty unless `blstats`
# was observed, and the last frame has no key.
Parts = tuple[bytes, bytes, bytes]


class Frame(NamedTuple):
    seconds: int
    microseconds: int
    output: bytes
    score: bytes
    key: bytes


def paced(clock: int, keys: int, parts: Iterable[Parts]) -> Iterator[Frame]:
    """An even pace stands in for the times that nle would measure."""
    # The seconds must fit in 32 bits to the end.
    start = min(clock, MAX_CLOCK - keys // KEYS_PER_SECOND)
    for index, each in enumerate(parts):
        seconds, microseconds = divmod(index * 10**6 // KEYS_PER_SECOND, 10**6)
        yield Frame(start + seconds, microseconds, *each)


def last_wipe(output: bytes | bytearray) -> int:
    """Where the part begins that draws all that the terminal shows."""
    return max(output.rfind(_WIPE), 0)


@dataclasses.dataclass(frozen=True)
class Recording:
    run: Run
    folder: Path
    verdict: Verdict
    xlogfile: str
    skipped_keys: int
    """The terminal's frames begin after so many of nle's keys."""

    def rows(self, observation: str, piece_bytes: int) -> Iterator[bytes]:
        """The observation's rows: one after start-up, and one after each key pressed."""
        with gzip.open(self.folder / observation) as spool:
            while piece := spool.read(piece_bytes):
                yield piece

    def between_keys(self) -> Iterator[Parts]:
        """The terminal, a key at a time."""
        output, score, to_skip = bytearray(), b"", self.skipped_keys
        for channel, data in self._records():
            if channel == OUTPUT:
                output += data
            elif channel == SCORE:
                score = data
            elif to_skip:
                to_skip -= 1
                if not to_skip:
                    del output[: last_wipe(output)]
            else:
                yield bytes(output), score, data
                output.clear()
        yield bytes(output), score, b""

    def _records(self) -> Iterator[tuple[int, bytes]]:
        try:
            for _, channel, data in read_records(self.folder / _TERMINAL):
                yield channel, data
        except EOFError:
            # nle does not report a write that failed.
            raise SavescumError("nle's recording stops short: is the disk failing?") from None


def read_records(path: Path, most_bytes: int = 2**31) -> Iterator[tuple[int, int, bytes]]:
    """The second, channel and data of each record in a ttyrec of nle's. EOFError if it is cut."""
    with io.BufferedReader(bz2.BZ2File(path)) as stream:
        while header := stream.read(NLE_HEADER.size):
            if len(header) < NLE_HEADER.size:
                raise EOFError
            seconds, _, length, channel = NLE_HEADER.unpack(header)
            yield seconds, channel, stream.read(length if 0 <= length < most_bytes else most_bytes)


def record(
    run: Run,
    folder: Path,
    *,
    terminal: bool,
    observations: Mapping[str, Mapping[str, Any]],
    settings: verifier.Settings = verifier.AS_IN_RUNS,
) -> Recording:
    """`observations` is a part of nle's `OBSERVATION_DESC`."""
    request = {
        "terminal": os.fsencode(folder / _TERMINAL) if terminal else None,
        "observations": {
            name: (layout["shape"], layout["dtype"].__name__, os.fsencode(folder / name))
            for name, layout in observations.items()
        },
    }
    verdict, xlogfile, answers = verifier.record(_in_color(run), request, folder.parent, settings)
    if verdict.error is not None:
        raise ReplayError(verdict.error)
    if verdict.panic is not None:
        raise ReplayError(f"the game panicked: {verdict.panic}")
    return Recording(run, folder, verdict, xlogfile, answers)


def _in_color(run: Run) -> Run:
    """nle's environments play in colour, which a run may not ask for.

    The option can change what a monster does (muse.c: green_mon), so it must prove harmless.
    """
    if "color" in map(option_name, run.options):
        return run
    colored, verdict = run.replace(options=(*run.options, "color")), verify(run)
    return colored if verdict.error is None and verify(colored) == verdict else run
