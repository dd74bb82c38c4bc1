"""Finding out what items are, and using up those that do lasting good."""

from savescum.fair import paths
from savescum.fair.policy import paper, passage
from savescum.fair.policy.danger import can_write
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import CONFLICT, LEVITATION, NEEDED_TOOLS
from savescum.fair.policy.wishes import next_wish
from savescum.fair.skills import gear, identifying, using
from savescum.seeing import grid
from savescum.seeing.deeds import RELICS
from savescum.seeing.identities import is_tested, suspects
from savescum.seeing.inventory import Item
from savescum.seeing.level import SOKOBAN, WALKABLE
from savescum.seeing.screen.symbols import Terrain

_WORTH_AN_ALTAR = ("armor", "weapon", "amulet", "ring")
_ITEMS_WORTH_AN_ALTAR = 5
_BY_MYSTERY = ("amulet", "ring", "wand", "scroll", "armor", "potion")
_PUNISHMENT = "scroll of punishment"
_SCROLL_HARMS = {
    _PUNISHMENT: 1, "scroll of destroy armor": 0.4, "scroll of amnesia": 0.1, "scroll of fire": 0.1,
}  # fmt: skip
_BEARABLE_HARM, _LOSS_OF_FINE_ARMOR = 0.03, 2
_LEAST_HIT_POINTS = 30
_FIT_FOR_RINGS, _FIT_FOR_ANY_SCROLL = 8, 9


def _is_safe_to_try(now: Outlook) -> bool:
    is_fit = now.health > 0.85 and now.hunger < 2
    return is_fit and is_at_leisure(now) and not (now.is_watched or now.level.shops >> now.here & 1)


def engrave_with_wands(now: Outlook) -> Decisions:
    for wand in now.pack:
        if wand.group == "wand" and not wand.kind and wand.blessing != "cursed":
            is_new = not is_tested(now.belief, "engrave", wand.appearance)
            if is_new and _is_safe_to_try(now) and can_write(now):
                yield identifying.engrave.intent(wand.letter, next_wish(now)).because(
                    "it tells what the wand is"
                )


def try_on_rings(now: Outlook) -> Decisions:
    """Levitation shows at once, and so do a few others (do_wear.c: Ring_on)."""
    rings = [item for item in now.pack if item.group == "ring"]
    if sum(ring.worn for ring in rings) > 1 or now.status.experience < _FIT_FOR_RINGS:
        return
    for ring in (
        ring for ring in rings if not ring.kind and ring.blessing in ("uncursed", "blessed")
    ):
        if not is_tested(now.belief, "wear", ring.appearance) and _is_safe_to_try(now):
            yield gear.wear.intent(ring.letter).because("it may show what it is")


def is_worth_an_altar(now: Outlook, pieces: int) -> bool:
    unknown = identifying.of_unknown_blessing(now.belief)
    kit = [i for i in unknown if i.group in _WORTH_AN_ALTAR and not (i.kind and i.kind.is_missile)]
    kit += (item for item in unknown if item.name in (*RELICS, *NEEDED_TOOLS))
    armor = [item for item in kit if item.slot or item.group == "amulet"]
    return len(armor) >= pieces or (pieces == 1 and bool(kit or unknown[_ITEMS_WORTH_AN_ALTAR:]))


def visit_altar(now: Outlook) -> Decisions:
    altars = now.level.squares(Terrain.ALTAR)
    if now.plan.name == "valley" and not altars and is_worth_an_altar(now, 1):
        yield from passage.reach(now, now.plan.altars, "an altar shows curses")
    if not altars or not is_at_leisure(now) or now.status.burden or now.is_hurried:
        return
    if is_worth_an_altar(now, 1) and now.reaches(altars, paths.AWKWARD):
        yield identifying.appraise.intent().because("an altar shows curses")


def improve(now: Outlook) -> Decisions:
    if not _is_safe_to_try(now):
        return
    reason = "it does lasting good"
    for horn in now.horns if now.belief.drained else ():
        yield using.apply.intent(horn.letter).because("it restores what was drained")
    for wand in () if "speed" in now.belief.gains else now.having("wand of speed monster"):
        yield using.zap.intent(wand.letter, ".").because(reason)
    for item in (item for item in now.pack if item.blessing != "cursed"):
        if item.name in ("potion of gain level", "potion of gain ability"):
            yield using.quaff.intent(item.letter).because(reason)
        elif item.name == "scroll of identify":
            unknown = (i for group in _worth_naming(now) for i in now.pack if i.group == group)
            if first := next((i for i in unknown if _is_unknown(i)), None):
                yield using.read.intent(item.letter, first.letter).because("it names an item")


def _worth_naming(now: Outlook) -> tuple[str, ...]:
    """Later on, a scroll is worth more as paper, unless it may save a wish or teach a marker."""
    if now.status.experience < _FIT_FOR_ANY_SCROLL:
        return ("ring",) * (now.status.experience >= _FIT_FOR_RINGS) + _BY_MYSTERY
    needs = {
        "ring": not (now.having(LEVITATION) and now.having(CONFLICT)),
        "amulet": not now.packing.has_power("reflection"),
        "scroll": not paper.is_well_read(now),
    }
    return _BY_MYSTERY if now.is_hurried else tuple(group for group in needs if needs[group])


def _is_unknown(item: Item) -> bool:
    return item.is_mystery and (not item.kind or item.group == "armor")


def read_unknown_scrolls(now: Outlook) -> Decisions:
    """The more of a kind have been found, the less likely it is to be one of the rare bad ones."""
    unread = [
        item
        for item in now.pack
        if item.group == "scroll" and not item.kind and item.blessing != "cursed"
        if not is_tested(now.belief, "read", item.appearance)
    ]
    if not unread or now.level.branch == SOKOBAN or now.is_hurried or not _is_safe_to_try(now):
        return
    if paper.is_well_read(now):
        return
    # A boulder from a scroll of earth would block a corridor.
    is_roomy = (grid.around(1 << now.here) & now.level.squares(*WALKABLE)).bit_count() == 9
    if not is_roomy or now.status.hp < _LEAST_HIT_POINTS:
        return
    harms = _SCROLL_HARMS | ({_PUNISHMENT: 0.2} if now.having("scroll of remove curse") else {})
    if now.belief.wishes:
        harms["scroll of destroy armor"] = _LOSS_OF_FINE_ARMOR
    # A marker writes only what is known.
    is_bold = now.status.experience >= _FIT_FOR_ANY_SCROLL
    bearable = _BEARABLE_HARM * max(1 + 3 * is_bold, len(unread) - 2)
    for scroll in unread:
        found = sum(other.count for other in unread if other.appearance == scroll.appearance)
        weights = {kind.name: kind.frequency**found for kind in suspects(now.belief, scroll)}
        harm = sum(weights.get(name, 0) * cost for name, cost in harms.items())
        if harm <= bearable * sum(weights.values()):
            yield using.read.intent(scroll.letter).because("it is unlikely to do harm")
