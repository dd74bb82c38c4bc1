"""The things that tactics use."""

from typing import NamedTuple

from savescum.engine.views.items import (
    BLESSED,
    CURSED,
    UNCURSED,
    WORN_BOOTS,
    WORN_CLOAK,
    WORN_GLOVES,
    WORN_HELMET,
    WORN_SHIELD,
    WORN_SHIRT,
    WORN_SUIT,
)

# Which blessings will do.
NOT_CURSED, ANY = (UNCURSED, BLESSED), (CURSED, UNCURSED, BLESSED)
USED_UP = ("potion", "scroll", "wand", "food", "coin")  # gauges.c: is_gear


class Supply(NamedTuple):
    name: str
    blessings: tuple[int, ...] = NOT_CURSED
    amount: int = 1  # to get at once
    artifact: str | None = None
    enchantment: int = 0
    displaces: int = 0  # the slots of the armor that must come off first
    text: str | None = None  # the user's own words for it

    @property
    def is_wand(self) -> bool:
        return self.name.startswith("wand")


# Which potion looks smoky differs from game to game.
BOTTLES = Supply("smoky potion", (BLESSED,), 5)
FIRST_BOTTLES = BOTTLES._replace(amount=2)
WHISTLE = Supply("tin whistle", ANY)
LUCKSTONE = Supply("luckstone")

GAIN_LEVEL = Supply("potion of gain level", (UNCURSED,), 5)
RISING = Supply("potion of gain level", (CURSED,), 5)
HEALING = Supply("potion of full healing", NOT_CURSED, 5)
SPEED = Supply("potion of speed", NOT_CURSED, 3)
INVISIBILITY = Supply("potion of invisibility")
AGGRAVATION = Supply("potion of invisibility", (CURSED,), 2)
NOURISHMENT = Supply("potion of fruit juice", (UNCURSED,), 5)

LEVEL_TELEPORT = Supply("scroll of teleportation", (CURSED,), 5)
CHARGING = Supply("scroll of charging", (BLESSED,), 5)
SCARE_MONSTER = Supply("scroll of scare monster", ANY)

# A wand's amount is its charges.
TELEPORTATION = Supply("wand of teleportation", ANY, 7)
DIGGING = Supply("wand of digging", ANY, 7)
DEATH = Supply("wand of death", ANY, 4)
POLYMORPH = Supply("wand of polymorph", ANY, 4)
CREATE_MONSTER = Supply("wand of create monster", ANY, 11)

SLOW_DIGESTION = Supply("ring of slow digestion")
TELEPORT_CONTROL = Supply("ring of teleport control")
POLYMORPH_CONTROL = Supply("ring of polymorph control")
LEVITATION = Supply("ring of levitation")
CONFLICT = Supply("ring of conflict")
BREATHING = Supply("amulet of magical breathing")
LIFE_SAVING = Supply("amulet of life saving", ANY)

# More than +5 cannot be asked for (objnam.c: readobjnam).
DRAGON_MAIL = Supply("gray dragon scale mail", enchantment=5, displaces=WORN_SUIT | WORN_CLOAK)
PROTECTION = Supply("cloak of protection", enchantment=5, displaces=WORN_CLOAK)
SHIRT = Supply("T-shirt", enchantment=5, displaces=WORN_SHIRT | WORN_SUIT | WORN_CLOAK)
MAGIC_RESISTANCE = Supply("cloak of magic resistance", enchantment=5, displaces=WORN_CLOAK)
HELMET = Supply("elven leather helm", enchantment=5, displaces=WORN_HELMET)
GAUNTLETS = Supply("gauntlets of power", enchantment=5, displaces=WORN_GLOVES)
SPEED_BOOTS = Supply("speed boots", enchantment=5, displaces=WORN_BOOTS)
REFLECTION = Supply("shield of reflection", enchantment=5, displaces=WORN_SHIELD)

AGAINST_RAYS = MAGIC_RESISTANCE, REFLECTION, Supply("amulet of reflection")

VORPAL_BLADE = Supply("long sword", artifact="Vorpal Blade", enchantment=3)
SABER = Supply("silver saber", enchantment=5)
PARALYSIS = Supply("potion of paralysis", (UNCURSED,), 3)
DRUM = Supply("drum of earthquake", ANY)
HARP = Supply("magic harp", ANY)
CANDLES = Supply("wax candle", ANY, 7)

# For one who does not wish.
TONIC = Supply("potion of extra healing")
UNHOLY_WATER = Supply("potion of water", (CURSED,))
ENCHANT_ARMOR = Supply("scroll of enchant armor")
ANY_CHARGING = Supply("scroll of charging")

# For one who sees only the screen.
MAPPING = Supply("scroll of magic mapping", (BLESSED,), 5)
CRYSTAL_BALL = Supply("crystal ball")
HOLY_WATER = Supply("potion of water", (BLESSED,))
SEE_INVISIBLE = Supply("potion of see invisible")
GENOCIDE = Supply("scroll of genocide", (BLESSED,), 5)
STETHOSCOPE = Supply("stethoscope")
DOOR_DETECTION = Supply("wand of secret door detection", ANY, 7)
# And for one who is blind as well.
TELEPATHY = Supply("helm of telepathy", displaces=WORN_HELMET)
OBJECT_DETECTION = Supply("potion of object detection", (BLESSED,), 5)
GOLD_DETECTION = Supply("scroll of gold detection", NOT_CURSED, 5)
CONFUSION = Supply("potion of confusion", NOT_CURSED, 5)
UNICORN_HORN = Supply("unicorn horn")

BELL = Supply("Bell of Opening", ANY)
CANDELABRUM = Supply("Candelabrum of Invocation", ANY)
BOOK = Supply("Book of the Dead", ANY)
AMULET = Supply("Amulet of Yendor", ANY)

NAMES = frozenset(value.name for value in list(globals().values()) if isinstance(value, Supply))
PRIZES = frozenset(supply.name for supply in (BELL, CANDELABRUM, BOOK, AMULET, VORPAL_BLADE))
