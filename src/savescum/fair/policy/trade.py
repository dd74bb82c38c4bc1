"""What to buy."""

from savescum.fair import guards, paths
from savescum.fair.policy.collecting import keyword
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import HEALING, nutrition_of, weight_of
from savescum.fair.skills import shopping, walking
from savescum.fair.skills.music import INSTRUMENTS
from savescum.seeing import grid
from savescum.seeing.identities import as_inferred
from savescum.seeing.inventory import Item, parse_item

# Enough to get away from a mimic.
_LEAST_HIT_POINTS = 30
# With the usual surcharges (shk.c: get_cost).
_MARKUP = 1.5
_WORTH_PRICING = ("scroll", "ring", "wand", "armor")
_OTHER_WORTH = {
    "unicorn horn": 150, "scroll of teleportation": 100, "scroll of identify": 80,
    "scroll of enchant armor": 250, "scroll of enchant weapon": 250, "scroll of remove curse": 200,
    "ring of levitation": 800, "ring of slow digestion": 800,
    "ring of free action": 800, "wand of digging": 400, "wand of opening": 300,
} | dict.fromkeys((*HEALING, *INSTRUMENTS), 150)  # fmt: skip


def _worth(now: Outlook, item: Item) -> float:
    """In gold: no more than this is paid."""
    if not item.kind or not now.packing.wants(item) or guards.against_touching(item):
        return 0
    if gain := now.packing.gain_from(item):
        return 200 * gain
    if item.group == "food" and now.larder < now.settings["food_reserve"]:
        nutrition = nutrition_of(item) * item.count
        return nutrition / 4 if nutrition >= 10 * weight_of(item) else 0
    return 40 if item.name in guards.KEYS else _OTHER_WORTH.get(item.name, 0)


def go_shopping(now: Outlook) -> Decisions:
    level, gold = now.level, now.status.gold
    if not level.shops or level.shuns or not gold or now.status.burden or not is_at_leisure(now):
        return
    if now.having(*guards.DIGGING_TOOLS) or (now.status.hp < _LEAST_HIT_POINTS and not now.hunger):
        return  # A shopkeeper lets no pick-axe in (shk.c: u_entered_shop).
    bargains, unpriced = [], 0
    for square in grid.members(level.shops & grid.set_of(level.piles) & ~grid.set_of(level.traps)):
        for text in level.piles[square]:
            item = as_inferred(now.belief, parse_item(text))
            is_new = item.is_mystery and item.appearance not in now.belief.suspects
            unpriced |= (is_new and item.group in _WORTH_PRICING) << square
            guess = _MARKUP * item.count * ((item.kind.cost or 50) if item.kind else 0)
            price = item.price or (0 if "no charge" in text else guess)
            if 0 < price <= gold and price <= (worth := _worth(now, item)):
                bargains.append((worth / price, square, item))
    for _, square, item in sorted(bargains, key=lambda bargain: -bargain[0]):
        if square == now.here:
            yield shopping.buy.intent(None, keyword(item)).because(f"{item.text} is worth it")
        elif now.steps_to(1 << square) is not None:
            yield walking.travel.intent(square).because(f"{item.text} may be worth its price")
    if path := paths.route(now.belief, unpriced & ~level.visited, paths.EASY):
        yield walking.travel.intent(path[-1]).because("a price tells what a thing can be")
