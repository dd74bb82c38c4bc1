"""Moments of a game as the page shows them. Whatever repeats is stored once."""

from collections.abc import Hashable
from typing import Any, NamedTuple, TypeVar

from savescum.engine.builds import Sight
from savescum.engine.views import Item, Outcome
from savescum.viewer.lenses import Lens
from savescum.viewer.retouching import COLUMNS
from savescum.viewer.wording import item_line

_PRINTABLE = bytes(byte if 32 <= byte < 127 or byte > 160 else ord("?") for byte in range(256))
# One character a cell: `0` plus its colour (nle.c: vt_char_color_extract).
_COLOR_CODES = bytes(ord("0") + byte % 32 for byte in range(256))

Entry = TypeVar("Entry", bound=Hashable)


class Numbering(dict[Entry, int]):
    """Numbers entries in the order of their first look-up."""

    def __missing__(self, entry: Entry) -> int:
        return self.setdefault(entry, len(self))


class Picture(NamedTuple):
    screen: int
    cursor: int
    inventory: int
    place: int
    turn: int
    depth: int
    hit_points: int
    max_hit_points: int
    experience_level: int
    experience: int


class Album:
    def __init__(self, lens: Lens) -> None:
        self._lens = lens
        self._pictures: list[Picture] = []
        self._rows: Numbering[bytes] = Numbering()
        self._screens: Numbering[tuple[int, ...]] = Numbering()
        self._items: Numbering[tuple[str, str, str, str]] = Numbering()
        self._inventories: Numbering[tuple[int, ...]] = Numbering()
        self._places: Numbering[str] = Numbering()
        self._carried: tuple[Item, ...] = ()
        self._inventory = self._inventories[()]

    def add(self, state: Sight) -> int:
        """Returns the moment's number."""
        characters, colors, (row, column) = self._lens.terminal(state)
        rows = tuple(
            self._rows[characters[at : at + COLUMNS] + colors[at : at + COLUMNS]]
            for at in range(0, len(characters), COLUMNS)
        )
        # A game that has stopped has freed its items, so the last that were seen stand in.
        carried = self._lens.inventory(state)
        if carried != self._carried and (carried or state.outcome is Outcome.PLAYING):
            lines = tuple(self._items[item_line(item)] for item in carried)
            self._carried, self._inventory = carried, self._inventories[lines]
        hero = state.hero
        self._pictures.append(
            Picture(
                self._screens[rows],
                row * COLUMNS + column,
                self._inventory,
                self._places[self._lens.place(state)],
                hero.turn,
                hero.depth,
                hero.hit_points,
                hero.max_hit_points,
                hero.experience_level,
                hero.experience,
            )
        )
        return len(self._pictures) - 1

    def data(self) -> dict[str, Any]:
        rows = (
            row[:COLUMNS].translate(_PRINTABLE) + row[COLUMNS:].translate(_COLOR_CODES)
            for row in self._rows
        )
        return {
            "moments": dict(zip(Picture._fields, zip(*self._pictures, strict=True), strict=True)),
            "rows": [row.decode("latin-1") for row in rows],
            "screens": list(self._screens),
            "items": list(self._items),
            "inventories": list(self._inventories),
            "places": list(self._places),
        }
