"""Read a game's state under the trace's names, decoding only what has changed."""

import functools
import string
import struct
from collections.abc import Callable
from typing import Any

from savescum.engine import reads
from savescum.engine.machine import Snapshot
from savescum.engine.views import State
from savescum.engine.views.names import names
from savescum.engine.views.squares import COLUMNS, position_of
from savescum.hunt.trace.format import MAPS, PARTS, Parts

# prop.h: prop_types, from 1
PROPERTIES = (
    "FIRE_RES", "COLD_RES", "SLEEP_RES", "DISINT_RES", "SHOCK_RES", "POISON_RES", "ACID_RES",
    "STONE_RES", "DRAIN_RES", "SICK_RES", "INVULNERABLE", "ANTIMAGIC", "STUNNED", "CONFUSION",
    "BLINDED", "DEAF", "SICK", "STONED", "STRANGLED", "VOMITING", "GLIB", "SLIMED", "HALLUC",
    "HALLUC_RES", "FUMBLING", "WOUNDED_LEGS", "SLEEPY", "HUNGER", "SEE_INVIS", "TELEPAT",
    "WARNING", "WARN_OF_MON", "WARN_UNDEAD", "SEARCHING", "CLAIRVOYANT", "INFRAVISION",
    "DETECT_MONSTERS", "ADORNED", "INVIS", "DISPLACED", "STEALTH", "AGGRAVATE_MONSTER", "CONFLICT",
    "JUMPING", "TELEPORT", "TELEPORT_CONTROL", "LEVITATION", "FLYING", "WWALKING", "SWIMMING",
    "MAGICAL_BREATHING", "PASSES_WALLS", "SLOW_DIGESTION", "HALF_SPDAM", "HALF_PHDAM",
    "REGENERATION", "ENERGY_REGENERATION", "PROTECTION", "PROT_FROM_SHAPE_CHANGERS", "POLYMORPH",
    "POLYMORPH_CONTROL", "UNCHANGING", "FAST", "REFLECTING", "FREE_ACTION", "FIXED_ABIL",
    "LIFESAVED",
)  # fmt: skip
# obj.h: OBJ_FLOOR, OBJ_BURIED
_ON_THE_MAP = (1, 6)
_BASE_36 = (string.digits + string.ascii_lowercase).ljust(256, "?").encode()
_KEYS: dict[str, Callable[[int], str]] = {
    "properties": lambda number: PROPERTIES[number - 1],
    "traps": lambda square: "{},{}".format(*position_of(square)),
}


class Follower:
    """Follows one game. `state` is that of the last snapshot shown to it."""

    def __init__(self) -> None:
        self.state: Parts = {}
        self._raw: dict[str, Any] = {}
        self._entities: dict[str, dict[bytes, tuple[str, dict[str, Any]]]] = {}

    def advance(self, snapshot: Snapshot) -> dict[str, Any]:
        """The JSON merge patch that leads from the last state to this one."""
        raw = _read(snapshot)
        before, self.state = self.state, {}
        for part in PARTS:
            if part in raw:
                unchanged = raw[part] == self._raw.get(part)
                self.state[part] = before[part] if unchanged else self._decode(part, raw[part])
        self._raw = raw
        return _patch(before, self.state)

    def _decode(self, part: str, raw: Any) -> dict[str, Any]:
        if isinstance(raw, dict):
            return raw
        if part == "screen":
            return _rows(raw)
        if part in (*MAPS, "colors"):
            return _rows(raw.translate(_BASE_36))
        size, known = _record(part).size, self._entities.get(part, {})
        records = [raw[at : at + size] for at in range(0, len(raw), size)]
        self._entities[part] = {it: known.get(it) or _entity(part, it) for it in records}
        entities = dict(self._entities[part].values())
        return entities["0"] if part == "hero" else entities


def _read(snapshot: Snapshot) -> dict[str, Any]:
    raw: dict[str, Any] = reads.dump(snapshot)
    raw["game"] = {"outcome": State(snapshot).outcome.value}
    if screen := reads.terminal_of(snapshot):
        raw["screen"], raw["colors"], (row, column) = screen
        raw["cursor"] = {"row": row, "column": column}
    return raw


def _rows(cells: bytes) -> dict[str, str]:
    text = cells.decode("latin-1")
    return {key: text[cut].rstrip(" ") for key, cut in _cuts(len(text))}


@functools.cache
def _cuts(size: int) -> list[tuple[str, slice]]:
    return [(str(at // COLUMNS), slice(at, at + COLUMNS)) for at in range(0, size, COLUMNS)]


_fields = functools.cache(reads.dump_fields)


@functools.cache
def _record(part: str) -> struct.Struct:
    return struct.Struct(f"{1 + len(_fields()[part])}q")


def _entity(part: str, record: bytes) -> tuple[str, dict[str, Any]]:
    number, *values = _record(part).unpack(record)
    fields = dict(zip(_fields()[part], values, strict=True))
    if part == "monsters":
        fields = {"name": _name(names().species, fields["mnum"])} | fields
    elif part == "objects":
        fields = {"name": _name(names().objects, fields["otyp"])} | fields
        if fields["where"] not in _ON_THE_MAP:
            # Left over from where it last lay, which no port should have to imitate.
            fields["ox"] = fields["oy"] = 0
    return _KEYS.get(part, str)(number), fields


def _name(listed: list[str], number: int) -> str:
    return listed[number] if 0 <= number < len(listed) else "?"


def _patch(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    for key, value in new.items():
        before = old.get(key)
        if before is not value and before != value:
            patch[key] = _patch(before, value) if isinstance(before, dict) else value
    if old.keys() != new.keys():
        patch |= {key: None for key in old if key not in new}
    return patch
