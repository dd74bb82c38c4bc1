"""Trees from savescum 0.1.0 name a move's monster, square or heading by a number or a key."""

import re
from collections.abc import Iterable

from savescum.ascent.tactics.moves import HEADINGS
from savescum.engine.views.squares import position_of


def rewordings(labels: Iterable[str]) -> dict[str, str]:
    """Plain words for those labels that need them."""
    return {label: words for label in sorted(set(labels)) if (words := _reworded(label))}


def _reworded(label: str) -> str | None:
    if found := re.fullmatch(r"(kill|wound|spend the amulet of) \d+", label):
        return f"{found[1]} a monster"
    if found := re.fullmatch(r"(step|swim) to (\d{1,4})", label):
        x, y = position_of(int(found[2]))
        return f"{found[1]} to column {x}, row {y}"
    if found := re.fullmatch(r"(zap .*) b'([hjklyubn])'", label):
        return f"{found[1]} {HEADINGS[found[2].encode()]}"
    return None
