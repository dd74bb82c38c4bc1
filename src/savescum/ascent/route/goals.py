"""The words that a route is written in. A goal knows when it is met and whom to ask for moves."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from savescum.ascent.tactics import (
    altars,
    combat,
    costs,
    forms,
    gear,
    invocation,
    planes,
    quest,
    supplies,
    travel,
    treasures,
    walking,
)
from savescum.ascent.tactics.moves import Check, Moves, Tactic
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import can_get, get, using
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Deed, Dungeon
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.items import CURSED, WIELDED

Effort = Callable[[Situation], int]

# Five potions, and room for the five bottles that they may need.
_HEAVIEST_SUPPLY = 200


class Goal(NamedTuple):
    met: Check
    tactic: Tactic
    effort: Effort = lambda _view: 0  # how much is left to do; only its order matters
    hopeless: Callable[[Situation], str | None] = lambda _view: None


class Milestone(NamedTuple):
    """Until it is `done`, the first of its goals that is not met is pursued."""

    name: str
    done: Check
    goals: tuple[Goal, ...]
    stock: Mapping[Supply, int] = {}  # worth having at least this much of, if it comes cheap


class Route(NamedTuple):
    milestones: tuple[Milestone, ...]
    first_aid: tuple[Tactic, ...] = ()  # offered before a goal's own moves, in this order
    last_resorts: tuple[Tactic, ...] = ()  # and after them
    doomed: Callable[[Situation], str | None] = lambda _view: None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(milestone.name for milestone in self.milestones)

    def through(self, *milestones: Milestone) -> "Route":
        """Other milestones, with the same care for the hero."""
        return self._replace(milestones=milestones)

    def first(self, count: int) -> "Route":
        return self.through(*self.milestones[:count])


def did(deeds: int) -> Check:
    """Any of these deeds."""
    return lambda view: bool(view.hero.deeds & deeds)


def either(first: Check, second: Check) -> Check:
    return lambda view: first(view) or second(view)


def level_named(view: Situation, place: str) -> int:
    """`home` and `lair` are the ends of the role's Quest; the rest are in dat/dungeon.def."""
    levels = view.rules.dungeon.special_levels
    if place == "vibrating square":
        return levels["sanctum"] - 1
    if place in ("home", "lair"):
        suffix = "-strt" if place == "home" else "-goal"
        return next(level for name, level in levels.items() if name.endswith(suffix))
    return levels[place]


def on_or_past(plane: str) -> Check:
    """The Planes are the last branch, and are crossed from its bottom floor to its top."""

    def check(view: Situation) -> bool:
        levels = view.rules.dungeon.special_levels
        return levels["astral"] <= view.hero.level <= levels[plane]

    return check


class Near(NamedTuple):
    """Arriving within so many steps of what comes next is worth so many tries."""

    steps: int
    tries: int

    def arrivals(self, effort: Effort) -> travel.Arrivals:
        def is_near(view: Situation) -> bool:
            # A player does not see how far it is until later.
            return view.needs_eyes or effort(view) <= self.steps * costs.STEP

        choosy = is_near, self.tries
        return (choosy, *travel.ANY_ARRIVAL) if self.tries else travel.ANY_ARRIVAL


ANYWHERE = Near(steps=0, tries=0)


def reach(place: str, near: Near = ANYWHERE, to: Supply = supplies.AMULET) -> Goal:
    """`to` is the treasure that it is good to arrive near."""
    arrivals = near.arrivals(lambda view: treasures.walk_to_seize(view, to))
    return Goal(
        lambda view: view.hero.level == level_named(view, place),
        lambda view: travel.travel(view, level_named(view, place), arrivals),
        lambda view: travel.effort_to(view, level_named(view, place)),
    )


def reach_level(level: int) -> Goal:
    return Goal(
        lambda view: view.hero.level == level,
        lambda view: travel.travel(view, level),
        lambda view: travel.effort_to(view, level),
    )


def reach_sought(level_in: Callable[[Dungeon], int]) -> Goal:
    """A level whose place in the dungeon a player learns only on the way."""

    def is_there(view: Situation) -> bool:
        return view.hero.level == level_in(view.rules.dungeon)

    def tactic(view: Situation) -> Moves:
        if is_there(view):
            return view.look(Question.PLACE)
        return travel.travel(view, level_in(view.rules.dungeon))

    return Goal(
        lambda view: is_there(view) and not any(view.look(Question.PLACE)),
        tactic,
        lambda view: 0 if is_there(view) else travel.effort_to(view, level_in(view.rules.dungeon)),
    )


def stand_on(square: int) -> Goal:
    return Goal(
        lambda view: view.hero.square == square,
        lambda view: walking.go_to(view, (square,)),
        lambda view: walking.effort_to(view, (square,)),
    )


def climb_out(near: Near = ANYWHERE) -> Goal:
    arrivals = near.arrivals(planes.effort_to_portal)

    def tactic(view: Situation) -> Moves:
        if view.hero.level != 1:
            return travel.travel(view, 1)
        earth = level_named(view, "earth")
        if view.can.rise:
            return travel.take(view, travel.Leg("potion", earth), arrivals)
        return travel.take(view, travel.Leg("stairs", earth, (view.level.branch_stairs,)), arrivals)

    return Goal(
        on_or_past("earth"),
        tactic,
        lambda view: travel.effort_to(view, 1) if view.hero.level != 1 else 0,
    )


def portal_to(plane: str, near: Near = ANYWHERE) -> Goal:
    onward = altars.effort_to_altar if plane == "astral" else planes.effort_to_portal
    arrivals = near.arrivals(onward)
    return Goal(
        on_or_past(plane), lambda view: planes.cross(view, arrivals), planes.effort_to_portal
    )


def _if_possible(supply: Supply, met: Check, tactic: Tactic) -> Goal:
    """A help, not a need: a game that can no longer get it goes on without."""
    return Goal(
        lambda view: met(view) or not (view.carried(supply) or can_get(view, supply)), tactic
    )


def hold(supply: Supply, amount: int) -> Goal:
    """As far as the hero can carry it, and use it."""
    is_potion, is_scroll = "potion" in supply.name, "scroll" in supply.name

    def is_met(view: Situation) -> bool:
        hero = view.hero
        is_full = is_potion and hero.load + _HEAVIEST_SUPPLY > hero.capacity
        is_useless = is_scroll and not view.reads_scrolls
        return view.count(supply) >= amount or is_full or is_useless or not can_get(view, supply)

    return Goal(is_met, lambda view: get(view, supply), lambda view: -view.count(supply))


def wear(jewel: Supply, power: Property, keep: Supply = supplies.SLOW_DIGESTION) -> Goal:
    return _if_possible(
        jewel,
        lambda view: view.has(power) or view.is_whirlwind,
        lambda view: gear.wear(view, jewel, frozenset((keep.name,))),
    )


def drink(potion: Supply, power: Property) -> Goal:
    return _if_possible(potion, lambda view: view.has(power), lambda view: gear.quaff(view, potion))


def _hasted(view: Situation) -> bool:
    has_boots = view.count(supplies.SPEED_BOOTS) and not view.is_whirlwind
    return bool(has_boots or view.gauge(Gauge.TIMED_PROPERTY, Property.FAST))


def _next_armor(view: Situation, outfits: Mapping[str, tuple[Supply, ...]]) -> list[Supply]:
    if not view.can.dress or view.rules.keeps("nudist"):
        return []
    stuck = sum(item.worn for item in view.inventory if item.blessing == CURSED)
    return [
        armor
        for armor in outfits.get(view.rules.role, outfits["any"])
        if not armor.displaces & stuck and not ((item := view.carried(armor)) and item.worn)
    ]


def dress(outfits: Mapping[str, tuple[Supply, ...]]) -> Goal:
    """Wear the outfit listed for the hero's role, or else for `any`."""
    return Goal(
        lambda view: not _next_armor(view, outfits),
        lambda view: gear.don(view, _next_armor(view, outfits)[0]),
        lambda view: len(_next_armor(view, outfits)),
    )


def _armed(view: Situation) -> bool:
    if view.rules.keeps("weaponless") or view.is_whirlwind:
        return True
    weapon = combat.best_weapon(view)
    item = view.carried(weapon)
    return bool(item.worn & WIELDED) if item else not can_get(view, weapon)


def _arm(view: Situation) -> Moves:
    return using(view, combat.best_weapon(view), gear.wield)


def seize(treasure: Supply) -> Goal:
    return Goal(
        lambda view: view.count(treasure) > 0,
        lambda view: treasures.seize(view, treasure),
        lambda view: treasures.effort_to_seize(view, treasure),
        lambda view: treasures.out_of_reach(view, treasure),
    )


def ahead_of_need(goal: Goal) -> Goal:
    """For while the hero has to wait anyway, if supplies come cheaper to one who can wait."""

    def is_met(view: Situation) -> bool:
        is_worth_it = view.hero.turn < quest.OPENS_ON_TURN and view.rules.source.favours_patience(
            view
        )
        return not is_worth_it or goal.met(view)

    return goal._replace(met=is_met)


def wait_until(turn: int) -> Goal:
    return Goal(
        lambda view: view.hero.turn >= turn,
        lambda view: quest.pass_time(view, turn),
        lambda view: -view.hero.turn,
    )


def experience_level(level: int) -> Goal:
    return Goal(
        lambda view: view.hero.experience_level >= level,
        quest.gain_level,
        lambda view: -view.hero.experience_level,
    )


def max_hit_points(points: int) -> Goal:
    """A potion of full healing drunk at full health raises the maximum (potion.c: healup)."""
    return Goal(
        lambda view: view.hero.max_hit_points >= points or not view.rules.source.can_splurge(view),
        lambda view: gear.quaff(view, supplies.HEALING),
        lambda view: -view.hero.max_hit_points,
    )


def _earn_favour(view: Situation) -> Moves:
    return altars.provoke_priest(view) if view.rules.keeps("pacifist") else quest.earn_favour(view)


def alignment_record(record: int) -> Goal:
    return Goal(
        lambda view: view.hero.alignment_record >= record,
        _earn_favour,
        lambda view: -view.hero.alignment_record,
    )


SHELTER = Goal(gear.is_sheltered, gear.take_shelter)
ARM = Goal(_armed, _arm)
HASTE = _if_possible(supplies.SPEED, _hasted, lambda view: gear.quaff(view, supplies.SPEED))
# Unlike boots, it outlasts a change of form.
STIMULATED = _if_possible(
    supplies.SPEED, lambda view: bool(view.gauge(Gauge.TIMED_PROPERTY, Property.FAST)), HASTE.tactic
)
WHIRL = _if_possible(
    supplies.POLYMORPH,
    lambda view: view.is_whirlwind or view.rules.keeps("polyselfless"),
    forms.become_whirlwind,
)
SUPPLIED = Goal(
    lambda view: view.can.resupply,
    lambda view: view.rules.source.open(view),
    lambda view: view.rules.source.effort_to_open(view),
)
PROVISIONED = Goal(
    lambda view: not view.rules.source.shortfall(view),
    lambda view: view.rules.source.provision(view),
    lambda view: view.rules.source.shortfall(view),
)
MEET_LEADER = Goal(did(Deed.GOT_QUEST), quest.meet_leader, quest.effort_to_leader)
NEAR_LEADER = Goal(
    lambda view: view.hero.square in quest.within_call(view),
    lambda view: walking.go_to(view, quest.within_call(view)),
    lambda view: walking.effort_to(view, quest.within_call(view)),
)
CANDLES_LIT = Goal(invocation.is_lit, invocation.light)
INVOKE = Goal(did(Deed.INVOKED), invocation.invoke, invocation.effort_to_invoke)
OFFER = Goal(did(Deed.ASCENDED), planes.offer_amulet, altars.effort_to_altar)
