"""A scenario for each reason to stop a checked batch."""

import itertools

from stage import Stage, do, scenario

from savescum.harness.scenarios.scenario import Step


@scenario("interrupt:low health")
def low_health(s: Stage) -> list[Step]:
    """A badly hurt hero takes one step and no more."""
    s.hurt(0.3)
    return [do("move llll", "cause = low health", f"position = {s.at(1)}")]


@scenario("interrupt:damage")
def damage(s: Stage) -> list[Step]:
    """The first wound ends a wait, even one that insists."""
    s.level_up(12).spawn("hostile fire ant")
    return [do("move! " + "s" * 8, "cause = damage", "hp < before", "turns <= 3")]


@scenario("interrupt:creature")
def creature(s: Stage) -> list[Step]:
    """Stops well short of an enemy."""
    s.spawn("sleeping hostile jackal", 8)
    return [do("move llllll", "cause = creature", "reason has jackal", "distance >= 4")]


@scenario("interrupt:creature", name="peaceful")
def peaceful(s: Stage) -> list[Step]:
    """A peaceful creature nearby stops a batch too."""
    s.spawn("sleeping peaceful gnome", 5, 1)
    return [do("move llllll", "cause = creature", f"position = {s.at(3)}")]


@scenario("skill:move", name="past-a-pet")
def pet(s: Stage) -> list[Step]:
    """A pet does not stop a batch."""
    s.spawn("tame little dog", 0, 1)
    return [do("move lls", "cause = done", f"position = {s.at(2)}")]


@scenario("interrupt:square", "guard:square", name="stone")
def wall(s: Stage) -> list[Step]:
    """Does not walk into a wall."""
    return [do("move kkk", "cause = square", "reason has step 3", "messages lacks wall")]


@scenario("interrupt:square", "guard:square", name="lava")
def lava(s: Stage) -> list[Step]:
    """Does not step into lava."""
    s.flood("lava", 2)
    return [do("move lll", "cause = square", "reason has lava", f"position = {s.at(1)}")]


@scenario("interrupt:square", "guard:square", name="known-trap")
def known_trap(s: Stage) -> list[Step]:
    """Does not step on a trap that has been found."""
    s.place("spiked pit", 2).keys("\x05")
    return [do("move lll", "cause = square", "reason has trap", f"position = {s.at(1)}")]


@scenario("interrupt:square", "guard:square", name="unknown")
def unknown(s: Stage) -> list[Step]:
    """A blind hero does not step where nothing has been seen."""
    s.keys(f"P{s.wish('uncursed blindfold')}").teleport(s.state.level.stairs_down)
    key = s.towards(s.floor_beside(s.state.hero.square))
    return [do(f"move {key}", "cause = square", "reason has unknown", "position = before")]


@scenario("interrupt:position")
def position(s: Stage) -> list[Step]:
    """A stunned step that goes astray is the last."""
    s.go(4).afflict("stunned")
    return [do("move llll", "cause = position", "turns <= 2")]


@scenario("interrupt:level")
def level(s: Stage) -> list[Step]:
    """A fall through a trap door ends the batch."""
    s.place("trap door", 2)
    return [do("move llssssssss", "cause = level", "depth > 1", "turns <= 2")]


@scenario("interrupt:trap", name="click")
def click(s: Stage) -> list[Step]:
    """Does not walk on after a trap's click."""
    s.level_up(12).place("rolling boulder trap", 2)
    return [do("move lllll", "cause = trap", "messages has Click", f"position = {s.at(2)}")]


@scenario("interrupt:trap", name="while-travelling")
def squeak(s: Stage) -> list[Step]:
    """A trap that does no harm stops a journey too."""
    s.place("squeaky board", 2)
    return [do(f"travel {s.at(5)}", "cause = trap", f"position = {s.at(2)}")]


@scenario("interrupt:turns")
def turns(s: Stage) -> list[Step]:
    """Under a heavy load, a long batch is cut off after 300 turns."""
    s.peace().wish("2 uncursed loadstones")
    return [do("move " + "s" * 290, "cause = turns", "turns >= 300", "turns < 305")]


@scenario("interrupt:hunger")
def hunger(s: Stage) -> list[Step]:
    """Stops on becoming hungry."""
    s.fast(156)
    return [do("move " + "s" * 30, "cause = hunger", "nutrition >= 148")]


@scenario("interrupt:condition")
def condition(s: Stage) -> list[Step]:
    """Stops when nausea brings confusion."""
    s.afflict("vomiting")
    return [do("move " + "s" * 40, "cause = condition", "troubles has confused", "turns < 25")]


@scenario("interrupt:theft")
def theft(s: Stage) -> list[Step]:
    """A theft ends a wait, and the report quotes the game."""
    s.retry(
        lambda: s.spawn("hostile wood nymph"), lambda: not any(m.dormant for m in s.state.monsters)
    )
    return [do("move! " + "s" * 20, "cause = theft", "reason has stole", "pack != before")]


@scenario("interrupt:creature", name="names-the-newcomer")
def newcomer(s: Stage) -> list[Step]:
    """The stop names the enemy that came into range, and not a nearer one."""
    s.spawn("sleeping hostile newt", -1, 1).spawn("sleeping hostile jackal", 8).go(1)
    return [do("move llll", "cause = creature", "reason has jackal")]


@scenario("interrupt:vault")
def vault(s: Stage) -> list[Step]:
    """A wait in a vault ends when its guard comes."""

    def hoard() -> list[int]:
        """Four heaps of gold in a block, which a zoo would have more of."""
        gold = {it.position: it.square for it in s.state.floor_items if it.name == "gold piece"}
        return [
            square
            for (x, y), square in gold.items()
            if {(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= set(gold)
            and sum(abs(x - a) <= 2 and abs(y - b) <= 2 for a, b in gold) == 4
        ]

    depths = itertools.cycle(range(2, 20))
    s.level_up(12).retry(lambda: s.keys(f"\x16{next(depths)}\r"), hoard)
    s.teleport(hoard()[0])
    return [do("move " + "s" * 40, "cause = vault", "reason has guard")]
