"""The types of `Game.state`. See docs/python-api.md."""

from savescum.engine.views import (
    Branch,
    Deed,
    Dungeon,
    Hero,
    Item,
    Level,
    Monster,
    Outcome,
    Prompt,
    PromptKind,
    State,
    Terrain,
    Trap,
    TrapKind,
    Trouble,
)

__all__ = [
    "Branch",
    "Deed",
    "Dungeon",
    "Hero",
    "Item",
    "Level",
    "Monster",
    "Outcome",
    "Prompt",
    "PromptKind",
    "State",
    "Terrain",
    "Trap",
    "TrapKind",
    "Trouble",
]
