"""What to enchant, and what to write with a magic marker."""

from collections.abc import Iterator

from savescum.fair import guards, paths
from savescum.fair.policy import curses, floating
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BLANK, MARKER, is_fodder, is_stuck
from savescum.fair.skills import using, writing
from savescum.seeing import deeds
from savescum.seeing.identities import is_tested
from savescum.seeing.screen.symbols import Terrain

_PAPER_NEEDED = 10
# With the Castle's wishes in sight, and fit for what a fountain may bring.
_FIT_FOR_BLANKING = 12
_MOST_WEAPON_ENCHANTMENT = 5  # wield.c: chwepon


def enchant(now: Outlook) -> Decisions:
    scrolls = now.having("scroll of enchant armor", "scroll of enchant weapon")
    if not scrolls or not is_at_leisure(now) or now.level.shops >> now.here & 1:
        return
    for scroll in (scroll for scroll in scrolls if scroll.blessing != "cursed"):
        if scroll.name.endswith("armor") and _armor_has_room(now):
            yield writing.enchant.intent(scroll.letter).because("it does lasting good")
        elif scroll.name.endswith("weapon") and _weapon_has_room(now):
            yield using.read.intent(scroll.letter).because("it does lasting good")


def _armor_has_room(now: Outlook) -> bool:
    worn = [item for item in now.pack if item.slot and item.worn]
    full = list(filter(writing.is_fully_enchanted, worn))
    is_cloak_stuck = any(is_stuck(item) and item.slot == "cloak" for item in worn)
    is_at_risk = any(is_stuck(item) or (is_cloak_stuck and item.slot == "suit") for item in full)
    return len(full) < len(worn) and not is_at_risk


def _weapon_has_room(now: Outlook) -> bool:
    weapon = now.packing.weapon
    return bool(weapon and weapon.wielded and (weapon.enchantment or 0) <= _MOST_WEAPON_ENCHANTMENT)


def write(now: Outlook) -> Decisions:
    markers = [item for item in now.pack if item.name == MARKER and item.blessing != "cursed"]
    papers = [paper for paper in now.having(BLANK) if paper.blessing != "cursed"]
    if not (markers and papers and is_at_leisure(now)) or now.status.burden:
        return
    for marker in markers:
        if marker.text not in now.belief.dud_wands:
            for name in _wanted(now):
                yield writing.write.intent(marker.letter, papers[0].letter, name).because(
                    "it is the scroll most needed"
                )
        elif deeds.RECHARGED in now.belief.deeds and not is_tested(now.belief, "charge", MARKER):
            for scroll in now.having("scroll of charging"):
                yield using.read.intent(scroll.letter, marker.letter).because("it bears it once")


def _wanted(now: Outlook) -> Iterator[str]:
    if now.having(deeds.BELL) and not curses.has_remedy(now):
        yield "remove curse"
    if _armor_has_room(now) and not now.having("scroll of enchant armor"):
        yield "enchant armor"
    if _weapon_has_room(now) and not now.having("scroll of enchant weapon"):
        yield "enchant weapon"


def blank_scrolls(now: Outlook) -> Decisions:
    is_due = now.having(MARKER) or (
        now.status.experience >= _FIT_FOR_BLANKING and deeds.RECHARGED not in now.belief.deeds
    )
    if not is_due or sum(paper.count for paper in now.having(BLANK)) >= _PAPER_NEEDED:
        return
    if now.health < 0.9 or guards.against_dipping(now.belief) or not is_at_leisure(now):
        return
    fodder = [item for item in now.pack if is_fodder(item, now.packing.hopeless)]
    if fodder and now.reaches(now.level.squares(Terrain.FOUNTAIN), paths.EASY):
        yield from floating.alight(now)
        scroll = max(fodder, key=lambda item: item.count)
        yield using.dip.intent(scroll.letter).because("blank paper can be written on")
