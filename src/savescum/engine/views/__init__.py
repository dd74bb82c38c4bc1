"""Typed, read-only views of a game's hidden state. See docs/python-api.md."""

from savescum.engine.views.dungeon import Branch, Dungeon
from savescum.engine.views.hero import Deed, Hero, Trouble
from savescum.engine.views.items import Item
from savescum.engine.views.level import Level, Terrain, Trap, TrapKind
from savescum.engine.views.monsters import Monster
from savescum.engine.views.prompt import Outcome, Prompt, PromptKind
from savescum.engine.views.state import State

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
