"""The conducts that the route can keep."""

from collections.abc import Iterable

from savescum.errors import InputError
from savescum.nethack.conducts import CONDUCTS

# The game's log calls it `blind`; players call it zen.
_ALIASES = {"zen": "blind"}
# These hold from birth or not at all, and are the names of the options that ask for them.
FROM_BIRTH = ("blind", "nudist")
# Conducts that cannot be kept, alone or together, and why.
_NO_ROUTE = {
    ("pacifist", "wishless"): "without wishes, supplies come from the hero's own kills",
}
_NOT_BY_THE_SCREEN = {
    "illiterate": "it finds its way by scrolls of magic mapping",
    "wishless": "it cannot tell what a monster has dropped",
    "pacifist": "it cannot tell how near a foe is to death",
}
KEEPABLE = tuple("zen" if name == "blind" else name for name in CONDUCTS)


def parse_conducts(lists: Iterable[str], *, by_screen: bool = False) -> frozenset[str]:
    """Names separated by commas or spaces, in any letter case."""
    conducts = set()
    for word in " ".join(lists).replace(",", " ").lower().split():
        name = _ALIASES.get(word, word)
        if name not in CONDUCTS:
            raise InputError(f"unknown conduct {word!r:.40}: choose from {', '.join(KEEPABLE)}")
        conducts.add(name)
    for names, reason in _NO_ROUTE.items():
        if conducts.issuperset(names):
            raise InputError(f"there is no route for the conduct {' with '.join(names)}: {reason}")
    for name, reason in _NOT_BY_THE_SCREEN.items():
        if by_screen and name in conducts:
            raise InputError(f"a search by the screen cannot keep the conduct {name}: {reason}")
    return frozenset(conducts)
