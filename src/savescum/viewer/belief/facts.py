"""The beliefs that a win turns on, each in words beside the truth."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from savescum.ascent.screen.situation import ScreenSituation
from savescum.ascent.screen.squares import in_game
from savescum.ascent.tactics.situation import Situation
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Dungeon, Item, Monster, TrapKind
from savescum.engine.views.dungeon import floor_of
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.names import names
from savescum.engine.views.squares import position_of
from savescum.seeing import grid
from savescum.seeing.screen.symbols import Terrain
from savescum.viewer.belief.places import TREASURES, lying_at, true_stairs, vibrating_square
from savescum.viewer.belief.verdict import Verdict

_NOTHING, _UNKNOWN = "\N{EN DASH}", "unknown"
# A stethoscope tells no more than that the record has reached this (priest.c: piousness).
_PIOUS = 20
_CHARGED_TOOLS = ("crystal ball", "drum of earthquake")
# What a belief takes an unidentified wand for.
_ANY_WAND = "wand of nothing"


class Fact(NamedTuple):
    topic: str
    name: str
    believed: str
    true: str
    verdict: Verdict


_Finding = tuple[str, str, Verdict]


def facts_of(believed: ScreenSituation, true: Situation) -> Iterator[Fact]:
    topics = {"This level": _of_level, "The dungeon": _of_dungeon, "The hero": _of_hero}
    for topic, findings in topics.items():
        for name, finding in findings(believed, true):
            yield Fact(topic, name, *finding)


def _of_level(believed: ScreenSituation, true: Situation) -> Iterator[tuple[str, _Finding]]:
    def squares(read: Callable[[Situation], Collection[int]]) -> _Finding:
        return _squares(read(believed), read(true))

    seen = believed.belief.level.squares
    flights = {"Stairs up": Terrain.STAIRS_UP, "Stairs down": Terrain.STAIRS_DOWN}
    for (name, terrain), real in zip(flights.items(), true_stairs(true), strict=True):
        yield name, _squares([in_game(at) for at in grid.members(seen(terrain))], real)
    yield "Branch stairs", squares(lambda view: [view.level.branch_stairs])
    yield "Portal", squares(lambda view: view.traps(TrapKind.MAGIC_PORTAL))
    yield "Vibrating square", squares(lambda view: [vibrating_square(view)])
    yield "Keeper", _words(_keeper(believed), _keeper(true))
    for treasure in TREASURES:
        name = treasure.name.split()[0]
        yield name, _words(_whereabouts(believed, treasure), _whereabouts(true, treasure))


def _of_dungeon(believed: Situation, true: Situation) -> Iterator[tuple[str, _Finding]]:
    real = _layout(true.rules.dungeon)
    for name, supposed in _layout(believed.rules.dungeon).items():
        yield name, _words(supposed, real[name])


def _layout(dungeon: Dungeon) -> dict[str, str]:
    branches, special = {it.name: it for it in dungeon.branches}, dungeon.special_levels
    quest, tower = branches["The Quest"], branches["Vlad's Tower"]
    return {
        "Way to the Mines": f"depth {branches['The Gnomish Mines'].reached_from}",
        "Way to the Quest": f"depth {quest.reached_from}",
        "The Quest": f"{quest.floors} floors",
        "The Castle": f"depth {special['castle']}",
        "Gehennom": f"{branches['Gehennom'].floors} floors",
        "Way to Vlad": f"its floor {floor_of(tower.reached_from)}",
        "The Wizard": f"its floor {floor_of(special['wizard1'])}",
    }


def _of_hero(believed: ScreenSituation, true: Situation) -> Iterator[tuple[str, _Finding]]:
    yield "Luck", _words(str(believed.hero.luck), str(true.hero.luck))
    supposed, real = believed.hero.alignment_record, true.hero.alignment_record
    if supposed >= _PIOUS:
        verdict = Verdict.RIGHT if real >= _PIOUS else Verdict.WRONG
        yield "Alignment record", (f"{_PIOUS} or more", str(real), verdict)
    else:
        yield "Alignment record", _words(str(supposed), str(real))
    yield "Djinn used", _words(str(believed.gauge(Gauge.DJINN)), str(true.gauge(Gauge.DJINN)))
    smoky = names().objects[true.type_that_looks("smoky")]
    yield "Smoky potion", _words(_kind(believed.lore.smoky) or _UNKNOWN, _kind(smoky))
    pack = {item.letter: item for item in believed.inventory}
    for item in true.inventory:
        if item.object_class == "wand" or item.name in _CHARGED_TOOLS:
            yield f"{item.letter} - {item.name}", _charges(pack.get(item.letter), item)


def _kind(potion: str) -> str:
    return potion.removeprefix("potion of ")


def _charges(supposed: Item | None, real: Item) -> _Finding:
    def counted(item: Item) -> str:
        return "1 charge" if item.enchantment == 1 else f"{item.enchantment} charges"

    if not supposed or supposed.name == _ANY_WAND:
        return _words(_UNKNOWN, counted(real))
    return _words(counted(supposed) if supposed.type == real.type else supposed.name, counted(real))


def _keeper(view: Situation) -> str:
    found = next(filter(None, map(view.carrier, TREASURES)), None)
    return f"{found[0].name}{_place_of(found[0])}" if found else _NOTHING


def _place_of(keeper: Monster) -> str:
    # A belief puts one that it has lost sight of on the edge of the map.
    return "" if keeper.id < 0 and keeper.position[1] == 0 else f" at {_at(keeper.square)}"


def _whereabouts(view: Situation, treasure: Supply) -> str:
    if any(item.name == treasure.name for item in view.inventory):
        return "in the pack"
    if square := lying_at(view, treasure):
        return f"at {_at(square)}"
    return "with its keeper" if view.carrier(treasure) else _NOTHING


def _words(believed: str, true: str) -> _Finding:
    if believed == true:
        return believed, true, Verdict.RIGHT
    if believed in (_NOTHING, _UNKNOWN):
        return _UNKNOWN, true, Verdict.UNKNOWN
    return believed, true, Verdict.UNKNOWN if true.startswith(f"{believed} at ") else Verdict.WRONG


def _squares(believed: Collection[int], true: Collection[int]) -> _Finding:
    """Square 0 stands for none."""
    ours, theirs = set(believed) - {0}, set(true) - {0}
    texts = ("; ".join(map(_at, sorted(squares))) or _NOTHING for squares in (ours, theirs))
    supposed, real, verdict = _words(*texts)
    return supposed, real, Verdict.UNKNOWN if ours < theirs else verdict


def _at(square: int) -> str:
    return "{},{}".format(*position_of(square))
