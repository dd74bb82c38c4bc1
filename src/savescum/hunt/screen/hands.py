"""Play whole commands, with a valid answer to whatever is asked and now and then a wrong one."""

import dataclasses
import random
import re
import string
from collections.abc import Callable

from savescum.hunt.fuzz import vocabulary
from savescum.hunt.screen import prompts
from savescum.hunt.screen.prompts import WAYS, Asks, Prompt
from savescum.hunt.screen.subject import Scene, Subject
from savescum.seeing.terminal import ESCAPE

# A terminal keeps the rest for itself, or turns them into others.
TYPABLE = "".join(key for key in map(chr, range(1, 127)) if key not in "\x03\r\x11\x13\x1a\x1c")

_MOST_ANSWERS, _MOST_ESCAPES = 16, 30
_NOISE = 0.02
_RANGE = re.compile(r"([a-zA-Z])-([a-zA-Z])")
_MENU_COMMANDS = ".,-\\~@<>^|123"
_CURSOR_COMMANDS = "mmmMoOdDxXaz@<>_{#"
_SYMBOLS = string.ascii_letters + "@&;:'])[!?/=\"(%*$+`0"


class TimelineOverError(Exception):
    pass


@dataclasses.dataclass
class Intent:
    """What the action has in mind. Anything else is left to chance."""

    items: str = ""  # for the first questions that want an item
    text: str = ""
    first: str = ""  # for the first question, whatever it is
    target: int | None = None  # a cell of the screen
    way: str = ""
    is_eager: bool = False  # to agree to everything, and make no mistake


class Hands:
    def __init__(
        self, subject: Subject, scene: Scene, dice: random.Random, watch: Callable[[Scene], None]
    ) -> None:
        """`watch` is given the end of each command, and any scene with a fault."""
        self.subject, self.scene, self.dice, self.words = subject, scene, dice, subject.words
        self._watch = watch
        self.gained: str | None = None  # the letter of what the last command put in the pack

    @property
    def hero(self) -> int:
        return prompts.hero_cell(self.scene.screen)

    def target(self) -> int | None:
        near = prompts.monsters_near(self.scene.screen)
        return near[int(len(near) * self.dice.random() ** 3)] if near else None

    def do(self, keys: str, intent: Intent | None = None) -> None:
        """Type a command and answer all that follows."""
        intent, hero, self.gained = intent or Intent(), self.hero, None
        for count in range(_MOST_ANSWERS + _MOST_ESCAPES):
            scene = self.scene = self.subject.type(keys)
            self.gained = self.gained or prompts.letter_gained(scene)
            if scene.wants_command or scene.is_over or scene.faults:
                break
            prompt = prompts.prompt_of(scene)
            if prompt.asks is Asks.PAUSE:
                keys = "\n"
            else:
                keys = self._answer(prompt, intent, hero) if count < _MOST_ANSWERS else ESCAPE
        self._watch(scene)
        if scene.faults or not scene.wants_command:
            raise TimelineOverError

    def _answer(self, prompt: Prompt, intent: Intent, hero: int) -> str:
        dice = self.dice
        if prompt.question.startswith("Dump core"):
            return "n"  # That abort is no fault (end.c: done2).
        if intent.first:
            first, intent.first = intent.first, ""
            return first
        if not intent.is_eager and dice.random() < _NOISE:
            return dice.choice((ESCAPE, "?", "*", dice.choice(TYPABLE)))
        match prompt.asks:
            case Asks.ITEM:
                return self._item(prompt, intent)
            case Asks.DIRECTION:
                way, intent.way = intent.way, ""
                aimed = "" if intent.target is None else prompts.way_to(hero, intent.target)
                return way or aimed or dice.choice([*WAYS, *"..<>>"])
            case Asks.MENU:
                return self._pick(prompt, intent)
            case Asks.LINE:
                text, intent.text = intent.text, ""
                return (text or self._line(prompt.question.lower())) + "\n"
            case Asks.POSITION:
                return self._point(intent, hero)
        return self._choose(prompt, intent)

    def _choose(self, prompt: Prompt, intent: Intent) -> str:
        if prompt.question.startswith("Die"):
            # A real death has code of its own: the disclosures, the bones and the scores.
            return "y" if self.dice.random() < 0.03 else "n"
        if prompt.choices.startswith("yn"):
            if intent.items and intent.is_eager and prompt.question.startswith(("There", "Drink")):
                return "n"  # The floor offers something, but the intent is for the pack.
            if intent.is_eager or self.dice.random() < 0.6:
                return "y"
        return self.dice.choice(_spelled_out(prompt.choices) or _SYMBOLS)

    def _item(self, prompt: Prompt, intent: Intent) -> str:
        dice = self.dice
        if intent.items:
            letter, intent.items = intent.items[0], intent.items[1:]
        else:
            offered = _spelled_out(prompt.choices.removesuffix("*").removesuffix(" or ?"))
            letters = offered if offered and dice.random() < 0.85 else "-$abcdefghijklmnopqrst"
            # The later letters are the newer items.
            letter = letters[int(len(letters) * dice.random() ** 0.6)]
        return letter if dice.random() > 0.04 else f"{dice.randint(1, 3)}{letter}"

    def _pick(self, prompt: Prompt, intent: Intent) -> str:
        """One key, since a menu may close at any. After a pick, `text` holds the key to end it."""
        dice, roll = self.dice, self.dice.random()
        if intent.text == "\n" or not prompt.entries:
            intent.text = ""
            return "\n"
        if roll < 0.14:
            return ">" if roll < 0.1 else dice.choice(_MENU_COMMANDS)
        intent.text = "\n" if roll < 0.8 else ""
        return "," if roll < 0.2 else dice.choice(prompt.entries)[0]

    def _line(self, question: str) -> str:
        dice = self.dice
        if dice.random() < 0.05:
            return vocabulary.phrase(dice)
        if "wish" in question:
            return self.words.thing(dice).name
        if "class of" in question or "kinds of" in question:
            return dice.choice(_SYMBOLS)
        if "monster" in question or "specify" in question or "into" in question:
            return dice.choice(self.words.species)
        if "level" in question:
            return str(dice.randint(-1, 50))
        if "how m" in question:
            return str(vocabulary.number(dice))
        if "type of" in question:
            return dice.choice(self.words.items["scroll" if "scroll" in question else "spellbook"])
        if "tune" in question:
            return "".join(dice.choices("ABCDEFG", k=5))
        return dice.choice(("yes", "no")) if "yes" in question else vocabulary.inscription(dice)

    def _point(self, intent: Intent, hero: int) -> str:
        dice, target, intent.target = self.dice, intent.target, None
        if target is not None:
            return prompts.cursor_keys(hero, target) + "."
        if dice.random() < 0.15:
            return dice.choice(_CURSOR_COMMANDS)
        return "".join(dice.choices(list(WAYS), k=2)) * dice.randint(0, 2) + dice.choice("....,;:")


def _spelled_out(choices: str) -> str:
    def letters(span: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))

    return _RANGE.sub(letters, choices).replace(" ", "")
