"""The errors that savescum raises on purpose."""


class SavescumError(Exception):
    """Something savescum cannot do. The message is one line that names the cause."""


class InputError(SavescumError, ValueError):
    """A run file, character, option or argument that cannot be used."""


class TerminalError(SavescumError):
    """Another program's terminal has died, stalled, refused or sent nonsense."""
