"""The route with the fewest turns.

The Quest cannot open before turn 2000, so all else is done first, and the hero waits beside the
leader. From the Bell on, the hero is an air elemental, with four actions a turn.
"""

from savescum.ascent.route import goals, plan
from savescum.ascent.route.goals import ARM, HASTE, WHIRL, Milestone, did, either, hold, reach
from savescum.ascent.tactics import quest, supplies
from savescum.engine.views import Deed
from savescum.engine.views.gauges import Property

# The errands before the gate take about 250 turns, and a potion of speed lasts 160.
_ERRANDS_FROM, _LAST_MOMENT = 1600, 1985
_USUAL = {milestone.name: milestone for milestone in plan.ROUTE.milestones}

# Whatever is wished for now costs no action later. An elemental cannot read a scroll unseen.
_PACKED = (
    hold(supplies.LEVEL_TELEPORT, 7),
    hold(supplies.TELEPORTATION, 30),
    hold(supplies.DIGGING, 14),
    hold(supplies.DEATH, 6),
    hold(supplies.POLYMORPH, 1),
    hold(supplies.POLYMORPH_CONTROL, 1),
    hold(supplies.CREATE_MONSTER, 3),
    hold(supplies.AGGRAVATION, 1),
    hold(supplies.SPEED, 1),
    hold(supplies.HEALING, 5),
    hold(supplies.RISING, 5),
    hold(supplies.BOTTLES, 8),
)
_ON_THE_MARK = (
    goals.CANDLES_LIT,
    goals.wear(supplies.TELEPORT_CONTROL, Property.TELEPORT_CONTROL),
    goals.wear(
        supplies.POLYMORPH_CONTROL, Property.POLYMORPH_CONTROL, keep=supplies.TELEPORT_CONTROL
    ),
    goals.drink(supplies.INVISIBILITY, Property.INVISIBLE),
    goals.STIMULATED,
)


def _until(name: str, turn: int, *first: goals.Goal) -> Milestone:
    wait = goals.wait_until(turn)
    return Milestone(name, either(_USUAL["quest"].done, wait.met), (*first, wait))


def _then(name: str, *first: goals.Goal) -> Milestone:
    """Without the usual stock, which would take actions."""
    usual = _USUAL[name]
    return Milestone(name, usual.done, (*first, usual.goals[-1]))


_BEFORE = (
    _USUAL["wishes"],
    _until("wait", _ERRANDS_FROM, plan.FASTING),
    _USUAL["outfit"],
    _USUAL["level-14"],
    _USUAL["candelabrum"]._replace(goals=(plan.HARDY, *_USUAL["candelabrum"].goals)),
    _USUAL["book"],
    _until(
        "packed", _LAST_MOMENT, ARM, goals.alignment_record(17), reach("home"), goals.NEAR_LEADER,
        *_PACKED,
    ),
    _until("gate", quest.OPENS_ON_TURN, *_ON_THE_MARK),
)  # fmt: skip
_IN_THE_SANCTUM = reach("sanctum")
_AFTER = (
    _then("alignment"),
    _then("quest", ARM, reach("home")),
    _then("bell", ARM, reach("lair")),
    _then("invocation", WHIRL, reach("vibrating square")),
    Milestone(
        "sanctum",
        either(did(Deed.HAS_AMULET | Deed.ASCENDED), _IN_THE_SANCTUM.met),
        (WHIRL, _IN_THE_SANCTUM),
    ),
    _then("amulet", ARM, HASTE),
    *(_then(name) for name in ("earth", "air", "fire")),
    _then("water", plan.BREATHE),
    _then("astral"),
    _then("ascension"),
)

SPRINT = plan.ROUTE.through(*_BEFORE, *_AFTER)
# The milestones before this take no turn from the result.
FIRST_TIMED = len(_BEFORE)
