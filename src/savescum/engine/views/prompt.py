"""What the game is waiting for, or why it has stopped."""

import enum
from typing import NamedTuple

from savescum.engine import _native


class Outcome(enum.StrEnum):
    PLAYING = "playing"
    ASCENDED = "ascended"
    DIED = "died"
    QUIT = "quit"  # or escaped the dungeon
    PANICKED = "panicked"
    CRASHED = "crashed"
    HUNG = "hung"


class PromptKind(enum.IntEnum):
    COMMAND = 0
    MORE = enum.auto()  # --More--, or a page of text
    CHOICE = enum.auto()  # one key: yes or no, an item, a direction
    LINE = enum.auto()
    MENU = enum.auto()
    POSITION = enum.auto()
    EXTENDED_COMMAND = enum.auto()
    OTHER = enum.auto()  # such as a half-typed count
    NONE = enum.auto()  # the game has stopped


class Prompt(NamedTuple):
    kind: PromptKind
    question: str


class Status(NamedTuple):
    outcome: int  # as world.h numbers them
    fault: str
    prompt: int  # a PromptKind
    question: str
    message: str
    pressed: int  # keys that the game has taken
    rng_mode: int


def status_of(snapshot: _native.Snapshot) -> Status:
    return Status._make(_native.status(snapshot))
