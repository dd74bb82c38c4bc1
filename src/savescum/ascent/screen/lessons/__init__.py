"""What one command adds to the lore. It is a pure function of what was typed and shown."""

from savescum.ascent.screen import geography
from savescum.ascent.screen.event import Event, Mind
from savescum.ascent.screen.lessons import deeds, fights, items, obstacles, places, traps

_OF_THE_LEVEL = (
    places.map_read, places.ladders, places.landmarks, places.no_walls_in_the_air,
    traps.detected, traps.named, traps.missing_portal, traps.drifting_portal, traps.hindrances,
    obstacles.bumps, obstacles.underfoot, obstacles.dug_blind, obstacles.ahead,
    fights.commotion, fights.blows,
    deeds.quest, deeds.invocation, deeds.temples,
    items.spoiled, items.dropped, items.picked_up, items.zapped,
)  # fmt: skip


def learn(mind: Mind, event: Event) -> Mind:
    """`mind.belief` has seen the command, and has looked at the level if that is a new one."""
    mind = mind.knowing(commands=mind.lore.commands + 1)
    mind = items.used(items.wished(mind, event), event)
    if not mind.belief.oriented:
        return mind
    if mind.belief.level.key != event.before.level.key:
        mind = places.arrival(mind, event)
    event = event._replace(here=geography.number_of(mind.belief.level, mind.lore.layout))
    for lesson in _OF_THE_LEVEL:
        mind = lesson(mind, event)
    return mind
