"""Objects, carried or on the floor."""

from typing import NamedTuple

from savescum.engine.views.names import names
from savescum.engine.views.squares import position_of

CURSED, UNCURSED, BLESSED = -1, 0, 1

# prop.h: the bits of owornmask
WORN_SUIT, WORN_CLOAK, WORN_HELMET, WORN_SHIELD, WORN_GLOVES, WORN_BOOTS = 1, 2, 4, 8, 16, 32
WORN_SHIRT = 64
WIELDED = 0x100
READY = 0x600  # in the quiver, or the second weapon
WORN_AMULET = 0x10000
WORN_RING = 0x60000


class Item(NamedTuple):
    id: int
    type: int
    quantity: int
    enchantment: int  # or charges
    blessing: int  # 1 blessed, 0 uncursed, -1 cursed
    artifact_number: int
    weight: int
    worn: int
    lit: int
    letter_code: int
    square: int  # meaningful on the floor

    @property
    def name(self) -> str:
        """What the object really is, such as `potion of gain level`."""
        return names().objects[self.type]

    @property
    def object_class(self) -> str:
        return names().object_classes[self.type]

    @property
    def artifact(self) -> str | None:
        return names().artifacts[self.artifact_number] or None

    @property
    def letter(self) -> str:
        return chr(self.letter_code)

    @property
    def position(self) -> tuple[int, int]:
        return position_of(self.square)
