"""Monsters and items as the game's own data describes them, the same in every game."""

import difflib

from savescum.nethack.items import all_kinds
from savescum.nethack.monsters import all_species

_MOST_ANSWERS = 8


def look_up(name: str) -> str:
    """A line for each monster or item of that name, or failing that, of a similar one."""
    wanted = " ".join(name[:80].lower().split())
    entries = [(species.name.lower(), species.describe) for species in all_species()]
    for kind in all_kinds():
        entries += [(word.lower(), kind.describe) for word in (kind.name, kind.appearance) if word]
    names = list(dict.fromkeys(word for word, _ in entries))
    chosen = (
        [word for word in names if word == wanted]
        or [word for word in names if wanted and wanted in word]
        or difflib.get_close_matches(wanted, names, cutoff=0.75)
    )
    lines = [describe() for word, describe in entries if word in chosen]
    return "\n".join(lines[:_MOST_ANSWERS]) or f"No monster or item is called {wanted!r}."
