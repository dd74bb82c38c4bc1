"""The 73 characters that NetHack allows, and the ways people spell them."""

import re
from collections.abc import Sequence

from savescum.errors import InputError

# Races, then alignments, that each role allows (role.c: roles).
_ROLE_LIMITS = {
    "arc": ("hum dwa gno", "law neu"),
    "bar": ("hum orc", "neu cha"),
    "cav": ("hum dwa gno", "law neu"),
    "hea": ("hum gno", "neu"),
    "kni": ("hum", "law"),
    "mon": ("hum", "law neu cha"),
    "pri": ("hum elf", "law neu cha"),
    "ran": ("hum elf gno orc", "neu cha"),
    "rog": ("hum orc", "cha"),
    "sam": ("hum", "law"),
    "tou": ("hum", "neu"),
    "val": ("hum dwa", "law neu"),
    "wiz": ("hum elf gno orc", "neu cha"),
}
# Only humans have a choice of alignment (role.c: races).
_RACE_ALIGNMENT = {"elf": "cha", "dwa": "law", "gno": "neu", "orc": "cha"}

ROLES: tuple[str, ...] = tuple(_ROLE_LIMITS)
CHARACTERS: tuple[str, ...] = tuple(
    f"{role}-{race}-{alignment}-{gender}"
    for role, (races, alignments) in _ROLE_LIMITS.items()
    for race in races.split()
    for alignment in alignments.split()
    if _RACE_ALIGNMENT.get(race, alignment) == alignment
    for gender in (("fem",) if role == "val" else ("mal", "fem"))
)

# Each name begins with its abbreviation, and any longer start of it is accepted too.
_NAMES = (
    "archeologist archaeologist barbarian caveman caveperson healer knight monk priest ranger "
    "rogue samurai tourist valkyrie wizard human elf dwarf dwarven dwarvish gnome gnomish orcish "
    "lawful neutral chaotic chaos male female"
)
_SHORTEST = 3
_TRAITS_OF_WORD: dict[str, tuple[str, ...]] = {
    name[:length]: (name[:_SHORTEST],)
    for name in _NAMES.split()
    for length in range(_SHORTEST, len(name) + 1)
} | {
    "elven": ("elf",),
    "elvish": ("elf",),
    "man": ("mal",),
    "woman": ("fem",),
    "cavewoman": ("cav", "fem"),
    "priestess": ("pri", "fem"),
    "random": (),
    "any": (),
    "@": (),
}
_VOCABULARY = (
    f"a role ({' '.join(ROLES)}), race (hum elf dwa gno orc), alignment (law neu cha), "
    "gender (mal fem), or random"
)


def matching_characters(text: str) -> tuple[str, ...]:
    """Every legal character that fits a description such as "elven wizard"; at least one."""
    traits = traits_in(text)
    matches = _having(traits)
    if not matches:
        raise InputError(f"NetHack has no character {text!r:.60}: {_legal_choices(traits)}")
    return matches


def parse_character(text: str, seed: int = 0) -> str:
    """The full name of the character described. The seed settles whatever is left open."""
    return pick_by_character(matching_characters(text), seed)


def pick_by_character(characters: Sequence[str], seed: int) -> str:
    """Each character is as likely, so a role with many races comes up more often."""
    return characters[seed % len(characters)]


def pick_by_role(roles: Sequence[Sequence[str]], seed: int) -> str:
    """Each role is as likely, as in NetHack (role.c: pick_role). Takes `grouped_by_role`."""
    rest, role = divmod(seed, len(roles))
    return pick_by_character(roles[role], rest)


def grouped_by_role(characters: Sequence[str]) -> list[list[str]]:
    groups = ([name for name in characters if name.startswith(role)] for role in ROLES)
    return list(filter(None, groups))


def traits_in(text: str) -> set[str]:
    words = re.findall(r"[^\s,_/-]+", text.lower())
    if not words:
        raise InputError(f"the character is empty: give {_VOCABULARY}")
    for word in words:
        if word not in _TRAITS_OF_WORD:
            raise InputError(f"unknown word {word!r:.40} in the character: give {_VOCABULARY}")
    return {trait for word in words for trait in _TRAITS_OF_WORD[word]}


def _having(traits: set[str]) -> tuple[str, ...]:
    return tuple(name for name in CHARACTERS if traits.issubset(name.split("-")))


def _legal_choices(traits: set[str]) -> str:
    roles = traits.intersection(ROLES)
    if len(roles) == 1:
        return f"choose from {', '.join(_having(roles))}"
    for race, alignment in _RACE_ALIGNMENT.items():
        if not roles and race in traits and traits & {"law", "neu", "cha"} - {alignment}:
            return f"the only legal alignment for {race} is {alignment}"
    return f"give at most one each of {_VOCABULARY}"
