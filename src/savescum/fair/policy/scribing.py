"""What to enchant, and what to write with a magic marker."""

from collections.abc import Iterator

from savescum.fair.policy import curses
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BAGS, BLANK, MARKER, is_stuck, is_wished
from savescum.fair.skills import containers, using, writing
from savescum.seeing import deeds
from savescum.seeing.identities import is_tested, spelling_of
from savescum.seeing.inventory import Item

_CHARGING, _DEATH = "scroll of charging", "wand of death"
_MOST_WEAPON_ENCHANTMENT = 5  # wield.c: chwepon
_SOUND_ARMOR = -18  # From here on, a scroll does more good to something else.
_WORTH_A_REFILL, _MORE_THAN_ONE_FILLING = 3, 12  # scrolls


def enchant(now: Outlook) -> Decisions:
    scrolls = now.having("scroll of enchant armor", "scroll of enchant weapon")
    if not scrolls or not is_at_leisure(now) or now.level.shops >> now.here & 1:
        return
    for scroll in (scroll for scroll in scrolls if scroll.blessing != "cursed"):
        if scroll.name.endswith("armor") and armor_has_room(now):
            yield writing.enchant.intent(scroll.letter).because("it does lasting good")
        elif scroll.name.endswith("weapon") and _weapon_has_room(now):
            yield using.read.intent(scroll.letter).because("it does lasting good")


def armor_has_room(now: Outlook) -> bool:
    worn = [item for item in now.pack if item.slot and item.worn]
    full = list(filter(writing.is_fully_enchanted, worn))
    is_cloak_stuck = any(is_stuck(item) and item.slot == "cloak" for item in worn)
    is_at_risk = any(is_stuck(item) or (is_cloak_stuck and item.slot == "suit") for item in full)
    return len(full) < len(worn) and not is_at_risk


def _weapon_has_room(now: Outlook) -> bool:
    weapon = now.packing.weapon
    return bool(weapon and weapon.wielded and (weapon.enchantment or 0) <= _MOST_WEAPON_ENCHANTMENT)


def pens(now: Outlook) -> list[Item]:
    """A blessed one writes blessed scrolls, which do twice as much (write.c: dowrite)."""
    sound = (marker for marker in now.having(MARKER) if marker.blessing != "cursed")
    return sorted(sound, key=lambda marker: not is_blessed(marker))


def is_blessed(marker: Item) -> bool:
    return marker.blessing == "blessed" or (not marker.blessing and is_wished(marker))


def paper_in_prospect(now: Outlook) -> int:
    scrolls = sum(item.count for item in now.pack if item.group == "scroll")
    return scrolls + now.belief.bagged.count(BLANK)


def write(now: Outlook) -> Decisions:
    papers, is_bagged = now.having(BLANK), BLANK in now.belief.bagged
    if not (papers or is_bagged) or not is_at_leisure(now) or now.status.burden:
        return
    bags, name = now.having(*BAGS)[:1], next(wanted(now), None)
    for marker in pens(now)[:1] if name else ():
        for bag in bags if is_bagged else ():
            yield containers.unstash.intent(bag.letter).insisting().because("it holds paper")
        # A blessing on the one makes up for a curse on the other (write.c: dowrite).
        sound = [paper for paper in papers if is_blessed(marker) or paper.blessing != "cursed"]
        for paper in sorted(sound, key=lambda paper: paper.blessing == "cursed")[:1]:
            writing_it = writing.write.intent(marker.letter, paper.letter, name or "")
            yield writing_it.because("it is the scroll most needed")
    for paper in () if (pens(now) and name) or now.level.shops >> now.here & 1 else papers:
        for bag in (bag for bag in bags if bag.blessing != "cursed"):
            yield containers.stash.intent(paper.letter, bag.letter).because("fire would burn it")


def recharge(now: Outlook) -> Decisions:
    """With a scroll that the wand of wishing has no more use for."""
    if deeds.RECHARGED not in now.belief.deeds or not now.having(_CHARGING):
        return
    for scroll in now.having(_CHARGING) if is_at_leisure(now) else ():
        for item in _to_charge(now) if scroll.blessing != "cursed" else ():
            yield using.read.intent(scroll.letter, item.letter).because("it is spent")


def _to_charge(now: Outlook) -> list[Item]:
    spent = [item for item in now.pack if item.text in now.belief.dud_wands]
    wands = [] if now.having(_DEATH) else [item for item in spent if item.name == _DEATH]
    # A marker bears it only once (read.c: recharge).
    is_due = not (any(map(is_blessed, pens(now))) or is_tested(now.belief, "charge", MARKER))
    if is_due and paper_in_prospect(now) > _WORTH_A_REFILL and any(wanted(now)):
        markers = [item for item in spent if item.name == MARKER and item.blessing != "cursed"]
        return [it for it in markers if is_blessed(it) or not pens(now)] + wands
    return wands


def wanted(now: Outlook) -> Iterator[str]:
    """The scrolls that are worth writing and can be written, the best first."""
    return (
        name
        for name in _needs(now)
        if not now.having(f"scroll of {name}") and spelling_of(now.belief, name)
    )


def _needs(now: Outlook) -> Iterator[str]:
    has_wished, has_remedy = deeds.RECHARGED in now.belief.deeds, curses.has_remedy(now)
    if curses.is_dire(now) and not has_remedy:
        yield "remove curse"
    is_refilled = is_tested(now.belief, "charge", MARKER)
    if has_wished and not is_refilled and paper_in_prospect(now) > _MORE_THAN_ONE_FILLING:
        yield "charging"
    has_room = armor_has_room(now)
    if has_room and now.status.armor_class > _SOUND_ARMOR:
        yield "enchant armor"
    if not has_wished:
        return  # The rest is worth less than the armor that is still to come.
    if not has_remedy:
        yield "remove curse"
    if _weapon_has_room(now):
        yield "enchant weapon"
    if not now.having(_DEATH) and any(item.name == _DEATH for item in now.pack):
        yield "charging"
    if has_room:
        yield "enchant armor"
