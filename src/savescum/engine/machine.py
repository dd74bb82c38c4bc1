"""A Machine takes keys. A Snapshot is one moment of it, and never changes."""

from savescum.engine._native import Machine, Snapshot
from savescum.engine.views import PromptKind

__all__ = ["Machine", "Snapshot", "back_out"]

_MOST_ESCAPES = 200


def back_out(machine: Machine) -> bool:
    """Escape from whatever is being asked. Whether the game then waits for a command."""
    prompt, _, _ = machine.type(b"")
    for _ in range(_MOST_ESCAPES):
        if prompt in (PromptKind.COMMAND, PromptKind.NONE):
            break
        prompt, _, _ = machine.type(b"\x1b")
    return prompt == PromptKind.COMMAND
