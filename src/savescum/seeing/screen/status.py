"""The two status lines."""

import functools
import re
import string
from typing import NamedTuple

# The tty shortens words when the line is full (wintty.c: conditions, encvals, shrink_dlvl).
_CONDITIONS = (
    "Stone Ston Sto", "Slime Slim Slm", "Strngl Stngl Str", "FoodPois Fpois Poi", "TermIll Ill",
    "Blind Blnd Bl", "Deaf Def Df", "Stun St", "Conf Cnf Cf", "Hallu Hal Hl", "Lev Lv", "Fly Fl",
    "Ride Rid Rd",
)  # fmt: skip
_BURDENS = (
    "Burdened Burden Brd", "Stressed Stress Strs", "Strained Strain Strn",
    "Overtaxed Overtax Ovtx", "Overloaded Overload Ovld",
)  # fmt: skip
_HUNGERS = ("Satiated", "Hungry", "Weak", "Fainting", "Fainted", "Starved")

_UPPER = re.compile(
    r"(?P<title>.*?) *St:(?P<St>[\d/*]+) Dx:(?P<Dx>\d+) Co:(?P<Co>\d+) In:(?P<In>\d+) "
    r"Wi:(?P<Wi>\d+) Ch:(?P<Ch>\d+) *(?P<alignment>[A-Z][a-z]+)?(?: +S:(?P<score>\d+))?"
)
# The labels are those of botl.c: describe_level.
_LOWER = re.compile(
    r"(?:Dl(?:vl)?:(?P<depth>-?\d+)|(?P<label>Home \d+|Fort Ludios|Astral Plane|Astral|End Game"
    r"|(?:Plane of )?(?:Earth|Air|Fire|Water))) +\S:(?P<gold>\d+) +HP:(-?\d+)\((\d+)\) +"
    r"Pw:(\d+)\((\d+)\) +AC:(-?\d+) +(?P<scale>Xp|Exp|HD):(?P<level>\d+)(?:/(?P<points>\d+))?"
)


class Status(NamedTuple):
    level: str  # `Dlvl:3`, `Home 1`, `Fort Ludios`, `Earth`, `Air`, `Fire`, `Water`, `Astral Plane`
    depth: int | None  # None where the label is not `Dlvl`
    gold: int
    hp: int
    max_hp: int
    power: int
    max_power: int
    armor_class: int
    experience: int  # hit dice while polymorphed
    experience_points: int | None
    polymorphed: bool
    turn: int
    hunger: str | None
    burden: str | None
    conditions: frozenset[str]
    title: str
    attributes: dict[str, str]
    alignment: str | None
    score: int | None


class Afflictions(NamedTuple):
    """The words that end the lower line."""

    hunger: str | None
    burden: str | None
    conditions: frozenset[str]


def parse_status(upper: str, lower: str) -> Status | None:
    """None if something covers the lines."""
    numbers, clock, rest = lower.partition(" T:")
    if not (start := _parse_numbers(numbers)) or not (hero := _parse_upper(upper)):
        return None
    words = rest.lstrip(string.digits)
    turn = int(rest[: len(rest) - len(words)] or 0)
    return Status._make((*start, turn, *parse_words(words if clock else numbers), *hero))


@functools.lru_cache(maxsize=16)
def _parse_numbers(line: str) -> tuple[object, ...] | None:
    """All before the turn, which seldom changes with it."""
    if not (found := _LOWER.match(line)):
        return None
    depth, label, gold, hp, max_hp, power, max_power, armor, scale, level, points = found.groups()
    return (
        label or f"Dlvl:{depth}", int(depth) if depth else None, int(gold), int(hp), int(max_hp),
        int(power), int(max_power), int(armor), int(level), int(points) if points else None,
        scale == "HD",
    )  # fmt: skip


@functools.lru_cache(maxsize=16)
def _parse_upper(line: str) -> tuple[str, dict[str, str], str | None, int | None] | None:
    if not (found := _UPPER.match(line)):
        return None
    attributes = {name: found[name] for name in ("St", "Dx", "Co", "In", "Wi", "Ch")}
    # A long title pushes the score's last digits off the line.
    score = int(found["score"]) if found["score"] and found.end() < len(line) - 1 else None
    return found["title"].strip(" []"), attributes, found["alignment"], score


@functools.lru_cache(maxsize=256)
def parse_words(text: str) -> Afflictions:
    words = set(text.split())

    def shown(spellings: tuple[str, ...]) -> list[str]:
        return [forms[0] for forms in map(str.split, spellings) if words.intersection(forms)]

    hunger, burden = (next(iter(shown(group)), None) for group in (_HUNGERS, _BURDENS))
    return Afflictions(hunger, burden, frozenset(shown(_CONDITIONS)))
