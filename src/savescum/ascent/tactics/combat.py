"""Kill monsters, or get them out of the way."""

from savescum.ascent.tactics import gear, supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Clause,
    Move,
    Moves,
    Sign,
    aim,
    answer,
    at_least,
    at_most,
    between,
    choose,
    command,
    direction,
    exactly,
    line,
)
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import can_get, using
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item, Monster, Terrain
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.items import WIELDED
from savescum.engine.views.names import names
from savescum.engine.views.squares import around

_LONG_PARALYSIS, _HEAVY_BLOW = 20, 15
# The game tells of a hit only if the foe lives (uhitm.c: hmon_hitmon).
_TELLING = Sign(("You hit", "You miss", "You smite"), wanted=False)


def enemies_beside(view: Situation) -> list[Monster]:
    """The strongest first."""
    neighbours = filter(None, map(view.monster_on, around(view.hero.square)))
    enemies = [monster for monster in neighbours if not monster.peaceful]
    return sorted(enemies, key=lambda monster: (-monster.experience_level, monster.square))


def _wielded(view: Situation) -> Item | None:
    return next((item for item in view.inventory if item.worn & WIELDED), None)


def disarming(view: Situation) -> Move | None:
    """What has to come before a blow."""
    weapon = _wielded(view) if view.rules.keeps("weaponless") else None
    return gear.unwield(weapon) if weapon else None


def strike(view: Situation, square: int, foe: Monster, *accept: Clause) -> Moves:
    """Kill with one blow of whatever is in hand or, failing that, wound."""
    if view.is_whirlwind:
        keys = direction(view.hero.square, square)
        yield from gear.zap(view, supplies.DEATH, keys, _dead(foe))
        return
    if unwield := disarming(view):
        yield unwield
        return
    weapon = _wielded(view)
    blow = (command(b"F" + direction(view.hero.square, square)),)
    armed = weapon is not None and weapon.artifact == supplies.VORPAL_BLADE.artifact
    # The blade beheads on a roll of 1 in 20 (artifact.c: artifact_hit).
    tries = 120 if armed and view.gauge(Gauge.HAS_NECK, foe.id) else 12
    merciful = view.rules.keeps("pacifist")
    if merciful and not view.can.resupply and _can_write(view):
        yield _scare(foe)
    if not merciful:
        yield Move(Act.KILL, blow, accept, (_dead(foe),), tries=tries, sign=_TELLING, about=foe)
    wounded = between(Gauge.MONSTER_HIT_POINTS, merciful, foe.hit_points - 1, of=foe.id)
    badly = at_most(Gauge.MONSTER_HIT_POINTS, foe.hit_points - _HEAVY_BLOW, of=foe.id)
    yield Move(Act.WOUND, blow, early=(wounded,), prefer=(badly,), about=foe)
    # A foe whose life is saved comes back healed, but only once (mon.c: lifesaved_monster).
    if view.carrier(supplies.LIFE_SAVING):
        revived = at_least(Gauge.MONSTER_HIT_POINTS, foe.hit_points + 1, of=foe.id)
        yield Move(Act.SPEND_AMULET, blow, early=(revived,), tries=8, about=foe)


def _can_write(view: Situation) -> bool:
    """engrave.c: doengrave"""
    on_fountain = view.level.terrain[view.hero.square] == Terrain.FOUNTAIN
    return not (on_fountain or view.rules.keeps("illiterate"))


def _scare(foe: Monster) -> Move:
    """monmove.c: onscary"""
    script = (
        command(b"E"),
        answer(b"What do you want to", b"-"),
        line(b"What do you want to write", b"Elbereth"),
    )
    gone = at_least(Gauge.MONSTER_DISTANCE, 2, of=foe.id)
    return Move(Act.SCARE, script, (gone,), about=foe)


def best_weapon(view: Situation) -> Supply:
    blade = supplies.VORPAL_BLADE
    if view.rules.keeps("pacifist"):
        return supplies.SABER
    return blade if view.carried(blade) or can_get(view, blade) else supplies.SABER


def slay(view: Situation, foe: Monster) -> Moves:
    """Kill a strong neighbour before it can slip away and heal."""
    if view.is_whirlwind:
        yield from strike(view, foe.square, foe)
        return
    weapon = best_weapon(view)
    item = view.carried(weapon)
    keys = direction(view.hero.square, foe.square)
    has_wand = any(view.inventory_of_kind(view.rules.kinds[supplies.DEATH]))
    if has_wand and not (foe.paralysed or view.rules.keeps("pacifist")):
        yield from gear.zap(view, supplies.DEATH, keys, _dead(foe))
    if not view.rules.keeps("weaponless") and not (item and item.worn & WIELDED):
        yield from using(view, weapon, gear.wield)
    if weapon is not supplies.VORPAL_BLADE and not foe.paralysed:
        # Nothing resists the splash, which lasts up to 25 turns (potion.c: potionhit).
        frozen = at_least(Gauge.PARALYSIS, _LONG_PARALYSIS, of=foe.id)
        yield from using(view, supplies.PARALYSIS, lambda potion: _throw(potion, keys, frozen))
    if weapon is supplies.VORPAL_BLADE and view.rules.keeps("weaponless"):
        # A thrown weapon beheads too, and is not a wielded hit (uhitm.c: hmon_hitmon).
        yield from using(view, weapon, lambda blade: _throw(blade, keys, _dead(foe)))
    else:
        yield from strike(view, foe.square, foe)
    if view.rules.keeps("pacifist"):
        yield from _leave_to_others(view, foe)


def _leave_to_others(view: Situation, foe: Monster) -> Moves:
    """Under conflict any neighbour may strike the last blow (mon.c: movemon)."""
    if not view.has(Property.CONFLICT):
        yield from gear.wear(view, supplies.CONFLICT)
        return
    if any(map(view.monster_on, around(foe.square))):
        yield Move(Act.LOOK_ON, (command(b"s"),), (_dead(foe),), tries=40)
        yield Move(Act.LOOK_ON_LONGER, (command(b"2s"),), (_dead(foe),), tries=20)
    yield from using(
        view,
        supplies.CREATE_MONSTER,
        lambda wand: Move(Act.MAKE_BYSTANDER, (command(b"z"), choose(wand))),
    )


def _throw(item: Item, keys: bytes, effect: Clause) -> Move:
    script = command(b"t"), choose(item), aim(keys)
    return Move(Act.THROW, script, early=(effect,), tries=200, spends=1, about=item.name)


def banish(view: Situation, square: int) -> Moves:
    """Teleport away whatever is in that direction, which works on any level (zap.c: bhitm)."""
    keys = direction(view.hero.square, square)
    return gear.zap(view, supplies.TELEPORTATION, keys, exactly(Gauge.OCCUPIED, 0, of=square))


def remove(view: Situation, square: int, foe: Monster) -> Moves:
    """A beam is quicker, and clears the whole line, but wands are dear."""
    is_stocked = view.count(supplies.TELEPORTATION) or view.count(supplies.ANY_CHARGING)
    cheap = is_stocked or view.rules.source.can_splurge(view)
    # In his temple he resists the beam (teleport.c: u_teleport_mon). Tries are dear to a player.
    is_rooted = view.needs_eyes and foe.species == names().species_numbers["high priest"]
    if (cheap and not is_rooted) or view.rules.keeps("pacifist"):
        yield from banish(view, square)
        yield from strike(view, square, foe)
    else:
        yield from strike(view, square, foe)
        yield from banish(view, square)


def _dead(foe: Monster) -> Clause:
    return exactly(Gauge.MONSTER_HIT_POINTS, 0, of=foe.id)
