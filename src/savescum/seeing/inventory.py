"""An object, as far as its description tells."""

import functools
import re
from typing import NamedTuple

from savescum.nethack.artifacts import ARTIFACTS
from savescum.nethack.items import Kind, kind_in

GRAY_STONE = "gray stone"  # a luckstone, a loadstone, a touchstone or flint

# All that objnam.c: doname puts round the words that every item of a kind shares.
_PARTICULARS = re.compile(
    r"^(an?|the|some|\d+) |\b(blessed|uncursed|cursed|greased|diluted|very|thoroughly) "
    r"|\b(rusty|burnt|corroded|rotted) |[-+]\d+ | (named|called) .*| \(.*"
    r"|(?<=potion|scroll)s\b"
)
_CALLED_BY_LABEL = re.compile(r"(scrolls?) called (?=[A-Z]{2})")
_ERODED = re.compile(r"(very |thoroughly )?(rusty|burnt|corroded|rotted)")
_ARTIFACT = re.compile("|".join(ARTIFACTS))


class _Description(NamedTuple):
    letter: str  # empty on the floor
    text: str
    kind: Kind | None
    count: int  # type: ignore[assignment]
    blessing: str | None  # `blessed`, `uncursed` or `cursed`, if known
    enchantment: int | None
    worn: bool
    wielded: bool
    for_sale: bool


class Item(_Description):
    """`parse_item` hands out the same one again and again, so what follows from it is kept."""

    @functools.cached_property
    def name(self) -> str:
        return self.kind.name if self.kind else ""

    @functools.cached_property
    def group(self) -> str:
        if self.kind:
            return self.kind.group
        found = re.search(r"\b(potion|scroll|wand|ring|amulet|spellbook|gem)s?\b", self.text)
        return found[1] if found else ""

    @functools.cached_property
    def is_mystery(self) -> bool:
        """Armor whose appearance is shuffled has a kind that tells only slot and weight."""
        return not self.kind or bool(self.kind.slot and not self.kind.cost)

    @functools.cached_property
    def appearance(self) -> str:
        """Such as `oak wand`. It is the name, once the game has identified the item."""
        return _PARTICULARS.sub("", _CALLED_BY_LABEL.sub(r"\1 labeled ", self.text))

    @functools.cached_property
    def erosion(self) -> int:
        found = _ERODED.search(self.text)
        return {None: 1, "very ": 2, "thoroughly ": 3}[found[1]] if found else 0

    @property
    def price(self) -> int | None:
        """What a shop asks for the whole stack."""
        found = re.search(r"\((?:for sale|unpaid), (?:[a-z]+ )?(\d+) ", self.text)
        return int(found[1]) if found else None

    @functools.cached_property
    def slot(self) -> str | None:
        return self.kind.slot if self.kind else None


@functools.lru_cache(maxsize=4096)
def parse_item(text: str, letter: str = "") -> Item:
    count = re.match(r"\d+", text)
    blessing = re.search(r"\b(blessed|uncursed|cursed)\b", text)
    enchantment = re.search(r" ([-+]\d+) ", text)
    return Item(
        letter,
        text,
        kind_in(_ARTIFACT.sub(lambda found: ARTIFACTS[found[0]].kind, text)),
        int(count[0]) if count else 1,
        blessing[1] if blessing else None,
        int(enchantment[1]) if enchantment else None,
        worn=bool(re.search(r"\((being worn|on (left|right) |embedded)", text)),
        wielded=bool(re.search(r"\((tethered )?(weapon in|wielded)", text)),
        for_sale=bool(re.search(r"\((for sale|unpaid)", text)),
    )
