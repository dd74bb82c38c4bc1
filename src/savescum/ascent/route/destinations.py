"""Routes to wherever `--until` names: a milestone on the way to a win, or a place off it."""

import functools
import re

from savescum.ascent.route.goals import (
    PROVISIONED,
    SUPPLIED,
    Milestone,
    Route,
    either,
    reach_sought,
)
from savescum.ascent.route.plan import BUSY_WAIT, MILESTONES, ROUTE
from savescum.engine.views import Dungeon
from savescum.errors import InputError

# By their names in dat/dungeon.def.
PLACES = {
    "minetown": "minetn",
    "mines-end": "minend",
    "sokoban": "soko4",
    "medusa": "medusa",
    "castle": "castle",
    "valley": "valley",
}
CHOICES = (*MILESTONES, *PLACES, "depth:N")
_DEPTH = re.compile(r"depth[:-]*0*(\d{1,3})", re.ASCII)


def parse_destination(text: str) -> str:
    name = "-".join(text.lower().replace("_", " ").replace("'", "").split())
    if depth := _DEPTH.fullmatch(name):
        return f"depth:{depth[1]}"
    if name not in CHOICES:
        raise InputError(f"cannot stop at {text!r:.40}: --until takes {', '.join(CHOICES)}")
    return name


def _level_of(place: str, dungeon: Dungeon) -> int:
    if place in PLACES:
        return dungeon.special_levels[PLACES[place]]
    depth = int(place.removeprefix("depth:"))
    valley, sanctum = (dungeon.special_levels[name] for name in ("valley", "sanctum"))
    if not 1 <= depth < dungeon.depth(sanctum):
        raise InputError(
            f"this game has depths 1 to {dungeon.depth(sanctum) - 1}, and then the Sanctum, "
            "which is at the milestone amulet"
        )
    return depth if depth < dungeon.depth(valley) else valley + depth - dungeon.depth(valley)


def route_to(destination: str, dungeon: Dungeon, kit: tuple[Milestone, ...] = ()) -> Route:
    """`kit` is the two milestones of a kit, if there is one: gathering it, and putting it on."""
    # A start state holds no more than its milestone needs, and a kit needs the room.
    if destination == MILESTONES[-1] and not kit:
        stops = tuple(BUSY_WAIT if it.name == BUSY_WAIT.name else it for it in ROUTE.milestones)
        return ROUTE.through(*stops)
    gather, equip = kit[:1], kit[1:] if destination != MILESTONES[-1] else ()
    if destination in MILESTONES:
        stops = ROUTE.milestones[: MILESTONES.index(destination) + 1]
        # Any earlier, and the route would put its own outfit back on.
        dressed = MILESTONES.index("level-14") + 1
        if kit and "outfit" in (stop.name for stop in stops):
            stops = ROUTE.milestones[: max(len(stops), dressed)]
        return ROUTE.through(*stops[:dressed], *gather, *stops[dressed:], *equip)
    _level_of(destination, dungeon)  # A depth that is known to be wrong is refused at once.
    there = reach_sought(functools.partial(_level_of, destination))
    wishes = SUPPLIED.met if kit else either(there.met, SUPPLIED.met)
    return ROUTE.through(
        Milestone("wishes", wishes, (SUPPLIED,)),
        *gather,
        Milestone(destination, there.met, (PROVISIONED, there)),
        *equip,
    )
