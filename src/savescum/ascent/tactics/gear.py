"""Drink, zap, wear, wield, pick up and drop."""

from functools import partial

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    HEADINGS,
    Clause,
    Move,
    Moves,
    Step,
    aim,
    answer,
    at_least,
    at_most,
    choose,
    command,
    exactly,
    line,
)
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get, using
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item, Terrain, TrapKind, Trouble
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.items import (
    CURSED,
    READY,
    WIELDED,
    WORN_AMULET,
    WORN_CLOAK,
    WORN_GLOVES,
    WORN_RING,
)
from savescum.engine.views.prompt import PromptKind

_LAST_OFF = frozenset((supplies.SLOW_DIGESTION.name,))
# A word that is in the item's line of a menu, whether or not it is known or seen.
_MENU_WORDS = {
    supplies.BOTTLES: b"potion",
    supplies.BELL: b"bell",
    supplies.CANDELABRUM: b"candelabrum",
    supplies.BOOK: b"book",
    supplies.AMULET: b"amulet",
    supplies.VORPAL_BLADE: b"long sword",
}
# Each chooses its whole class in a menu.
_SYMBOLS = {
    "weapon": b")", "armor": b"[", "ring": b"=", "amulet": b'"', "tool": b"(", "potion": b"!",
    "scroll": b"?", "wand": b"/",
}  # fmt: skip


def drinking(view: Situation, potion: Item) -> tuple[Step, ...]:
    """Every key is spelled out, because reading the luck ahead depends on them all."""
    on_tap = view.tile(view.hero.square).terrain in (Terrain.FOUNTAIN, Terrain.SINK)
    if (on_tap and not view.has(Property.LEVITATION)) or view.hero.troubles & Trouble.UNDERWATER:
        return command(b"q"), answer(b"Drink", b"n"), choose(potion)
    return command(b"q"), choose(potion)


def quaff(view: Situation, potion: Supply, *early: Clause) -> Moves:
    return using(
        view,
        potion,
        lambda item: Move(Act.DRINK, drinking(view, item), early=early, about=potion.name),
    )


def applying(tool: Item) -> tuple[Step, ...]:
    return command(b"a"), choose(tool)


def playing(instrument: Item) -> tuple[Step, ...]:
    return *applying(instrument), answer(b"Improvise", b"y", if_asked=True)


def zapping(wand: Item, keys: bytes) -> tuple[Step, ...]:
    return command(b"z"), choose(wand), aim(keys)


def zap(view: Situation, wand: Supply, keys: bytes, *early: Clause) -> Moves:
    aimed = f"{wand.name} {HEADINGS[keys]}"
    return using(
        view, wand, lambda item: Move(Act.ZAP, zapping(item, keys), early=early, about=aimed)
    )


def recharge(view: Situation, tool: Supply, scroll: Item, least: int) -> Moves:
    """Each time it is likelier to explode, and the eighth it does (read.c: recharge)."""
    full = at_least(Gauge.CARRIED, least, of=view.rules.kinds[tool])
    for spent in view.inventory_of_kind(view.rules.kinds[tool]):
        script = command(b"r"), choose(scroll), choose(spent)
        yield Move(
            Act.RECHARGE,
            script,
            early=(full,),
            tries=8 * least,
            about=f"{spent.letter} - {spent.name}",
        )


def wipe_out(scroll: Item, monster_class: str) -> Move:
    script = command(b"r"), choose(scroll), line(b"What class", monster_class.encode())
    return Move(Act.WIPE_OUT, script, tries=4, about=monster_class)


def wear(view: Situation, jewel: Supply, keep: frozenset[str] = _LAST_OFF) -> Moves:
    """Put on a ring or an amulet, making room for it if need be. Those to `keep` come off last."""
    item = view.carried(jewel)
    if item is None:
        yield from get(view, jewel)
        return
    slots, room = (WORN_RING, 2) if item.object_class == "ring" else (WORN_AMULET, 1)
    worn = [other for other in view.inventory if other.worn & slots]
    if len(worn) < room:
        yield Move(
            Act.PUT_ON,
            (command(b"P"), choose(item), answer(b"Which ring", b"l", if_asked=True)),
            accept=(at_least(Gauge.WORN, WORN_AMULET, of=item.id),),
            about=jewel.name,
        )
    else:
        worn.sort(key=lambda other: (other.name in keep, other.name))
        yield from map(take_off, worn)
    # Any of these can keep a ring on or off (do_wear.c: select_off, accessory_or_armor_on).
    for stuck in view.inventory:
        if stuck.worn & (slots | WORN_GLOVES | WIELDED) and stuck.blessing == CURSED:
            yield from using(view, supplies.HOLY_WATER, partial(_uncurse, view, stuck))


def dipping(item: Item, potion: Item) -> tuple[Step, ...]:
    return command(b"\xe4"), choose(item), answer(b"Dip ", b"n", if_asked=True), choose(potion)


def _uncurse(view: Situation, item: Item, water: Item) -> Move:
    fewer = at_most(Gauge.CURSED_GEAR, view.gauge(Gauge.CURSED_GEAR) - 1)
    return Move(Act.UNCURSE, dipping(item, water), (fewer,), about=item.name)


def don(view: Situation, armor: Supply) -> Moves:
    in_the_way = [item for item in view.inventory if item.worn & armor.displaces]
    if in_the_way and view.carried(armor):
        yield take_off(_outermost(in_the_way))
    else:
        yield from using(view, armor, _put_on_armor)


def _outermost(worn: list[Item]) -> Item:
    return min(worn, key=lambda item: (item.worn != WORN_CLOAK, item.worn))


def _put_on_armor(item: Item) -> Move:
    worn = at_least(Gauge.WORN, 1, of=item.id)
    return Move(Act.WEAR, (command(b"W"), choose(item)), (worn,), about=item.name)


def take_off(item: Item) -> Move:
    return Move(
        Act.REMOVE,
        (command(b"T" if item.object_class == "armor" else b"R"), choose(item, if_asked=True)),
        accept=(exactly(Gauge.WORN, 0, of=item.id),),
        about=item.name,
    )


def is_in_use(item: Item) -> bool:
    return bool(item.worn & ~READY)


def is_floating(view: Situation) -> bool:
    return view.has(Property.LEVITATION)


def land(view: Situation) -> Moves:
    yield from (
        take_off(item) for item in view.inventory if item.worn and "levitation" in item.name
    )


def wield(item: Item) -> Move:
    return Move(
        Act.WIELD,
        (command(b"w"), choose(item)),
        accept=(exactly(Gauge.WORN, WIELDED, of=item.id),),
        about=item.name,
    )


def unwield(item: Item) -> Move:
    return Move(
        Act.EMPTY_HANDS,
        (command(b"w"), answer(b"What do you want to", b"-")),
        accept=(exactly(Gauge.WORN, 0, of=item.id),),
    )


def drop(item: Item) -> Move:
    return Move(
        Act.DROP,
        (command(b"d"), choose(item)),
        accept=(exactly(Gauge.HOLDS, 0, of=item.id),),
        spends=item.quantity,
        about=item.name,
    )


def is_sheltered(view: Situation) -> bool:
    """On a scroll of scare monster. The scared do not interrupt (hack.c: monster_nearby)."""
    scare_monster = view.rules.kinds.type_of(supplies.SCARE_MONSTER)
    return any(item.type == scare_monster for item in view.pile(view.hero.square))


def take_shelter(view: Situation) -> Moves:
    return using(view, supplies.SCARE_MONSTER, drop)


def strip(view: Situation) -> Moves:
    """Get one step nearer to carrying nothing."""
    worn = [item for item in view.inventory if item.worn & ~(WIELDED | READY)]
    if worn:
        yield take_off(_outermost(worn))
    else:
        yield from map(drop, view.inventory[:1])


def drop_junk(view: Situation, lightest: int = 15) -> Moves:
    """Drop the heaviest thing that no tactic needs. Until supplies come, all may be needed."""
    junk = [item for item in view.inventory if item.weight >= lightest and _is_junk(view, item)]
    if junk and view.can.resupply:
        yield drop(max(junk, key=lambda item: item.weight))


def drop_ballast(view: Situation) -> Moves:
    """The heaviest potions that can be had again."""
    vital = {view.rules.kinds.type_of(supply) for supply in view.rules.source.vital}
    potions = [it for it in view.inventory if it.object_class == "potion" and it.type not in vital]
    if potions and view.rules.source.can_splurge(view):
        yield drop(max(potions, key=lambda item: item.weight))


def _is_junk(view: Situation, item: Item) -> bool:
    """Small tools are kept, because re-rolls need something to apply."""
    if is_in_use(item) or item.type in map(view.rules.kinds.type_of, view.rules.source.vital):
        return False
    if item.object_class == "wand":
        return item.enchantment <= 0 or item.name not in view.rules.keepsakes
    return item.name not in view.rules.keepsakes and (
        item.object_class != "tool" or item.weight > 10
    )


def pick_up(view: Situation, supply: Supply, item: Item) -> Moves:
    if is_floating(view):
        yield from land(view)
        return
    in_pit = item.square in view.traps(TrapKind.PIT, TrapKind.SPIKED_PIT)
    if in_pit and not view.is_whirlwind and not view.hero.troubles & Trouble.TRAPPED:
        # The bottom is out of reach from the edge (pickup.c: pickup_checks).
        down = at_least(Gauge.TROUBLES, 1, of=Trouble.TRAPPED)
        yield Move(Act.CLIMB_INTO_PIT, (command(b">"),), (down,), allows=Trouble.TRAPPED)
        return
    choice: tuple[Step, ...]
    if word := _MENU_WORDS.get(supply):
        choice = (PromptKind.MENU, b"", b":", True), line(b"Search for", word, if_asked=True)
        held = exactly(Gauge.HOLDS, 1, of=item.id)
    else:  # It may join a stack.
        choice = ((PromptKind.MENU, b"", _SYMBOLS[item.object_class], True),)
        held = at_least(Gauge.CARRIED, view.count(supply) + 1, of=view.rules.kinds[supply])
    yield Move(
        Act.PICK_UP,
        (command(b","), *choice, (PromptKind.MENU, b"", b"\n", True)),
        accept=(held,),
        spends=0 if item.object_class in supplies.USED_UP else -1,
        curses=sum(it.quantity for it in view.pile(item.square) if it.blessing == CURSED),
        about=supply.name,
    )
