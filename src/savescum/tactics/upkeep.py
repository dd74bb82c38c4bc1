"""Look after the hero, whatever the goal."""

from savescum.state import Trouble
from savescum.state.gauges import Gauge
from savescum.state.names import names
from savescum.state.squares import distance
from savescum.tactics import combat, gear, supplies, walking
from savescum.tactics.moves import Move, Moves, at_least, command, exactly
from savescum.tactics.player import harmless_troubles
from savescum.tactics.situation import Situation

_HUNGRY = 60
# Room for the next stack of potions.
_SPARE_CAPACITY = 60
# These wear off.
_PASSING = Trouble.CONFUSED | Trouble.STUNNED | Trouble.BLINDED


def heal(view: Situation) -> Moves:
    hero = view.hero
    if 2 * hero.hit_points < hero.max_hit_points:
        yield from gear.quaff(
            view, supplies.HEALING, at_least(Gauge.HIT_POINTS, hero.hit_points + 1)
        )


def nourish(view: Situation) -> Moves:
    """Juice is not food, as far as conducts go (potion.c: peffects)."""
    if view.hero.nutrition < _HUNGRY:
        yield from gear.quaff(view, supplies.NOURISHMENT)


def shed_load(view: Situation) -> Moves:
    if view.hero.load + _SPARE_CAPACITY <= view.hero.capacity or not view.can_wish:
        return
    smoky = view.rules.types[supplies.BOTTLES.name]
    spare = [
        item
        for item in view.inventory
        if not item.worn and item.name not in supplies.NAMES and item.type != smoky
        if item.object_class != "tool" or item.weight > 10
    ]
    heaviest = max(spare, key=lambda item: item.weight, default=None)
    if heaviest and heaviest.weight >= 10:
        yield gear.drop(heaviest)


def recover_blade(view: Situation) -> Moves:
    if view.rules.keeps("weaponless") and (blade := view.on_floor(supplies.VORPAL_BLADE)):
        if blade.square == view.hero.square:
            yield from gear.pick_up(view, supplies.VORPAL_BLADE, blade)
        else:
            yield from walking.go_to(view, (blade.square,))


def behead_wizard(view: Situation) -> Moves:
    """He follows the hero everywhere, steals, and summons."""
    wizard = view.monster_of(names().species.index("Wizard of Yendor"))
    if wizard and distance(view.hero.square, wizard.square) == 1:
        yield from combat.behead(view, wizard)


def wait_out_troubles(view: Situation) -> Moves:
    if view.hero.troubles & _PASSING & ~harmless_troubles(view):
        yield Move("wait to recover", (command(b"20s"),))


def break_free(view: Situation) -> Moves:
    """Any beam hits an engulfer (zap.c: weffects)."""
    if view.hero.troubles & Trouble.ENGULFED:
        free = exactly(Gauge.TROUBLES, 0, of=Trouble.ENGULFED)
        yield from gear.zap(view, supplies.TELEPORTATION, b"h", free)
    elif view.hero.troubles & Trouble.HELD:
        yield from fight_back(view)


def fight_back(view: Situation) -> Moves:
    for enemy in combat.enemies_beside(view)[:2]:
        if view.can_wish:
            yield from combat.banish(view, enemy.square)
        yield from combat.strike(view, enemy.square, enemy)


def wait(_view: Situation) -> Moves:
    yield Move("wait", (command(b"s"),), tries=8, allows=walking.HINDRANCES)
