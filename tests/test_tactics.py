"""The retry loop, path search and wishing, on the real game."""

import functools
import itertools

import pytest

from savescum import Game
from savescum.ascent.route import start
from savescum.ascent.route.ascent import Listener, Task, ascend
from savescum.ascent.route.plan import ROUTE
from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.costs import OPEN, costs_for
from savescum.ascent.tactics.moves import Move, at_least, command
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.source import Abilities
from savescum.ascent.wishes import wishing
from savescum.engine import _native, timeline
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.names import names
from savescum.engine.views.squares import around, distance, offset
from savescum.runs.run import DEFAULT_CLOCK, RNG_MODES
from savescum.search.timelines import Parts
from savescum.state import PromptKind, State, Terrain
from savescum.verify import verify

FRIDAY_THE_13TH = 1697198400
DOORS = {Terrain.DOORWAY, Terrain.OPEN_DOOR, Terrain.CLOSED_DOOR, Terrain.LOCKED_DOOR}
ON_FOOT = costs_for(Abilities(), load=0)
DIGGING = costs_for(Abilities(dig=True), load=0)


def new_game(seed, rng="stock", clock=DEFAULT_CLOCK):
    run = start.new_run("val-dwa-law-fem", seed, rng, clock, frozenset())
    return start.situation_after(run, frozenset())


@functools.cache
def run_with_wishes(rng, clock):
    task = Task(new_game(7, rng, clock), ROUTE.first(1), Parts())
    steps = itertools.count()
    report = ascend(task, 0, lambda: next(steps) > 5000, Listener())
    assert report.stalled_at is None
    return report.run


def with_wishes(rng, clock=DEFAULT_CLOCK):
    return start.situation_after(run_with_wishes(rng, clock), frozenset())


def get(view, supply, reroller):
    """Wishes may go first to what keeps them coming."""
    for _ in range(20):
        if view.carried(supply):
            return view
        view = reroller.play(view, next(wishing.wish_for(view, supply))) or view
    pytest.fail(f"no {supply.name}: {reroller.objection}")


def generator(snapshot):
    return _native.Machine(snapshot).generator()


def summon(view, **changes):
    """Only the first half of a wish: drink until a djinni asks."""
    move = next(wishing.wish_for(view, supplies.DIGGING))._replace(then=None, tries=5000, **changes)
    reroller = Reroller()
    after = reroller.play(view, move)
    assert State(after.snapshot).prompt.kind == PromptKind.LINE
    return timeline.run_to(after.snapshot).keys, reroller.tries


@pytest.mark.parametrize("rng", RNG_MODES)
def test_the_keys_kept_are_the_keys_of_the_accepted_try(rng):
    before, reroller = with_wishes(rng), Reroller()
    after = get(before, supplies.DRAGON_MAIL, reroller)
    run = timeline.run_to(after.snapshot)
    assert reroller.keys_tried > len(run.keys) - len(timeline.run_to(before.snapshot).keys)
    replayed = timeline.replay(run, drawn=True)
    assert generator(replayed) == generator(after.snapshot)
    assert State(replayed).inventory == State(after.snapshot).inventory
    verdict = verify(run)
    assert (verdict.turns, verdict.rng_digest) == (after.hero.turn, timeline.rng_digest(run))


@pytest.mark.parametrize("rng", RNG_MODES)
def test_a_move_that_cannot_work_uses_its_tries_and_says_why(rng):
    reroller = Reroller()
    move = Move(Act.SEARCH, (command(b"s"),), (at_least(Gauge.EXPERIENCE_LEVEL, 30),), tries=5)
    assert reroller.play(with_wishes(rng), move) is None
    assert (reroller.tries, reroller.objection) == (5, "experience level")


@pytest.mark.parametrize("rng", RNG_MODES)
def test_reading_the_djinnis_draw_ahead_skips_only_tries_that_would_fail(rng):
    keys, tries = summon(with_wishes(rng))
    blind_keys, blind_tries = summon(with_wishes(rng), lucky_draw=0)
    assert keys == blind_keys
    assert tries < blind_tries


@pytest.mark.parametrize("rng", RNG_MODES)
@pytest.mark.parametrize("clock", [DEFAULT_CLOCK, FRIDAY_THE_13TH])
def test_wishing_gets_what_was_asked(rng, clock):
    assert new_game(7, rng, clock).hero.luck == (-1 if clock == FRIDAY_THE_13TH else 0)
    view = with_wishes(rng, clock)
    for supply in (supplies.DRAGON_MAIL, supplies.RISING, supplies.VORPAL_BLADE):
        view = get(view, supply, Reroller())
    assert view.carried(supplies.DRAGON_MAIL).enchantment == 5
    assert view.carried(supplies.DRAGON_MAIL).type == names().object_types["gray dragon scale mail"]
    game = Game.from_run(timeline.run_to(view.snapshot))
    assert game.state.inventory == State(view.snapshot).inventory
    game.press("i")
    assert "Vorpal Blade" in "".join(game.screen)
    assert view.count(supplies.RISING) == 5
    assert view.count(supplies.BOTTLES)


@pytest.mark.parametrize("seed", range(8))
def test_a_path_is_unbroken_and_takes_doors_head_on(seed):
    view = new_game(seed)
    terrain, doors_passed = view.level.terrain, 0
    for goal in view.level.squares_of(Terrain.FLOOR)[::5]:
        if way := view.way(ON_FOOT, (goal,)):
            squares = (view.hero.square, *way.squares)
            assert squares[-1] == goal
            for origin, square in itertools.pairwise(squares):
                assert distance(origin, square) == 1
                assert terrain[square] > Terrain.TREE
                if {terrain[origin], terrain[square]} & DOORS:
                    assert 0 in offset(origin, square)
                    doors_passed += 1
    assert doors_passed


def test_a_path_crosses_a_room_diagonally_to_the_nearest_goal():
    view = new_game(1)
    here, terrain = view.hero.square, view.level.terrain
    corner = next(s for s in around(here) if terrain[s] in OPEN and 0 not in offset(here, s))
    assert view.way(ON_FOOT, (view.level.stairs_down, corner)) == (2, (corner,))


def test_rock_is_a_way_only_for_a_hero_who_can_dig():
    view = new_game(1)
    stone = view.level.squares_of(Terrain.STONE)
    rock = next(square for square in stone if not view.tile(square).undiggable)
    assert view.way(ON_FOOT, (rock,)) is None
    assert view.way(DIGGING, (rock,)).squares[-1] == rock
    assert view.way(DIGGING, (stone[-1],)) is None  # the map's edge
