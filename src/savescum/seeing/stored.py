"""A belief as JSON, for a player in another process."""

import zlib
from typing import Any

import msgspec

from savescum.nethack.monsters import all_species
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.charting import Charted
from savescum.seeing.creatures import Creature
from savescum.seeing.enemies import with_defiers
from savescum.seeing.level import Level, Square, Squares
from savescum.seeing.perception import perceive
from savescum.seeing.screen.display import Display
from savescum.seeing.screen.status import Afflictions, Status
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS, ROWS, Screen

FORMAT = 1

_LASTING = (
    "role", "race", "turn", "last_prayer", "merit", "god_is_angry", "lycanthropy", "can_enhance",
    "too_wide", "last_attacked", "last_hurt", "elbereth_turn", "elbereth", "dud_wands", "messages",
    "setbacks", "idle_intents", "result",
)  # fmt: skip
# Release 0.1.0 stored none of these.
_OPTIONAL = (
    "unlucky_until", "gains", "spells", "training", "reviewed", "fainting_since", "last_gorged",
    "last_escorted", "last_wound", "last_shot_at", "last_zap", "last_saw_enemies",
    "standoff_since", "suspects", "tested", "punished", "drained", "deeds", "wishes", "last_robbed",
    "tainted", "pursuers", "bagged", "picks_up", "last_kill", "last_haunted", "ruts", "last_tune",
    "last_held", "discovered", "holder", "weak_since", "last_defied", "defier",
    "last_step", "jostled_since", "reconciled",
)  # fmt: skip
_OPTIONAL_SETS = dict.fromkeys(
    (
        "lurkers",
        "enemies",
        "shot_on",
        "sifted",
        "looted",
        "spurned",
        "portals",
        "warm",
        "vibrating",
        "wards",
        "combed",
    ),
    0,
)
_SETS = tuple(name for name, kind in Level.__annotations__.items() if kind is Squares)
# What a damaged document raises.
_UNREADABLE = (LookupError, ValueError, msgspec.ValidationError)
# The fields of Creature, with the species as its place in the game's table.
_Row = tuple[Square, str, int, int | None, str, str, bool]


class _Present(msgspec.Struct):
    """What holds only while the game shows the screen that it showed when this was stored."""

    screen: int  # a checksum
    status: Status | None
    smudged: bool
    charted: tuple[str, str, str]
    creatures: list[_Row]
    square: int
    hit_points: int
    engulfed: bool
    oriented: bool
    pack_changed: bool
    afflictions: Afflictions | None
    apart: str = "0"


_AS_THEY_ARE = ("square", "hit_points", "engulfed", "oriented", "pack_changed", "afflictions")


def belief_to_json(belief: Belief) -> dict[str, Any]:
    stored = {name: getattr(belief, name) for name in _LASTING + _OPTIONAL} | {
        "here": belief.level.key if belief.levels else "",
        "inventory": belief.pack,
        "levels": {level.key: _level_to_json(level) for level in belief.levels},
        "present": _present(belief),
    }
    encoded = msgspec.json.Encoder(enc_hook=sorted).encode(stored)
    return {"format": FORMAT, **msgspec.json.decode(encoded)}


def belief_from_json(stored: object, screen: Screen, over: bool) -> Belief:
    """A stored belief only saves effort, so what cannot be read, or cannot be true, is dropped."""
    fresh = perceive(Belief(), "", screen, over)
    fresh = fresh.replace(square=fresh.display.cursor)
    newcomer = fresh.replace(messages=fresh.display.top_line())
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        return newcomer
    try:
        belief = perceive(_lasting(stored).replace(square=fresh.square), "", screen, over)
        present = msgspec.convert(stored.get("present"), _Present | None)
        if present and present.screen == _checksum(belief.display):
            return _with_present(belief, present)
    except _UNREADABLE:
        return newcomer
    is_later = belief.display.status and belief.status.turn < belief.turn
    return newcomer if is_later or not (belief.levels or belief.messages) else belief


def _lasting(stored: dict[str, Any]) -> Belief:
    listed = msgspec.convert(stored["levels"], dict[str, dict[str, Any]])
    levels = {key: _level_from_json(level) for key, level in listed.items()}
    level = levels.pop(str(stored["here"]), Level())
    given = {name: stored[name] for name in _LASTING} | {"pack": stored["inventory"]}
    given |= {name: stored[name] for name in _OPTIONAL if name in stored}
    kinds = Belief.__annotations__
    fields = {name: msgspec.convert(value, kinds[name]) for name, value in given.items()}
    return Belief(**fields, level=level, other_levels=levels)


def _level_to_json(level: Level) -> dict[str, Any]:
    # Many readers of JSON round a large number.
    sets = {name: hex(squares) for name in _SETS if (squares := getattr(level, name))}
    return msgspec.structs.asdict(level) | sets | {"terrain": level.terrain.decode()}


def _level_from_json(stored: dict[str, Any]) -> Level:
    terrain = bytes(map(Terrain, str(stored["terrain"]).encode()))
    if len(terrain) != ROWS * COLUMNS:
        raise ValueError("the map is not the size of a screen")
    # Release 0.1.0 took any writing for a shop's notice.
    stored = {"notices": stored["written_on"]} | _OPTIONAL_SETS | stored
    sets = {name: int(str(stored[name]), 16) & grid.MAP for name in _SETS}
    return msgspec.convert(stored | sets | {"terrain": terrain}, Level, str_keys=True)


def _present(belief: Belief) -> _Present:
    display, (text, colors, occupied) = belief.display, belief.charted
    return _Present(
        _checksum(display),
        display.status,
        display.smudged,
        (hex(text), hex(colors), hex(occupied)),
        [_creature_to_row(creature) for creature in belief.creatures],
        apart=hex(belief.apart),
        **{name: getattr(belief, name) for name in _AS_THEY_ARE},
    )


def _with_present(belief: Belief, present: _Present) -> Belief:
    text, colors, occupied = (int(part, 16) % (1 << 8 * grid.END) for part in present.charted)
    if present.oriented and not present.status:
        raise ValueError("a level is known only from its status lines")
    return belief.replace(
        display=belief.display.replace(status=present.status, smudged=present.smudged),
        charted=Charted(text, colors, occupied & grid.MAP),
        creatures=with_defiers(belief, map(_creature_from_row, present.creatures)),
        apart=int(present.apart, 16) & grid.MAP,
        **{name: getattr(present, name) for name in _AS_THEY_ARE},
    )


def _creature_to_row(creature: Creature) -> _Row:
    species = all_species().index(creature.species) if creature.species else None
    return *creature[:3], species, *creature[4:7]


def _creature_from_row(row: _Row) -> Creature:
    return Creature(*row[:3], None if row[3] is None else all_species()[row[3]], *row[4:])


def _checksum(display: Display) -> int:
    return zlib.crc32(f"{display.cursor} {display.text}".encode() + display.colors)
