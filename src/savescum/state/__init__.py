"""Typed, read-only views of a game's hidden state. See docs/python-api.md."""

from savescum.state.dungeon import Branch, Dungeon
from savescum.state.hero import Deed, Hero, Trouble
from savescum.state.items import Item
from savescum.state.level import Level, Terrain, Trap, TrapKind
from savescum.state.monsters import Monster
from savescum.state.prompt import Outcome, Prompt, PromptKind
from savescum.state.state import State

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
