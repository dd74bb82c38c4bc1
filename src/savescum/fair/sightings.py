"""Putting an observation together from the screen and the memory, without a key."""

import copy
from collections.abc import Iterable

from savescum.fair.senses import Senses
from savescum.nethack.monsters import species_drawn_as
from savescum.seeing import grid
from savescum.seeing.creatures import Creature, follow
from savescum.seeing.level import Level
from savescum.seeing.observation import Observation, Sighting
from savescum.seeing.screen.symbols import OBJECT_NAMES, Terrain
from savescum.seeing.screen.windows import More

_FEATURES = (
    Terrain.STAIRS_DOWN, Terrain.STAIRS_UP, Terrain.ALTAR, Terrain.FOUNTAIN, Terrain.THRONE,
    Terrain.GRAVE, Terrain.CLOSED_DOOR, Terrain.OPEN_DOOR,
)  # fmt: skip


def observe(senses: Senses) -> Observation:
    console, memory = senses.console, senses.memory
    if not senses.oriented:
        console.read()
    level, hero, creatures = _surroundings(senses)

    def sightings(names: Iterable[tuple[int, str]]) -> tuple[Sighting, ...]:
        ordered = sorted(names, key=lambda entry: (grid.distance(hero, entry[0]), entry))
        return tuple(Sighting(*grid.position(at), console.text[at], name) for at, name in ordered)

    features = [
        (square, "locked door" if level.locked >> square & 1 else _words(terrain))
        for terrain in _FEATURES
        for square in grid.members(level.squares(terrain))
    ]
    features += [(square, "trap") for square in level.traps]
    objects = [
        (square, ", ".join(level.piles.get(square, ())) or OBJECT_NAMES.get(symbol, "object"))
        for square, symbol in level.objects.items()
    ]
    for name, squares in (("boulder", level.boulders), ("statue", level.statues)):
        objects += [(at, name) for at in grid.members(squares) if at not in level.objects]
    unread = console.waiting.lines if isinstance(console.waiting, More) else []
    return Observation(
        rows=tuple(console.rows()),
        cursor=grid.position(console.cursor),
        status=console.status,
        messages=(*memory.messages, *unread),
        menu=console.menu,
        prompt=console.prompt,
        monsters=sightings((creature.square, _name(creature)) for creature in creatures),
        features=sightings(features),
        objects=sightings(objects),
        inventory=tuple(f"{letter} - {text}" for letter, text in memory.inventory.items()),
        over=console.over,
    )


def _surroundings(senses: Senses) -> tuple[Level, int, list[Creature]]:
    console = senses.console
    if not console.wants_command or not console.status or not grid.MAP >> console.cursor & 1:
        return Level("", ""), console.cursor, []
    if senses.oriented:
        return senses.level, senses.square, senses.creatures
    # Only keys can tell which level this is, so the memory is read and left as it was.
    level, hero = copy.deepcopy(senses.level), console.cursor
    if level.label != console.status.level or level.contradicts(console.text):
        level = Level("", "")
    level.forget_screen()
    level.update(console.text, console.colors, hero, console.on_rogue_level)
    squares = [at for at in sorted(level.creatures) if at != hero and not level.statues >> at & 1]
    return level, hero, follow(senses.creatures, squares, console.text, console.colors)


def _words(terrain: Terrain) -> str:
    return terrain.name.lower().replace("_", " ")


def _name(creature: Creature) -> str:
    if creature.description:
        return creature.description
    alike = species_drawn_as(creature.symbol, creature.species.color) if creature.species else ()
    name = " or ".join(species.name for species in alike[:3]) or creature.name
    return f"tame {name}" if creature.attitude == "tame" else name
