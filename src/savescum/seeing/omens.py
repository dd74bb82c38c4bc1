"""What messages tell of altars, portals and the other places that a winner must find."""

import functools
import re

from savescum.seeing import grid
from savescum.seeing.atlas import plan_named
from savescum.seeing.level import Level

_ALTAR = re.compile(r"There is an? .*altar to .* \((\w+)\) here")
# dat/quest.txt: the common messages 2 to 4
_CALL = re.compile(r"faint telepathic message|pleading for help|demanding your attendance")
# The squares of the distance to the portal, at least and at most (wizard.c: amulet).
_WARMTHS = {"feels hot!": (0, 9), "feels very warm.": (10, 64), "feels warm.": (65, 144)}
_FARTHEST_WARMTH = 12


def hear_omen(level: Level, here: int, turn: int, line: str) -> Level:
    if altar := _ALTAR.match(line):
        return level.replace(altars={**level.altars, here: altar[1]})
    if line.startswith("You feel a strange vibration"):
        return level.replace(vibrating=1 << here)
    if level.label.startswith("Astral") and line.endswith("forbidding feeling..."):
        # It is another god's temple (priest.c: intemple).
        altars = grid.members(plan_named("astral").altars)
        nearest = min(altars, key=lambda altar: grid.distance(here, altar))
        return level.replace(altars={nearest: "foreign", **level.altars})
    if _CALL.search(line):
        return level.replace(calls=True)
    if "Amulet" in line and (warmth := next(filter(line.endswith, _WARMTHS), None)):
        ring, before = within(here, *_WARMTHS[warmth]), level.warm
        # On the Plane of Water the portal drifts (mkmaze.c: movebubbles).
        for _ in range(min(turn - level.warm_turn, _FARTHEST_WARMTH) * (level.label == "Water")):
            before = grid.around(before)
        return level.replace(warm=before & ring or ring, warm_turn=turn)
    return level


@functools.lru_cache(maxsize=256)
def within(centre: int, least: int, most: int) -> int:
    """The squares whose distance from this one, squared, is in a range."""
    (x, y), reach = grid.position(centre), range(-_FARTHEST_WARMTH, _FARTHEST_WARMTH + 1)
    return grid.MAP & grid.set_of(
        grid.square_at(x + across, y + down)
        for across in reach
        for down in reach
        if least <= across**2 + down**2 <= most and 0 <= x + across < 79 and y + down > 0
    )
