"""The route to an ascension, the same for every character.

One wish from a fountain starts an endless supply of wishes. Level teleports go down, Vorpal
Blade kills each keeper in one blow, and cursed potions of gain level go up.
"""

from savescum.route.goals import (
    ARM,
    FIRST_WISH,
    INVOKE,
    MEET_LEADER,
    OFFER,
    Milestone,
    alignment_record,
    climb_out,
    did,
    dress,
    either,
    experience_level,
    on_or_past,
    portal_to,
    reach,
    seize,
    wait_until,
    wear,
)
from savescum.state import Deed
from savescum.state.gauges import Property
from savescum.tactics import supplies, upkeep
from savescum.tactics.moves import Tactic

# Offered before a goal's own moves, and after them, in this order.
FIRST_AID: tuple[Tactic, ...] = (
    upkeep.heal,
    upkeep.break_free,
    upkeep.wait_out_troubles,
    upkeep.behead_wizard,
    upkeep.recover_blade,
    upkeep.nourish,
    upkeep.shed_load,
)
LAST_RESORTS: tuple[Tactic, ...] = (upkeep.fight_back, upkeep.wait)

# The leader wants level 14 and a record of 20 (quest.c: is_pure), and the record is capped
# at 10 + turns/200 (attrib.c: adjalign). Waiting comes first: a weak hero draws weak monsters.
_TURN_2000, _LEVEL_14, _RECORD_20 = wait_until(2000), experience_level(14), alignment_record(20)
_ARMOR = supplies.SPEED_BOOTS, supplies.GAUNTLETS, supplies.REFLECTION, supplies.HELMET
_DRESS = dress(
    {
        "any": (*_ARMOR, supplies.DRAGON_MAIL, supplies.PROTECTION),
        # A suit costs a Monk 20 to hit (uhitm.c: find_roll_to_hit).
        "mon": (*_ARMOR, supplies.MAGIC_RESISTANCE),
    }
)
_BOOK = seize(supplies.BOOK)

_HAS_AMULET = did(Deed.HAS_AMULET | Deed.ASCENDED)
_INVOKED = Deed.INVOKED | Deed.HAS_AMULET | Deed.ASCENDED
_GOT_QUEST = did(Deed.GOT_QUEST | Deed.HAS_BELL | _INVOKED)
_GOT_BELL = did(Deed.HAS_BELL | _INVOKED)

ROUTE = (
    Milestone("wishes", either(FIRST_WISH.met, _HAS_AMULET), (FIRST_WISH,)),
    Milestone(
        "wait",
        either(_TURN_2000.met, _GOT_QUEST),
        (wear(supplies.SLOW_DIGESTION, Property.SLOW_DIGESTION), _TURN_2000),
    ),
    Milestone("outfit", either(_LEVEL_14.met, _DRESS.met), (ARM, _DRESS)),
    Milestone("level-14", either(_LEVEL_14.met, _GOT_QUEST), (_LEVEL_14,)),
    # The record is tested again on the way down from the leader (do.c: goto_level).
    Milestone("alignment", either(_RECORD_20.met, _GOT_BELL), (ARM, _RECORD_20)),
    Milestone("quest", _GOT_QUEST, (ARM, reach("home"), MEET_LEADER)),
    Milestone("bell", _GOT_BELL, (ARM, reach("lair"), seize(supplies.BELL))),
    Milestone(
        "candelabrum",
        did(Deed.HAS_CANDELABRUM | _INVOKED),
        (ARM, reach("tower1"), seize(supplies.CANDELABRUM)),
    ),
    Milestone(
        "book",
        did(Deed.HAS_BOOK | _INVOKED),
        (ARM, reach("wizard1", then=_BOOK, within={20_016: 12}), _BOOK),
    ),
    Milestone("invocation", did(_INVOKED), (reach("vibrating square"), INVOKE)),
    Milestone("amulet", _HAS_AMULET, (ARM, reach("sanctum"), seize(supplies.AMULET))),
    Milestone("earth", on_or_past("earth"), (climb_out(within={50: 6}),)),
    Milestone("air", on_or_past("air"), (portal_to("air", within={90: 4}),)),
    Milestone("fire", on_or_past("fire"), (portal_to("fire", within={30: 6}),)),
    Milestone(
        "water",
        on_or_past("water"),
        (wear(supplies.BREATHING, Property.MAGICAL_BREATHING), portal_to("water", within={64: 4})),
    ),
    Milestone("astral", on_or_past("astral"), (portal_to("astral", within={60: 8}),)),
    Milestone("ascension", OFFER.met, (OFFER,)),
)
MILESTONES = tuple(milestone.name for milestone in ROUTE)
