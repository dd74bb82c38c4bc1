"""What a game has: its items, monsters, roles and commands."""

import functools
import random
from typing import TYPE_CHECKING, NamedTuple

from savescum.engine.reads import commands
from savescum.engine.views.names import names
from savescum.hunt.fuzz import vocabulary
from savescum.nethack.character import CHARACTERS

if TYPE_CHECKING:
    from savescum.binary.tables import Tables

# The table of objects leaves these classes out of their names (objects.c).
_PREFIXES = {it: f"{it} of " for it in ("ring", "potion", "scroll", "spellbook", "wand")}
_ROLES = ("Archeologist", "Barbarian", "Caveman", "Healer", "Knight", "Monk", "Priest", "Rogue")
# They leave the game or its mode, or fail on purpose.
_BARRED = (
    "panic", "debugfuzzer", "exploremode", "explore", "shell", "suspend", "bugreport", "wizloadlua",
    "wizloaddes", "quit", "save",
)  # fmt: skip
_WEIGHTS = {
    "tool": 24, "scroll": 12, "wand": 16, "potion": 9, "spellbook": 6, "ring": 5, "amulet": 3,
    "armor": 7, "weapon": 7, "food": 4, "gem": 2, "rock": 1.5, "ball": 0.5, "chain": 0.2,
}  # fmt: skip
_OF_A_SPECIES = {
    "figurine of a {}": "tool", "statue of a {}": "rock", "{} corpse": "food", "{} egg": "food",
    "tin of {} meat": "food",
}  # fmt: skip


class Thing(NamedTuple):
    name: str
    object_class: str


class Words(NamedTuple):
    items: dict[str, list[str]]  # by class
    species: list[str]
    artifacts: list[str]
    characters: list[str]
    commands: list[str]  # the extended ones

    def thing(self, dice: random.Random) -> Thing:
        roll = dice.random()
        if roll < 0.06:
            return Thing(dice.choice(self.artifacts), dice.choice(("weapon", "weapon", "tool")))
        if roll < 0.18:
            pattern, object_class = dice.choice(list(_OF_A_SPECIES.items()))
            return Thing(pattern.format(dice.choice(self.species)), object_class)
        (object_class,) = dice.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        return Thing(dice.choice(self.items.get(object_class) or ["rock"]), object_class)


@functools.cache
def nles_words() -> Words:
    return Words(
        {it: vocabulary.items_of(it) for it in _WEIGHTS},
        list(names().species),
        list(names().artifacts[1:]),
        list(CHARACTERS),
        [it.name for it in commands() if it.name.isalnum() and it.name not in _BARRED],
    )


def words_in(tables: "Tables") -> Words:
    """nle's words lead to the tables. Where one is not found, they stand in for it."""
    known = nles_words()
    bare = {
        object_class: {name.removeprefix(_PREFIXES.get(object_class, "")) for name in its_names}
        for object_class in dict.fromkeys(names().object_classes)
        if (its_names := vocabulary.items_of(object_class))
    }
    items: dict[str, list[str]] = {}
    for thing in _classified(
        tables.like(set().union(*bare.values()), "long sword", has_blanks=True), bare
    ):
        is_whole = thing.name in known.items.get(thing.object_class, ())
        name = thing.name if is_whole else _PREFIXES.get(thing.object_class, "") + thing.name
        items.setdefault(thing.object_class, []).append(name)
    roles = [it[:3].lower() for it in tables.like(_ROLES, "Barbarian") if it[:3].istitle()]
    extended = tables.like(known.commands, "untrap") + tables.like(known.commands, "polyself")
    return Words(
        items or known.items,
        tables.like(set(known.species), "giant ant") or known.species,
        tables.like(known.artifacts, "Excalibur") or known.artifacts,
        [f"{role}-random-random-random" for role in roles or ["random"]],
        sorted({it for it in extended if it.isalnum() and it not in _BARRED}) or known.commands,
    )


def _classified(column: list[str], classes: dict[str, set[str]]) -> list[Thing]:
    """Classes follow each other in a fixed order. Cut the column where the most names then fit."""
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())] * len(classes)
    for name in column:
        for at, (object_class, members) in reversed(list(enumerate(classes.items()))):
            fits, chosen = max(best[: at + 1], key=lambda it: it[0])
            best[at] = fits + (name in members), (*chosen, object_class)
    things = list(map(Thing, column, max(best)[1]))
    # No class has a name twice, so one at its edge belongs to the class beside it.
    for at, thing in enumerate(things[1:-1], 1):
        others = {things[at - 1].object_class, things[at + 1].object_class} - {thing.object_class}
        if others and things.count(thing) > 1:
            things[at] = Thing(thing.name, min(others))
    return things
