"""Find out what a wish in the user's own words gives, by making it in timelines thrown away."""

import re

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.moves import Move
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.ascent.wishes.wishing import WishAct, saying, summon_djinni
from savescum.engine.views import Item
from savescum.engine.views.items import (
    WORN_BOOTS,
    WORN_CLOAK,
    WORN_GLOVES,
    WORN_HELMET,
    WORN_SHIELD,
    WORN_SHIRT,
    WORN_SUIT,
)
from savescum.engine.views.names import names
from savescum.errors import InputError, SavescumError

# Enough to see a result that comes one time in six, all but surely. One line has room
# for only a few re-rolls.
_DJINN, _WISHES_EACH = 20, 4
# A line holds 79, and re-rolls need some of them.
_LONGEST = 63
_MOST_ENCHANTMENT = 5  # objnam.c: readobjnam
# A wish for one of these gives something else (objnam.c: readobjnam).
_NEVER_GRANTED = (
    "magic lamp", "Amulet of Yendor", "Bell of Opening", "Candelabrum of Invocation",
    "Book of the Dead",
)  # fmt: skip
# By objclass.h: obj_armor_types
_DISPLACED = (
    WORN_SUIT | WORN_CLOAK, WORN_SHIELD, WORN_HELMET, WORN_GLOVES, WORN_BOOTS, WORN_CLOAK,
    WORN_SHIRT | WORN_SUIT | WORN_CLOAK,
)  # fmt: skip


class Wishlist:
    def __init__(self, view: Situation) -> None:
        """The hero must be able to wish, and not be unlucky."""
        self._view = view
        self._reroller = Reroller()
        summons = (self._reroller.play(view, summon_djinni(view, tries=20)) for _ in range(_DJINN))
        self._prompts = [asked.snapshot for asked in summons if asked]
        if not self._prompts:
            raise SavescumError("cannot try out wishes here: no djinni comes")

    def interpret(self, text: str) -> Supply:
        """The best that luck makes of this wish."""
        if not (text.isascii() and text.isprintable() and 0 < len(text) <= _LONGEST):
            raise InputError(f"a wish is 1 to {_LONGEST} plain ASCII characters: {text!r:.80}")
        granted = self._sample(text)
        if not granted:
            raise InputError(f"wishing for {text!r} gives nothing that can be carried")
        item = granted[0]
        if any(other.type != item.type for other in granted):
            raise InputError(f"{text!r} names no one item: the game picks at random")
        if any(name.lower() in text.lower() and name != item.name for name in _NEVER_GRANTED):
            raise InputError(f"wishing for {text!r} gives only: {item.name}")
        best = max(other.enchantment for other in granted)
        asked = re.search(r"\+(\d+)", text)
        if asked and int(asked[1]) > best:
            most = _MOST_ENCHANTMENT if int(asked[1]) > _MOST_ENCHANTMENT else best
            raise InputError(f"{text!r} cannot be had: no wish gives more than {most:+}")
        charges = max(0, best if "(" in text else min(1, best))
        if item.object_class == "wand" and not charges:
            raise InputError(f"wishing for {text!r} gives only an empty wand")
        blessings = {other.blessing for other in granted}
        is_armor = item.object_class == "armor"
        return Supply(
            item.name,
            (item.blessing,) if len(blessings) == 1 else supplies.NOT_CURSED,
            charges if item.object_class == "wand" else max(other.quantity for other in granted),
            artifact=item.artifact,
            enchantment=int(asked[1]) if asked else 0,
            displaces=_DISPLACED[names().object_subtypes[item.type]] if is_armor else 0,
            text=text,
        )

    def _sample(self, text: str) -> list[Item]:
        granted = []
        request = Move(WishAct.TRY_OUT, (saying(text.encode()),), tries=1, careless=True)
        for prompt in self._prompts:
            asked = Situation(prompt, self._view.rules)
            for _ in range(_WISHES_EACH):
                if after := self._reroller.play(asked, request):
                    granted += self._gains(after)
        return granted

    def _gains(self, after: Situation) -> list[Item]:
        held = {item.id: item.quantity for item in self._view.inventory}
        if bottle := self._view.carried(supplies.BOTTLES):
            held[bottle.id] -= 1
        gains = (i._replace(quantity=i.quantity - held.get(i.id, 0)) for i in after.inventory)
        return [item for item in gains if item.quantity > 0][:1]
