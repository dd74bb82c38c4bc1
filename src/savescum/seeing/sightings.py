"""Putting an observation together from a belief."""

from collections.abc import Iterable, Mapping

from savescum.nethack.monsters import species_drawn_as
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.charting import Charted, chart
from savescum.seeing.creatures import Creature, follow
from savescum.seeing.level import Level, without
from savescum.seeing.observation import Observation, Sighting
from savescum.seeing.screen.symbols import OBJECT_NAMES, Terrain
from savescum.seeing.screen.windows import More

_FEATURES = (
    Terrain.STAIRS_DOWN, Terrain.STAIRS_UP, Terrain.ALTAR, Terrain.FOUNTAIN, Terrain.THRONE,
    Terrain.GRAVE, Terrain.CLOSED_DOOR, Terrain.OPEN_DOOR,
)  # fmt: skip


def observe(belief: Belief) -> Observation:
    display = belief.display
    level, creatures = _surroundings(belief)
    hero = display.cursor

    def sightings(names: Iterable[tuple[int, str]]) -> tuple[Sighting, ...]:
        ordered = sorted(names, key=lambda entry: (grid.distance(hero, entry[0]), entry))
        return tuple(Sighting(*grid.position(at), display.text[at], name) for at, name in ordered)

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
    unread = display.waiting.lines if isinstance(display.waiting, More) else ()
    return Observation(
        rows=tuple(display.rows()),
        cursor=grid.position(display.cursor),
        status=display.status and belief.status,
        messages=(*belief.messages, *unread),
        menu=display.menu,
        prompt=display.prompt,
        monsters=sightings((creature.square, _name(creature)) for creature in creatures),
        features=sightings(features),
        objects=sightings(objects),
        inventory=tuple(f"{letter} - {text}" for letter, text in _pack(belief).items()),
        over=display.over,
    )


def _surroundings(belief: Belief) -> tuple[Level, Iterable[Creature]]:
    display, level = belief.display, belief.level
    if not display.wants_command or not display.status or not grid.MAP >> display.cursor & 1:
        return Level(), ()
    if belief.oriented:
        return level, belief.creatures
    # Only a look can tell which level this is, so this is a guess.
    if level.label != display.status.level or level.contradicts(display.text):
        level = Level()
    level, charted = chart(level, Charted(), display)
    squares = sorted(grid.members(charted.occupied & ~(level.statues | 1 << display.cursor)))
    return level, follow(belief.creatures, squares, display.text, display.colors)


def _pack(belief: Belief) -> Mapping[str, str]:
    """As last read, but for the gold, which the status line tells."""
    if not (belief.pack and belief.pack_changed and belief.display.status):
        return belief.pack
    gold = belief.status.gold
    purse = {"$": f"{gold} gold pieces" if gold > 1 else "a gold piece"} if gold else {}
    return {**purse, **without(belief.pack, "$")}


def _words(terrain: Terrain) -> str:
    return terrain.name.lower().replace("_", " ")


def _name(creature: Creature) -> str:
    if creature.description:
        return creature.description
    alike = species_drawn_as(creature.symbol, creature.species.color) if creature.species else ()
    name = " or ".join(species.name for species in alike[:3]) or creature.name
    return f"tame {name}" if creature.attitude == "tame" else name
