"""Which level this is, and where the others must be."""

import re

from savescum.ascent.screen import geography
from savescum.ascent.screen.event import Event, Mind
from savescum.ascent.screen.geography import AIR, HELL, HOME, MINE, dungeon_for
from savescum.ascent.screen.lore import LAST_PLACES, Layout
from savescum.ascent.screen.squares import in_game
from savescum.engine.views.hero import Deed
from savescum.seeing import grid
from savescum.seeing.level import DOORS, GEHENNOM, MAIN_DUNGEON, MINES, SOKOBAN
from savescum.seeing.screen.symbols import BROWN, Terrain

_QUEST_CALL = re.compile(r"faint telepathic|again sense")
_LEVEL_ASKED = re.compile(r"^r.*?(\d+)\n")
# Medusa's islands have more water than any moat.
_SEA = 300


def arrival(mind: Mind, event: Event) -> Mind:
    left, level = event.before.level, mind.belief.level
    was = geography.number_of(left, mind.lore.layout) if left.label else 0
    layout = _layout_after(mind, event, was)
    mind = mind.taught(layout=layout) if layout != mind.lore.layout else mind
    belief, lore = mind
    here, square = geography.number_of(level, layout), in_game(belief.square)
    by_stairs, departure = event.keys[:1] in ("<", ">"), in_game(event.before.square)
    if by_stairs and level.branch != left.branch:
        mind = mind.taught(branch_stairs={**lore.branch_stairs, was: departure, here: square})
    elif by_stairs and (was, departure) not in lore.plain_stairs:
        mind = mind.taught(plain_stairs=lore.plain_stairs | {(was, departure)})
    if here == HOME and left.branch == MAIN_DUNGEON:
        mind = mind.knowing(portals={**lore.portals, here: square})
    if name := geography.fixed_name(here, dungeon_for(event.role, layout)):
        level = geography.with_fixed_map(level, name)
    elif here in lore.mapped and not belief.display.on_rogue_level:
        level = level.replace(seen_closely=grid.MAP)
    if by_stairs:
        back = Terrain.STAIRS_UP if event.keys[:1] == ">" else Terrain.STAIRS_DOWN
        level = level.with_terrain(belief.square, back)
    return mind.on(level)


def _layout_after(mind: Mind, event: Event, was: int) -> Layout:
    level, left, layout = mind.belief.level, event.before.level, mind.lore.layout
    asked = _LEVEL_ASKED.search(event.keys)
    # A teleport past the end of a branch stops at its end (dungeon.c: get_level).
    floor = int(level.label.split()[1]) if level.label.startswith("Home") else level.depth
    fell_short = asked and int(asked[1]) > floor and level.branch == left.branch
    if left.branch == MAIN_DUNGEON and level.branch == MINES:
        return layout._replace(mines_from=left.depth)
    if left.branch == MAIN_DUNGEON and level.branch == SOKOBAN:
        return layout._replace(sokoban_from=left.depth)
    if left.branch == MAIN_DUNGEON and level.branch == GEHENNOM:
        return layout._replace(castle=level.depth - 1)
    if level.branch == GEHENNOM and fell_short:
        return layout._replace(gehennom_floors=level.depth - layout.castle + 1)
    if level.branch == MINES and fell_short:
        return layout._replace(mines_floors=level.depth - layout.mines_from)
    if level.label.startswith("Home") and fell_short and floor > 1:
        return layout._replace(quest_floors=floor)
    if level.branch != MAIN_DUNGEON:
        return layout
    if _QUEST_CALL.search(event.said) or was == HOME:
        return layout._replace(quest_from=level.depth)
    is_ruled_out = level.depth == layout.quest_from and not mind.lore.deeds & Deed.GOT_QUEST
    return _further(layout, "quest_from") if is_ruled_out else layout


def _further(layout: Layout, place: str) -> Layout:
    return layout._replace(**{place: min(getattr(layout, place) + 1, LAST_PLACES[place])})


def map_read(mind: Mind, event: Event) -> Mind:
    if "A map coalesces" not in event.said:
        return mind
    display, level = mind.belief.display, mind.belief.level
    if not display.on_rogue_level:  # Its dark floors stay blank.
        level = level.replace(seen_closely=grid.MAP)
    return mind.on(level).knowing(mapped=mind.lore.mapped | {event.here})


def ladders(mind: Mind, _event: Event) -> Mind:
    """In Gehennom they are in the Wizard's tower, and lead nowhere of use."""
    display, level = mind.belief.display, mind.belief.level
    stairs = (
        level.squares(Terrain.STAIRS_UP, Terrain.STAIRS_DOWN) if level.branch == GEHENNOM else 0
    )
    for square in grid.members(stairs):
        if display.text[square] in "<>" and display.colors[square] == BROWN:
            mind = mind.on(mind.belief.level.with_terrain(square, Terrain.FLOOR))
    return mind


def landmarks(mind: Mind, event: Event) -> Mind:
    """A map tells whether a place that was looked for here is here."""
    here, level, layout = event.here, mind.belief.level, mind.lore.layout
    if here not in mind.lore.mapped:
        return mind
    ups, downs = (level.squares(it).bit_count() for it in (Terrain.STAIRS_UP, Terrain.STAIRS_DOWN))
    is_wizards = level.branch == GEHENNOM and geography.is_the_wizards(level)
    for place, branch, is_here in (
        ("mines_from", 0, downs > 1),
        ("sokoban_from", 0, ups > 1),
        ("medusa", 0, level.squares(Terrain.WATER).bit_count() > _SEA),
        ("minetown", MINE, level.squares(Terrain.ALTAR, *DOORS)),
        ("tower_from", HELL, ups > 1),
        ("wizard", HELL, is_wizards),
    ):
        if here == branch + getattr(layout, place) and not is_here:
            layout = _further(layout, place)
    if is_wizards:
        layout = layout._replace(wizard=here - HELL)
        mind = mind if level.hard_rock else mind.on(geography.with_fixed_map(level, "wizard1"))
    return mind if layout is mind.lore.layout else mind.knowing(layout=layout)


def no_walls_in_the_air(mind: Mind, event: Event) -> Mind:
    """An engulfer's outline looks like some."""
    if event.here == AIR:
        for square in grid.members(mind.belief.level.squares(Terrain.WALL, Terrain.OPEN_DOOR)):
            mind = mind.on(mind.belief.level.with_terrain(square, Terrain.FLOOR))
    return mind


def floor_looked_at(mind: Mind) -> Mind:
    """The game has named any stairs or fountain underfoot, and an altar's god."""
    belief, level = mind.belief, mind.belief.level
    if level.terrain[belief.square] == Terrain.COVERED:
        return mind.on(level.with_terrain(belief.square, Terrain.FLOOR))
    is_ours = f"({belief.status.alignment})".lower() in " ".join(belief.display.transcript)
    if is_ours or level.terrain[belief.square] != Terrain.ALTAR or not geography.is_astral(level):
        return mind
    return mind.knowing(foreign_altars=mind.lore.foreign_altars | {in_game(belief.square)})
