"""A valid answer to whatever the game asks, and now and then a wrong one."""

import dataclasses
import random
import re
import string

from savescum.engine.views import PromptKind
from savescum.hunt.fuzz import vocabulary

WAYS = "hjklyubn"
ESCAPE = "\x1b"

_NOISE = 0.015
_OFFERED = re.compile(r"\[(.*?)(?: or \?\*)?\]$")
_RANGE = re.compile(r"(\w)-(\w)")
# wintype.h, and options.c: default_menu_cmd_info
_MENU_COMMANDS = ".,-\\~@:<>^|"
# do_name.c: getpos
_CURSOR_COMMANDS = 'mmmMoOdDxXaAzZ@<>_{#?"!*$^'
_SYMBOLS = string.ascii_letters + "@&;:'])[!?/=\"(%*$+`0"


@dataclasses.dataclass
class Intent:
    """What the action has in mind. Anything else is left to chance."""

    pack: str  # the letters of the inventory
    items: str = ""  # for the first questions that want an item
    way: str = ""
    cursor: str = ""  # keys that move it from the hero to the target
    text: str = ""
    eager: bool = False  # whether to agree to everything


def answer(dice: random.Random, intent: Intent, prompt: int, question: str, choices: str) -> str:
    if not intent.eager and dice.random() < _NOISE:
        return dice.choice((ESCAPE, "?", "*", chr(dice.randrange(256))))
    if prompt == PromptKind.CHOICE:
        return _choose(dice, intent, question, choices)
    if prompt == PromptKind.MENU:
        return _pick(dice, intent, choices)
    if prompt == PromptKind.LINE:
        text, intent.text = intent.text, ""
        return (text or _line(dice, question)) + "\n"
    if prompt == PromptKind.POSITION:
        return _point(dice, intent)
    return ESCAPE if prompt == PromptKind.EXTENDED_COMMAND else dice.choice(WAYS)


def _choose(dice: random.Random, intent: Intent, question: str, choices: str) -> str:
    if choices:
        if "y" in choices and "n" in choices and intent.items and intent.eager:
            return "n"  # the floor offers something, but the intent is for the pack
        if "y" in choices and (intent.eager or dice.random() < 0.6):
            return "y"
        return dice.choice(choices)
    if "direction" in question.lower():
        way, intent.way = intent.way, ""
        return way or dice.choice(WAYS + "..<>>")
    offered = _OFFERED.search(question)
    if not offered:
        return dice.choice(_SYMBOLS)
    if intent.items and question.endswith("*]"):
        letter, intent.items = intent.items[0], intent.items[1:]
        return letter
    letters = _RANGE.sub(_spelled_out, offered[1]).replace(" ", "").strip("*")
    letter = dice.choice(letters if letters and dice.random() < 0.85 else intent.pack + "-")
    return f"{vocabulary.number(dice)}{letter}" if dice.random() < 0.05 else letter


def _spelled_out(span: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))


def _pick(dice: random.Random, intent: Intent, choices: str) -> str:
    """One key, since a menu may close at any. After a pick, `text` holds the key that ends it."""
    roll = dice.random()
    if not choices:
        return " " if roll < 0.9 else dice.choice(_MENU_COMMANDS)
    if intent.text == "\n":
        intent.text = ""
        return "\n"
    if roll < 0.06:
        return dice.choice(_MENU_COMMANDS + "123")
    intent.text = "\n" if roll < 0.7 else ""
    return "," if roll < 0.14 else dice.choice(choices)


def _line(dice: random.Random, question: str) -> str:
    words = question.lower()
    if dice.random() < 0.1:
        return vocabulary.phrase(dice)
    if "wish" in words:
        return vocabulary.wish(dice)
    if "class of" in words or "kinds of" in words:
        return dice.choice(_SYMBOLS)
    if "monster" in words or "specify" in words:
        return vocabulary.species(dice)
    if "what level" in words:
        return str(dice.randint(-2, 60))
    if "how m" in words:
        return str(vocabulary.number(dice))
    if "type of" in words:
        return dice.choice(vocabulary.items_of("scroll" if "scroll" in words else "spellbook"))
    if "tune" in words:
        return "".join(dice.choices("ABCDEFG", k=5))
    return (
        dice.choice(("yes", "no"))
        if "[yes" in words or "(yes" in words
        else vocabulary.inscription(dice)
    )


def _point(dice: random.Random, intent: Intent) -> str:
    cursor, intent.cursor = intent.cursor, ""
    if cursor:
        return cursor + "."
    roll = dice.random()
    if roll < 0.35:
        return dice.choice("....,;:")
    return dice.choice(_CURSOR_COMMANDS if roll < 0.55 else WAYS * 3 + WAYS.upper())
