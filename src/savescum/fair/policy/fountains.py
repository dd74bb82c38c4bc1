"""Dipping, for a hero who may have to float to the water."""

from savescum.fair.policy import floating, passage
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills.using import dip
from savescum.seeing.inventory import Item
from savescum.seeing.screen.symbols import Terrain


def wet(now: Outlook, item: Item, reason: str) -> Decisions:
    if now.belief.floats and now.level.terrain[now.here] != Terrain.FOUNTAIN:
        yield from passage.reach(now, now.level.squares(Terrain.FOUNTAIN), reason)
    else:
        yield from floating.alight(now)
        yield dip.intent(item.letter).because(reason)
