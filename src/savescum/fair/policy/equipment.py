"""What to carry, wear and wield."""

from savescum.fair import guards
from savescum.fair.guards import DIGGING_TOOLS, KEYS
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.skills import gear, lifting, using, walking
from savescum.fair.skills.combat import missiles
from savescum.seeing import grid
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.screen.symbols import Terrain

_MOST_ITEMS = 45
_MOST_MISSILES = 4
_HEAVIEST_ARMOR = 250
_MELEE = (
    "sword", "axe", "mace", "katana", "spear", "club", "quarterstaff", "scalpel", "bullwhip",
    "dagger", "scimitar", "flail", "star", "hammer", "mattock", "pick-axe",
)  # fmt: skip


def digging_tool(now: Outlook) -> Item | None:
    """A mattock takes both hands, so a shield that will not come off rules it out."""
    stuck = any(i.slot == "shield" and i.worn and i.blessing == "cursed" for i in now.pack)
    names = DIGGING_TOOLS[:1] if stuck else DIGGING_TOOLS
    return next((item for name in names for item in now.pack if item.name == name), None)


def has_digging_tool(now: Outlook) -> bool:
    return digging_tool(now) is not None


def _might(item: Item) -> float:
    if not item.kind or item.name.split()[-1] not in _MELEE or item.blessing == "cursed":
        return 0
    # The starting weapon, whose enchantment is known, is the one that the hero is skilled in.
    bonus = 0 if item.enchantment is None else 2 + item.enchantment
    return item.kind.damage[0] / 2 + bonus + 5 * ("Excalibur" in item.text)


def take_up_arms(now: Outlook) -> Decisions:
    if now.belief.role == "Monk" or now.status.polymorphed:
        return
    held = next((item for item in now.pack if item.wielded), None)
    if held and held.blessing == "cursed":
        return
    shield = any(item.worn and item.slot == "shield" for item in now.pack)
    usable = [i for i in now.pack if _might(i) and not (shield and i.kind and i.kind.two_handed)]
    best = max(usable, key=_might, default=None)
    if best and (not held or _might(best) > _might(held)):
        yield gear.wield.intent(best.letter).because("it is the best weapon in the pack")


def _protection(item: Item) -> int:
    return item.kind.protection + (item.enchantment or 0) if item.kind else 0


def _is_better_armor(now: Outlook, item: Item) -> bool:
    if not item.kind or not item.slot or item.slot == "shield" or item.blessing == "cursed":
        return False
    # One whose appearance is shuffled may be levitation or fumbling, and cursed.
    unknown = item.kind.cost == 0 and item.slot != "cloak"
    if unknown or item.kind.weight > _HEAVIEST_ARMOR or now.status.polymorphed:
        return False
    if now.belief.role == "Monk" and item.slot == "suit":
        return False
    worn = {other.slot: other for other in now.pack if other.worn}
    in_the_way = (item.slot, "cloak") if item.slot == "suit" else (item.slot,)
    if any(worn[slot].blessing == "cursed" for slot in in_the_way if slot in worn):
        return False
    return _protection(item) > (_protection(worn[item.slot]) if item.slot in worn else 0)


def _is_wanted(now: Outlook, item: Item) -> bool:
    if guards.against_lifting(item):
        return False
    if item.name in DIGGING_TOOLS:
        return not now.belief.carried(item.name, DIGGING_TOOLS[0])
    if item.name in KEYS:
        return not now.belief.carried(*KEYS)
    if item.name.endswith("dagger"):
        return sum(i.count for i in now.pack if i.name.endswith("dagger")) < _MOST_MISSILES
    if item.name == "dart":
        return not missiles(now.belief)
    if item.name == "corpse":
        return "lichen" in item.text or "lizard" in item.text
    if item.group == "food":
        return item.name not in ("egg", "tin") and "glob" not in item.text
    return item.group in ("wand", "potion", "scroll") or _is_better_armor(now, item)


def dress(now: Outlook) -> Decisions:
    if now.threats:
        return
    if now.belief.can_enhance:
        yield gear.enhance.intent().because("a skill is ready")
    for item in now.pack:
        if item.slot and not item.worn:
            if _is_better_armor(now, item):
                yield gear.wear.intent(item.letter).because("it is better armor")
            elif not now.level.shops >> now.here & 1 and item.slot != "shield":
                yield lifting.drop.intent(item.letter).because("this armor is of no use")
    if now.status.burden and not now.status.polymorphed:
        spare = [i for i in now.pack if not (i.worn or i.wielded or i.name in DIGGING_TOOLS)]
        spare.sort(key=lambda item: -item.count * (item.kind.weight if item.kind else 10))
        for item in spare:
            if item.group not in ("food", "coin"):
                yield lifting.drop.intent(item.letter).because("the load is a burden")


def collect(now: Outlook) -> Decisions:
    level = now.level
    if now.threats or len(now.pack) >= _MOST_ITEMS or now.status.burden or now.status.polymorphed:
        return
    reach = now.settings["collecting_range"]
    if has_digging_tool(now) and level.depth >= now.settings["wary_depth"]:
        reach = min(reach, 2)
    for square in sorted(level.piles, key=lambda square: grid.distance(now.here, square)):
        if level.shops >> square & 1 or square in level.traps:
            continue
        wanted = [item for item in map(parse_item, level.piles[square]) if _is_wanted(now, item)]
        # Only the top of a pile shows from afar.
        unsifted = square in level.corpses and not level.visited >> square & 1
        if not (wanted or unsifted) or (steps := now.steps_to(1 << square)) is None:
            continue
        if steps <= reach or any(item.name in DIGGING_TOOLS for item in wanted):
            for item in wanted:
                # For a digging tool, other things can be dropped afterwards.
                taking = lifting.pickup.intent(square, _keyword(item))
                yield taking.insisting(item.name in DIGGING_TOOLS).because(f"{item.text} is of use")
            if unsifted:
                yield walking.travel.intent(square).because("a corpse may hide something")


def _keyword(item: Item) -> str:
    """Words that are in its description both from afar and close by."""
    if item.group in ("wand", "potion", "scroll"):
        return item.group
    words = item.text.partition(" ")[2].partition(" (")[0].removesuffix("s")
    return words[:60].strip() or item.text


def seek_excalibur(now: Outlook) -> Decisions:
    """One dip in six gives it to a lawful hero of level 5 (fountain.c: dipfountain)."""
    sword = now.belief.carried("long sword")
    if not sword or "Excalibur" in sword.text or now.status.alignment != "Lawful":
        return
    ready = now.status.experience >= max(5, now.settings["excalibur_experience"])
    safe = now.health > 0.85 and not now.threats and not guards.against_dipping(now.belief)
    if (
        ready
        and safe
        and not has_digging_tool(now)
        and now.reaches(now.level.squares(Terrain.FOUNTAIN), 0)
    ):
        yield using.dip.intent(sword.letter).because("it may become Excalibur")
