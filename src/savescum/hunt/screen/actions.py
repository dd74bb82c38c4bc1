"""What the fuzzer does at a command prompt in any mode. Each is one or a few whole commands."""

import re

from savescum.hunt.screen import prompts
from savescum.hunt.screen.hands import TYPABLE, Hands, Intent
from savescum.hunt.screen.prompts import WAYS

KICK, TELEPORT, AGAIN = "\x04", "\x14", "\x01"
ON_ANY_ITEM = (
    *"adeEqrtwzQPWTRf", "#dip\n", "#rub\n", "#invoke\n", "#tip\n", "#adjust\n", "#offer\n",
    "#name\n",
)  # fmt: skip
_BY_CLASS = {
    "weapon": ("w", "w", "t", "a", "Q", "#invoke\n", "E"),
    "armor": ("W", "W", "W", "W", "e"),
    "ring": ("P", "P", "P", "P", "d", "e"),
    "amulet": ("P", "P", "P", "e"),
    "tool": ("a", "a", "a", "a", "a", "a", "a", "P", "#rub\n", "#tip\n", "#invoke\n", "t"),
    "food": ("e", "e", "e", "t", "w", "a", "#offer\n"),
    "potion": ("q", "q", "q", "t", "t", "w", "a"),
    "scroll": ("r",),
    "spellbook": ("r",),
    "wand": ("z", "z", "z", "z", "z", "z", "a", "a", "E"),
    "gem": ("t", "a", "#rub\n"),
    "rock": ("d", "t", "w"),
}
HERE = (
    *",,,e:pq<>sEdD", "#loot\n", "#loot\n", "#force\n", "#untrap\n", "#tip\n", "#sit\n", "#sit\n",
    "#dip\n", "#offer\n", "#pray\n", "#monster\n", "#jump\n",
)  # fmt: skip
ON_A_NEIGHBOUR = (
    *"octtfzzaaZp", KICK, KICK, "#chat\n", "#untrap\n", "#ride\n", "#loot\n", "#monster\n",
)  # fmt: skip
# They end the game, or change what keys mean.
_SELDOM = "SO!X"
COMMAND_KEYS = "".join(key for key in TYPABLE if key not in _SELDOM)
_SIGHTS = re.compile(rb"[^ .|#-]")


def aimed(hands: Hands, items: str = "") -> Intent:
    """At a monster, more often than not."""
    target = hands.target() if hands.dice.random() < 0.65 else None
    return Intent(items, target=target, is_eager=hands.dice.random() < 0.5)


def use(hands: Hands, letter: str, object_class: str) -> None:
    """As it is meant to be used, or else in any way."""
    dice = hands.dice
    verbs = _BY_CLASS.get(object_class) if dice.random() < 0.88 else None
    verb = dice.choice(verbs or ON_ANY_ITEM)
    for _ in range(dice.randint(1, 4) if verb in "az" else 1):
        hands.do(verb, aimed(hands, letter))
    if verb == "r" and object_class == "spellbook":
        for _ in range(dice.randint(1, 3)):
            hands.do("Z", aimed(hands))
    elif verb == "w":
        fight(hands)


def use_any_item(hands: Hands) -> None:
    hands.do(hands.dice.choice((*ON_ANY_ITEM, *"aaazzztAxZ")), aimed(hands))


def any_command(hands: Hands) -> None:
    dice, roll = hands.dice, hands.dice.random()
    prefix = dice.choice(("m", "F", "g", str(dice.randint(2, 30)))) if roll < 0.06 else ""
    key = dice.choice(COMMAND_KEYS if roll < 0.995 else _SELDOM)
    extended = f"#{dice.choice(hands.words.commands)}\n"
    hands.do(prefix + (key if key != "#" and dice.random() < 0.4 else extended), aimed(hands))


def do_again(hands: Hands) -> None:
    """The game types the last command's answers, which may no longer fit its questions."""
    hands.do(AGAIN, aimed(hands))


def fight(hands: Hands) -> None:
    prefix = hands.dice.choice(("", "", "F"))
    for _ in range(hands.dice.randint(1, 8)):
        if (target := hands.target()) is None:
            return
        hands.do(prefix + prompts.way_to(hands.hero, target))


def wander(hands: Hands) -> None:
    way = hands.dice.choice(list(WAYS))
    hands.do(hands.dice.choice((way, way, way, way.upper(), "m" + way, "F" + way)))


def wait(hands: Hands) -> None:
    hands.do(f"{hands.dice.choice((1, 2, 3, 5, 5, 9, 20, 20, 60, 200))}s")


def use_this_square(hands: Hands) -> None:
    hands.do(hands.dice.choice(HERE), aimed(hands))


def meddle(hands: Hands, cell: int | None = None) -> None:
    dice = hands.dice
    for _ in range(dice.randint(1, 4)):
        target = cell or hands.target()
        if target == hands.hero:
            use_this_square(hands)
        elif target and dice.random() < 0.35:
            hands.do(prompts.way_to(hands.hero, target))
        else:
            hands.do(dice.choice(ON_A_NEIGHBOUR), Intent(target=target))


def sight_worth_seeing(hands: Hands) -> int | None:
    """Each symbol is as likely as any other, however many cells have it."""
    screen = hands.scene.screen
    cells = prompts.cells_like(screen, _SIGHTS)
    symbols = sorted({screen.characters[it] for it in cells})
    symbol = hands.dice.choice(symbols) if symbols else None
    return hands.dice.choice([it for it in cells if screen.characters[it] == symbol] or [None])


def travel(hands: Hands) -> None:
    if cell := sight_worth_seeing(hands):
        # The cursor starts where the last journey was to end (cmd.c: dotravel).
        hands.do("_@" if hands.dice.random() < 0.5 else "_", Intent(target=cell, is_eager=True))
        meddle(hands, cell)


def go_down(hands: Hands) -> None:
    for _ in range(3):
        hands.do("_>.")
    hands.do(">")
