"""Steps, in words."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from savescum.hunt.key_names import AIMS, WAYS, spelled
from savescum.hunt.screen import staging
from savescum.hunt.screen.prompts import Asks
from savescum.hunt.screen.steps import Answer, Step

# By a step's number, what each letter stood for then.
Packs = Callable[[int], dict[str, str]]

_ORDERS = {
    staging.WISH: "Wish (Ctrl-W) for",
    staging.CREATE: "Create a monster (Ctrl-G):",
    staging.LEVEL_TELEPORT: "Level teleport (Ctrl-V) to",
    staging.POLYMORPH: "Polymorph (#polyself) into",
    "#levelchange\n": "Set the experience level (#levelchange) to",
}
# The same in every version since 3.4 (cmd.c).
_COMMANDS = {
    "a": "Apply", "A": "Take all off", "c": "Close", "d": "Drop", "D": "Drop several", "e": "Eat",
    "E": "Engrave", "f": "Fire", "o": "Open", "p": "Pay", "P": "Put on", "q": "Quaff",
    "Q": "Ready", "r": "Read", "R": "Remove", "s": "Search", "t": "Throw", "T": "Take off",
    "w": "Wield", "W": "Wear", "x": "Swap weapons", "z": "Zap", "Z": "Cast", ",": "Pick up",
    ".": "Wait", "<": "Go up", ">": "Go down", "_": "Travel", ":": "Look here", "\x01": "Repeat",
    "\x04": "Kick", "\x06": "Map the level", "\x14": "Teleport",
}  # fmt: skip
_PARTS = re.compile(r"(\d*)(F?)(.*)", re.DOTALL)


def in_words(steps: Sequence[Step], packs: Packs, most: int) -> list[str]:
    """A numbered line for each of the last few."""
    made = {step.number: _name_of(step) for step in steps}
    told = (_step(step, made, packs) for step in steps[-most:])
    lines = [
        words if times == 1 else f"{words} Do that {times} times."
        for words, times in _counted(told)
    ]
    skipped = [f"({len(steps) - most:,} earlier steps)"] if len(steps) > most else []
    return skipped + [f"{number}. {line}" for number, line in enumerate(lines, 1)]


def _counted(told: Iterable[str]) -> Iterator[tuple[str, int]]:
    return ((words, len(list(repeats))) for words, repeats in itertools.groupby(told))


def _name_of(maker: Step) -> str:
    """With no name typed, the game makes what it likes."""
    name = re.sub(r"^(an?|the) ", "", maker.text, flags=re.IGNORECASE)
    return name if name and name.isprintable() else "one that was made"


def _step(step: Step, made: dict[int, str], packs: Packs) -> str:
    command, *answers = step.answers
    if command.keys in _ORDERS and answers and answers[0].keys.endswith("\n"):
        opening = f'{_ORDERS[command.keys]} "{answers.pop(0).keys.strip()}".'
    else:
        opening = _command(command, made)
    told = _counted(_answer(it, made, lambda: packs(step.number)) for it in answers)
    return " ".join([opening, *(it if n == 1 else f"{it} ({n} times.)" for it, n in told)])


def _command(command: Answer, made: dict[int, str]) -> str:
    parts = _PARTS.fullmatch(command.keys)
    assert parts
    count, fights, key = parts.groups()
    keys = spelled(command.keys.removesuffix("\n") or "\n")
    if key in WAYS:
        verb = "Attack" if fights else "Move"
        if command.maker in made:
            return f"{verb} toward the {made[command.maker]}{' (with F)' if fights else ''}."
        return f"{verb} {WAYS[key]} ({keys})."
    if key in _COMMANDS and not fights:
        times = "" if count.lstrip("0") in ("", "1") else f" {count} times"
        return f"{_COMMANDS[key]}{times} ({keys})."
    return f"Type {keys}{'' if keys.endswith('.') else '.'}"


def _answer(answer: Answer, made: dict[int, str], pack: Callable[[], dict[str, str]]) -> str:
    keys = spelled(answer.keys)
    thing = None if answer.maker is None else made.get(answer.maker)
    match answer.asks:
        case Asks.ITEM if thing:
            return f"Choose the {thing}."
        case Asks.ITEM if answer.keys in pack():
            return f"Choose {pack()[answer.keys]} ({keys})."
        case Asks.DIRECTION if thing:
            return f"Aim at the {thing}."
        case Asks.DIRECTION if answer.keys in AIMS:
            return f"Aim: {AIMS[answer.keys]} ({keys})."
        case Asks.MENU:
            return f'Pick "{answer.entry}".' if answer.entry else f"In the menu, press {keys}."
        case Asks.POSITION:
            return f"Move the cursor and pick, with the keys: {keys}"
    return f'At "{answer.question}", type {keys}.'
