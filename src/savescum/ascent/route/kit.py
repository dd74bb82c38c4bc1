"""A kit: things of the user's choosing to wish for, and wear, on the way."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from savescum.ascent.route.errands import wishlist_from
from savescum.ascent.route.goals import Goal, Milestone
from savescum.ascent.tactics import costs, gear
from savescum.ascent.tactics.moves import Moves
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.ascent.tactics.supplies import Supply
from savescum.ascent.wishes.bespoke import Wishlist
from savescum.engine.views import Deed
from savescum.engine.views.items import WIELDED, WORN_SHIELD
from savescum.engine.views.names import names
from savescum.errors import InputError
from savescum.support.checks import read_bounded

CLASSIC = """
blessed greased +5 gray dragon scale mail
blessed fixed +5 cloak of protection
blessed fixed +5 helm of telepathy
blessed fixed +5 gauntlets of power
blessed fixed +5 speed boots
blessed +5 shield of reflection
blessed rustproof +5 silver saber
uncursed amulet of life saving
uncursed ring of free action
uncursed ring of slow digestion
uncursed ring of levitation
blessed bag of holding
blessed unicorn horn
blessed luckstone
uncursed blindfold
uncursed wand of death
uncursed wand of digging
uncursed wand of teleportation
2 blessed potions of full healing
2 lizard corpses
7 wax candles
"""
# With what the route carries, this fits a pack of 52.
MOST_ITEMS = 30
_MOST_BYTES = 64 * 1024
_WORN_AT_ONCE = {"weapon": 1, "amulet": 1, "ring": 2}


class Entry(NamedTuple):
    supply: Supply
    needed: int  # of its kind, counting the lines before it
    worn: bool


Kit = tuple[Entry, ...]


def kit_at(view: Situation, source: str) -> tuple[Situation, tuple[Milestone, ...]]:
    """The same moment under rules that keep a file's kit from being dropped, and its milestones."""
    lines = _read_lines(source)
    kit = _resolve(lines, wishlist_from(view))
    keepsakes = view.rules.keepsakes.union(entry.supply.name for entry in kit)
    rules = view.rules._replace(keepsakes=keepsakes)
    return Situation(view.snapshot, rules), (_gathering(kit), _equipping(kit))


def _read_lines(source: str) -> list[tuple[str, str]]:
    """Each item with where it was written. `classic` is built in, unless a file has that name."""
    if source.lower() == "classic" and not Path(source).is_file():
        text = CLASSIC.lstrip()
    else:
        try:
            text = read_bounded(Path(source), _MOST_BYTES, "a kit").decode("utf-8-sig")
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        except UnicodeDecodeError:
            raise InputError(f"{source}: not UTF-8 text") from None
    lines = (" ".join(line.partition("#")[0].split()) for line in text.splitlines())
    items = [(f"{source}, line {number}", line) for number, line in enumerate(lines, 1) if line]
    if not 1 <= len(items) <= MOST_ITEMS:
        raise InputError(f"{source}: a kit has 1 to {MOST_ITEMS} items, not {len(items)}")
    return items


def _resolve(lines: list[tuple[str, str]], wishlist: Wishlist) -> Kit:
    """The first of each piece of armor, weapon and amulet is worn, and the first two rings."""
    entries = []
    wanted: Counter[tuple[str, tuple[int, ...]]] = Counter()
    places: Counter[object] = Counter()
    for where, text in lines:
        try:
            supply = wishlist.interpret(text)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        asked = re.match(r"(\d+) ", text)
        kind = supply.name, supply.blessings
        wanted[kind] += int(asked[1]) if asked and not supply.is_wand else supply.amount
        place = supply.displaces or _class_of(supply)
        places[place] += 1
        room = 1 if supply.displaces else _WORN_AT_ONCE.get(_class_of(supply), 0)
        entries.append(Entry(supply, wanted[kind], places[place] <= room))
    return tuple(entries)


def _class_of(supply: Supply) -> str:
    return names().object_classes[names().object_types[supply.name]]


def _is_on(view: Situation, supply: Supply) -> bool:
    item = view.carried(supply)
    return item is not None and gear.is_in_use(item)


def _chores(view: Situation, kit: Kit) -> list[Entry]:
    """What is not yet in the pack, then the armor that is not yet on, from the inside out."""
    missing = [
        entry
        for entry in kit
        if view.count(entry.supply) < entry.needed or not view.carried(entry.supply)
    ]
    armor = [e for e in kit if e.worn and e.supply.displaces and not _is_on(view, e.supply)]
    return missing + sorted(armor, key=lambda entry: -entry.supply.displaces.bit_count())


def _gathering(kit: Kit) -> Milestone:
    def tactic(view: Situation) -> Moves:
        supply, needed, _ = _chores(view, kit)[0]
        if view.count(supply) < needed or not view.carried(supply):
            yield from get(view, supply)
            return
        yield from gear.don(view, supply)
        if supply.displaces == WORN_SHIELD:  # both hands may be on a weapon
            yield from (gear.unwield(item) for item in view.inventory if item.worn & WIELDED)

    def done(view: Situation) -> bool:
        return bool(view.hero.deeds & Deed.ASCENDED) or not _chores(view, kit)

    return Milestone("kit", done, (Goal(done, tactic, lambda view: len(_chores(view, kit))),))


def _equipping(kit: Kit) -> Milestone:
    """Last of all, since the journey needs the hero's hands and neck for things of its own."""

    def unworn(view: Situation) -> list[Supply]:
        # Here the route's ring or amulet is what keeps the hero alive.
        afloat = view.is_on("water") or view.level.terrain[view.hero.square] in costs.LIQUID
        return [
            supply
            for supply, _, worn in kit
            if worn and not _is_on(view, supply) and (not afloat or _class_of(supply) == "weapon")
        ]

    def tactic(view: Situation) -> Moves:
        supply = unworn(view)[0]
        if _class_of(supply) != "weapon":
            keep = frozenset(entry.supply.name for entry in kit if entry.worn)
            yield from gear.wear(view, supply, keep)
        elif weapon := view.carried(supply):
            yield gear.wield(weapon)

    def done(view: Situation) -> bool:
        return not unworn(view)

    return Milestone("equipped", done, (Goal(done, tactic, lambda view: len(unworn(view))),))
