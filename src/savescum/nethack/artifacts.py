"""The artifacts that are worth more to a fighter than their kind (artilist.h: artilist)."""

from typing import NamedTuple


class Artifact(NamedTuple):
    kind: str
    damage: float  # the mean that it adds to a hit, against most enemies


ARTIFACTS = {
    "Excalibur": Artifact("long sword", 5.5),
    "Frost Brand": Artifact("long sword", 4),
    "Fire Brand": Artifact("long sword", 3),
    "Vorpal Blade": Artifact("long sword", 2),
    "Mjollnir": Artifact("war hammer", 12),
    "Grayswandir": Artifact("silver saber", 12),
    "Snickersnee": Artifact("katana", 4.5),
    "Cleaver": Artifact("battle-axe", 3.5),
    "Magicbane": Artifact("athame", 3),
    "Orb of Fate": Artifact("crystal ball", 0),
    "Master Key of Thievery": Artifact("skeleton key", 0),
}
# Carried, each halves the damage of blows. It slips from another role of another alignment, and
# the role whose Quest it is cannot wish for it (artifact.c: touch_artifact, objnam.c: readobjnam).
TALISMANS = {"Orb of Fate": ("Neutral", "Valkyrie"), "Master Key of Thievery": ("Chaotic", "Rogue")}
