"""nle's and MiniHack's Gymnasium environments, with time travel. See docs/environment.md.

Importing this package registers them, which `gymnasium.make("savescum.env:ID")` does by itself.
"""

from typing import TYPE_CHECKING, Any

from savescum.env import registry

if TYPE_CHECKING:
    from savescum.env.archive import Archive

__all__ = ["Archive"]

registry.register_all()


def __getattr__(name: str) -> Any:
    # Imported late, since a bot's process uses this package and has no need of the engine.
    if name != "Archive":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from savescum.env.archive import Archive

    return Archive
