"""A game of NetHack that can be saved and restored at any key."""

import secrets
from collections.abc import Callable, Iterable
from typing import Self

from savescum.engine import _native, timeline
from savescum.engine._native import Snapshot
from savescum.engine.reads import Terminal, terminal_of
from savescum.engine.views import Outcome, State
from savescum.errors import InputError
from savescum.nethack.character import parse_character
from savescum.runs.run import DEFAULT_CLOCK, RngMode, Run

_COLUMNS = 80


class Game:
    """The real NetHack 3.6.7 of nle 1.3.0. With no seed, one is chosen at random."""

    def __init__(
        self,
        character: str = "val-dwa-law-fem",
        seed: int | None = None,
        rng: RngMode = "stock",
        options: Iterable[str] = (),
        clock: int = DEFAULT_CLOCK,
    ) -> None:
        if not isinstance(character, str):
            raise InputError(f"character must be a string, not {character!r:.40}")
        if isinstance(options, str) or not isinstance(options, Iterable):
            raise InputError(f"options must be a list, such as ['!legacy'], not {options!r:.40}")
        seed = secrets.randbits(32) if seed is None else seed
        # Run checks the seed before it is used to complete the character.
        run = Run(
            character="val-dwa-law-fem", seed=seed, rng=rng, options=tuple(options), clock=clock
        )
        run = run.replace(character=parse_character(character, run.seed))
        self._machine = _native.Machine(timeline.begin(run, drawn=True))

    @classmethod
    def from_run(cls, run: Run) -> Self:
        """Replay a run, and carry on from its last key."""
        if not isinstance(run, Run):
            raise InputError(f"from_run needs a Run, such as Run.load(path), not {run!r:.40}")
        return cls._at(timeline.replay(run, drawn=True))

    @classmethod
    def _at(cls, snapshot: Snapshot) -> Self:
        game = cls.__new__(cls)
        game._machine = _native.Machine(snapshot)
        return game

    def to_run(self) -> Run:
        """The run that replays this game up to now."""
        return timeline.run_to(self._machine.snapshot())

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
        return self._machine.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a snapshot of this game or of any other in this process."""
        self._machine.restore(snapshot)

    @property
    def state(self) -> State:
        """The hidden state at this moment."""
        return State(self._machine.snapshot())

    @property
    def outcome(self) -> Outcome:
        return self.state.outcome

    @property
    def terminal(self) -> Terminal:
        while (screen := terminal_of(self._machine.snapshot())) is None:
            # A search plays without drawing, so its snapshots get a screen by replay.
            self.restore(timeline.replay(self.to_run(), drawn=True))
        return screen

    @property
    def screen(self) -> list[str]:
        """24 rows of 80 characters."""
        text = self.terminal.characters.decode("latin-1")
        return [text[at : at + _COLUMNS] for at in range(0, len(text), _COLUMNS)]

    @property
    def rng_digest(self) -> str:
        """The run format's fingerprint of this game so far. It costs one replay."""
        return timeline.rng_digest(self.to_run())

    def __copy__(self) -> Self:
        return self._at(self._machine.snapshot())

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Callable[[Run], Self], tuple[Run]]:
        # A snapshot holds addresses, so the run is what crosses to another process.
        return self.from_run, (self.to_run(),)
