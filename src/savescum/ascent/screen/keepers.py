"""Who holds each treasure, and what a kill is worth."""

from savescum.ascent.screen.geography import QUEST, TOWER
from savescum.ascent.tactics import supplies
from savescum.engine.views.dungeon import Dungeon
from savescum.engine.views.names import names
from savescum.nethack.monsters import Species
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import Creature

_ALIGNMENTS = {"Lawful": 1, "Neutral": 0, "Chaotic": -1}
_UNALIGNED = -128  # align.h: A_NONE


def keeper_on(level: int, dungeon: Dungeon) -> tuple[int, str] | None:
    """The species, and the name of its treasure."""
    species, special = names().species_numbers, dungeon.special_levels
    if level == QUEST + dungeon.branch(QUEST).floors:
        return dungeon.nemesis_species, supplies.BELL.name
    if level == TOWER + 1:
        return species["Vlad the Impaler"], supplies.CANDELABRUM.name
    if level == special["wizard1"]:
        return species["Wizard of Yendor"], supplies.BOOK.name
    return (species["high priest"], supplies.AMULET.name) if level == special["sanctum"] else None


def species_of(creature: Creature) -> int:
    """Its place in the game's table, or -1."""
    if "high priest" in creature.description:  # or priestess
        return names().species_numbers["high priest"]
    return names().species_numbers[creature.species.name] if creature.species else -1


def alignment_of(belief: Belief) -> int:
    return _ALIGNMENTS.get(belief.status.alignment or "", 0)


def merit(species: Species, alignment: int) -> int:
    """What killing a hostile one adds to the alignment record (makemon.c: set_malign)."""
    size = abs(species.alignment)
    is_coaligned = (species.alignment > 0) - (species.alignment < 0) == alignment
    if species.alignment == _UNALIGNED:
        return 20
    if "always hostile" in species.traits:
        return 0 if is_coaligned else max(5, size)
    return max(3, size) if is_coaligned else size
