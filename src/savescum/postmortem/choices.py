"""What a fair player could have done at one moment."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from savescum.fair.guards import DEADLY_CONDITIONS
from savescum.fair.scripted import Scripted
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item

_MOST_OFFERS = 6
_WAND_RANGE = 8
_HUNGRY = ("Hungry", "Weak", "Fainting")


class Choice(NamedTuple):
    """Intents in turn, or else the keys of one command."""

    intents: tuple[str, ...] = ()
    keys: str = ""
    note: str = ""
    persists: bool = False  # given again after each interrupt
    gamble: bool = False  # the player could not know that it would work

    @property
    def text(self) -> str:
        return ", then ".join(self.intents) or f"keys {self.keys!r}"

    @property
    def skill(self) -> str:
        return self.intents[0].split()[0].removesuffix("!") if self.intents else "keys"


def alternatives(belief: Belief, made: Choice) -> list[Choice]:
    """The plainest first, since a tie goes to the earlier. The game may refuse any of them."""
    found: dict[tuple[str, ...], Choice] = {}
    for choice in itertools.chain(_offers(belief), _tactics(belief), _uses(belief)):
        found.setdefault(choice.intents, choice)
    others = (it for it in found.values() if it.intents != made.intents and it.skill != "quit")
    return sorted(others, key=lambda choice: choice.gamble)


def _offers(belief: Belief) -> Iterator[Choice]:
    for rank, offer in enumerate(itertools.islice(Scripted().offers(belief), _MOST_OFFERS), 1):
        yield Choice((str(offer.intent),), note=f"the script's offer {rank}: {offer.reason}")


def _tactics(belief: Belief) -> Iterator[Choice]:
    yield Choice(("pray",))
    yield Choice(("elbereth",))
    # Or else the script may rub it out with its next blow.
    yield Choice(("elbereth", "rest"))
    yield Choice(("flee",))
    yield Choice(("ascend!",), persists=True)
    yield Choice(("descend!",), persists=True)
    yield Choice(("rest",))
    for enemy in belief.threats(1):
        yield Choice((f"fight {grid.label(enemy.square)}",), note=enemy.name)
    yield Choice(("shoot",))
    yield Choice(("pray!",), note="against the guard", gamble=True)


def _uses(belief: Belief) -> Iterator[Choice]:
    for item in belief.inventory:
        for intent in _intents_for(item, belief):
            yield Choice((intent,), note=item.text, gamble=item.kind is None)
    for spell in belief.spells:
        for way in (*_aim(belief), "."):
            yield Choice((f"cast {spell.letter} {way}",), note=spell.name)


def _intents_for(item: Item, belief: Belief) -> Iterator[str]:
    letter, status = item.letter, belief.status
    match item.group:
        case "potion":
            yield f"quaff {letter}"
        case "scroll":
            yield f"read {letter}"
        case "wand":
            yield from (f"zap {letter} {way}" for way in (*_aim(belief), ".", ">"))
        case "ring" | "amulet" if not item.worn:
            yield f"wear {letter}"
        case "food" if status.hunger in _HUNGRY or status.conditions & DEADLY_CONDITIONS:
            yield f"eat {letter}"
    if item.name == "unicorn horn" and status.conditions:
        yield f"apply {letter}"


def _aim(belief: Belief) -> list[str]:
    """The direction of the nearest enemy that is in line, if any is."""
    steps = (grid.line_step(belief.square, it.square) for it in belief.threats(_WAND_RANGE))
    return [grid.KEYS[step] for step in steps if step][:1]
