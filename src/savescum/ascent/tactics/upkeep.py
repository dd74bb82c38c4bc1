"""Look after the hero, whatever the goal."""

from savescum.ascent.tactics import combat, gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, answer, at_least, choose, command, exactly
from savescum.ascent.tactics.safety import harmless_troubles
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.source import get
from savescum.engine.views import Trouble
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.names import names
from savescum.engine.views.squares import distance

_HUNGRY, _WEAK = 60, 50  # eat.c: newuhs
_VEGAN_FOOD = ("food ration", "cram ration", "lembas wafer", "apple", "orange", "carrot")
# Room for the next stack of potions.
_SPARE_CAPACITY = 60
# A pack has 52, and what does not fit falls to the floor.
_MOST_SLOTS = 48
# These wear off.
_PASSING = Trouble.CONFUSED | Trouble.STUNNED | Trouble.BLINDED


def heal(view: Situation) -> Moves:
    hero = view.hero
    # By the time it is needed, there may be no safe turn to get it.
    hurt = hero.experience_level > 1 and 4 * hero.hit_points < 3 * hero.max_hit_points
    if hurt and not view.count(supplies.HEALING):
        yield from get(view, supplies.HEALING)
    if 2 * hero.hit_points < hero.max_hit_points:
        yield from gear.quaff(
            view, supplies.HEALING, at_least(Gauge.HIT_POINTS, hero.hit_points + 1)
        )


def nourish(view: Situation) -> Moves:
    nutrition, keeps = view.hero.nutrition, view.rules.keeps
    if nutrition >= _HUNGRY:
        return
    # Juice is not food, as far as conducts go (potion.c: peffects).
    yield from gear.quaff(view, supplies.NOURISHMENT)
    fed = (at_least(Gauge.NUTRITION, _HUNGRY + 1),)
    if not keeps("foodless"):
        not_off_the_floor = answer(b"There ", b"n", if_asked=True)
        for food in (item for item in view.inventory if item.name in _VEGAN_FOOD):
            script = command(b"e"), *[not_off_the_floor] * 4, choose(food)
            yield Move(Act.EAT, script, fed, tries=6, about=food.name)
    if not keeps("atheist") and nutrition < _WEAK:
        script = command(b"\xf0"), answer(b"Are you sure", b"y", if_asked=True)
        yield Move(Act.PRAY, script, fed, tries=3)


def shed_load(view: Situation) -> Moves:
    if view.hero.load + _SPARE_CAPACITY > view.hero.capacity:
        yield from gear.drop_junk(view)
    if view.gauge(Gauge.SLOTS) > _MOST_SLOTS:
        yield from gear.drop_junk(view, lightest=0)


def recover(view: Situation) -> Moves:
    """Fetch from the floor what cannot be had again."""
    for supply in () if view.can.resupply else view.rules.source.vital:
        yield from _fetch(view, supply)
    if view.rules.keeps("weaponless"):
        yield from _fetch(view, supplies.VORPAL_BLADE)


def _fetch(view: Situation, supply: supplies.Supply) -> Moves:
    item = view.on_floor(supply)
    if item and (item.square == view.hero.square or not view.tile(item.square).shop):
        yield from walking.fetch(view, supply, item)


def slay_wizard(view: Situation) -> Moves:
    """He follows the hero everywhere, steals, and summons."""
    wizard = view.monster_of(names().species_numbers["Wizard of Yendor"])
    if wizard and distance(view.hero.square, wizard.square) == 1:
        yield from combat.slay(view, wizard)


def take_precautions(view: Situation) -> Moves:
    return view.precautions()


def wait_out_troubles(view: Situation) -> Moves:
    if view.hero.troubles & _PASSING & ~harmless_troubles(view):
        yield Move(Act.RECOVER, (command(b"20s"),))


def break_free(view: Situation) -> Moves:
    """Any beam hits an engulfer (zap.c: weffects)."""
    if view.hero.troubles & Trouble.ENGULFED:
        free = exactly(Gauge.TROUBLES, 0, of=Trouble.ENGULFED)
        yield from gear.zap(view, supplies.TELEPORTATION, b"h", free)
    elif view.hero.troubles & Trouble.HELD:
        yield from fight_back(view)


def fight_back(view: Situation) -> Moves:
    for enemy in combat.enemies_beside(view)[:2]:
        yield from combat.remove(view, enemy.square, enemy)


def wait(_view: Situation) -> Moves:
    yield Move(Act.WAIT, (command(b"s"),), tries=8, allows=walking.HINDRANCES)
