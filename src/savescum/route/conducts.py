"""The conducts that the route can keep."""

from collections.abc import Iterable

from savescum.errors import InputError
from savescum.state.hero import CONDUCTS

# The game's log calls it `blind`; players call it zen.
_ALIASES = {"zen": "blind"}
# These hold from birth or not at all, and are the names of the options that ask for them.
FROM_BIRTH = ("blind", "nudist")
_NO_ROUTE = {
    "wishless": "the route is made of wishes",
}
KEEPABLE = tuple("zen" if name == "blind" else name for name in CONDUCTS if name not in _NO_ROUTE)


def parse_conducts(lists: Iterable[str]) -> frozenset[str]:
    """Names separated by commas or spaces, in any letter case."""
    conducts = set()
    for word in " ".join(lists).replace(",", " ").lower().split():
        name = _ALIASES.get(word, word)
        if name in _NO_ROUTE:
            raise InputError(f"there is no route for the conduct {name}: {_NO_ROUTE[name]}")
        if name not in CONDUCTS:
            raise InputError(f"unknown conduct {word!r:.40}: choose from {', '.join(KEEPABLE)}")
        conducts.add(name)
    return frozenset(conducts)
