"""The eight Sokoban levels, and what can go wrong on them."""

import itertools

from stage import Stage, do, done, refused, scenario

from savescum.engine.views.squares import around, distance
from savescum.harness.scenarios.scenario import Step
from savescum.state import Level, Terrain

# By floor from the entrance, the boulders of each of its two maps (sokoban.des).
BOULDERS = {1: (10, 12), 2: (20, 16), 3: (13, 16), 4: (18, 20)}
# Golems, elves and lycanthropes still appear. One behind a boulder can only be shot.
DEFENCE = ("fight", "shoot")


def boulders(s: Stage) -> set[int]:
    return {item.square for item in s.state.floor_items if item.name == "boulder"}


def arrive(s: Stage, floor: int, variant: int, sparing: str = "", first_seed: int = 0) -> Stage:
    """A strong hero who needs no food, on the stairs of the first seed that has this map."""
    for seed in itertools.count(first_seed):
        equip(s.restart(seed, "hum").clear()).peace(sparing)
        s.visit(f"soko{min(4, 6 - floor)}")
        if floor > 1:  # By the stairs, so as to see no more than a player would.
            s.clear().teleport(s.state.level.stairs_up).keys("<")
        if len(boulders(s)) == BOULDERS[floor][variant]:
            return s.teleport(s.state.level.stairs_down or s.state.level.branch_stairs)
    raise AssertionError


def equip(s: Stage) -> Stage:
    s.keys(f"P{s.wish('uncursed ring of slow digestion')}r")
    s.keys(f"W{s.wish('blessed +20 gray dragon scale mail')}")
    s.keys(f"d{s.letter('dagger')}").wish("50 blessed +4 darts")
    return s.keys(f"w{s.wish('blessed +60 silver saber')}").level_up(4)


def is_passage(level: Level, square: int) -> bool:
    """Near the stairs, so that it is not behind the holes."""
    walls = sum(level.terrain[at] != Terrain.FLOOR for at in around(square))
    return walls >= 4 and distance(square, level.stairs_down) <= 8


def solved(*checks: str, between: tuple[str, ...] = DEFENCE) -> list[Step]:
    return done("sokoban", "traps = 0", "luck = before", *checks, tries=100, between=between)


def declare(floor: int, variant: int) -> None:
    def level(s: Stage) -> list[Step]:
        arrive(s, floor, variant).clear()
        return solved()

    level.__doc__ = f"Fills every hole on floor {floor}, map {'ab'[variant]}, and keeps its luck."
    scenario("skill:sokoban", name=f"{floor}{'ab'[variant]}")(level)


for floor_and_variant in itertools.product(BOULDERS, (0, 1)):
    declare(*floor_and_variant)


@scenario("skill:sokoban", name="half-played")
def half_played(s: Stage) -> list[Step]:
    """Takes over with no memory, after 300 turns of pushing."""
    arrive(s, 2, 1).clear().pilot.do("sokoban")
    assert 0 < len(s.state.traps) < 12
    return solved()


@scenario("skill:sokoban", name="mimics")
def mimics(s: Stage) -> list[Step]:
    """A giant mimic that passes for a boulder stands in a narrow passage."""
    for seed in itertools.count(step=100):
        level = arrive(s, 4, 1, sparing="m", first_seed=seed).state.level
        if any(m.name == "giant mimic" and is_passage(level, m.square) for m in s.state.monsters):
            break
    return solved("messages has giant mimic", between=(*DEFENCE, "rest"))


@scenario("skill:sokoban", name="spoiled")
def spoiled(s: Stage) -> list[Step]:
    """Says so, and moves nothing, when too few boulders are left."""
    wand = arrive(s, 1, 0).clear().wish("wand of striking")
    for square in sorted(boulders(s))[:2]:
        s.home = square
        s.go(1).keys(f"z{wand}h")
    return [do("sokoban", "cause = failed", "reason has no pushes can", "turns = 0")]


@scenario("skill:sokoban", name="covered-hole")
def covered_hole(s: Stage) -> list[Step]:
    """A pit with something lying in it still needs its boulder."""
    arrive(s, 1, 1).clear()
    s.home = s.state.level.stairs_up
    s.go().keys(f"t{s.wish('chest')}j").go(2)
    pits = {trap.square for trap in s.state.traps}
    assert any(item.square in pits for item in s.state.floor_items)
    return solved()


@scenario("interrupt:creature", name="in-sokoban")
def disturbed(s: Stage) -> list[Step]:
    """An enemy stops the pushing."""
    arrive(s, 1, 1).clear()
    s.home = s.state.hero.square
    s.spawn("sleeping hostile straw golem", 2, 0)
    return [do("sokoban", "cause = creature", "turns <= 2")]


@scenario("guard:pushing")
def stunned(s: Stage) -> list[Step]:
    """A stunned hero pushes no boulder."""
    arrive(s, 1, 0).clear().afflict("stunned")
    return refused("sokoban", "stagger", "position = before")
