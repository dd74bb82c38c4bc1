"""Build situations in normal play, with the route's wishes and teleports."""

import random
from collections.abc import Iterator

from savescum.engine import _native
from savescum.engine._native import Machine, Snapshot
from savescum.engine.character import CHARACTERS
from savescum.engine.options import SWITCHES
from savescum.engine.run import DEFAULT_CLOCK, RNG_MODES, Run
from savescum.hunt.fuzz import actions, vocabulary
from savescum.hunt.fuzz.hands import Hands, way_towards
from savescum.route import start
from savescum.route.errands import ABLE_TO_WISH, run_errand
from savescum.route.goals import (
    Goal,
    Milestone,
    experience_level,
    max_hit_points,
    reach_level,
    stand_on,
)
from savescum.route.plan import ROUTE
from savescum.state import Item
from savescum.state.squares import COLUMNS, ROWS, around
from savescum.tactics import supplies, walking, wishing
from savescum.tactics.player import Player
from savescum.tactics.situation import Situation

_KEYS_FOR_THE_ROUTE, _KEYS_FOR_A_JOURNEY, _KEYS_FOR_A_WALK = 50_000, 2500, 150
_DRINKS = 8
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
_A_YEAR = 365 * 86400
_RIDABLE = (
    "pony",
    "warhorse",
    "ki-rin",
    "black dragon",
    "mastodon",
    "winged gargoyle",
    "jabberwock",
)
_ENGULFERS = (
    "purple worm",
    "trapper",
    "fog cloud",
    "dust vortex",
    "fire vortex",
    "ochre jelly",
    "air elemental",
)
_TROUBLEMAKERS = (
    ("ring of conflict", "P"), ("ring of polymorph", "P"), ("ring of teleportation", "P"),
    ("ring of levitation", "P"), ("ring of aggravate monster", "P"), ("blindfold", "P"),
    ("cursed fumble boots", "W"), ("cursed bag of tricks", "a"), ("potion of hallucination", "q"),
    ("cursed scroll of create monster", "r"), ("cursed scroll of genocide", "r"),
    ("blessed scroll of taming", "r"), ("wand of undead turning", "z"), ("leash", "a"),
    ("land mine", "a"), ("beartrap", "a"), ("magic lamp", "a"), ("cursed potion of confusion", "q"),
)  # fmt: skip
_PLANES = "The Elemental Planes"


def _milestone(goal: Goal) -> Milestone:
    return Milestone("errand", goal.met, (goal,))


# The armor of a winner keeps monsters from doing anything, so most heroes go without.
HARDY = (*ABLE_TO_WISH, _milestone(max_hit_points(150)))
_SEASONED = (*HARDY, _milestone(experience_level(12)))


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
    return run.replace(options=options)


def along_a_route(view: Situation, dice: random.Random) -> Iterator[Situation]:
    """The end of each milestone, as far as the search soon gets."""
    player = Player(dice.randrange(100))
    route = dice.choice((ROUTE, HARDY, HARDY, HARDY, _SEASONED, _SEASONED))
    reached: Situation | None = view
    # The first milestones are too like those of the other routes to be worth a place.
    for count in range(len(HARDY), len(route) + 1):
        reached = reached and run_errand(reached, route[:count], player, _KEYS_FOR_THE_ROUTE)
        if reached is None:
            return
        yield reached


def _achieve(hands: Hands, goal: Goal, most_keys: int = _KEYS_FOR_A_WALK) -> bool:
    errand = (_milestone(goal),)
    view = run_errand(hands.view, errand, Player(hands.dice.randrange(20)), most_keys)
    # These belong to timelines whose keys are gone.
    _native.take_alarms()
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
    wares = [item[-1] for item in _native.floor(view.snapshot) if view.tile(item[-1]).shop]
    if wares and _achieve(hands, stand_on(hands.dice.choice(wares))):
        hands.do(",", hands.intent())


def go_anywhere(hands: Hands) -> None:
    square = hands.dice.randrange(ROWS, COLUMNS * ROWS)
    sight = actions.sight_worth_seeing(hands) or square
    near = [at for at in around(sight) if walking.is_clear(hands.view, at)]
    if near and _achieve(hands, stand_on(hands.dice.choice(near))):
        actions.meddle(hands, sight)


def wish(hands: Hands, text: str) -> Item | None:
    """The item, if it came and is in the pack."""
    view = hands.view
    if not wishing.wishes_left(view):
        return None
    if view.count(supplies.BOTTLES) == 1:
        restocked = [Player().play(view, move) for move in wishing.wish_for(view, supplies.BOTTLES)]
        view = restocked[0] if restocked and restocked[0] else view
    asking = Player().play(view, wishing.summon_djinni(view, _DRINKS)._replace(careless=True))
    _native.take_alarms()
    if asking is None:
        return None
    hands.jump(asking)
    had = {(item.id, item.quantity) for item in asking.inventory}
    hands.do(text[:78] + "\n")
    return next((it for it in hands.view.inventory if (it.id, it.quantity) not in had), None)


def wish_and_use(hands: Hands) -> None:
    if item := wish(hands, vocabulary.wish(hands.dice)):
        actions.use(hands, item)


def _wish_and(hands: Hands, text: str, verb: str, *, way: str = "", answer: str = "") -> bool:
    item = wish(hands, text)
    if item:
        intent = hands.intent(item.letter, eager=True, text=answer)
        intent.way = way or intent.way
        hands.do(verb, intent)
    return bool(item)


def _animate(hands: Hands, blessing: str, species: str) -> str:
    """Returns the way to the new monster."""
    way = actions.open_way(hands)
    _wish_and(hands, f"{blessing} figurine of a {species}", "a", way=way)
    return way


def summon(hands: Hands) -> None:
    _animate(hands, vocabulary.blessing(hands.dice), vocabulary.species(hands.dice))
    hands.dice.choice((actions.fight, actions.wait, actions.meddle_with_a_neighbour))(hands)


def be_engulfed(hands: Hands) -> None:
    _animate(hands, "cursed", hands.dice.choice(_ENGULFERS))
    for _ in range(6):
        hands.do("s")


def be_punished(hands: Hands) -> None:
    _wish_and(hands, "uncursed scroll of punishment", "r")


def ride(hands: Hands) -> None:
    saddle = wish(hands, vocabulary.blessing(hands.dice) + "saddle")
    _animate(hands, "blessed", hands.dice.choice(_RIDABLE))
    for verb in ("a", "a", "#ride\n", "#ride\n", "#ride\n"):
        if not saddle or _native.form(hands.view.snapshot)[1] or not (steed := hands.target()):
            return
        intent = hands.intent(saddle.letter, eager=True)
        intent.way = way_towards(hands.view.hero.square, steed)
        hands.do(verb, intent)


def polymorph(hands: Hands) -> None:
    carried = {item.name: item for item in hands.view.inventory}
    if "ring of polymorph control" not in carried:
        _wish_and(hands, "ring of polymorph control", "P")
    if wand := carried.get("wand of polymorph") or wish(hands, "wand of polymorph"):
        intent = hands.intent(wand.letter, eager=True)
        intent.way = "."
        hands.do("z", intent)
        hands.do("#monster\n", hands.intent())
        actions.fight(hands)


def undress(hands: Hands) -> None:
    """The route's armor and blade hide most of what monsters can do."""
    for item in hands.view.inventory:
        if item.worn and hands.dice.random() < 0.7:
            verb = {"armor": "T", "weapon": "d"}.get(item.object_class, "R")
            hands.do(verb, hands.intent(item.letter, eager=True))


def stir_up_trouble(hands: Hands) -> None:
    _wish_and(hands, *hands.dice.choice(_TROUBLEMAKERS))
    actions.wait(hands)


def cheat_death(hands: Hands) -> None:
    _wish_and(hands, "amulet of life saving", "P")


def at_a_prompt(snapshot: Snapshot) -> Snapshot | None:
    """Back out of whatever is being asked. None if the game is over."""
    machine = Machine(snapshot)
    prompt, _, _ = machine.type(b"")
    for _ in range(12):
        if prompt == 0:
            return machine.snapshot()
        prompt, _, _ = machine.type(b"\x1b")
    return None
