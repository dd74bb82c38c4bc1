"""Begin an episode where a run ends. Each run is replayed once, and then kept packed."""

import collections
import functools
import os
from pathlib import Path

import numpy as np

from savescum.engine.machine import Machine
from savescum.engine.views import Outcome, State
from savescum.env.moments import Origin, PortableSnapshot, Variant
from savescum.env.packing import Packed
from savescum.errors import InputError
from savescum.runs.run import MAX_SEED, Run

Start = Run | str | os.PathLike[str]

MOST_PACKED_BYTES = 1 << 30
_MOST_UNPACKED = 64
# nle reads the score only when the status line changes, which with these it does in time.
_REFRESH_THE_SCORE = {"time", "showexp"}


def moment_from(
    start: Start, keys: tuple[str, ...], chance: np.random.Generator, *, reseed: bool
) -> PortableSnapshot:
    """The end of the run, or of one in the folder."""
    source = start if isinstance(start, Run) else _choose_file(start, chance)
    moment = _end_of(source, _version(source), keys, reseed)
    if not reseed:
        return moment
    machine = Machine(moment.snapshot)
    machine.reseed(int(chance.integers(MAX_SEED, dtype=np.uint64, endpoint=True)))
    return PortableSnapshot(moment.origin, machine.snapshot())


def _choose_file(start: object, chance: np.random.Generator) -> Path:
    if not isinstance(start, str | os.PathLike):
        raise InputError(f"start must be a Run, a run file or a folder of them, not {start!r:.40}")
    path = Path(start)
    if not path.is_dir():
        return path
    files = _run_files(path, _version(path))
    return files[chance.integers(len(files))]


def _version(source: Run | Path) -> tuple[int, ...]:
    """Something that changes when a file or a folder does, so that no stale copy is used."""
    if isinstance(source, Run):
        return ()
    try:
        status = source.stat()
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}") from None
    return status.st_dev, status.st_ino, status.st_ctime_ns, status.st_size


@functools.lru_cache(_MOST_UNPACKED)
def _run_files(folder: Path, _version: object) -> list[Path]:
    if files := sorted(folder.glob("*.json")):
        return files
    raise InputError(f"{folder}: there is no run file (*.json) in this folder")


class _Shelf:
    """Packed starts, of which the one used longest ago goes first."""

    def __init__(self) -> None:
        self._starts: collections.OrderedDict[object, Packed] = collections.OrderedDict()
        self._bytes = 0

    def get(self, name: object) -> Packed | None:
        if packed := self._starts.get(name):
            self._starts.move_to_end(name)
        return packed

    def put(self, name: object, packed: Packed) -> None:
        self._starts[name] = packed
        self._bytes += packed.size
        while self._bytes > MOST_PACKED_BYTES:
            self._bytes -= self._starts.popitem(last=False)[1].size


_SHELF = _Shelf()


@functools.lru_cache(_MOST_UNPACKED)
def _end_of(
    source: Run | Path, version: object, keys: tuple[str, ...], reseed: bool
) -> PortableSnapshot:
    name = source, version, keys, reseed
    if packed := _SHELF.get(name):
        return packed.unpack()
    moment = _replay(source, keys, reseed)
    _SHELF.put(name, Packed(moment))
    return moment


def _replay(source: Run | Path, keys: tuple[str, ...], reseed: bool) -> PortableSnapshot:
    run = source if isinstance(source, Run) else Run.load(source)
    if reseed:
        # The format allows one reseed before a key, and that one is about to be ours.
        run = run.replace(reseed=[entry for entry in run.reseed if entry[0] < len(run.keys)])
    origin = Origin(
        run.replace(keys="", reseed=(), options=()),
        run.options,
        Variant(),
        keys,
        start_keys=len(run.keys),
        fresh_score=not _REFRESH_THE_SCORE.issubset(run.options),
    )
    moment = origin.replay(run)
    state = State(moment.snapshot)
    if state.outcome != Outcome.PLAYING:
        name = "the start" if isinstance(source, Run) else source
        raise InputError(f"{name}: the game in that run is over: {state.cause}")
    return moment
