"""Every short command on every kind of item, monster and terrain, in a new game."""

import functools
import random
from collections.abc import Callable

from savescum.hunt.screen import actions, prompts, staging
from savescum.hunt.screen.hands import Hands, Intent
from savescum.hunt.screen.words import Words

Case = Callable[[Hands], None]

_AIMED = ("a", "z", "t")
_AT_A_MONSTER = "m"
_PREFIXES = ("", "m", "F", "g", "2")
# What is typed at a command's first question. A hero starts with at most some twenty items.
_FIRST_ANSWERS = "?*-$#,.<>1\n abcdefghijklmnop"


def cases_for(words: Words, *, is_debugging: bool) -> list[Case]:
    """Always in the same order, which is shuffled so that a short hunt gets some of each kind."""
    commands = [*actions.COMMAND_KEYS.replace("#", ""), *(f"#{it}\n" for it in words.commands)]
    cases: list[Case] = [
        functools.partial(_typed, prefix + command, answer)
        for command in commands
        for prefix, answer in (
            *((it, "") for it in _PREFIXES),
            *(("", it) for it in _FIRST_ANSWERS),
        )
    ]
    if is_debugging:
        items = [*(name for its in words.items.values() for name in its), *words.artifacts]
        cases += [
            functools.partial(_on_an_item, name, verb, way)
            for name in items
            for verb in actions.ON_ANY_ITEM
            for way in ((_AT_A_MONSTER, *".<>") if verb in _AIMED else ".")
        ]
        cases += [
            functools.partial(_after, command, name, verb)
            for command, names, verbs in (
                (
                    staging.CREATE,
                    words.species,
                    ("F", "5s", *dict.fromkeys(actions.ON_A_NEIGHBOUR)),
                ),
                (staging.POLYMORPH, words.species, ("#monster\n", "#sit\n", "F", "A", "e")),
                (staging.WISH, staging.TERRAIN, dict.fromkeys(actions.HERE)),
            )
            for name in names
            for verb in verbs
        ]
    random.Random(0).shuffle(cases)
    return cases


def _typed(command: str, answer: str, hands: Hands) -> None:
    """Then once more by Ctrl-A, after the first time has changed what the game would ask."""
    hands.do(command, Intent(first=answer))
    actions.do_again(hands)


def _on_an_item(name: str, verb: str, way: str, hands: Hands) -> None:
    if way == _AT_A_MONSTER:
        staging.order(hands, staging.CREATE, hands.dice.choice(hands.words.species))
    if letter := staging.wish(hands, name):
        hands.do(
            verb, Intent(letter, target=hands.target(), way=way.strip(_AT_A_MONSTER), is_eager=True)
        )
        actions.do_again(hands)


def _after(command: str, name: str, verb: str, hands: Hands) -> None:
    staging.order(hands, command, name)
    target = hands.target()
    way = prompts.way_to(hands.hero, target or hands.hero + 1) if verb == "F" else ""
    for _ in range(2):
        hands.do(verb + way, Intent(target=target, is_eager=True))
