"""The route to an ascension, the same for every character.

One wish from a fountain starts an endless supply of wishes. Level teleports go down, Vorpal
Blade kills each keeper in one blow, and cursed potions of gain level go up.
"""

from itertools import starmap

from savescum.ascent.route.goals import (
    ARM,
    HASTE,
    INVOKE,
    MEET_LEADER,
    OFFER,
    PROVISIONED,
    SHELTER,
    SUPPLIED,
    Milestone,
    Near,
    Route,
    ahead_of_need,
    alignment_record,
    climb_out,
    did,
    dress,
    drink,
    either,
    experience_level,
    hold,
    max_hit_points,
    on_or_past,
    portal_to,
    reach,
    seize,
    wait_until,
    wear,
)
from savescum.ascent.tactics import forms, quest, supplies, treasures, upkeep
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views import Deed
from savescum.engine.views.gauges import Property

# Waiting comes first: a weak hero draws weak monsters.
_TURN_2000 = wait_until(quest.OPENS_ON_TURN)
_LEVEL_14, _RECORD_20 = experience_level(14), alignment_record(20)  # quest.c: is_pure
_ARMOR = supplies.SPEED_BOOTS, supplies.GAUNTLETS, supplies.REFLECTION, supplies.HELMET
_DRESS = dress(
    {
        "any": (*_ARMOR, supplies.DRAGON_MAIL, supplies.PROTECTION),
        # A suit costs a Monk 20 to hit (uhitm.c: find_roll_to_hit).
        "mon": (*_ARMOR, supplies.SHIRT, supplies.MAGIC_RESISTANCE),
    }
)
FASTING = wear(supplies.SLOW_DIGESTION, Property.SLOW_DIGESTION)
BREATHE = wear(supplies.BREATHING, Property.MAGICAL_BREATHING)
_VANISH = drink(supplies.INVISIBILITY, Property.INVISIBLE)
HARDY = max_hit_points(250)
_BELL, _CANDELABRUM = seize(supplies.BELL), seize(supplies.CANDELABRUM)
_BOOK, _AMULET = seize(supplies.BOOK), seize(supplies.AMULET)
_BY_THE_TOWER = reach("wizard1", Near(steps=8, tries=12), to=supplies.BOOK)

_HAS_AMULET = did(Deed.HAS_AMULET | Deed.ASCENDED)
_INVOKED = Deed.INVOKED | Deed.HAS_AMULET | Deed.ASCENDED
_GOT_QUEST = did(Deed.GOT_QUEST | Deed.HAS_BELL | _INVOKED)
_GOT_BELL = did(Deed.HAS_BELL | _INVOKED)
_GOT_CANDELABRUM = did(Deed.HAS_CANDELABRUM | _INVOKED)
_GOT_BOOK = did(Deed.HAS_BOOK | _INVOKED)

# What to get ahead of need, and how much of it.
_SPARES = {supplies.BOTTLES: 3, supplies.TELEPORTATION: 2, supplies.DIGGING: 1}
_SIEGE = _SPARES | {supplies.TELEPORTATION: 4, supplies.HEALING: 1, supplies.RISING: 5}
_CLIMB = {supplies.BOTTLES: 3, supplies.RISING: 5, supplies.HEALING: 6}
_PLANES = _SPARES | {
    supplies.LEVITATION: 1,
    supplies.BREATHING: 1,
    supplies.CHARGING: 6,
    supplies.HEALING: 6,
}

_PACKED = {
    supplies.TELEPORT_CONTROL: 1, supplies.LEVEL_TELEPORT: 8, supplies.CREATE_MONSTER: 1,
    supplies.AGGRAVATION: 1, supplies.DRUM: 1, supplies.CANDLES: 7, supplies.LEVITATION: 1,
    supplies.BREATHING: 1, supplies.INVISIBILITY: 1, supplies.TELEPORTATION: 14,
    supplies.DIGGING: 7, supplies.CHARGING: 20, supplies.HEALING: 10, supplies.RISING: 10,
    supplies.BOTTLES: 5,
}  # fmt: skip
_PREPARED = (
    wait_until(1500),
    SHELTER,
    ARM,
    _DRESS,
    _LEVEL_14,
    HARDY,
    *starmap(hold, _PACKED.items()),
)
_WAIT = Milestone(
    "wait", either(_GOT_QUEST, _TURN_2000.met), (PROVISIONED, FASTING, _TURN_2000), _SPARES
)
# Turns are free until the Quest opens, so a wish can wait for a moment that needs few re-rolls.
BUSY_WAIT = _WAIT._replace(goals=(PROVISIONED, FASTING, *map(ahead_of_need, _PREPARED), _TURN_2000))

_MILESTONES = (
    Milestone("wishes", either(_HAS_AMULET, SUPPLIED.met), (SUPPLIED,)),
    _WAIT,
    Milestone("outfit", either(_LEVEL_14.met, _DRESS.met), (ARM, _DRESS)),
    Milestone("level-14", either(_GOT_QUEST, _LEVEL_14.met), (_LEVEL_14,), {supplies.BOTTLES: 3}),
    # The record is tested again on the way down from the leader (do.c: goto_level).
    Milestone("alignment", either(_GOT_BELL, _RECORD_20.met), (ARM, _RECORD_20)),
    Milestone("quest", _GOT_QUEST, (PROVISIONED, ARM, HARDY, reach("home"), MEET_LEADER), _SPARES),
    Milestone("bell", _GOT_BELL, (ARM, reach("lair"), _BELL), _SPARES),
    Milestone("candelabrum", _GOT_CANDELABRUM, (ARM, reach("tower1"), _CANDELABRUM), _SPARES),
    Milestone("book", _GOT_BOOK, (ARM, _BY_THE_TOWER, _BOOK), _SPARES),
    Milestone("invocation", did(_INVOKED), (reach("vibrating square"), INVOKE), _SPARES),
    Milestone(
        "amulet", _HAS_AMULET, (ARM, HASTE, _VANISH, reach("sanctum", Near(55, 4)), _AMULET), _SIEGE
    ),
    Milestone("earth", on_or_past("earth"), (climb_out(Near(25, 6)),), _CLIMB),
    Milestone("air", on_or_past("air"), (HASTE, portal_to("air")), _PLANES),
    Milestone("fire", on_or_past("fire"), (portal_to("fire", Near(15, 6)),), _PLANES),
    Milestone("water", on_or_past("water"), (BREATHE, portal_to("water", Near(32, 6))), _PLANES),
    Milestone("astral", on_or_past("astral"), (HASTE, portal_to("astral", Near(30, 8))), _PLANES),
    Milestone("ascension", OFFER.met, (OFFER,), {supplies.BOTTLES: 2, supplies.HEALING: 1}),
)
_FIRST_AID = (
    upkeep.heal, upkeep.break_free, upkeep.wait_out_troubles, upkeep.slay_wizard, upkeep.recover,
    upkeep.nourish, upkeep.shed_load, upkeep.take_precautions,
)  # fmt: skip


def _doomed(view: Situation) -> str | None:
    hero = view.hero
    if hero.deeds & Deed.CHANGED_ALIGNMENT:
        return "changed alignment"
    if hero.deeds & Deed.LOST_QUEST and not hero.deeds & (Deed.HAS_BELL | Deed.INVOKED):
        return "lost the Quest"
    if hero.nutrition < 0 and not view.can.feed:
        return "fainting from hunger"
    # This level can be made, and its Book with it, long before the route comes for it.
    if view.is_on("wizard1") and not hero.deeds & (Deed.HAS_BOOK | Deed.INVOKED):
        return treasures.out_of_reach(view, supplies.BOOK)
    return None


# For goals of the user's own, which leave a polymorphed hero as it is.
ERRAND = Route((), _FIRST_AID, (upkeep.fight_back, upkeep.wait), _doomed)
ROUTE = ERRAND._replace(milestones=_MILESTONES, first_aid=(*_FIRST_AID, forms.resume_own_form))
MILESTONES = ROUTE.names
