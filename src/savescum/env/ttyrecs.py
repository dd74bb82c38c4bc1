"""nle's `save_ttyrec_every`. The engine tapes an episode, and it is written once it is left."""

import itertools
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path

from savescum.engine.reads import xlogfile_of
from savescum.engine.seats import Seat
from savescum.env import moments
from savescum.env.backend import Backend
from savescum.export import nld, recording
from savescum.support.files import naming, writing_atomically

# terminal.h: how much had been printed before a key, the score, and the key
_MARK = struct.Struct("<I4sc3x")
_SCORE = struct.Struct("<i")


def screens_of(seat: Seat) -> list[bytes]:
    """What a taped game has printed before each key, and since the last."""
    output, marks = seat.tape() or (b"", b"")
    ends = [0, *(printed for printed, _, _ in _MARK.iter_unpack(marks)), len(output)]
    return [output[start:stop] for start, stop in itertools.pairwise(ends)]


class Ttyrecs:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.due: Path | None = None  # nle.PID.EPISODE.ttyrec3.bz2

    def flush(self) -> None:
        path, self.due = self.due, None
        if path is None or not self._backend.begun or self._backend.seat.was_refused():
            return
        moment = self._backend.moment()
        origin, tape = moment.origin, self._backend.seat.tape()
        if tape is None:
            # A tape does not go back with a restore, and a start has none.
            again = origin.begin(taped=True)
            moments.play(again, moment.events())
            tape = again.tape()
        if tape is None:
            # One episode is not worth a training run.
            warnings.warn(f"{path} was not recorded: it is over 256 MiB", stacklevel=3)
            return
        self._backend.look()
        seen = dict(zip(self._backend.keys, self._backend.buffers, strict=True))
        turns = self._backend.state().hero.turn
        ending = nld.Ending(origin.run, origin.options, turns, seen["blstats"], seen["internal"])
        parts = self._between_keys(*tape, ending.score)
        count = len(tape[1]) // _MARK.size
        with naming(path), writing_atomically(path) as stream:
            nld.write_ttyrec(recording.paced(origin.run.clock, count, parts), stream)
        logged = "" if self._backend.seat.fault() else xlogfile_of(moment.snapshot)
        log = path.with_name(f"{path.name.rsplit('.', 3)[0]}.xlogfile")
        with naming(log), log.open("ab") as stream:
            stream.write(nld.log_line(logged, ending, path.name))

    def _between_keys(self, output: bytes, marks: bytes, score: int) -> Iterator[recording.Parts]:
        moments = [*_MARK.iter_unpack(marks), (len(output), _SCORE.pack(score), b"")]
        if self._backend.seat.fault():
            # What the last key printed may be nothing, or half a screen.
            moments[-2:] = [(*moments[-2][:2], b"")]
        skipped = min(self._backend.origin.start_keys, len(moments) - 1)
        shown = recording.last_wipe(output[: moments[skipped][0]]) if skipped else 0
        for printed, score_then, key in moments[skipped:]:
            yield output[shown:printed], score_then, key
            shown = printed
