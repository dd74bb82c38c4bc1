"""All that is remembered of one game, and its stored form."""

import dataclasses
import re
import typing
from typing import Any, Self

from savescum.seeing import grid
from savescum.seeing.level import Level
from savescum.seeing.screen.ending import Result
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS, ROWS

FORMAT = 1
MOST_LEVELS = 128  # A dungeon has fewer, so only a confused player gets here.
MOST_MESSAGES = 200
MOST_SETBACKS = 64

_GOD_IS_ANGRY = re.compile(
    r"is displeased|is bummed|Thou hast angered me|Thou durst|Thou must relearn|Thou art arrogant"
    r"|Thou hast strayed|You murderer|You cannibal|rumble of distant thunder"
)


@dataclasses.dataclass(eq=False)
class Memory:
    role: str = ""
    race: str = ""
    turn: int = 0
    here: str = ""  # the key of the current level
    last_prayer: int | None = None
    merit: int = 0  # a cautious estimate of the alignment record
    god_is_angry: bool = False
    lycanthropy: bool = False
    can_enhance: bool = False
    too_wide: bool = False  # to squeeze between two corners
    last_attacked: int = -100
    last_hurt: int = -100
    elbereth_turn: int = -100  # when it was last written
    elbereth: tuple[str, int] | None = None  # the level and square where it was last read
    inventory: dict[str, str] = dataclasses.field(default_factory=dict)
    dud_wands: list[str] = dataclasses.field(default_factory=list)  # zapped to no known effect
    messages: list[str] = dataclasses.field(default_factory=list)  # since the last action began
    # For an intent that failed or took no time: how often in a row, and on which turn last.
    setbacks: dict[str, tuple[int, int]] = dataclasses.field(default_factory=dict)
    idle_intents: int = 0  # since a turn last passed
    levels: dict[str, Level] = dataclasses.field(default_factory=dict)
    result: Result = dataclasses.field(default_factory=Result)

    def hear(self, message: str) -> None:
        self.messages.append(message)
        del self.messages[:-MOST_MESSAGES]
        if message.startswith("You begin praying"):
            self.last_prayer = self.result.turns
        elif message.startswith(("You feel feverish", "You feel purified")):
            self.lycanthropy = "feverish" in message
        elif message.startswith(("You feel more confident in", "You feel you could be more")):
            self.can_enhance = True
        elif message.startswith(("You kill", "You destroy")):
            # Most enemies give 3 or more (makemon.c: set_malign), up to align.h: ALIGNLIM.
            self.merit = min(self.merit + 3, 10 + self.turn // 200)
        elif _GOD_IS_ANGRY.search(message):
            self.god_is_angry = True

    def enter(self, level: Level) -> None:
        self.levels.pop(level.key, None)
        self.levels[level.key] = level
        self.here = level.key
        _keep_last(self.levels, MOST_LEVELS)

    def note_intent(self, intent: str, took_time: bool, failed: bool) -> None:
        count, _ = self.setbacks.pop(intent, (0, 0))
        self.idle_intents = 0 if took_time else self.idle_intents + 1
        if failed or not took_time:
            self.setbacks[intent] = count + 1, self.turn
            _keep_last(self.setbacks, MOST_SETBACKS)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **_encode(self)}

    @classmethod
    def from_json(cls, stored: object) -> Self:
        """Memory only saves effort, so any that cannot be read is dropped."""
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            return cls()
        try:
            memory: Self = _decode(cls, stored)
        except (AttributeError, KeyError, TypeError, ValueError):
            return cls()
        return memory


def _keep_last(entries: dict[str, Any], count: int) -> None:
    while len(entries) > count:
        del entries[next(iter(entries))]


def _encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {f.name: _encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {str(key): _encode(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(entry) for entry in value]
    if isinstance(value, bytearray):
        return value.decode()
    # Many readers of JSON round a large number.
    return hex(value) if isinstance(value, int) and value >= 2**53 else value


def _decode(wanted: Any, value: Any) -> Any:
    origin, parts = typing.get_origin(wanted), typing.get_args(wanted)
    if isinstance(wanted, type) and dataclasses.is_dataclass(wanted):
        return wanted(
            **{f.name: _decode(f.type, value[f.name]) for f in dataclasses.fields(wanted)}
        )
    if type(None) in parts:
        return None if value is None else _decode(parts[0], value)
    if origin is dict:
        key_of = _square if parts[0] is int else str
        return {key_of(key): _decode(parts[1], entry) for key, entry in value.items()}
    if origin is list or ... in parts:
        return origin(_decode(parts[0], entry) for entry in value)
    if origin is tuple:
        return tuple(_decode(*pair) for pair in zip(parts, value, strict=True))
    if wanted is bytearray and len(value) == ROWS * COLUMNS:
        return bytearray(map(Terrain, value.encode()))
    if wanted is int and isinstance(value, str):
        return int(value, 16) & grid.MAP
    if type(value) is not wanted:
        raise TypeError(value)
    return value


def _square(key: str) -> int:
    if not grid.FIRST <= int(key) < grid.END:
        raise ValueError(key)
    return int(key)
