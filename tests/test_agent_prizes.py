"""The luckstone of Mines' End and Sokoban's prize, in the real game."""

import pytest
from piloting import staged, teleport, wish
from test_agent_campaign import IDENTIFY, KIT, held, play_until

from savescum.fair.policy import luck
from savescum.fair.policy.outlook import Outlook
from savescum.fair.scripted import DEFAULTS, Scripted
from savescum.fair.skills.exploring import kicked
from savescum.seeing import atlas, grid
from savescum.seeing.screen.symbols import Terrain


def at_mines_end(name, *things, mapped=False):
    """With no magic resistance, so that a level teleporter works, and too green for the Quest."""
    outfit = wish(*KIT[1:6], "9 lembas wafers", *things)

    def arrive(seed, mapped):
        game, pilot = staged(f"#levelchange\r13\r{outfit}{IDENTIFY}", seed=seed)
        teleport(pilot, "minend", mapped)
        return game, pilot

    def has_the_map(seed):
        return atlas.mines_end_named(arrive(seed, mapped=True)[1].belief.level) == name

    # On some seeds a gem collector makes off with the stone first.
    return arrive(next(filter(has_the_map, range(10, 40))), mapped)


@pytest.mark.parametrize("name", ["minend-1", "minend-2", "minend-3"])
def test_it_takes_the_luckstone_and_keeps_it(name):
    game, pilot = at_mines_end(name, "uncursed pick-axe")
    play_until(game, pilot, lambda _: "luckstone" in held(game), 1500)
    turn = pilot.belief.turn
    play_until(game, pilot, lambda belief: belief.turn > turn + 100, 200)
    assert held(game) & {"luckstone", "loadstone"} == {"luckstone"}


@pytest.mark.parametrize(("tools", "is_sought"), [(("uncursed pick-axe",), True), ((), False)])
def test_a_luckstone_in_the_rock_calls_for_a_pick_axe(tools, is_sought):
    _, pilot = at_mines_end("minend-2", *tools, mapped=True)
    assert luck.is_unclaimed(Outlook(pilot.belief, DEFAULTS), pilot.belief.level) == is_sought


@pytest.mark.parametrize(("stone", "outcome"), [("loadstone", "thump"), ("luckstone", "slide")])
def test_a_kick_tells_a_loadstone(stone, outcome):
    _, pilot = staged(wish(f"uncursed {stone}"))
    floor, here = pilot.belief.level.squares(Terrain.FLOOR), pilot.belief.square
    step = next(it for it in grid.STRAIGHT if floor >> here + it & floor >> here + 2 * it & 1)
    pilot.do(f"move {grid.KEYS[step]}")
    pilot.do("drop e")
    pilot.do(f"move {grid.KEYS[-step]}")
    pilot.do(f"kick {grid.KEYS[step]}")
    assert kicked(pilot.belief, pilot.belief.level, grid.MAP, outcome) == 1 << here + step


def test_the_prize_is_taken_from_a_closet_that_has_lost_its_door():
    game, pilot = staged()
    teleport(pilot, "soko1")
    prizes = ("bag of holding", "amulet of reflection")
    x, y = next(it.position for it in game.game.state.floor_items if it.name in prizes)
    square = grid.square_at(x - 1, y + 1)
    level = pilot.belief.level.with_pile(square, ("a bag",))
    for door in grid.members(grid.beside(1 << square) & level.squares(Terrain.CLOSED_DOOR)):
        level = level.with_terrain(door, Terrain.FLOOR)
    belief = pilot.belief.replace(level=level, square=square, creatures=())

    def is_taken(belief):
        return "it is the prize" in [offer.reason for offer in Scripted().offers(belief)]

    assert not is_taken(belief)
    assert is_taken(belief.replace(elbereth=(level.key, square)))
