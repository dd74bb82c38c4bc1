"""A belief as JSON, for a player in another process."""

from typing import Any

import msgspec

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import Level, Squares
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS, ROWS

FORMAT = 1

# The rest is learned again from the screen.
_LASTING = (
    "role", "race", "turn", "last_prayer", "merit", "god_is_angry", "lycanthropy", "can_enhance",
    "too_wide", "last_attacked", "last_hurt", "elbereth_turn", "elbereth", "dud_wands", "messages",
    "setbacks", "idle_intents", "result",
)  # fmt: skip
_SETS = tuple(name for name, kind in Level.__annotations__.items() if kind is Squares)


def belief_to_json(belief: Belief) -> dict[str, Any]:
    stored = {name: getattr(belief, name) for name in _LASTING} | {
        "here": belief.level.key if belief.levels else "",
        "inventory": belief.pack,
        "levels": {level.key: _level_to_json(level) for level in belief.levels},
    }
    return {"format": FORMAT, **msgspec.json.decode(msgspec.json.encode(stored))}


def belief_from_json(stored: object) -> Belief:
    """A stored belief only saves effort, so one that cannot be read is dropped."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        return Belief()
    try:
        listed = msgspec.convert(stored["levels"], dict[str, dict[str, Any]])
        levels = {key: _level_from_json(level) for key, level in listed.items()}
        level = levels.pop(str(stored["here"]), Level())
        given = {name: stored[name] for name in _LASTING} | {"pack": stored["inventory"]}
        kinds = Belief.__annotations__
        fields = {name: msgspec.convert(value, kinds[name]) for name, value in given.items()}
    except (KeyError, ValueError, msgspec.ValidationError):
        return Belief()
    return Belief(**fields, level=level, other_levels=levels)


def _level_to_json(level: Level) -> dict[str, Any]:
    # Many readers of JSON round a large number.
    sets = {name: hex(squares) for name in _SETS if (squares := getattr(level, name))}
    return msgspec.structs.asdict(level) | sets | {"terrain": level.terrain.decode()}


def _level_from_json(stored: dict[str, Any]) -> Level:
    terrain = bytes(map(Terrain, str(stored["terrain"]).encode()))
    if len(terrain) != ROWS * COLUMNS:
        raise ValueError("the map is not the size of a screen")
    sets = {name: int(str(stored[name]), 16) & grid.MAP for name in _SETS}
    return msgspec.convert(stored | sets | {"terrain": terrain}, Level, str_keys=True)
