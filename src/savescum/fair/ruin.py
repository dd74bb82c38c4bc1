"""When a game is lost although the hero lives: stripped by a thief, say, or by a change of form."""

from typing import NamedTuple

from savescum.fair.guards import POWERS
from savescum.fair.policy.packing import CONFLICT, LEVITATION, is_artifact, is_stuck, packing_of
from savescum.seeing.belief import Belief
from savescum.seeing.deeds import AMULET, ASSIGNED, BELL, BOOK, INVOKED, RELICS, held
from savescum.seeing.inventory import Item
from savescum.seeing.level import QUEST

# In points of armor class.
_RUINOUS_LOSS, _AMPLE_ARMOR, _HIT_POINTS_A_POINT = 7, 20, 8
_IRREPLACEABLE = frozenset((CONFLICT, LEVITATION, AMULET, *RELICS, "pick-axe", "speed boots"))
# The time in which what was stolen may be won back, and in which a point that was lost is forgiven.
_TURNS_TO_RECOVER, _TURNS_TO_FORGIVE = 300, 1000
_TURNS_IN_HASTE = 80  # With the Amulet, every turn is dangerous.
_TURNS_BETWEEN = 10  # two reckonings
_RUINOUS_DRAIN = 25_000  # experience points
_WELL_ARMED = 10  # an experience level
_WITLESS = 4  # One more bite of a mind flayer may kill (eat.c: eat_brains).


class Fortune(NamedTuple):
    """The most that the hero has had of late."""

    strength: float = -100
    treasures: frozenset[str] = frozenset()
    turn: int = 0  # when it last had about as much
    points: int = 0  # of experience

    def updated(self, belief: Belief) -> "Fortune":
        is_due = belief.oriented and belief.turn - self.turn >= _TURNS_BETWEEN
        if not is_due or belief.status.polymorphed:
            return self
        status, treasures = belief.status, _treasures(belief)
        packing = packing_of(belief)
        strength = packing.blow(packing.weapon) + min(-status.armor_class, _AMPLE_ARMOR)
        strength += status.experience + status.max_hp / _HIT_POINTS_A_POINT
        points = status.experience_points or 0
        # It may be a long way back to the level that the Quest asks for.
        is_drained = ASSIGNED not in belief.deeds and self.points - points > _RUINOUS_DRAIN
        if strength <= self.strength - _RUINOUS_LOSS or self.treasures - treasures or is_drained:
            return self
        forgiven = (belief.turn - self.turn) / _TURNS_TO_FORGIVE
        return Fortune(
            max(strength, self.strength - forgiven),
            treasures,
            belief.turn,
            max(points, self.points),
        )

    def lost(self, belief: Belief) -> frozenset[str]:
        return self.treasures - _treasures(belief)

    def is_whole_on(self, turn: int) -> bool:
        return turn - self.turn <= 2 * _TURNS_BETWEEN

    def is_ruined_on(self, turn: int) -> bool:
        return turn - self.turn > (
            _TURNS_IN_HASTE if AMULET in self.treasures else _TURNS_TO_RECOVER
        )


def _treasures(belief: Belief) -> frozenset[str]:
    return _belongings(belief) | _blessings(belief)


def _belongings(belief: Belief) -> frozenset[str]:
    pack = packing_of(belief).kept
    names = {item.name for item in pack}
    usable = names & _IRREPLACEABLE - set(belief.tainted)  # The Bell may have rung its last.
    if "scroll of remove curse" not in (*names, *belief.bagged):
        usable -= _barred(belief, [item for item in pack if item.blessing == "cursed"])
    # The Plane of Earth has a minotaur, and he a wand of digging (makemon.c: m_initinv).
    if held(BOOK) in belief.deeds or ("wand of digging" in names and belief.wishes):
        usable.add("pick-axe")
    if belief.level.branch == QUEST and belief.role.startswith("Cave") and ASSIGNED in belief.deeds:
        usable.add("pick-axe")  # He may have left it behind for a while.
    usable |= set(RELICS if INVOKED in belief.deeds else ())
    usable |= set(filter(packing_of(belief).has_power, POWERS))
    return frozenset(usable | {f"artifact {item.group}" for item in pack if is_artifact(item)})


def _barred(belief: Belief, cursed: list[Item]) -> set[str]:
    """What curses put out of use."""
    barred = {item.name for item in cursed} - {CONFLICT, AMULET, "speed boots"}
    if held(AMULET) in belief.deeds:
        barred.discard(LEVITATION)  # There are no more stairs down.
    stuck = list(filter(is_stuck, cursed))
    rings = [item for item in stuck if item.group == "ring" and item.name != LEVITATION]
    # No ring passes cursed gloves (do_wear.c: accessory_or_armor_on).
    if rings[1:] or any(item.slot == "gloves" for item in stuck):
        barred.add(LEVITATION)
    return barred | {"pick-axe" for item in stuck if item.wielded}


def _blessings(belief: Belief) -> frozenset[str]:
    holds = {
        # The next change of form would burst the armor that a whole game went into.
        "own form": not belief.lycanthropy or belief.result.experience < _WELL_ARMED,
        # None helps in Gehennom, and even an angry one accepts the Amulet.
        "god": not belief.god_is_angry or held(BELL) in belief.deeds,
        # They follow to the end, and heal whenever they flee.
        "no demon lord": not belief.pursuers,
        "fire resistance": "fire" in belief.gains and held(BELL) in belief.deeds,
        "cold resistance": "cold" in belief.gains and held(BELL) in belief.deeds,
        "freedom": not belief.punished,
        "wits": int(belief.status.attributes["In"]) > _WITLESS,
    }
    return frozenset(name for name, is_so in holds.items() if is_so)
