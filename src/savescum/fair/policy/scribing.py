"""What to enchant, and what to write with a magic marker."""

import itertools
from collections.abc import Iterator

from savescum.fair.policy import curses
from savescum.fair.policy.bagging import bring_out, count_of, stow
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import BLANK, MARKER, is_artifact, is_stuck, is_wished
from savescum.fair.skills import using, writing
from savescum.fair.skills.lifting import WARD
from savescum.seeing import deeds
from savescum.seeing.identities import is_tested, spelling_of
from savescum.seeing.inventory import Item

WORST_CLASS = "master lich"
_ENOUGH_WARDS = 2
_USED_AT_ONCE = ("enchant armor", "enchant weapon", "genocide")
_CHARGING, _DEATH = "scroll of charging", "wand of death"
_MOST_WEAPON_ENCHANTMENT = 5  # wield.c: chwepon
_STURDY, _FIT_TO_WAIT = 8, 9  # the sides of a weapon's die, and an experience level
# From each of these on, a scroll does more good to something else.
_FAIR_ARMOR, _SOUND_ARMOR, _SOUND_DAMAGE = -14, -21, 11
_WORTH_A_REFILL, _MORE_THAN_ONE_FILLING = 3, 12  # scrolls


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
    if not (weapon := now.packing.weapon) or not weapon.wielded:
        return False
    is_feeble = weapon.kind and max(weapon.kind.damage) < _STURDY and not is_artifact(weapon)
    if is_feeble and now.status.experience >= _FIT_TO_WAIT and not now.belief.wishes:
        return False  # A gift or a wish will replace it.
    if weapon.enchantment is not None:
        return weapon.enchantment <= _MOST_WEAPON_ENCHANTMENT
    # A marker writes enough to destroy one that gives no warning.
    would_warn = is_artifact(weapon) or not now.belief.wishes
    return would_warn and not is_tested(now.belief, "enchant", weapon.appearance)


def pens(now: Outlook) -> list[Item]:
    """A blessed one writes blessed scrolls, which do twice as much (write.c: dowrite)."""
    sound = (marker for marker in now.having(MARKER) if marker.blessing != "cursed")
    return sorted(sound, key=lambda marker: not is_blessed(marker))


def is_blessed(marker: Item) -> bool:
    return marker.blessing == "blessed" or (not marker.blessing and is_wished(marker))


def paper_in_prospect(now: Outlook) -> int:
    scrolls = sum(item.count for item in now.pack if item.group == "scroll")
    return scrolls + now.belief.bagged.count(BLANK)


def is_busy(now: Outlook) -> bool:
    """There is a scroll to write, and the marker is about to be used or charged."""
    has_work = count_of(now, BLANK) and any(wanted(now))
    return bool(has_work and any(itertools.chain(recharge(now), write(now))))


def write(now: Outlook) -> Decisions:
    if not count_of(now, BLANK) or not is_at_leisure(now) or now.status.burden:
        return
    if not (markers := pens(now)) or not (name := next(wanted(now), None)):
        yield from stow(now, BLANK)
        return
    yield from bring_out(now, BLANK, "it holds paper")
    # A blessing on the one makes up for a curse on the other (write.c: dowrite).
    sound = [it for it in now.having(BLANK) if is_blessed(markers[0]) or it.blessing != "cursed"]
    for paper in sorted(sound, key=lambda paper: paper.blessing == "cursed")[:1]:
        writing_it = writing.write.intent(markers[0].letter, paper.letter, name)
        yield writing_it.because("it is the scroll most needed")


def recharge(now: Outlook) -> Decisions:
    """With a scroll that the wand of wishing has no more use for."""
    if deeds.RECHARGED not in now.belief.deeds or not count_of(now, _CHARGING):
        return
    if not is_at_leisure(now):
        return
    if not (spent := _to_charge(now)):
        yield from stow(now, _CHARGING)
        return
    yield from bring_out(now, _CHARGING, "it holds charging")
    for scroll in (scroll for scroll in now.having(_CHARGING) if scroll.blessing != "cursed"):
        yield using.read.intent(scroll.letter, spent[0].letter).because("it is spent")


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
    scrolls = {item.name for item in now.pack if item.blessing != "cursed"}
    unread = {name for name in _USED_AT_ONCE if f"scroll of {name}" in scrolls}
    return (name for name in _needs(now) if name not in unread and spelling_of(now.belief, name))


def _needs(now: Outlook) -> Iterator[str]:
    has_wished, has_remedy = deeds.RECHARGED in now.belief.deeds, curses.has_remedy(now)
    if curses.is_dire(now) and not has_remedy:
        yield "remove curse"
    is_refilled = is_tested(now.belief, "charge", MARKER)
    lacks_charging = has_wished and not count_of(now, _CHARGING)
    if lacks_charging and not is_refilled and paper_in_prospect(now) > _MORE_THAN_ONE_FILLING:
        yield "charging"
    has_room = _armor_has_room(now)
    is_blunt = has_wished and now.packing.damage < _SOUND_DAMAGE and _weapon_has_room(now)
    if is_blunt and now.status.armor_class <= _FAIR_ARMOR:
        yield "enchant weapon"
    if has_room and now.status.armor_class > _SOUND_ARMOR:
        yield "enchant armor"
    if not has_wished:
        return  # The rest is worth less than the armor that is still to come.
    if not has_remedy:
        yield "remove curse"
    wards = count_of(now, WARD)
    if not wards:
        yield "scare monster"
    if deeds.wiped_out(WORST_CLASS) not in now.belief.deeds and any(map(is_blessed, pens(now))):
        yield "genocide"
    if lacks_charging:
        yield "charging"  # For a wand of death, as Orcus has.
    if _weapon_has_room(now):
        yield "enchant weapon"
    if wards < _ENOUGH_WARDS:
        yield "scare monster"
    if has_room:
        yield "enchant armor"
