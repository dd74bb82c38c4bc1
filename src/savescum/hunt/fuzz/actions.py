"""What the fuzzer does at a command prompt. Each action is one or a few whole commands."""

import functools

from savescum.ascent.tactics import walking
from savescum.engine.reads import commands
from savescum.engine.views import Item, State, Terrain
from savescum.engine.views.squares import around
from savescum.hunt.fuzz import vocabulary
from savescum.hunt.fuzz.answers import WAYS
from savescum.hunt.fuzz.hands import Hands, way_towards

KICK = "\x04"
_ON_ANY_ITEM = (
    *"aadeEqrtttwwzQPWTR", "#dip\n", "#dip\n", "#rub\n", "#invoke\n", "#tip\n", "#adjust\n",
    "#offer\n",
)  # fmt: skip
_BY_CLASS = {
    "weapon": ("w", "w", "t", "a", "Q", "#invoke\n", "E"),
    "armor": ("W", "W", "W", "T", "e"),
    "ring": ("P", "P", "P", "R", "d", "e"),
    "amulet": ("P", "P", "R", "e"),
    "tool": ("a", "a", "a", "a", "a", "a", "P", "#rub\n", "#tip\n", "#invoke\n"),
    "food": ("e", "e", "e", "t", "w", "a", "#offer\n"),
    "potion": ("q", "q", "q", "t", "w", "a", "#dip\n"),
    "scroll": ("r",),
    "spellbook": ("r",),
    "wand": ("z", "z", "z", "z", "z", "a", "E"),
    "gem": ("t", "a", "#rub\n"),
}
_BY_TERRAIN = {
    Terrain.FOUNTAIN: ("q", "#dip\n"),
    Terrain.SINK: ("q", "d", "#dip\n", "#sit\n"),
    Terrain.THRONE: ("#sit\n", "#loot\n"),
    Terrain.ALTAR: ("#offer\n", "#pray\n", "d", "D", "#sit\n", "E"),
    Terrain.GRAVE: ("E", "#loot\n", "#sit\n"),
    Terrain.STAIRS: ("<", ">", "t"),
    Terrain.LADDER: ("<", ">"),
}
_ON_A_PILE = (*",,e:p", "#loot\n", "#loot\n", "#force\n", "#untrap\n", "#tip\n", "#sit\n")
_ON_A_NEIGHBOUR = (*"octfzaZp", KICK, KICK, "#chat\n", "#untrap\n", "#ride\n", "#loot\n")
_FEATURES = (
    *_BY_TERRAIN, Terrain.CLOSED_DOOR, Terrain.LOCKED_DOOR, Terrain.POOL, Terrain.MOAT,
    Terrain.LAVA, Terrain.TREE, Terrain.IRON_BARS, Terrain.ICE, Terrain.RAISED_DRAWBRIDGE,
    Terrain.LOWERED_DRAWBRIDGE,
)  # fmt: skip
_LONGEST_WALK = 40


@functools.cache
def _commands() -> list[str]:
    """All that normal play has, but the way out of it."""
    return [
        chr(key) if key else f"#{name}\n"
        for name, key, debug_only in commands()
        if not debug_only and name != "exploremode"
    ]


def use(hands: Hands, item: Item, towards: int | None = None) -> None:
    """As it is meant to be used, or else in any way."""
    dice = hands.dice
    verbs = _BY_CLASS.get(item.object_class) if dice.random() < 0.85 else None
    verb = dice.choice(verbs or _ON_ANY_ITEM)
    intent = hands.intent(item.letter, eager=dice.random() < 0.5)
    if towards is not None:
        hands.aim(intent, towards)
    if verb == "#dip\n" and item.object_class == "potion":
        intent.items = dice.choice(intent.pack) + item.letter
    hands.do(verb, intent)
    if verb == "r" and item.object_class == "spellbook":
        for _ in range(dice.randint(1, 4)):
            hands.do("Z", hands.intent())


def use_any_item(hands: Hands) -> None:
    if pack := hands.view.inventory:
        # An item's id grows with time, and the newest have been tried least.
        newest = max(hands.dice.choices(pack, k=2), key=lambda item: item.id)
        use(hands, newest)


def any_command(hands: Hands) -> None:
    dice = hands.dice
    prefix = (
        dice.choice(("m", "F", "g", "G", str(dice.randint(2, 30)))) if dice.random() < 0.08 else ""
    )
    hands.do(prefix + dice.choice(_commands()), hands.intent())


def do_again(hands: Hands) -> None:
    """The game types the last command's answers, which may no longer fit its questions."""
    hands.do("\x01", hands.intent())


def fight(hands: Hands) -> None:
    for _ in range(hands.dice.randint(1, 8)):
        target = hands.target()
        if target is None:
            return
        way = way_towards(hands.view.hero.square, target)
        hands.do(hands.dice.choice(("", "", "F")) + way)


def wander(hands: Hands) -> None:
    way = hands.dice.choice(WAYS)
    hands.do(hands.dice.choice((way, way, way.upper(), "G" + way, "m" + way, "F" + way)))


def wait(hands: Hands) -> None:
    hands.do(f"{hands.dice.choice((1, 2, 5, 5, 20, 20, 60, 300))}{hands.dice.choice('s.')}")


def pray(hands: Hands) -> None:
    hands.do("#pray\n", hands.intent(eager=True))


def make_noise(hands: Hands) -> None:
    dice = hands.dice
    for _ in range(dice.randint(1, 4)):
        hands.do(chr(dice.randrange(256)), hands.intent())


def use_this_square(hands: Hands) -> None:
    view = hands.view
    terrain = Terrain(view.level.terrain[view.hero.square])
    verbs = _BY_TERRAIN.get(terrain, ()) + (_ON_A_PILE if view.pile(view.hero.square) else ())
    if verbs:
        hands.do(hands.dice.choice(verbs), hands.intent())


def visit(hands: Hands) -> None:
    """Walk up to a monster, trap, item or feature of this level, and meddle with it."""
    goal = sight_worth_seeing(hands)
    way = goal and walking.way_to(hands.view, (goal,))
    if not goal or not way:
        return
    for square in way.squares[:-1][:_LONGEST_WALK]:
        hands.do(way_towards(hands.view.hero.square, square))
        if hands.view.hero.square != square:
            goal = square
            break
    meddle(hands, goal)


def meddle(hands: Hands, square: int) -> None:
    dice = hands.dice
    for _ in range(dice.randint(1, 5)):
        here = hands.view.hero.square
        if here == square:
            use_this_square(hands)
        elif dice.random() < 0.5:
            hands.do(way_towards(here, square))
        else:
            intent = hands.intent()
            hands.aim(intent, square)
            hands.do(dice.choice(_ON_A_NEIGHBOUR), intent)


def meddle_with_a_neighbour(hands: Hands) -> None:
    meddle(hands, hands.target() or hands.dice.choice(around(hands.view.hero.square)))


def sight_worth_seeing(hands: Hands) -> int | None:
    view, dice = hands.view, hands.dice
    roll = dice.random()
    if roll < 0.3:
        squares = [monster.square for monster in State(view.snapshot).monsters]
    elif roll < 0.5:
        squares = list(view.traps())
    elif roll < 0.7:
        squares = [item.square for item in State(view.snapshot).floor_items]
    else:
        present = [terrain for terrain in _FEATURES if terrain in view.level.terrain]
        squares = list(view.level.squares_of(dice.choice(present))) if present else []
    return dice.choice(squares) if squares else None


def open_way(hands: Hands) -> str:
    here = hands.view.hero.square
    clear = [square for square in around(here) if walking.is_clear(hands.view, square)]
    return way_towards(here, hands.dice.choice(clear)) if clear else "."


def give_count(hands: Hands) -> None:
    hands.do(
        f"{vocabulary.number(hands.dice) % 2000}{hands.dice.choice(_commands())}", hands.intent()
    )
