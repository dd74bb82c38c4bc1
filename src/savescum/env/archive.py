"""Many snapshots under keys of the user's choice, in little memory, and in one file."""

import os
import weakref
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from savescum.engine import seats
from savescum.env import archive_file
from savescum.env.packing import Packed
from savescum.env.time_travel import EpisodeSnapshot
from savescum.errors import InputError
from savescum.support.checks import errors_in, read_bounded
from savescum.support.files import write_atomically


class _Entry(NamedTuple):
    task: type
    packed: Packed
    counters: dict[str, Any]


class Archive(MutableMapping[Any, EpisodeSnapshot]):
    """A dict of snapshots, each kept as its differences from an earlier one of its episode."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        # By the identity of a link of their trails. A Packed keeps its whole trail alive.
        self._packed: weakref.WeakValueDictionary[int, Packed] = weakref.WeakValueDictionary()

    def __setitem__(self, key: Hashable, snapshot: EpisodeSnapshot) -> None:
        if not isinstance(snapshot, EpisodeSnapshot):
            raise InputError(f"an archive holds results of env.snapshot(), not {snapshot!r:.40}")
        trail = link = seats.trail(snapshot._moment.snapshot)
        while (relative := self._packed.get(id(link))) is None and isinstance(link, tuple):
            link = link[0]
        if relative is None or relative.trail is not trail:
            packed = self._packed[id(trail)] = Packed(snapshot._moment, relative)
            if relative is None:
                self._packed[id(link)] = packed  # for others of its game that have no ancestor here
            relative = packed
        self._entries[key] = _Entry(snapshot._task, relative, snapshot._counters)

    def __getitem__(self, key: Hashable) -> EpisodeSnapshot:
        task, packed, counters = self._entries[key]
        return EpisodeSnapshot(task, packed.unpack(), counters)

    def __delitem__(self, key: Hashable) -> None:
        del self._entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self._encoded())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Plays each key of the archive once."""
        with errors_in(path):
            return cls._decoded(read_bounded(Path(path), archive_file.MOST_BYTES, "an archive"))

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self._decoded, (self._encoded(),)

    def _encoded(self) -> bytes:
        return archive_file.encode(
            (key, task, packed.origin, packed.trail, counters)
            for key, (task, packed, counters) in self._entries.items()
        )

    @classmethod
    def _decoded(cls, data: bytes) -> Self:
        archive = cls()
        keys, snapshots = archive_file.decode(data)
        for key, snapshot in snapshots:
            archive[key] = snapshot
        archive._entries = {key: archive._entries[key] for key in keys}
        return archive
