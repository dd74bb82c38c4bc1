"""The line that NetHack logs when a game ends (topten.c: writexlentry)."""

import re

from savescum.nethack.conducts import FROM_BIRTH_BITS, conducts_in

Entry = dict[str, str]

_ASCENDED = 1 << 8  # topten.c: encodeachieve
_DEBUG_OR_EXPLORE_MODE = 0b11  # topten.c: encodexlogflags


def parse(line: str) -> Entry:
    """The fields in their order. A game that has not ended has none."""
    return dict(re.findall(r"(\w+)=([^\t\n]*)", line))


def in_unfair_mode(entry: Entry) -> bool:
    """In debug or explore mode the hero may refuse to die."""
    return bool(int(entry.get("flags", "0"), 16) & _DEBUG_OR_EXPLORE_MODE)


def ascended(entry: Entry) -> bool:
    return entry["death"] == "ascended" and bool(int(entry["achieve"], 16) & _ASCENDED)


def starting_character(entry: Entry) -> str:
    return "{role}-{race}-{align0}-{gender0}".format_map(entry).lower()


def conducts_kept(entry: Entry) -> tuple[str, ...]:
    return conducts_in(int(entry["conduct"], 16) | int(entry["achieve"], 16) & FROM_BIRTH_BITS)
