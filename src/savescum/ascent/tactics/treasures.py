"""Take a treasure from the monster that keeps it."""

from savescum.ascent.tactics import combat, costs, gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, Moves, at_most, command
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import using
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item, Monster, Terrain
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.items import CURSED
from savescum.engine.views.squares import around, distance

_TEMPLE_FLOOR = (Terrain.FLOOR, Terrain.ALTAR)
_KEEPER_ALIVE, _KEEPER_ASLEEP = 10_000, 20_000


def keeper_of(view: Situation, treasure: Supply) -> Monster | None:
    """Whoever carries it or, like the Wizard at first, sits on it."""
    if carried := view.carrier(treasure):
        return carried[0]
    item = view.on_floor(treasure)
    sitter = item and view.monster_on(item.square)
    return sitter if sitter and sitter.name == "Wizard of Yendor" else None


def locate(view: Situation, treasure: Supply) -> Item | None:
    """The treasure, wherever on this level it is."""
    carried = view.carrier(treasure)
    return carried[1] if carried else view.on_floor(treasure) or view.carried(treasure)


def out_of_reach(view: Situation, treasure: Supply) -> str | None:
    item = locate(view, treasure)
    if item is None:
        return f"the {treasure.name} is lost"
    saved = view.carrier(supplies.LIFE_SAVING) if view.rules.keeps("weaponless") else None
    if saved and saved[0] == keeper_of(view, treasure):
        return "a keeper would survive the thrown blade"
    if view.is_whirlwind and (keeper := keeper_of(view, treasure)):
        for shield in supplies.AGAINST_RAYS:
            if (held := view.carrier(shield)) and held[0] == keeper:
                return "a keeper would survive the death ray"
    # The Book is made cursed once in 34 (mkobj.c: mksobj), and then opens nothing.
    useless = item.blessing == CURSED and treasure != supplies.AMULET
    return f"the {treasure.name} is cursed" if useless else None


def _comes_to_hero(view: Situation, keeper: Monster) -> bool:
    """The covetous do, once awake, unless they are off healing (wizard.c: strategy, tactics)."""
    unhurt = keeper.hit_points == keeper.max_hit_points or view.is_on("wizard1")
    return unhurt and bool(view.gauge(Gauge.COVETOUS, keeper.id))


def _quake_reach(view: Situation) -> int:
    """music.c: do_improvisation, do_earthquake"""
    return 2 * ((view.hero.experience_level - 1) // 3 + 1)


def _spots(view: Situation, treasure: Supply, keeper: Monster | None) -> tuple[int, ...]:
    """Where the hero has to be; nowhere in particular if empty."""
    if keeper is None:
        item = view.on_floor(treasure)
        return (item.square,) if item else ()
    if not _comes_to_hero(view, keeper):
        # Until the hero is in his temple, killing him is murder (priest.c: intemple).
        beside = around(keeper.square)
        inside = tuple(spot for spot in beside if view.level.terrain[spot] in _TEMPLE_FLOOR)
        return inside if keeper.peaceful and inside else beside
    # Aggravation stops at the wall of the Wizard's tower (wizard.c: aggravate).
    in_tower = keeper.dormant and view.is_on("wizard1")
    return around(keeper.square, _quake_reach(view)) if in_tower else ()


def walk_to_seize(view: Situation, treasure: Supply) -> int:
    spots = _spots(view, treasure, keeper_of(view, treasure))
    return walking.effort_to(view, spots) if spots else 0


def effort_to_seize(view: Situation, treasure: Supply) -> int:
    keeper, walk = keeper_of(view, treasure), walk_to_seize(view, treasure)
    if keeper is None:
        return walk
    wounds = keeper.max_hit_points - keeper.hit_points
    return walk - wounds + (_KEEPER_ASLEEP if keeper.dormant else _KEEPER_ALIVE)


def seize(view: Situation, treasure: Supply) -> Moves:
    yield from view.look(Question.PLACE)
    keeper = keeper_of(view, treasure)
    spots = _spots(view, treasure, keeper)
    if spots and view.hero.square not in spots:
        yield from walking.go_to(view, spots)
    elif keeper is None:
        if item := view.on_floor(treasure):
            yield from gear.pick_up(view, treasure, item)
    elif distance(view.hero.square, keeper.square) == 1:
        # The treasure falls where its keeper does, and would sink.
        if view.level.terrain[keeper.square] in costs.LIQUID:
            yield from walking.step_aside(view)
        else:
            yield from combat.slay(view, keeper)
    elif keeper.dormant:
        yield from _wake(view, treasure, by_quake=bool(spots))
    else:
        beside = at_most(Gauge.MONSTER_DISTANCE, 1, of=keeper.id)
        yield Move(Act.AWAIT_KEEPER, (command(b"s"),), (beside,), tries=10)
        # In a closet there is no room for him (mon.c: mnexto).
        if not any(walking.is_clear(view, square) for square in around(view.hero.square)):
            yield from walking.go_to(view, around(keeper.square))


def _wake(view: Situation, treasure: Supply, *, by_quake: bool) -> Moves:
    def awake(after: Situation) -> bool:
        keeper = keeper_of(after, treasure)
        return keeper is not None and not keeper.dormant

    def beat(drum: Item) -> Move:
        return Move(Act.BEAT_DRUM, gear.playing(drum), check=awake)

    def aggravate(potion: Item) -> Move:
        return Move(Act.WAKE_LEVEL, gear.drinking(view, potion), check=awake)

    return (
        using(view, supplies.DRUM, beat)
        if by_quake
        else using(view, supplies.AGGRAVATION, aggravate)
    )
