"""The game's names for its species, object types and artifacts."""

import functools
from typing import NamedTuple

from savescum.engine import _native, library

# objclass.h: obj_class_types
_CLASSES = (
    "random", "illegal", "weapon", "armor", "ring", "amulet", "tool", "food", "potion", "scroll",
    "spellbook", "wand", "coin", "gem", "rock", "ball", "chain", "venom",
)  # fmt: skip
_NAMED_BY_CLASS = ("ring", "potion", "scroll", "spellbook", "wand")


class Names(NamedTuple):
    species: list[str]
    objects: list[str]
    object_classes: list[str]
    object_subtypes: list[int]
    artifacts: list[str]
    object_types: dict[str, int]
    species_numbers: dict[str, int]


def _full_name(name: str, object_class: str) -> str:
    # The novel and the Book of the Dead are spellbooks by class alone (objnam.c: xname).
    plain = object_class not in _NAMED_BY_CLASS or name in ("novel", "Book of the Dead")
    return name if plain else f"{object_class} of {name}"


@functools.cache
def names() -> Names:
    library.load()
    species, types, artifacts = _native.names()
    classes = [_CLASSES[number] for _, number, _ in types]
    objects = [_full_name(name, _CLASSES[number]) for name, number, _ in types]
    subtypes = [subtype for _, _, subtype in types]
    return Names(
        species, objects, classes, subtypes, artifacts, _numbers(objects), _numbers(species)
    )


def _numbers(listed: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(listed)}
