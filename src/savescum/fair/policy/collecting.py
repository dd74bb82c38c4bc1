"""Fetching what lies about."""

import re

from savescum.fair import guards
from savescum.fair.policy import castle, odds
from savescum.fair.policy.equipment import has_use_for_gold
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import HEALING, NEEDED_TOOLS, is_cursed
from savescum.fair.skills.containers import loot
from savescum.fair.skills.lifting import pickup
from savescum.fair.skills.walking import travel
from savescum.seeing import grid
from savescum.seeing.identities import as_inferred
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import GEHENNOM

_BOXES = ("large box", "chest")
_CURIOUS_IN_MAZES = 8  # steps
_FOR_WHAT_IS_WANTED = 4  # times as far
_SEARCH_FOR_LOOT = 500  # turns after a theft
_LAST_SUPPLIES = (*HEALING, "wand of digging", "wand of death", "wand of teleportation")
_MOST_TRAP_DAMAGE = 36  # trap.c: chest_trap
_LONGEST_KEYWORD = 100
_ROUNDS_TO_REARM, _MUCH_BETTER = 4, 1.5


def collect(now: Outlook) -> Decisions:
    level, status = now.level, now.status
    if now.belief.threats(2) or status.burden or status.polymorphed or level.label == "Water":
        return
    if status.conditions & {"Blind", "Hallu", "Lev"}:
        return
    sleepers = grid.set_of(c.square for c in now.belief.creatures if c.is_threat)
    shunned = grid.around(sleepers | grid.around(level.lurkers & grid.set_of(level.stands)))
    shunned |= level.lurkers | level.shops | level.boulders | grid.set_of(level.traps)
    piles = (square for square, pile in level.piles.items() if pile)
    for square in sorted(piles, key=lambda square: grid.distance(now.here, square)):
        if not shunned >> square & 1:
            yield from _visit(now, square)


def rearm(now: Outlook) -> Decisions:
    """A much better weapon underfoot is worth a round, as after a change of form."""
    if now.status.polymorphed or now.status.conditions & {"Blind", "Hallu", "Lev"}:
        return
    pile = now.belief.underfoot
    weapons = [it for it in pile if it.group == "weapon" and not guards.against_lifting(it)]
    if not weapons or now.belief.engulfed or now.status.burden:
        return
    if odds.harm_from(now, now.adjacent).mean * _ROUNDS_TO_REARM > now.status.hp:
        return
    for weapon in weapons:
        better = now.packing.with_(weapon)
        if better.weapon == weapon and better.damage > _MUCH_BETTER * now.packing.damage:
            # Others would make off with the rest of what a beast has shed.
            is_stripped = not any(item.slot or item.group == "food" for item in now.pack)
            words = None if is_stripped else keyword(weapon)
            yield pickup.intent(None, words).because("a far better weapon lies here")


def _visit(now: Outlook, square: int) -> Decisions:
    level = now.level
    farthest = _CURIOUS_IN_MAZES if level.branch == GEHENNOM else now.settings["collecting_range"]
    farthest = 3 if now.is_hurried else farthest
    if grid.distance(now.here, square) > farthest * _FOR_WHAT_IS_WANTED:
        return
    pile = [as_inferred(now.belief, parse_item(text)) for text in level.piles[square]]
    wanted = [item for item in pile if now.packing.wants(item) and not guards.against_lifting(item)]
    if level.spurned >> square & 1 or now.is_hurried:
        wanted = [
            item
            for item in wanted
            if _is_upgrade(now, item)
            or (now.is_hurried and (item.name in _LAST_SUPPLIES or item.group == "food"))
        ]
    has_gold = any(item.group == "coin" for item in pile) and has_use_for_gold(now)
    has_gold &= not level.spurned >> square & 1
    has_box = any(item.name in _BOXES for item in pile) and _may_loot(now, square)
    # Only the top of a pile shows from afar.
    is_curious = level.depth < now.settings["wary_depth"] and not level.sifted >> square & 1
    if not (wanted or has_gold or has_box or is_curious):
        return
    steps = now.steps_to(1 << square)
    is_bereft = now.since(now.belief.last_robbed) < _SEARCH_FOR_LOOT or now.plan.name == "earth"
    if now.is_hurried and not (wanted or is_bereft):
        return
    if steps is None or steps > farthest * (_FOR_WHAT_IS_WANTED if wanted else 1):
        return
    if steps:
        yield travel.intent(square).because("something of use may lie there")
        return
    for item in wanted:
        # It may be a burden until what it replaces is dropped.
        taking = pickup.intent(None, keyword(item)).insisting(_is_upgrade(now, item))
        yield taking.because(f"{item.text} is of use")
    if has_gold:
        yield pickup.intent(None, "gold piece").because("it is gold")
    if has_box:
        yield loot.intent().because("a box may hold anything")


def _is_upgrade(now: Outlook, item: Item) -> bool:
    better = now.packing.with_(item)
    is_tool = (
        item.name in NEEDED_TOOLS
        and all(map(is_cursed, now.having(item.name)))
        and not is_cursed(item)
    )
    return is_tool or better.is_vital(item) or item in (better.weapon, *better.armor.values())


def _may_loot(now: Outlook, square: int) -> bool:
    """Only with a key, since forcing a lock may break the weapon."""
    is_towers = now.plan.name == "castle" and castle.unplundered(now.level) >> square & 1
    if is_towers or now.plan.name == "tower1":
        return False  # The campaign opens those, even if what they hold is a burden.
    is_fit = now.health > 0.9 and now.status.hp > _MOST_TRAP_DAMAGE
    return is_fit and not now.level.looted >> square & 1 and bool(now.having(*guards.KEYS))


def keyword(item: Item) -> str:
    """Words that are in its description wherever it is listed."""
    return re.sub(r"^(an?|the|\d+) | \(.*", "", item.text)[:_LONGEST_KEYWORD]
