"""Between run files and snapshots: replay a run, or tell the run that led to a snapshot."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar

from savescum.engine import _native, library
from savescum.engine._native import Machine, Snapshot
from savescum.engine.views.prompt import status_of
from savescum.errors import InputError
from savescum.runs.run import RNG_MODES, Run, check_is_nles
from savescum.support import replays

# Python can act on Ctrl-C or a time limit only between calls, and one key may play many turns.
KEYS_PER_CALL = 256

# Keys, fresh luck, or the arguments of nle's `set_current_seeds`.
Event = bytes | int | tuple[int, int, bool, int]


class AnyMachine(Protocol):
    """A game in play, in the engine or in another executable."""

    def press(self, keys: bytes, /) -> int: ...
    def reseed(self, value: int, /) -> None: ...
    def snapshot(self) -> Any: ...
    def restore(self, snapshot: Any, /) -> None: ...


_Machine = TypeVar("_Machine", bound=AnyMachine)


def begin(run: Run, *, drawn: bool, fenced: bool = False) -> Snapshot:
    """The first moment of a run's game.

    Undrawn, it plays faster and has no screen. Fenced, it crashes at any use of freed memory.
    """
    library.load()
    first = _native.start(*setup_of(run.replace(keys="", reseed=()), drawn), fenced)
    if first is None:
        raise InputError(f"NetHack refused the value of an option: {', '.join(run.options)}")
    if run.asked:
        from savescum.engine.reads import character_of  # few runs need it, and start-up counts

        if (picked := character_of(first)) != run.character:
            raise InputError(f"asked for {run.asked}, NetHack picks {picked}, not {run.character}")
    return first


def setup_of(
    root: Run, drawn: bool, options: Iterable[str] = ()
) -> tuple[Run, bytes, int, int, int, bool, bool, bool]:
    """What the engine needs to begin a run with no keys. `options` are any that no run holds."""
    check_is_nles(root)
    line = ",".join([*options, *root.nethack_options(), "name:Agent"]).encode()
    mode = RNG_MODES.index(root.rng)
    return root, line, root.seed, root.clock, mode, drawn, root.describe, bool(root.asked)


def replay(
    run: Run, *, drawn: bool, after_each_key: Callable[[Machine], None] | None = None
) -> Snapshot:
    """The last moment of a run. `after_each_key` is also called once before the first."""
    return play_out(begin(run, drawn=drawn), run, after_each_key)


def play_out(
    first: Snapshot, run: Run, after_each_key: Callable[[Machine], None] | None = None
) -> Snapshot:
    """The last moment of a run, given its first."""
    machine = Machine(first)
    play_on(machine, run, after_each_key)
    return machine.snapshot()


def play_on(
    machine: _Machine, run: Run, after_each_key: Callable[[_Machine], None] | None = None
) -> None:
    """Give a machine the run's keys and luck, until they end or its game does."""
    keys = run.keys.encode("latin-1")
    stride = 1 if after_each_key else KEYS_PER_CALL
    if after_each_key:
        after_each_key(machine)
    done, report = 0, replays.reporter(len(keys))
    for index, luck in (*run.reseed, (len(keys), None)):
        for at in range(done, index, stride):
            if at:
                report(at)
            if not machine.press(keys[at : min(at + stride, index)]):
                return
            if after_each_key:
                after_each_key(machine)
        done = index
        if luck is not None:
            machine.reseed(luck)


def history_of(snapshot: Snapshot) -> tuple[Run, list[Event]]:
    """How the game began, and all that it has been given since."""
    events: list[Event] = []
    trail = _native.trail(snapshot)
    while not isinstance(trail, Run):
        trail, event = trail
        events.append(event)
    return trail, events[::-1]


def run_to(snapshot: Snapshot) -> Run:
    """The run that ends at this moment."""
    root, events = history_of(snapshot)
    keys = bytearray()
    reseed = {}  # a later one before the same key takes the place of an earlier
    for event in events:
        if isinstance(event, bytes):
            keys += event
        elif isinstance(event, int):
            reseed[len(keys)] = event
        else:
            raise InputError("a run file cannot hold set_current_seeds: use reseed() for that")
    # Keys offered after the game had ended were never pressed.
    pressed = status_of(snapshot).pressed
    return root.replace(
        keys=keys[:pressed].decode("latin-1"),
        reseed=[entry for entry in reseed.items() if entry[0] <= pressed],
    )


def part_of(run: Run, stop: int, start: int = 0) -> Run:
    """A stretch of the keys with its reseeds, to play out from the moment after `start` keys."""
    reseed = [(index - start, luck) for index, luck in run.reseed if start <= index < stop]
    return run.replace(keys=run.keys[start:stop], reseed=reseed)


def keys_between(ancestor: Snapshot, snapshot: Snapshot) -> str:
    """The keys from one moment of a timeline to a later one, with no reseed in between."""
    stretches = []
    trail, end = _native.trail(snapshot), _native.trail(ancestor)
    while trail is not end:
        trail, keys = trail
        stretches.append(keys)
    return b"".join(reversed(stretches)).decode("latin-1")


def rng_digest(run: Run) -> str:
    """The run format's fingerprint of every number drawn."""
    digest = hashlib.sha256()
    replay(run, drawn=False, after_each_key=lambda machine: digest.update(machine.generator()))
    return digest.hexdigest()[:16]
