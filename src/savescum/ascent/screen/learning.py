"""What one command adds to the lore. It is a pure function of what was typed and shown."""

import re
from collections.abc import Callable
from typing import NamedTuple

from savescum.ascent.screen import geography, keepers
from savescum.ascent.screen.belongings import BOTTLE, lying_item, wish_in
from savescum.ascent.screen.geography import AIR, ASTRAL, HELL, HOME, WATER, dungeon_for
from savescum.ascent.screen.lore import Lore
from savescum.ascent.screen.squares import first_in_game, in_game, on_screen
from savescum.ascent.tactics import supplies
from savescum.engine.views.hero import Deed, Trouble
from savescum.engine.views.items import CURSED
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import GEHENNOM, MAIN_DUNGEON, MINES, without
from savescum.seeing.screen.symbols import BROWN, Terrain

PORTAL_COLOR = 13
DIP = "\xe4"
PIOUS = 20  # priest.c: piousness
ALIGNMENTS = {"Lawful": 1, "Neutral": 0, "Chaotic": -1}

_DEVOUT = 14
_LEAST_BEAM = 6  # zap.c: weffects
_HASTE_TURNS = 160  # potion.c: peffects
_LAST_QUEST_PORTAL, _LAST_TOWER_FLOOR, _LAST_WIZARD_FLOOR = 16, 13, 16
# Keys in front of a command that change only the luck.
_REROLL = re.compile(r"\A(\d*\x1b)+")
_NEW_ITEM = re.compile(r"(?:^|  |lifting )([a-zA-Z]) - ")
_KILL = re.compile(r"You (kill|destroy) ")
_SUMMONING = re.compile(r"appears? from nowhere|summons insects|clump of sticks")
_DIVING = re.compile(r"aren't drowning|into an air bubble")
_NOBODY = re.compile(r"attack thin air|harmlessly attack")
_NOTHING_UNDERFOOT = re.compile(r"fountain dries up|You can't go (down|up) here")
_STUCK = {
    Trouble.TRAPPED: re.compile(
        r"You (fall|plunge|stumble|dive|carefully climb|climb down) into(?! the water)"
        r"|bear trap closes on your|You .* (a|your) spider web"
        r"|stuck in the|You .* down into the pit"
    ),
    Trouble.HELD: re.compile(
        r"grabs you|itself around you|sticks to you|cannot escape from|was a.* mimic"
    ),
}


class Event(NamedTuple):
    """A command, from the prompt for it to the next."""

    before: Belief
    keys: str
    said: str
    detected: tuple[int, int] | None  # the portal and the vibrating square, after a gaze


class Mind(NamedTuple):
    belief: Belief
    lore: Lore


class Blow(NamedTuple):
    square: int
    killed: bool
    hit: bool
    revived: bool


def learn(mind: Mind, event: Event, role: str) -> Mind:
    """`mind.belief` has seen the command, and has looked at the level if that is a new one."""
    belief, lore = mind
    event = event._replace(keys=_REROLL.sub("", event.keys))
    lore = _of_items(lore.replace(commands=lore.commands + 1), event)
    if not belief.oriented:
        return Mind(belief, lore)
    if belief.level.key != event.before.level.key:
        belief, lore = _on_arrival(Mind(belief, lore), event, role)
    here = geography.number_of(belief.level, lore.layout)
    mind = Mind(belief, lore)
    for lesson in _LESSONS:
        mind = lesson(mind, event, here, role)
    return mind


def blow_in(event: Event) -> Blow | None:
    keys = _REROLL.sub("", event.keys)
    aimed = keys[1:2] if keys.startswith("F") else keys[2:3] if keys.startswith("t") else ""
    if aimed not in grid.STEPS:
        return None
    revived = "But wait" in event.said
    return Blow(
        in_game(event.before.square + grid.STEPS[aimed]),
        bool(_KILL.search(event.said)) and not revived,
        bool(re.search(r"You (hit|smite|strike)|crashes|Blade hits|sword hits", event.said)),
        revived,
    )


def _of_items(lore: Lore, event: Event) -> Lore:
    keys, said, wished = event.keys, event.said, lore.wished
    if "Friday the 13th" in said:
        lore = lore.replace(luck=-1)
    if "Wiped out all" in said:
        lore = lore.replace(genocides=lore.genocides + 1)
    if "In a cloud of smoke" in said or "You smell acrid fumes" in said:
        lore = lore.replace(djinn=lore.djinn + 1)
    if letters := _NEW_ITEM.findall(said):
        if "wish" in said and (wish := wish_in(keys, lore.luck >= 0)):
            old = wished.get(letters[-1])
            # Only a potion that looks smoky joins the bottles.
            is_merged = old and old.name == BOTTLE and keys[:1] == "q" and "in total" in said
            smoky = wish.name if is_merged and wish.name != BOTTLE else lore.smoky
            luck = lore.luck + 3 * (wish.name == "luckstone" and lore.luck < 0)
            return lore.replace(wished={**wished, letters[-1]: wish}, smoky=smoky, luck=luck)
        if keys.startswith(","):
            return lore.replace(wished={k: v for k, v in wished.items() if k not in letters})
    # With a fountain underfoot, a potion's letter comes after `n`.
    letter = keys[2:3] if keys.startswith("qn") and "n" not in event.before.pack else keys[1:2]
    if keys[:1] not in "qza" or not (used := wished.get(letter)):
        return lore
    if keys[:1] in "za" and used.enchantment:
        is_empty = "Nothing happens" in said or "vision is unclear" in said
        left = used._replace(enchantment=0 if is_empty else max(1, used.enchantment - 1))
        return (lore.taught if is_empty else lore.replace)(wished={**wished, letter: left})
    if used.name == "potion of invisibility" and used.blessing != CURSED:
        return lore.replace(invisible=True)
    if used.name == supplies.SEE_INVISIBLE.name:
        return lore.replace(sees_invisible=True)
    if used.name == "potion of speed":
        return lore.replace(hasted_until=event.before.turn + _HASTE_TURNS)
    return lore


def _on_arrival(mind: Mind, event: Event, role: str) -> Mind:
    (belief, lore), said = mind, event.said
    level, left, layout = belief.level, event.before.level, lore.layout
    was = geography.number_of(left, layout) if left.label else 0
    by_stairs, departure = event.keys[:1] in ("<", ">"), in_game(event.before.square)
    if level.branch == MINES and left.branch == MAIN_DUNGEON:
        layout = layout._replace(mines_from=left.depth)
    elif level.branch == GEHENNOM and left.branch == MAIN_DUNGEON:
        layout = layout._replace(castle=level.depth - 1)
    elif level.branch == GEHENNOM and "Sorry..." in said and "To what" not in said:
        layout = layout._replace(gehennom_floors=level.depth - layout.castle + 1)
    elif level.label == "Home 5" and "6\n" in event.keys:
        layout = layout._replace(quest_floors=5)
    elif level.branch == MAIN_DUNGEON:
        if re.search(r"faint telepathic|again sense", said) or was == HOME:
            layout = layout._replace(quest_from=level.depth)
        elif level.depth == layout.quest_from and not lore.deeds & Deed.GOT_QUEST:
            layout = layout._replace(quest_from=min(level.depth + 1, _LAST_QUEST_PORTAL))
    lore = lore.taught(layout=layout) if layout != lore.layout else lore
    here, square = geography.number_of(level, layout), in_game(belief.square)
    if by_stairs and level.branch != left.branch:
        lore = lore.taught(branch_stairs={**lore.branch_stairs, was: departure, here: square})
    elif by_stairs and (was, departure) not in lore.plain_stairs:
        lore = lore.taught(plain_stairs=lore.plain_stairs | {(was, departure)})
    if here == HOME and left.branch == MAIN_DUNGEON:
        lore = lore.replace(portals={**lore.portals, here: square})
    if name := geography.fixed_name(here, dungeon_for(role, layout)):
        level = geography.with_fixed_map(level, name)
    elif here in lore.mapped and not belief.display.on_rogue_level:
        level = level.replace(seen_closely=grid.MAP)
    if by_stairs:
        back = Terrain.STAIRS_UP if event.keys[:1] == ">" else Terrain.STAIRS_DOWN
        level = level.with_terrain(belief.square, back)
    return Mind(belief.replace(level=level), lore)


def _of_maps(mind: Mind, event: Event, here: int, _role: str) -> Mind:
    belief, lore = mind
    if "A map coalesces" in event.said:
        if not belief.display.on_rogue_level:  # Its dark floors stay blank.
            belief = belief.replace(level=belief.level.replace(seen_closely=grid.MAP))
        lore = lore.replace(mapped=lore.mapped | {here})
    if here == AIR:  # It has no walls, but an engulfer's outline looks like some.
        for square in grid.members(belief.level.squares(Terrain.WALL, Terrain.OPEN_DOOR)):
            belief = belief.replace(level=belief.level.with_terrain(square, Terrain.FLOOR))
    if here not in lore.mapped or belief.level.branch != GEHENNOM:
        return Mind(belief, lore)
    layout, level = lore.layout, belief.level
    # A ladder is in the Wizard's tower, and does not lead to Vlad's.
    for square in grid.members(level.squares(Terrain.STAIRS_UP)):
        if belief.display.text[square] == "<" and belief.display.colors[square] == BROWN:
            belief = belief.replace(level=(level := level.with_terrain(square, Terrain.FLOOR)))
    if here == HELL + layout.tower_from and level.squares(Terrain.STAIRS_UP).bit_count() < 2:
        layout = layout._replace(tower_from=min(layout.tower_from + 1, _LAST_TOWER_FLOOR))
    if geography.is_the_wizards(level):
        layout = layout._replace(wizard=here - HELL)
        if not level.hard_rock:
            belief = belief.replace(level=geography.with_fixed_map(level, "wizard1"))
    elif here == HELL + layout.wizard:
        layout = layout._replace(wizard=min(layout.wizard + 1, _LAST_WIZARD_FLOOR))
    return Mind(belief, lore.replace(layout=layout))


def _of_traps(mind: Mind, event: Event, here: int, _role: str) -> Mind:
    belief, lore = mind
    # That is all that a gaze says if the only trap is underfoot (detect.c: trap_detect).
    detected = (in_game(belief.square), 0) if "toes itch" in event.said else event.detected
    portal, vibrating = detected or (0, 0)
    if here == WATER:
        # It drifts, and shows only from close by.
        portal = portal or portal_on(belief)
        known = lore.portals.get(here)
        if (
            not portal
            and known
            and event.keys[:1] == "m"
            and grid.distance(on_screen(known), belief.square) <= 1
        ):
            lore = lore.replace(portals=without(lore.portals, here))
    elif lore.portals.get(here) == in_game(belief.square) and _has_stepped(event, belief):
        lore = lore.taught(portals=without(lore.portals, here))  # The hero had arrived beside it.
    if detected:
        lore = lore.replace(gazed=(*lore.gazed, here))
    if event.keys.startswith(";"):
        steps = (grid.STEPS.get(key.lower(), 0) * (8 if key.isupper() else 1) for key in event.keys)
        square = in_game(belief.square + sum(steps))
        portal = square if "magic portal" in event.said else 0
        lore = lore.taught(sounded=lore.sounded | {square})
    if portal:
        lore = lore.replace(portals={**lore.portals, here: portal})
    if vibrating:
        lore = lore.replace(vibrating_square=vibrating)
    if changes := _DIVING.findall(event.said):
        lore = lore.replace(underwater=changes[-1] == "aren't drowning")
    lore = lore.replace(underwater=False) if lore.underwater and here != WATER else lore
    troubles = sum(trouble for trouble, sign in _STUCK.items() if sign.search(event.said))
    if troubles:
        lore = lore.replace(stuck=(troubles, here, belief.square))
    elif lore.stuck[0] and (lore.stuck[1:] != (here, belief.square) or _is_freed(event)):
        lore = lore.replace(stuck=(0, 0, 0))
    return Mind(belief, lore)


def _has_stepped(event: Event, belief: Belief) -> bool:
    return event.before.level.key == belief.level.key and event.before.square != belief.square


def _is_freed(event: Event) -> bool:
    return bool(re.search(r"You (kill|destroy|pull free|crawl to|get released)", event.said))


def portal_on(belief: Belief) -> int:
    return _symbol_on(belief, "^", PORTAL_COLOR)


def detected_on(belief: Belief) -> tuple[int, int]:
    """From the screen that a crystal ball shows."""
    return portal_on(belief), _symbol_on(belief, "~", 5)


def _symbol_on(belief: Belief, symbol: str, color: int) -> int:
    display, at = belief.display, grid.FIRST - 1
    while (at := display.text.find(symbol, at + 1, grid.END)) > 0:
        if display.colors[at] == color:
            return in_game(at)
    return 0


def _of_obstacles(mind: Mind, event: Event, here: int, _role: str) -> Mind:
    (belief, lore), said, level = mind, event.said, mind.belief.level
    is_changed = event.keys[:1] in "zs" or belief.square != event.before.square
    if lore.bumped and (is_changed or _KILL.search(said) or _NOBODY.search(said)):
        mind = belief, lore = Mind(belief, lore.replace(bumped=0))
    if "prevents you from teleporting" in said and here not in lore.no_teleport:
        return Mind(belief, lore.taught(no_teleport=lore.no_teleport | {here}))
    if "Wow!  This makes you feel great" in said or _NOBODY.search(said):
        return Mind(belief, lore.taught())  # A magic fountain is spent, or a creature is gone.
    if event.keys[:3] == "10s" and not lore.wished:
        turns = max(1, belief.turn - event.before.turn)
        return Mind(belief.replace(level=level.with_search(belief.square, turns)), lore)
    if _NOTHING_UNDERFOOT.search(said):
        level = level.with_terrain(belief.square, Terrain.FLOOR)
        return Mind(belief.replace(level=level), lore.taught() if "can't" in said else lore)
    aimed = event.keys[2:3] if event.keys[:1] == "z" else event.keys[1:2]
    if event.keys[:1] not in "mzo" or aimed not in grid.STEPS:
        return mind
    target = event.before.square + grid.STEPS[aimed]
    if (
        "You move right into" in said
        and lore.bumped != in_game(target)
        and "turbulence" not in said
    ):
        return Mind(belief, lore.taught(bumped=in_game(target)))
    if "glows then fades" in said or "too hard to dig" in said:
        level = level.replace(hard_rock=level.hard_rock | 1 << target)
    elif "This door is locked" in said:
        level = level.replace(locked=level.locked | 1 << target)
    elif "diagonally" in said:
        level = level.with_terrain(belief.square if "out of" in said else target, Terrain.OPEN_DOOR)
    elif "no door there" in said or "already open" in said or "is broken" in said:
        level = level.with_terrain(target, Terrain.FLOOR)
    elif re.search(r"in vain|cannot move it|It's (a wall|solid stone)|boulder blocks", said):
        level = level.replace(blocked=level.blocked | 1 << target)
    elif "carrying too much" in said and not belief.too_wide:
        return Mind(belief.replace(too_wide=True), lore.taught())
    return mind if level == belief.level else Mind(belief.replace(level=level), lore.taught())


def _of_fights(mind: Mind, event: Event, here: int, role: str) -> Mind:
    belief, lore = mind
    if _SUMMONING.search(event.said):
        mind = belief, lore = Mind(belief, lore.replace(summonings=lore.summonings + 1))
    if "your presence is known" in event.said or "thunderous rolling" in event.said:
        return Mind(belief, lore.replace(woken=lore.woken | {here}))
    if not (blow := blow_in(event)):
        return mind
    if blow.revived:
        lore = lore.taught()  # Its amulet of life saving is spent.
    thrown = next((i for i in lore.pack if event.keys[:2] == f"t{i.letter}" and i.artifact), None)
    if thrown:
        blade = lying_item(thrown.name, blow.square, thrown.artifact or "")
        lore = lore.replace(lying=(*lore.lying, (here, blade)))
    victim = event.before.creature_at(on_screen(blow.square))
    if not (blow.killed and victim and victim.species):
        return Mind(belief, lore)
    if lore.record < PIOUS:
        gain = keepers.merit(victim.species, ALIGNMENTS.get(belief.status.alignment or "", 0))
        lore = lore.replace(record=min(lore.record + gain, PIOUS - 1))
    keeper = keepers.keeper_on(here, dungeon_for(role, lore.layout))
    if keeper and keeper[0] == keepers.species_of(victim) and here not in lore.slain:
        treasure = lying_item(keeper[1], blow.square)
        lore = lore.replace(slain=lore.slain | {here}, lying=(*lore.lying, (here, treasure)))
    return Mind(belief, lore)


def _of_deeds(mind: Mind, event: Event, here: int, _role: str) -> Mind:
    (belief, lore), keys, said = mind, event.keys, event.said
    square = in_game(belief.square)
    if "Status of" in said:
        lore = lore.replace(record=PIOUS if "piously" in said else _DEVOUT)
    elif keys.startswith("\xe3") and here == HOME:
        lore = lore.replace(deeds=lore.deeds | Deed.GOT_QUEST)
    elif "force prevents you from descending" in said:
        # The leader has not said yes after all, or the record has slipped (quest.c: ok_to_quest).
        lore = lore.taught(deeds=lore.deeds & ~Deed.GOT_QUEST, record=PIOUS - 1)
    elif keys.startswith(DIP) and "glows" in said:
        lore = lore.replace(book_dipped=True)
    elif "top of a stairwell leading down" in said:
        lore = lore.replace(deeds=lore.deeds | Deed.INVOKED)
        belief = belief.replace(level=belief.level.with_terrain(belief.square, Terrain.STAIRS_DOWN))
    elif keys.startswith("d") and (
        item := next((i for i in lore.pack if i.letter == keys[1]), None)
    ):
        dropped = item._replace(id=-item.type, square=square)
        lore = lore.replace(lying=(*lore.lying, (here, dropped)))
    elif keys.startswith(","):
        others = (entry for entry in lore.lying if (entry[0], entry[1].square) != (here, square))
        mine = [entry for entry in lore.lying if (entry[0], entry[1].square) == (here, square)]
        left = (entry for entry in mine if not _is_named(entry[1].name, said))
        is_gone = "nothing here to pick up" in said
        lore = lore.taught(lying=tuple(others)) if is_gone else lore.replace(lying=(*others, *left))
    elif keys[:1] == "z" and (wand := lore.wished.get(keys[1])) and "door" in wand.name:
        lore = lore.replace(sounded=lore.sounded | {square}) if wand.enchantment else lore
    elif keys[:1] == "z" and wand and "teleportation" in wand.name and keys[2:3] in grid.STEPS:
        step = grid.STEPS[keys[2]]
        swept = {
            (here, in_game(event.before.square + step * far)) for far in range(1, _LEAST_BEAM + 1)
        }
        lore = lore.replace(
            lying=tuple(it for it in lore.lying if (it[0], it[1].square) not in swept)
        )
    elif here == ASTRAL and "forbidding feeling" in said:
        # A temple says whose it is to one who enters (priest.c: intemple).
        altars = grid.members(belief.level.squares(Terrain.ALTAR))
        nearest = min(altars, key=lambda altar: grid.distance(altar, belief.square))
        lore = lore.replace(foreign_altars=lore.foreign_altars | {first_in_game(1 << nearest)})
    return Mind(belief, lore)


def with_floor(mind: Mind) -> Mind:
    """After a look at what is underfoot, which names stairs and an altar's god."""
    (belief, lore), level = mind, mind.belief.level
    if level.terrain[belief.square] == Terrain.COVERED:
        return Mind(belief.replace(level=level.with_terrain(belief.square, Terrain.FLOOR)), lore)
    is_ours = f"({belief.status.alignment})".lower() in " ".join(belief.display.transcript)
    if is_ours or not geography.is_astral(level):
        return mind
    return Mind(belief, lore.replace(foreign_altars=lore.foreign_altars | {in_game(belief.square)}))


def _is_named(name: str, said: str) -> bool:
    word = "sword" if name == "long sword" else name.split()[0].lower()
    return word in said.lower()


_LESSONS: tuple[Callable[[Mind, Event, int, str], Mind], ...] = (
    _of_maps, _of_traps, _of_obstacles, _of_fights, _of_deeds,
)  # fmt: skip
