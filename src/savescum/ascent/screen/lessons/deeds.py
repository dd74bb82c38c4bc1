"""What the Quest, the invocation and the temples have answered."""

from savescum.ascent.screen.event import CHAT, DIP, Event, Mind
from savescum.ascent.screen.geography import ASTRAL, HOME
from savescum.ascent.screen.lore import PIOUS
from savescum.ascent.screen.squares import in_game
from savescum.engine.views.hero import Deed
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain

_DEVOUT = 14  # priest.c: piousness


def quest(mind: Mind, event: Event) -> Mind:
    if "Status of" in event.said:
        return mind.knowing(record=PIOUS if "piously" in event.said else _DEVOUT)
    if event.here != HOME:
        return mind
    if event.keys[:1] == CHAT:
        return mind.knowing(deeds=mind.lore.deeds | Deed.GOT_QUEST)
    if "force prevents you from descending" in event.said:
        # The leader has not said yes after all (quest.c: ok_to_quest).
        return mind.taught(deeds=mind.lore.deeds | Deed.LOST_QUEST)
    return mind


def invocation(mind: Mind, event: Event) -> Mind:
    if event.keys[:1] == DIP:
        return mind.knowing(book_dipped=True)
    if "top of a stairwell leading down" not in event.said:
        return mind
    stairs = mind.belief.level.with_terrain(mind.belief.square, Terrain.STAIRS_DOWN)
    return mind.on(stairs).knowing(deeds=mind.lore.deeds | Deed.INVOKED)


def temples(mind: Mind, event: Event) -> Mind:
    """A temple says whose it is to one who enters (priest.c: intemple)."""
    if event.here != ASTRAL or "forbidding feeling" not in event.said:
        return mind
    altars = grid.members(mind.belief.level.squares(Terrain.ALTAR))
    nearest = min(altars, key=lambda altar: grid.distance(altar, mind.belief.square))
    return mind.knowing(foreign_altars=mind.lore.foreign_altars | {in_game(nearest)})
