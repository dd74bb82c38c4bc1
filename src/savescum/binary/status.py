"""The hero's figures, from the lower status line of any version or variant."""

import re
from typing import NamedTuple

# botl.c: describe_level, bot2. A variant adds fields, and drops some when the line is full.
_PLACE = re.compile(r"Dl(?:vl)?:(-?\d+)|[A-Z][a-z]+(?: [A-Za-z]+| \d+)*(?= )")
_HIT_POINTS = re.compile(r"HP:(-?\d+)\((\d+)\)")
_EXPERIENCE = re.compile(r" (?:Xp|Exp|HD):(\d+)(?:/(\d+))?")
_TURN = re.compile(r" T:(\d+)")


class Status(NamedTuple):
    """What the line does not show is 0."""

    place: str  # such as `Home 1`, and empty where the line gives a depth
    depth: int
    hit_points: int
    max_hit_points: int
    experience_level: int
    experience: int
    turn: int


def read_status(line: bytes) -> Status:
    text = line.decode("latin-1")
    place = _PLACE.match(text)
    return Status(
        place[0] if place and not place[1] else "",
        int(place[1] or 0) if place else 0,
        *_numbers(_HIT_POINTS, text),
        *_numbers(_EXPERIENCE, text),
        *_numbers(_TURN, text),
    )


def _numbers(pattern: re.Pattern[str], text: str) -> list[int]:
    found = pattern.search(text)
    return [int(it) for it in found.groups("0")] if found else [0] * pattern.groups
