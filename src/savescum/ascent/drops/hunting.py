"""Get anything light by killing: one kill in six leaves a random item (mon.c: xkilled)."""

import enum
from collections.abc import Sequence

from savescum.ascent.tactics import combat, costs, luck, supplies, walking
from savescum.ascent.tactics.moves import Drop, Move, Moves, choose, command, direction
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Deed, Item, Monster, Terrain
from savescum.engine.views.names import names
from savescum.nethack.random_items import may_drop_one, random_items

# What nearly every blow does, and what gauntlets of power add (weapon.c: dbon).
_SURE_DAMAGE, _POWER = 2, 5
# Any deeper, or with the Amulet, and nothing so frail is made (makemon.c: rndmonst).
_DEEPEST = 11
# A small monster drops nothing heavier.
_HEAVIEST = 30
_LAST_CHARGES = 3
_TRIES = 2000


@enum.unique
class DropAct(enum.Enum):
    MAKE_VICTIM = "make a victim"
    HUNT = "kill for {}"
    SKIP = "let the luck run"
    ENCHANT = "enchant armor"
    CURSE = "curse {}"


def can_hunt(view: Situation) -> bool:
    hero = view.hero
    is_shallow = hero.level <= _DEEPEST and not hero.deeds & (Deed.INVOKED | Deed.HAS_AMULET)
    return is_shallow and view.count(supplies.CREATE_MONSTER) > 1


def is_dropped(view: Situation, supply: Supply) -> bool:
    odds = random_items().get(_name(view, supply))
    return bool(odds and odds.weight <= _HEAVIEST and not supply.artifact)


def _name(view: Situation, supply: Supply) -> str:
    return names().objects[view.rules.kinds.type_of(supply)]


def hunt(view: Situation, wanted: Sequence[Supply]) -> Moves:
    """Toward any one of these. The rare cost no more for being hunted beside the common."""
    if view.count(supplies.CREATE_MONSTER) <= _LAST_CHARGES:
        wanted = (supplies.CREATE_MONSTER,)
    for supply in wanted:
        item = view.on_floor(supply)
        if item and _is_at_hand(view, item):
            yield from walking.fetch(view, supply, item)
            return
    enemies = combat.enemies_beside(view)
    if victim := next((enemy for enemy in enemies if _is_victim(view, enemy)), None):
        yield from _kill_for(view, victim, wanted)
    elif enemies:
        yield from combat.strike(view, enemies[0].square, enemies[0])
    elif wand := view.carried(supplies.CREATE_MONSTER):
        yield Move(
            DropAct.MAKE_VICTIM, (command(b"z"), choose(wand)), tries=200, check=_has_one_victim
        )
        yield from walking.step_aside(view)


def _is_at_hand(view: Situation, item: Item) -> bool:
    """By two plain steps, since anything in the way could call for another hunt."""
    is_near = walking.effort_to(view, (item.square,)) <= 2 * costs.STEP
    return is_near and not view.tile(item.square).shop


def _is_victim(view: Situation, monster: Monster) -> bool:
    is_on_dry_ground = view.level.terrain[monster.square] in (Terrain.FLOOR, Terrain.CORRIDOR)
    gauntlets = view.carried(supplies.GAUNTLETS)
    return (
        monster.hit_points <= _SURE_DAMAGE + _POWER * bool(gauntlets and gauntlets.worn)
        and may_drop_one(monster.species)
        and is_on_dry_ground
        and monster.square not in view.traps()
    )


def _has_one_victim(view: Situation) -> bool:
    enemies = combat.enemies_beside(view)
    return len(enemies) == 1 and _is_victim(view, enemies[0])


def _kill_for(view: Situation, victim: Monster, wanted: Sequence[Supply]) -> Moves:
    if unwield := combat.disarming(view):
        yield unwield
        return
    blow = (command(b"F" + direction(view.hero.square, victim.square)),)
    drops = tuple(_drop(view, supply) for supply in wanted)
    yield Move(DropAct.HUNT, blow, tries=_TRIES, drops=drops, about=wanted[0].name)
    if keys := luck.skipping_a_move(view):
        yield Move(DropAct.SKIP, (command(keys),), tries=1)


def _drop(view: Situation, supply: Supply) -> Drop:
    classes, types, _ = random_items()[_name(view, supply)]
    return view.rules.kinds[supply], classes.start, classes.stop, types.start, types.stop
