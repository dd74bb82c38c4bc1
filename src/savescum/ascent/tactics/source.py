"""Where supplies come from. Tactics ask for things and abilities, and never know how."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from savescum.ascent.tactics.moves import Check, Move, Moves, Tactic
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views import Item

if TYPE_CHECKING:
    from savescum.ascent.tactics.situation import Situation


class Abilities(NamedTuple):
    """What the hero has the supplies for, or can count on getting them for."""

    resupply: bool = False  # the source is open, so the starting pack no longer matters
    dig: bool = False
    levitate: bool = False
    banish: bool = False  # teleport other things away
    teleport: bool = False
    level_teleport: bool = False
    rise: bool = False
    heal: bool = False
    feed: bool = False
    dress: bool = False


class Source(NamedTuple):
    abilities: Callable[["Situation"], Abilities]
    open: Tactic
    effort_to_open: Callable[["Situation"], int]
    can_get: Callable[["Situation", Supply], bool]
    get: Callable[["Situation", Supply], Moves]  # offers nothing if it cannot be had
    can_splurge: Check  # whether there is enough for what would only save time
    stock_up: Callable[["Situation", Mapping[Supply, int]], Moves]  # if it comes cheap
    doomed: Callable[["Situation"], str | None]
    vital: tuple[Supply, ...] = ()  # what the source itself runs on, which is never given up
    # For a source that the hero will have to leave behind: how much is still to be got, and how.
    shortfall: Callable[["Situation"], int] = lambda _view: 0
    provision: Tactic = lambda _view: iter(())
    stand_ins: Mapping[str, str] = {}  # by name: what it gives in place of a supply
    favours_patience: Check = lambda _view: False  # whether it is cheaper with turns to spare
    gives_enchantment: bool = True
    is_frugal: bool = False  # whether a potion lost to fire or frost is worth another try


def can_get(view: "Situation", supply: Supply) -> bool:
    return view.rules.source.can_get(view, supply)


def get(view: "Situation", supply: Supply) -> Moves:
    return view.rules.source.get(view, supply)


def using(view: "Situation", supply: Supply, use: Callable[[Item], Move]) -> Moves:
    """Offer a use of the supply if it is in the pack, and a way to get it if not."""
    if item := view.carried(supply):
        yield use(item)
    else:
        yield from get(view, supply)
