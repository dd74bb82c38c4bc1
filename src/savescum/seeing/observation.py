"""All that the player knows of this moment, as data and as compact text."""

import dataclasses
from typing import NamedTuple

from savescum.seeing.screen.status import Status
from savescum.seeing.screen.windows import Menu, Prompt

_MOST_LISTED = 20


class Sighting(NamedTuple):
    x: int  # the screen's column, from 0
    y: int  # the screen's row, from 0
    symbol: str
    name: str


@dataclasses.dataclass(frozen=True)
class Observation:
    rows: tuple[str, ...]
    cursor: tuple[int, int]  # x, y
    status: Status | None  # the last that was not covered
    messages: tuple[str, ...]  # since the last action began
    menu: Menu | None
    prompt: Prompt | None
    monsters: tuple[Sighting, ...]  # each of these three the nearest first
    features: tuple[Sighting, ...]
    objects: tuple[Sighting, ...]
    inventory: tuple[str, ...]  # as last read
    over: bool

    def text(self) -> str:
        width = max(map(len, self.rows))
        lines = ["   " + "".join(f"{x:<10}" for x in range(0, width, 10)).rstrip()]
        lines += [f"{y:2} {row}" for y, row in enumerate(self.rows) if row]
        lines.append("Cursor: {},{}".format(*self.cursor))
        if self.status:
            lines.append(f"Status: {_describe(self.status)}")
        seen = {"Monsters": self.monsters, "Features": self.features, "Objects": self.objects}
        lines += [f"{title}: {_listed(things)}" for title, things in seen.items() if things]
        if self.inventory:
            lines.append(f"Inventory: {'; '.join(self.inventory)}")
        if self.messages:
            lines.append(f"Messages: {' | '.join(self.messages)}")
        if menu := self.menu:
            entries = (f"{e.key} {'+' if e.selected else '-'} {e.text}" for e in menu.entries)
            lines.append(f"Menu, page {menu.page} of {menu.pages}: {'; '.join(entries)}")
        if self.prompt:
            lines.append(f"Prompt ({self.prompt.kind}): {self.prompt.question}")
        if self.over:
            lines.append("The game is over.")
        return "\n".join(lines)


def _listed(things: tuple[Sighting, ...]) -> str:
    shown = [f"{name} ({symbol}) {x},{y}" for x, y, symbol, name in things[:_MOST_LISTED]]
    if len(things) > _MOST_LISTED:
        shown.append(f"{len(things) - _MOST_LISTED} more")
    return "; ".join(shown)


def _describe(status: Status) -> str:
    parts = (
        status.level,
        f"HP {status.hp}/{status.max_hp}",
        f"power {status.power}/{status.max_power}",
        f"AC {status.armor_class}",
        f"{'hit dice' if status.polymorphed else 'experience'} {status.experience}",
        f"gold {status.gold}",
        f"turn {status.turn}",
        status.hunger,
        status.burden,
        *sorted(status.conditions),
    )
    return ", ".join(filter(None, parts))
