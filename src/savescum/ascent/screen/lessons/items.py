"""What an item is, from the wish for it, and where it lies."""

import re

from savescum.ascent.screen.belongings import BOTTLE, wish_in
from savescum.ascent.screen.event import Event, Mind
from savescum.ascent.screen.lore import Wished
from savescum.ascent.screen.squares import in_game
from savescum.ascent.tactics import supplies
from savescum.engine.views.items import CURSED

_HASTE_TURNS = 160  # potion.c: peffects
_REFILL = 6  # read.c: recharge
_LEAST_BEAM = 6  # zap.c: weffects
_NEW_ITEM = re.compile(r"(?:^|  |lifting )([a-zA-Z]) - ([^.]*)")
_POTION = re.compile(r"^\S+ (?:diluted )?([\w -]*?)potion")
_WATERED = re.compile(r"Your (?:diluted )?([\w -]*?)potions?[\w ]*? dilutes? further")
# A word for each prize, which its description has whether it is known, seen or only felt.
_WORDS = {
    supplies.BELL.name: "bell", supplies.CANDELABRUM.name: "candelabrum",
    supplies.BOOK.name: "book", supplies.AMULET.name: "amulet", supplies.VORPAL_BLADE.name: "sword",
}  # fmt: skip


def wished(mind: Mind, event: Event) -> Mind:
    said = event.said
    if "Friday the 13th" in said:
        mind = mind.knowing(luck=-1)
    if "In a cloud of smoke" in said or "You smell acrid fumes" in said:
        mind = mind.knowing(djinn=mind.lore.djinn + 1)
    lore = mind.lore
    wish = wish_in(event.keys, lore.luck >= 0) if "wish" in said else None
    if not wish or not (gained := _NEW_ITEM.findall(said)):
        return mind
    letter = gained[-1][0]
    old = lore.wished.get(letter)
    # Only a potion that looks smoky joins the bottles.
    is_merged = old and old.name == BOTTLE and event.keys[:1] == "q" and "in total" in said
    return mind.knowing(
        wished={**lore.wished, letter: wish},
        smoky=wish.name if is_merged and wish.name != BOTTLE else lore.smoky,
        luck=lore.luck + 3 * (wish.name == "luckstone" and lore.luck < 0),
    )


def used(mind: Mind, event: Event) -> Mind:
    keys, said, lore = event.keys, event.said, mind.lore
    if keys[:1] not in "qzar" or "wish" in said:
        return mind
    # With a fountain underfoot, a potion's letter comes after `n`.
    letter = keys[2:3] if keys.startswith("qn") and "n" not in event.before.pack else keys[1:2]
    if not (item := lore.wished.get(letter)):
        return mind
    if keys[:1] in "za" and item.enchantment:
        is_empty = "Nothing happens" in said or "vision is unclear" in said
        left = item._replace(enchantment=0 if is_empty else max(1, item.enchantment - 1))
        return (mind.taught if is_empty else mind.knowing)(wished={**lore.wished, letter: left})
    target = keys.rstrip(" ")[-1]
    if item.name == supplies.CHARGING.name and (tool := lore.wished.get(target)):
        return mind.knowing(wished={**lore.wished, target: tool._replace(enchantment=_REFILL)})
    if item.name == supplies.INVISIBILITY.name and item.blessing != CURSED:
        return mind.knowing(invisible=True)
    if item.name == supplies.SEE_INVISIBLE.name:
        return mind.knowing(sees_invisible=True)
    if item.name == supplies.SPEED.name:
        return mind.knowing(hasted_until=event.before.turn + _HASTE_TURNS)
    return mind.knowing(genocides=lore.genocides + 1) if "Wiped out all" in said else mind


def spoiled(mind: Mind, event: Event) -> Mind:
    """A blind hero cannot see which potions have turned to water, and fears the worst."""
    if "further" not in event.said or "Blind" not in mind.belief.status.conditions:
        return mind
    named, pack = _WATERED.findall(event.said), event.before.pack
    left = {
        letter: wish
        for letter, wish in mind.lore.wished.items()
        if not any(wish.name.count("potion") and _looks(pack.get(letter, "")) == it for it in named)
    }
    return mind.knowing(wished=left)


def _looks(potion: str) -> str:
    found = _POTION.search(potion)
    return found[1] if found else ""


def dropped(mind: Mind, event: Event) -> Mind:
    if event.keys[:1] != "d":
        return mind
    square, pack = in_game(mind.belief.square), mind.lore.pack
    gone = (it._replace(id=-it.type, square=square) for it in pack if it.letter == event.keys[1:2])
    return mind.knowing(lying=(*mind.lore.lying, *((event.here, item) for item in gone)))


def picked_up(mind: Mind, event: Event) -> Mind:
    if event.keys[:1] != ",":
        return mind
    place = event.here, in_game(mind.belief.square)
    lying = [entry for entry in mind.lore.lying if (entry[0], entry[1].square) != place]
    if "nothing here to pick up" in event.said:
        return mind.taught(lying=tuple(lying))
    gained = dict(_NEW_ITEM.findall(event.said))
    known = {letter: wish for letter, wish in mind.lore.wished.items() if letter not in gained}
    for level, item in mind.lore.lying:
        if (level, item.square) != place:
            continue
        word = _WORDS.get(item.name, item.name.split()[0])
        letters = [letter for letter, text in gained.items() if word in text.lower()]
        if not letters:
            lying.append((level, item))
        elif len(letters) == 1 and item.name in _WORDS:
            known[letters[0]] = Wished(item.name, item.blessing, 0, item.artifact or "")
    return mind.knowing(lying=tuple(lying), wished=known)


def zapped(mind: Mind, event: Event) -> Mind:
    lore = mind.lore
    wand = lore.wished.get(event.keys[1:2]) if event.keys[:1] == "z" else None
    if not wand or not wand.enchantment:
        return mind
    if wand.name == supplies.DOOR_DETECTION.name:
        return mind.knowing(sounded=lore.sounded | {in_game(mind.belief.square)})
    if wand.name != supplies.TELEPORTATION.name or not event.step:
        return mind
    beam = (event.before.square + event.step * far for far in range(1, _LEAST_BEAM + 1))
    swept = {(event.here, in_game(square)) for square in beam}
    return mind.knowing(lying=tuple(it for it in lore.lying if (it[0], it[1].square) not in swept))
