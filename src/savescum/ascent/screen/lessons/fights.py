"""Who is awake, who is dead, and what that has earned."""

import re

from savescum.ascent.screen import keepers
from savescum.ascent.screen.belongings import lying_item
from savescum.ascent.screen.event import Event, Mind
from savescum.ascent.screen.geography import dungeon_for
from savescum.ascent.screen.lore import PIOUS
from savescum.ascent.screen.squares import on_screen

_SUMMONING = re.compile(r"appears? from nowhere|summons insects|clump of sticks")
# A splash paralyses for 1 to 25 turns (potion.c: potionhit), and nothing says how many.
_FROZEN_TURNS = 10


def commotion(mind: Mind, event: Event) -> Mind:
    if _SUMMONING.search(event.said):
        mind = mind.knowing(summonings=mind.lore.summonings + 1)
    if "your presence is known" in event.said or "thunderous rolling" in event.said:
        return mind.knowing(woken=mind.lore.woken | {event.here})
    return mind


def blows(mind: Mind, event: Event) -> Mind:
    if not (blow := event.blow):
        return mind
    here, turn = event.here, mind.belief.turn
    if blow.revived:
        mind = mind.taught()  # Its amulet of life saving is spent.
    for item in mind.lore.pack if event.keys[:1] == "t" else ():
        if item.letter == event.keys[1] and item.artifact:
            blade = lying_item(item.name, blow.square, item.artifact)
            mind = mind.knowing(lying=(*mind.lore.lying, (here, blade)))
        elif item.letter == event.keys[1] and blow.hit:
            mind = mind.knowing(frozen=(blow.square, turn + _FROZEN_TURNS))
    victim, lore = event.before.creature_at(on_screen(blow.square)), mind.lore
    if not (blow.killed and victim and victim.species):
        return mind
    if lore.record < PIOUS:
        gain = keepers.merit(victim.species, keepers.alignment_of(mind.belief))
        mind = mind.knowing(record=min(lore.record + gain, PIOUS - 1))
    keeper = keepers.keeper_on(here, dungeon_for(event.role, lore.layout))
    if keeper and keeper[0] == keepers.species_of(victim) and here not in lore.slain:
        treasure = lying_item(keeper[1], blow.square)
        return mind.knowing(slain=lore.slain | {here}, lying=(*lore.lying, (here, treasure)))
    return mind
