"""Whether a command did anything that this worker has not seen."""

import functools

from savescum.ascent.tactics.situation import Situation
from savescum.engine.reads import form_of

_SLOTS = 2**24
_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")


class Novelty:
    """Remembers hashes, so that it stays one size. A collision only makes something seem old."""

    def __init__(self) -> None:
        self._seen = bytearray(_SLOTS)

    def _is_new(self, feature: object) -> bool:
        slot = hash(feature) % _SLOTS
        new, self._seen[slot] = not self._seen[slot], 1
        return new

    def of_messages(self, messages: list[str]) -> int:
        return sum(self._is_new(text.translate(_WITHOUT_DIGITS)) for text in messages)

    def of_state(self, view: Situation) -> int:
        """New places, new forms, and new mixtures of troubles and places."""
        hero = view.hero
        species, riding = form_of(view.snapshot)
        tile = view.tile(hero.square)
        plight = hero.troubles, riding, tile.shop
        place = _place(tuple(view.rules.dungeon.special_levels.items()), hero.level)
        return self._is_new(place) + self._is_new(("form", species)) + self._is_new(plight)


@functools.lru_cache(maxsize=4096)
def _place(special_levels: tuple[tuple[str, int], ...], level: int) -> str | int:
    return next((name for name, its_level in special_levels if its_level == level), level)
