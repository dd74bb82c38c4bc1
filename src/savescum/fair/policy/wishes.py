"""What to wish for."""

from collections.abc import Iterator

from savescum.fair.guards import against_genocide
from savescum.fair.policy.bagging import count_of
from savescum.fair.policy.curses import has_remedy, is_dire
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import (
    BLANK,
    CONFLICT,
    FIREPROOF,
    LEVITATION,
    POWERFUL,
    WISHING,
    is_stuck,
)
from savescum.fair.policy.scribing import (
    WORST_CLASS,
    is_blessed,
    is_busy,
    paper_in_prospect,
    pens,
    wanted,
)
from savescum.fair.skills import using
from savescum.nethack.artifacts import TALISMANS
from savescum.seeing import deeds
from savescum.seeing.identities import spelling_of

_CHARGING, _REMEDY = "2 blessed scrolls of charging", "2 blessed scrolls of remove curse"
_PEN, _ENCHANTMENT = "blessed magic marker", "2 blessed scrolls of enchant armor"
_PAPER_WORTH_A_MARKER, _PAPER_WORTH_ANOTHER, _MOST_PENS = 4, 7, 2
BAIT_WISH = "2 cursed potions of invisibility"
_SWORD, _FAIR_DAMAGE = "blessed rustproof +2 Grayswandir", 9
_CLOAK = "cloak of protection"
_CLOAK_WISH = f"blessed fixed +2 {_CLOAK}"
# One of each of the worst classes.
_TO_WIPE_OUT = (WORST_CLASS, "mind flayer", "rust monster", "giant eel", "cockatrice")


def next_wish(now: Outlook) -> str:
    return next(_wants(now))


def _wants(now: Outlook) -> Iterator[str]:
    belief, is_monk = now.belief, now.belief.role == "Monk"
    if _CHARGING not in belief.wishes:
        yield _CHARGING
    suit, cloak = (now.packing.armor.get(slot) for slot in ("suit", "cloak"))
    if not now.packing.has_power("magic resistance"):
        is_suited = is_monk or (suit and suit.name in POWERFUL)
        yield "blessed fixed +2 cloak of magic resistance" if is_suited else using.USUAL_WISH
    if not now.packing.has_power("reflection"):
        if cloak and cloak.name in POWERFUL and not is_monk:
            yield "blessed greased +2 silver dragon scale mail"
        has_a_hand = "shield" in now.packing.armor
        yield "blessed +2 shield of reflection" if has_a_hand else "blessed amulet of reflection"
    for thing in (LEVITATION, "pick-axe"):
        if not now.having(thing):
            yield f"blessed {thing}"
    if belief.role == "Rogue" and not now.having(deeds.BELL) and BAIT_WISH not in belief.wishes:
        yield BAIT_WISH
    can_write_one = spelling_of(belief, "remove curse") and count_of(now, BLANK) and pens(now)
    if is_dire(now) and not (has_remedy(now) or can_write_one) and _REMEDY not in belief.wishes:
        yield _REMEDY
    # Ink and paper take more off a blow than a talisman does.
    is_stocked = paper_in_prospect(now) >= _PAPER_WORTH_ANOTHER
    if not (is_stocked and spelling_of(belief, "enchant armor")):
        yield from _talismans(now)
    has_pen = _PEN in belief.wishes or any(map(is_blessed, pens(now)))
    if not has_pen and paper_in_prospect(now) >= _PAPER_WORTH_A_MARKER:
        yield _PEN
    yield from _talismans(now)
    if not spelling_of(belief, "enchant armor") and _ENCHANTMENT not in belief.wishes:
        yield _ENCHANTMENT  # A marker writes only what is known.
    lacks_sword = not now.packing.has_fine_weapon and _SWORD not in belief.wishes
    if lacks_sword and now.packing.damage < _FAIR_DAMAGE:
        yield _SWORD
    # It stops nine in ten of the touches that drain or slime (mhitu.c: hitmu).
    is_cloaked = cloak and (cloak.name in (*POWERFUL, _CLOAK) or is_stuck(cloak))
    if not is_cloaked and "level drain" not in now.resists and _CLOAK_WISH not in belief.wishes:
        yield _CLOAK_WISH
    if lacks_sword:
        yield _SWORD
    # By now it has had most of its chances to eat a resistance.
    if now.having(deeds.BELL) and "fire" not in now.resists and not now.having(FIREPROOF):
        yield f"blessed {FIREPROOF}"
    is_dry = not pens(now) and belief.wishes.count(_PEN) < _MOST_PENS
    if is_dry and count_of(now, BLANK) >= _PAPER_WORTH_ANOTHER and any(wanted(now)):
        yield _PEN
    # The shades of Orcus take away all other speed.
    if not now.having("speed boots", "wand of speed monster"):
        yield "blessed fixed +2 speed boots"
    if not now.having(CONFLICT):
        yield f"blessed {CONFLICT}"
    if not now.horns:
        yield "blessed unicorn horn"  # No god cures illness in Gehennom.
    if deeds.wiped_out(WORST_CLASS) not in belief.deeds:
        yield "2 blessed scrolls of genocide"
    if not now.having("wand of death"):
        yield "blessed wand of death"  # For the Wizard, each time that he returns.
    for thing in ("speed boots", "gauntlets of power", "ring of slow digestion"):
        if not now.having(thing):
            yield f"blessed {'fixed +2 ' * thing.endswith(('boots', 'power'))}{thing}"
    if not has_remedy(now):
        yield _REMEDY
    if not now.having("ring of free action"):
        yield "blessed ring of free action"
    yield "blessed amulet of life saving"


def _talismans(now: Outlook) -> Iterator[str]:
    for name, (alignment, role) in TALISMANS.items():
        is_allowed = now.status.alignment == alignment and now.belief.role != role
        if is_allowed and f"blessed {name}" not in now.belief.wishes:
            yield f"blessed {name}"


def is_put_off(now: Outlook) -> bool:
    """With bad luck, what is wished for as blessed comes cursed (objnam.c: readobjnam)."""
    return now.since(now.belief.unlucky_until) < 0 and any(it.name == WISHING for it in now.pack)


def make_wishes(now: Outlook) -> Decisions:
    is_safe = now.belief.on_elbereth and not now.status.conditions and not now.status.polymorphed
    if not (is_safe or is_at_leisure(now)) or now.status.burden not in (None, "Burdened"):
        return
    for scroll in now.having("scroll of genocide"):
        left = (it for it in _TO_WIPE_OUT if deeds.wiped_out(it) not in now.belief.deeds)
        if victims := next(
            (it for it in left if not against_genocide(now.belief, scroll, it)), None
        ):
            yield using.genocide.intent(scroll.letter, victims).because("they are the worst")
    wands = [item for item in now.pack if item.name == WISHING]
    if not wands or is_put_off(now):
        return
    # What the marker leaves undone decides the last wishes.
    is_writing = _PEN in now.belief.wishes and deeds.RECHARGED in now.belief.deeds and is_busy(now)
    wish = next_wish(now)
    is_needed_anyway = wish in (_SWORD, _CLOAK_WISH, *_talismans(now))
    if is_writing and spelling_of(now.belief, "enchant armor") and not is_needed_anyway:
        return
    for wand in wands:
        # Only a blessed one gives three charges (read.c: recharge). The wished pair is untested.
        scrolls = sorted(
            now.having("scroll of charging"),
            key=lambda it: (it.blessing == "blessed", not it.blessing, it.count),
        )
        if wand.text not in now.belief.dud_wands:
            yield using.zap.intent(wand.letter, None, wish).because("it grants a wish")
        elif scrolls and deeds.RECHARGED not in now.belief.deeds:
            yield using.read.intent(scrolls[-1].letter, wand.letter).because("it bears it once")
        elif not now.threats and now.hunger < 2:
            yield using.wrest.intent(wand.letter, wish).because("one wish is left")
