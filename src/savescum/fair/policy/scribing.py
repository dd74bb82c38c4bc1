"""What to enchant, and what to write with a magic marker."""

from collections.abc import Iterator

from savescum.fair import guards, paths
from savescum.fair.policy import curses, floating
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BAGS, BLANK, MARKER, is_fodder, is_stuck
from savescum.fair.skills import containers, using, writing
from savescum.seeing import deeds
from savescum.seeing.identities import is_tested
from savescum.seeing.inventory import Item
from savescum.seeing.screen.symbols import Terrain

PEN = f"blessed {MARKER}"
_PAPER_NEEDED, _PAPER_WORTH_A_MARKER, _WORTH_A_TRIP = 18, 5, 3
# With the Castle's wishes in sight, and fit for what a fountain may bring.
_FIT_FOR_BLANKING = 11
_ESCAPES = ("scroll of teleportation", "scroll of earth")  # worth less than armor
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


def pens(now: Outlook) -> list[Item]:
    return [marker for marker in now.having(MARKER) if marker.blessing != "cursed"]


def has_paper(now: Outlook) -> bool:
    scrolls = sum(item.count for item in now.pack if item.group == "scroll")
    return scrolls + 2 * now.belief.bagged.count(BLANK) >= _PAPER_WORTH_A_MARKER


def write(now: Outlook) -> Decisions:
    papers, is_bagged = now.having(BLANK), BLANK in now.belief.bagged
    if not (papers or is_bagged) or not is_at_leisure(now) or now.status.burden:
        return
    yield from _refill(now)
    bags = now.having(*BAGS)[:1]
    for marker in pens(now):
        for bag in bags if is_bagged else ():
            yield containers.unstash.intent(bag.letter).insisting().because("it holds paper")
        # A blessing on the one makes up for a curse on the other (write.c: dowrite).
        is_blessed = (marker.blessing or (PEN in now.belief.wishes and "blessed")) == "blessed"
        sound = [paper for paper in papers if is_blessed or paper.blessing != "cursed"]
        for paper in sorted(sound, key=lambda paper: paper.blessing == "cursed")[:1]:
            for name in _wanted(now):
                writing_it = writing.write.intent(marker.letter, paper.letter, name)
                yield writing_it.because("it is the scroll most needed")
    for paper in () if pens(now) or now.level.shops >> now.here & 1 else papers:
        for bag in (bag for bag in bags if bag.blessing != "cursed"):
            yield containers.stash.intent(paper.letter, bag.letter).because("fire would burn it")


def _refill(now: Outlook) -> Decisions:
    """With a scroll that the wand of wishing has no more use for."""
    if deeds.RECHARGED not in now.belief.deeds or is_tested(now.belief, "charge", MARKER):
        return
    for marker in () if pens(now) else (item for item in now.pack if item.name == MARKER):
        for scroll in now.having("scroll of charging"):
            if "cursed" not in (scroll.blessing, marker.blessing):
                yield using.read.intent(scroll.letter, marker.letter).because("it bears it once")


def _wanted(now: Outlook) -> Iterator[str]:
    if curses.is_dire(now) and not curses.has_remedy(now):
        yield "remove curse"
    if _armor_has_room(now) and not now.having("scroll of enchant armor"):
        yield "enchant armor"
    if deeds.RECHARGED not in now.belief.deeds:
        return  # The rest is worth less than the armor that is still to come.
    if _weapon_has_room(now) and not now.having("scroll of enchant weapon"):
        yield "enchant weapon"
    if not curses.has_remedy(now):
        yield "remove curse"
    if sum(item.group == "ring" and not item.kind for item in now.pack) > 2:
        yield from () if now.having("scroll of identify") else ["identify"]


def _to_blank(now: Outlook) -> list[Item]:
    has_marker = bool(pens(now))
    is_early = now.status.experience < _FIT_FOR_BLANKING
    if not has_marker and (is_early or deeds.RECHARGED in now.belief.deeds):
        return []
    papers = sum(paper.count for paper in now.having(BLANK)) + now.belief.bagged.count(BLANK)
    spare = [item for item in now.pack if is_fodder(item, now.packing.hopeless)]
    spare += now.having(*_ESCAPES) if has_marker else ()
    return spare if papers < _PAPER_NEEDED else []


def has_much_to_blank(now: Outlook) -> bool:
    return sum(scroll.count for scroll in _to_blank(now)) >= _WORTH_A_TRIP


def blank_scrolls(now: Outlook) -> Decisions:
    if not (fountains := now.level.squares(Terrain.FOUNTAIN)) or not (spare := _to_blank(now)):
        return
    if now.health < 0.9 or guards.against_dipping(now.belief) or not is_at_leisure(now):
        return
    if now.reaches(fountains, paths.EASY) and not now.is_hurried:
        yield from floating.alight(now)
        scroll = max(spare, key=lambda item: item.count)
        yield using.dip.intent(scroll.letter).because("blank paper can be written on")
