"""The game's names for its species, object types and artifacts."""

import functools
from typing import NamedTuple

from savescum.engine import _native, library
from savescum.nethack.item_names import CLASSES, full_name

# Starting a game renames it in the library's table (options.c: initoptions_finish).
_FIRST_NAMES = {"fruit": "slime mold"}


class Names(NamedTuple):
    species: list[str]
    objects: list[str]
    object_classes: list[str]
    object_subtypes: list[int]
    artifacts: list[str]
    object_types: dict[str, int]
    species_numbers: dict[str, int]


@functools.cache
def names() -> Names:
    library.load()
    species, types, artifacts = _native.names()
    classes = [CLASSES[number] for _, number, _ in types]
    objects = [
        full_name(_FIRST_NAMES.get(name, name), CLASSES[number]) for name, number, _ in types
    ]
    subtypes = [subtype for _, _, subtype in types]
    return Names(
        species, objects, classes, subtypes, artifacts, _numbers(objects), _numbers(species)
    )


def _numbers(listed: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(listed)}
