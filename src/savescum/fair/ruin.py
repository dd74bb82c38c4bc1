"""When a game is lost although the hero lives: stripped by a thief, say, or by a change of form."""

from typing import NamedTuple

from savescum.fair.policy.packing import CONFLICT, LEVITATION, POWERS, is_stuck, packing_of
from savescum.seeing.belief import Belief
from savescum.seeing.deeds import AMULET, INVOKED, RELICS, held
from savescum.seeing.inventory import Item

# In points of armor class.
_RUINOUS_LOSS = 7
_IRREPLACEABLE = frozenset((CONFLICT, LEVITATION, AMULET, *RELICS, "pick-axe"))
# The time in which what was stolen may be won back, and in which a point that was lost is forgiven.
_TURNS_TO_RECOVER, _TURNS_TO_FORGIVE = 300, 1000
_WELL_ARMED = 10  # an experience level
_WITLESS = 4  # One more bite of a mind flayer may kill (eat.c: eat_brains).
_TURNS_BETWEEN = 10  # two reckonings


class Fortune(NamedTuple):
    """The most that the hero has been worth of late."""

    best: float = -100
    turn: int = 0  # when it was last about as much

    def updated(self, belief: Belief) -> "Fortune":
        if (
            not belief.oriented
            or belief.status.polymorphed
            or belief.turn - self.turn < _TURNS_BETWEEN
        ):
            return self
        worth = _worth(belief)
        if worth <= self.best - _RUINOUS_LOSS:
            return self
        forgiven = (belief.turn - self.turn) / _TURNS_TO_FORGIVE
        return Fortune(max(worth, self.best - forgiven), belief.turn)

    def is_ruined_on(self, turn: int) -> bool:
        return turn - self.turn > _TURNS_TO_RECOVER


def _worth(belief: Belief) -> float:
    packing = packing_of(belief)
    kept = {item.name for item in packing.kept}
    if "scroll of remove curse" not in (*kept, *belief.bagged):
        kept -= {name for item in packing.kept if item.blessing == "cursed" for name in _bars(item)}
    kept -= set(belief.tainted)  # The Bell may have rung its last.
    kept |= set(RELICS if INVOKED in belief.deeds else ())
    if held(AMULET) in belief.deeds and not any(map(_is_a_cursed_glove, packing.kept)):
        kept |= {item.name for item in packing.kept} & {LEVITATION}
    if sum(item.group == "ring" and is_stuck(item) for item in packing.kept) > 1:
        kept.discard(LEVITATION)
    has_mirror = any(name in kept for name in POWERS["reflection"])
    treasures = len(kept & _IRREPLACEABLE) + has_mirror
    treasures += any("Orb of Fate" in item.text for item in packing.kept)
    # The next change of form would burst the armor that a whole game went into.
    treasures -= belief.lycanthropy and belief.result.experience >= _WELL_ARMED
    treasures -= belief.god_is_angry  # Hunger and wounds have no other cure.
    treasures -= len(belief.pursuers)  # They follow to the end, and heal whenever they flee.
    treasures -= int(belief.status.attributes["In"]) <= _WITLESS
    gear = packing.damage - belief.status.armor_class
    return gear + belief.status.experience + 2 * _RUINOUS_LOSS * treasures


def _bars(cursed: Item) -> tuple[str, ...]:
    """What it puts out of use. No ring passes cursed gloves (do_wear.c: accessory_or_armor_on)."""
    if cursed.wielded:
        return ("pick-axe",)
    if _is_a_cursed_glove(cursed):
        return (LEVITATION,)
    return (cursed.name,) if cursed.name in (LEVITATION, "pick-axe", *RELICS) else ()


def _is_a_cursed_glove(item: Item) -> bool:
    return item.worn and item.slot == "gloves" and item.blessing == "cursed"
