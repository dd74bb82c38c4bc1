"""The games behind a `Terminal`. Only here may the harness touch the engine."""

from typing import Protocol

from savescum.runs.run import Run
from savescum.seeing.terminal import Terminal


class Backend(Terminal, Protocol):
    """The same run always leads to the same screens, which is how games are resumed and audited."""

    def to_run(self) -> Run | None:
        """The game so far, if plain nle could replay it."""

    def log_line(self) -> str:
        """NetHack's own `xlogfile`, which is empty until the game is over."""

    def close(self) -> None: ...


def open_backend(run: Run, binary: str | None) -> Backend:
    """A game at the end of `run`, played by a NetHack binary or else by the engine."""
    # Imported late, so that neither pays for the other's libraries.
    if binary is None:
        from savescum.harness.backends.engine import EngineTerminal

        return EngineTerminal(run)
    from savescum.harness.backends.binary import BinaryTerminal

    return BinaryTerminal(run, binary)
