"""Start games, and take the hero to places with the route's tactics."""

import random
from collections.abc import Iterator

from savescum.ascent.route import start
from savescum.ascent.route.errands import ABLE_TO_WISH, errand_for, run_errand
from savescum.ascent.route.goals import (
    Goal,
    experience_level,
    max_hit_points,
    reach_level,
    stand_on,
)
from savescum.ascent.route.plan import ROUTE
from savescum.ascent.tactics import walking
from savescum.ascent.tactics.reroller import Reroller
from savescum.ascent.tactics.situation import Situation
from savescum.engine.machine import Machine, Snapshot, back_out
from savescum.engine.probes import take_alarms
from savescum.engine.views import State, Terrain
from savescum.engine.views.squares import COLUMNS, ROWS, around
from savescum.hunt.fuzz import actions, wishes
from savescum.hunt.fuzz.hands import Hands
from savescum.nethack.character import CHARACTERS
from savescum.runs.options import SWITCHES
from savescum.runs.run import DEFAULT_CLOCK, RNG_MODES, Run

_KEYS_FOR_THE_ROUTE, _KEYS_FOR_A_JOURNEY, _KEYS_FOR_A_WALK = 50_000, 2500, 150
# Stock and sealed games pay two keys for each re-roll, and so make long runs.
_MODE_WEIGHTS = {"stock": 1, "tempered": 6, "sealed": 2}
_SETTINGS = {
    "menustyle": ("traditional", "combination", "partial"),
    "pettype": ("none", "cat", "dog", "horse"),
    "sortloot": ("full", "loot", "none"),
    "disclose": ("+i +a +v +g +c +o", "yi ya yv yg yc yo"),
    "runmode": ("teleport", "walk", "crawl"),
    "whatis_coord": ("compass", "map", "screen", "full"),
    "whatis_filter": ("view", "area"),
    "paranoid_confirmation": ("all", "none"),
    "pickup_burden": ("unencumbered", "overloaded"),
    "pile_limit": ("0", "2"),
    "packorder": ("$%!?",),
    "pickup_types": ("$?!", "all"),
    "msg_window": ("full", "reversed"),
}
# nle then describes each square that it draws, which is slow.
_DESCRIBED = 0.05
_A_YEAR = 365 * 86400
_PLANES = "The Elemental Planes"


# The armor of a winner keeps monsters from doing anything, so most heroes go without.
HARDY = errand_for(max_hit_points(150), after=ABLE_TO_WISH.milestones)
_SEASONED = errand_for(experience_level(12), after=HARDY.milestones)


def new_run(dice: random.Random, *, for_route: bool) -> Run:
    """Any character, on any day, with any options that leave the keys' meanings alone."""
    (mode,) = dice.choices(RNG_MODES, [_MODE_WEIGHTS[mode] for mode in RNG_MODES])
    clock = DEFAULT_CLOCK + (dice.randrange(_A_YEAR) if dice.random() < 0.5 else 0)
    run = start.new_run(dice.choice(CHARACTERS), dice.getrandbits(32), mode, clock, frozenset())
    switches = [name for name in sorted(SWITCHES - {"altmeta"}) if dice.random() < 0.12]
    options = [dice.choice(("", "!")) + name for name in switches]
    options += [
        f"{name}:{dice.choice(values)}" for name, values in _SETTINGS.items() if dice.random() < 0.2
    ]
    if for_route:
        if dice.random() < 0.5:
            return run
        options = [it for it in options if not start.obstacle(it) and it not in ("blind", "nudist")]
    return run.replace(options=options, describe=not for_route and dice.random() < _DESCRIBED)


def along_a_route(view: Situation, dice: random.Random) -> Iterator[Situation]:
    """The end of each milestone, as far as the search soon gets."""
    reroller = Reroller(dice.randrange(100))
    route = dice.choice((ROUTE, HARDY, HARDY, HARDY, _SEASONED, _SEASONED))
    reached: Situation | None = view
    # The first milestones are too like those of the other routes to be worth a place.
    for count in range(len(HARDY.milestones), len(route.milestones) + 1):
        reached = reached and run_errand(reached, route.first(count), reroller, _KEYS_FOR_THE_ROUTE)
        if reached is None:
            return
        yield reached


def _achieve(hands: Hands, goal: Goal, most_keys: int = _KEYS_FOR_A_WALK) -> bool:
    view = run_errand(hands.view, errand_for(goal), Reroller(hands.dice.randrange(20)), most_keys)
    # These belong to timelines whose keys are gone.
    take_alarms()
    if view:
        hands.jump(view)
        hands.do("s")
    return bool(view)


def go_to_any_level(hands: Hands) -> None:
    dungeon, dice = hands.view.rules.dungeon, hands.dice
    if dungeon.branch(hands.view.hero.level).name == _PLANES:
        return
    number, branch = dice.choice(list(enumerate(dungeon.branches)))
    level = number << 8 | dice.randint(1, branch.floors)
    if dice.random() < 0.5:
        level = dice.choice(list(dungeon.special_levels.values()))
    if level >> 8 == 0 or (
        dungeon.branch(level).reached_from and dungeon.branch(level).name != _PLANES
    ):
        _achieve(hands, reach_level(level), _KEYS_FOR_A_JOURNEY)


def go_shopping(hands: Hands) -> None:
    view = hands.view
    wares = [it.square for it in State(view.snapshot).floor_items if view.tile(it.square).shop]
    if wares and _achieve(hands, stand_on(hands.dice.choice(wares))):
        hands.do(",", hands.intent())


def go_anywhere(hands: Hands) -> None:
    sight = actions.sight_worth_seeing(hands) or hands.dice.randrange(ROWS, COLUMNS * ROWS)
    near = [at for at in around(sight) if walking.is_clear(hands.view, at)]
    if near and _achieve(hands, stand_on(hands.dice.choice(near))):
        for _ in range(hands.dice.randrange(4)):
            wishes.wish_and_use(hands, sight)
        actions.meddle(hands, sight)


def worship(hands: Hands) -> None:
    altars = hands.view.level.squares_of(Terrain.ALTAR)
    if altars and _achieve(hands, stand_on(hands.dice.choice(altars))):
        wishes.sacrifice(hands)


def at_a_prompt(snapshot: Snapshot) -> Snapshot | None:
    """Back out of whatever is being asked. None if the game is over."""
    machine = Machine(snapshot)
    return machine.snapshot() if back_out(machine) else None
