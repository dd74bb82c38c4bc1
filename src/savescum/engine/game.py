"""A game of NetHack that can be saved and restored at any key."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any, Self

from savescum.engine import timeline
from savescum.engine._native import Snapshot
from savescum.engine.builds import NLE, Binary, Build, build_for, replayed
from savescum.engine.reads import Terminal
from savescum.engine.timeline import AnyMachine
from savescum.engine.views import Outcome, State
from savescum.errors import InputError
from savescum.nethack.character import parse_character
from savescum.runs.run import DEFAULT_CLOCK, RngMode, Run

_COLUMNS = 80


class Game:
    """The real NetHack 3.6.7 of nle 1.3.0, or the tty NetHack or variant that `binary` names.

    With no seed, one is chosen at random.
    """

    _build: Build = NLE
    _machine: AnyMachine

    def __init__(
        self,
        character: str = "val-dwa-law-fem",
        seed: int | None = None,
        rng: RngMode = "stock",
        options: Iterable[str] = (),
        clock: int = DEFAULT_CLOCK,
        *,
        binary: Binary | None = None,
    ) -> None:
        if not isinstance(character, str):
            raise InputError(f"character must be a string, not {character!r:.40}")
        if isinstance(options, str) or not isinstance(options, Iterable):
            raise InputError(f"options must be a list, such as ['!legacy'], not {options!r:.40}")
        seed = secrets.randbits(32) if seed is None else seed
        if binary is None:
            # Run checks the seed before it is used to complete the character.
            run = Run(
                character="val-dwa-law-fem", seed=seed, rng=rng, options=tuple(options), clock=clock
            )
            run = run.replace(character=parse_character(character, run.seed))
        else:
            from savescum.engine.hosted import hosted  # few games need it, and start-up counts

            self._build = build = hosted(binary)
            run = build.new_run(character, seed, options, clock).replace(rng=rng)
        self._machine = self._build.begin(run)

    @classmethod
    def from_run(cls, run: Run, *, binary: Binary | None = None) -> Self:
        """Replay a run, and carry on from its last key. A run of another game needs `binary`."""
        if not isinstance(run, Run):
            raise InputError(f"from_run needs a Run, such as Run.load(path), not {run!r:.40}")
        build = build_for(run, binary)
        return cls._of(build, replayed(build, run))

    @classmethod
    def _of(cls, build: Build, machine: AnyMachine) -> Self:
        game = cls.__new__(cls)
        game._build, game._machine = build, machine
        return game

    @classmethod
    def _unpickled(cls, run: Run, binary: str) -> Self:
        return cls.from_run(run, binary=binary)

    def to_run(self) -> Run:
        """The run that replays this game up to now."""
        return self._build.run_of(self._machine)

    def press(self, keys: str | bytes) -> int:
        """Type keys, one a byte. Returns how many the game took: it takes none once it stops."""
        if isinstance(keys, str):
            try:
                keys = keys.encode("latin-1")
            except UnicodeEncodeError as error:
                raise InputError(
                    f"keys must be U+0000 to U+00FF, not {error.object[error.start]!r}"
                ) from None
        return self._machine.press(keys)

    def snapshot(self) -> Snapshot:
        snapshot: Snapshot = self._machine.snapshot()
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a snapshot of this game or of any other in this process."""
        # One of another executable knows its build. The engine refuses what is no snapshot.
        build = NLE if isinstance(snapshot, Snapshot) else getattr(snapshot, "build", NLE)
        if build is self._build:
            self._machine.restore(snapshot)
        else:
            self._build, self._machine = build, build.machine_at(snapshot)

    @property
    def state(self) -> State:
        """The hidden state at this moment."""
        if self._build is not NLE:
            raise self._no_memory("state")
        return State(self._machine.snapshot())

    @property
    def outcome(self) -> Outcome:
        return self._build.state_of(self._machine).outcome

    @property
    def terminal(self) -> Terminal:
        return self._build.terminal_of(self._machine)

    @property
    def screen(self) -> list[str]:
        """24 rows of 80 characters."""
        text = self.terminal.characters.decode("latin-1")
        return [text[at : at + _COLUMNS] for at in range(0, len(text), _COLUMNS)]

    @property
    def rng_digest(self) -> str:
        """The run format's fingerprint of this game so far. It costs one replay."""
        if self._build is not NLE:
            raise self._no_memory("rng_digest")
        return timeline.rng_digest(self.to_run())

    def _no_memory(self, member: str) -> InputError:
        return InputError(
            f"{member} reads the game's memory, which is known only for nle's build, "
            f"not for {self.to_run().game}"
        )

    def __copy__(self) -> Self:
        return self._of(self._build, self._build.machine_at(self._machine.snapshot()))

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        # A snapshot holds addresses, so the run is what crosses to another process.
        if (binary := self._build.binary) is None:
            return self.from_run, (self.to_run(),)
        return self._unpickled, (self.to_run(), binary)
