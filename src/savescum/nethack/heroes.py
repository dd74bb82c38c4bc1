"""What a hero can do, by role, race and attributes."""

import functools

# The experience level at which each comes (attrib.c: role_abil, adjabil).
_RESISTANCES = {
    "Barbarian": {"poison": 1},
    "Healer": {"poison": 1},
    "Monk": {"sleep": 1, "poison": 3, "fire": 11, "cold": 13, "shock": 15},
    "Priest": {"fire": 20},
    "Priestess": {"fire": 20},
    "Tourist": {"poison": 20},
    "Valkyrie": {"cold": 1},
    "elven": {"sleep": 4},
    "orcish": {"poison": 1},
}
_MOST_CAPACITY = 1000


@functools.cache
def innate_resistances(role: str, race: str, experience: int) -> frozenset[str]:
    levels = (*_RESISTANCES.get(role, {}).items(), *_RESISTANCES.get(race, {}).items())
    return frozenset(name for name, level in levels if experience >= level)


def strength_of(shown: str) -> int:
    """From the status line's `17` or `18/50`, on a scale from 3 to 25 (attrib.c: acurrstr)."""
    whole, _, part = shown.partition("/")
    return 19 + (100 if part == "**" else int(part)) // 50 if part else int(whole)


def carrying_capacity(strength: int, constitution: int) -> int:
    """hack.c: weight_cap"""
    return min(_MOST_CAPACITY, 25 * (strength + constitution) + 50)


def damage_bonus(strength: int) -> int:
    """Roughly weapon.c: dbon."""
    return -1 if strength < 6 else max(0, min(strength // 2 - 7, 2), min(strength - 16, 6))


def prayer_odds(turns: int) -> float:
    """That a prayer in major trouble is heard, so many turns after one that was.

    The timeout is rnz(350) (pray.c: pleased), and must have fallen to 200 (pray.c: can_pray).
    """
    ratio = (turns + 200) / 350
    return 1 - _stretched_past(ratio) / 2 if ratio >= 1 else _stretched_past(1 / ratio) / 2


def _stretched_past(ratio: float) -> float:
    """rnd.c: rnz stretches or shrinks by a number from 1 to 2, times rne(4)."""
    chances = (3 / 4, 3 / 16, 3 / 64, 3 / 256, 1 / 256)
    return sum(p * min(1, max(0, 2 - ratio / times)) for times, p in enumerate(chances, 1))
