"""Paper for the marker: which scrolls are worth less than a blank one, and wetting them."""

from savescum.fair import guards, paths
from savescum.fair.policy import scribing
from savescum.fair.policy.bagging import count_of
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.fountains import wet
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BLANK, is_fodder
from savescum.seeing import deeds
from savescum.seeing.identities import spelling_of
from savescum.seeing.inventory import Item
from savescum.seeing.level import GEHENNOM
from savescum.seeing.screen.symbols import Terrain

_PAPER_NEEDED = 24
# With the Castle's wishes in sight, and fit for what a fountain may bring.
_FIT_FOR_BLANKING = 11
_WORTH_WRITING = ("enchant armor", "remove curse", "enchant weapon")
_WORTH_LESS_THAN_ARMOR = ("scroll of teleportation", "scroll of earth", "scroll of identify")


def is_well_read(now: Outlook) -> bool:
    """An unknown scroll can teach nothing more that a marker needs."""
    is_seasoned = now.status.experience >= _FIT_FOR_BLANKING
    return is_seasoned and all(spelling_of(now.belief, name) for name in _WORTH_WRITING)


def _to_blank(now: Outlook) -> list[Item]:
    has_use = bool(scribing.pens(now)) and any(scribing.wanted(now))
    is_early = now.status.experience < _FIT_FOR_BLANKING
    if now.is_hurried or (not has_use and (is_early or deeds.RECHARGED in now.belief.deeds)):
        return []
    spare = [item for item in now.pack if is_fodder(item, now.packing.hopeless)]
    if has_use:
        spare += now.having(*_WORTH_LESS_THAN_ARMOR)
    if has_use and is_well_read(now):
        spare += (item for item in now.pack if item.group == "scroll" and not item.kind)
    return list(dict.fromkeys(spare)) if count_of(now, BLANK) < _PAPER_NEEDED else []


def count_to_blank(now: Outlook) -> int:
    return sum(scroll.count for scroll in _to_blank(now))


def blank_scrolls(now: Outlook) -> Decisions:
    if not (fountains := now.level.squares(Terrain.FOUNTAIN)) or not (spare := _to_blank(now)):
        return
    if now.level.branch == GEHENNOM:
        return  # Most of Juiblex's fountains are mimics (dat/gehennom.des).
    if now.health < 0.9 or guards.against_dipping(now.belief) or not is_at_leisure(now):
        return
    if now.reaches(fountains, paths.EASY):
        scroll = max(spare, key=lambda item: item.count)
        yield from wet(now, scroll, "blank paper can be written on")
