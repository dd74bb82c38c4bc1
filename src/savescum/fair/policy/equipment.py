"""Wearing, wielding and dropping what is in the pack."""

from savescum.fair import guards, paths
from savescum.fair.policy.danger import prowlers
from savescum.fair.policy.floating import may_need_to_float
from savescum.fair.policy.outlook import Decisions, Outlook, asked_often
from savescum.fair.policy.packing import (
    BAGS,
    CONFLICT,
    FIREPROOF,
    LEVITATION,
    MARKER,
    NEEDED_TOOLS,
    POWERFUL,
    is_artifact,
    is_stuck,
    weight_of,
)
from savescum.fair.skills import gear, lifting, using
from savescum.seeing.deeds import AMULET, BELL
from savescum.seeing.identities import is_tested
from savescum.seeing.inventory import Item
from savescum.seeing.level import ENDGAME, GEHENNOM, TOWER
from savescum.seeing.screen.symbols import Terrain

_QUIET, _TURNS_TO_SCATTER = 7, 6
_THRONG, _TURNS_OF_CALM = 3, 25
_MOST_EROSION = 3
_HEAVY_PURSE, _TRIFLING_WEIGHT = 3000, 16
_NEVER_A_BURDEN = (*NEEDED_TOOLS, *POWERFUL, *BAGS, CONFLICT, MARKER)
_WORTH_A_CURSE = ("amulet of reflection", "amulet of life saving")


@asked_often
def is_at_leisure(now: Outlook) -> bool:
    """No enemy is on its way, and the hero can see and use both hands."""
    return not (
        now.adjacent
        or any(c.has_moved and c.is_active for c in now.belief.threats(_QUIET))
        or now.status.polymorphed
        or now.status.conditions & {"Blind", "Conf", "Stun", "Hallu"}
    )


def take_up_arms(now: Outlook) -> Decisions:
    if now.status.polymorphed:
        return
    best = now.packing.launcher or now.packing.weapon
    if now.adjacent and all(c.name == "shade" for c in now.adjacent):
        # Only silver or a blessing hurts a shade (weapon.c: dmgval), and the Bell is silver.
        is_useless = is_tested(now.belief, "harm", best.appearance if best else guards.BARE_HANDS)
        best = next(iter(now.having(BELL) * is_useless), best)
    if best and _would_rust(now, best):
        best = None
    held = next((item for item in now.pack if item.wielded), None)
    if held and is_stuck(held):
        return
    if best and not best.wielded:
        yield gear.wield.intent(best.letter).because("it is the best weapon in the pack")
    elif held and not best:
        yield gear.wield.intent("-").because("bare hands are better")


def _would_rust(now: Outlook, weapon: Item) -> bool:
    """A rust monster rusts what hits it (uhitm.c: passive_obj), and wounds no one."""
    if "rust monster" not in now.level.at_large or now.belief.wishes:
        return False
    is_sound = weapon.erosion < _MOST_EROSION and "rustproof" not in weapon.text
    is_iron = bool(weapon.kind and weapon.kind.is_metal) and "silver" not in weapon.name
    enemies = {c.name for c in now.threats + prowlers(now)}
    return is_sound and is_iron and not is_artifact(weapon) and enemies == {"rust monster"}


def take_stock(now: Outlook) -> Decisions:
    status = now.status
    if status.polymorphed:
        return
    if now.belief.picks_up and not has_use_for_gold(now):
        yield lifting.autopickup.intent().because("it only fills the pack from here on")
    if now.belief.can_enhance:
        yield gear.enhance.intent().because("a skill is ready")
    reviewed = now.belief.reviewed
    if not reviewed or (now.belief.spells and reviewed != (status.experience, status.armor_class)):
        yield gear.review.intent().because("the hero's abilities may have changed")


def dress(now: Outlook) -> Decisions:
    if not is_at_leisure(now) or now.level.shops >> now.here & 1:
        return
    packing = now.packing
    # A suit takes up to ten turns to change, and the hero cannot stop.
    is_quiet = now.since(now.belief.last_saw_enemies) > _TURNS_TO_SCATTER or now.belief.wishes
    for item in now.pack if is_quiet else ():
        is_chosen = item.slot and packing.armor.get(item.slot) == item and item in packing.kept
        if is_chosen and not item.worn:
            wearing = gear.wear.intent(item.letter).insisting(item.blessing == "cursed")
            yield wearing.because("it is better armor")
        elif item.slot and item.worn and not is_chosen and item not in packing.kept:
            yield gear.remove.intent(item.letter).because("this armor is a hindrance")
    yield from adorn(now)


def adorn(now: Outlook) -> Decisions:
    yield from wear_amulet(now)
    fingers = 2 - (now.belief.floats or may_need_to_float(now))
    discord = now.having(CONFLICT)[:1] if _calls_for_conflict(now) else []
    is_hot = now.level.branch == GEHENNOM and "fire" not in now.resists
    proof = [ring for ring in now.having(FIREPROOF) if is_hot and ring.blessing != "cursed"][:1]
    ranked = list(dict.fromkeys(discord + proof + now.packing.rings))
    # Two rings that the Wizard has cursed would leave no finger for levitation.
    chosen = ranked[: min(fingers, 1 if now.is_hurried else 2)]
    for ring in (it for it in now.pack if it.worn and it.group == "ring" and it not in chosen):
        is_unwanted = now.is_hurried or ring.name == CONFLICT or not ring.kind
        if is_unwanted and ring.name != LEVITATION and not is_stuck(ring):
            yield gear.remove.intent(ring.letter).insisting().because("it may do harm")
    yield from _put_on(now, chosen, "ring", fingers)


def wear_amulet(now: Outlook) -> Decisions:
    chosen = _amulets(now)[:1]
    yield from _put_on(now, chosen, "amulet", 1)
    for amulet in now.pack if now.is_hurried and not chosen and now.level.branch != ENDGAME else ():
        if amulet.group == "amulet" and amulet.worn and not is_stuck(amulet):
            yield gear.remove.intent(amulet.letter).because("a curse would keep the Amulet off")


def _calls_for_conflict(now: Outlook) -> bool:
    """It turns crowds on each other, and the peaceful on the hero."""
    level = now.level
    stuck = {ring.name for ring in now.pack if ring.group == "ring" and is_stuck(ring)}
    if stuck - {CONFLICT, LEVITATION} and now.plan.name not in ("earth", "astral"):
        return False  # The last finger is for levitation.
    if level.branch == ENDGAME:
        return now.plan.name != "water"  # The search there is long, and food runs out.
    if (level.shops and level.branch != GEHENNOM) or level.has_priest or level.watched:
        return False
    # It adds half to hunger (eat.c: gethungry), so it is worn only for a fight.
    if any(ring.worn for ring in now.having(CONFLICT)):
        return now.since(now.belief.last_attacked) < _TURNS_OF_CALM
    is_thronged = len(now.belief.threats(3)) >= _THRONG or now.since(level.master_seen) < 2
    is_late = now.is_hurried or level.branch == GEHENNOM
    return is_thronged and is_late and now.since(now.belief.last_attacked) < 2


def sow_discord(now: Outlook) -> Decisions:
    if now.having(CONFLICT) and not now.belief.engulfed and _calls_for_conflict(now):
        worn = [item for item in now.pack if item.group == "ring" and item.worn]
        if not any(ring.name == CONFLICT for ring in worn) and len(worn) < 2:
            ring = now.having(CONFLICT)[0]
            if ring.blessing != "cursed" or now.is_hurried:
                yield (
                    gear.wear.intent(ring.letter)
                    .insisting()
                    .because("enemies will fight each other")
                )


def _amulets(now: Outlook) -> list[Item]:
    """A harmful one is nearly always cursed (mkobj.c: mksobj)."""
    unknown = [item for item in now.pack if item.group == "amulet" and not item.kind]
    sound = [item for item in unknown if item.blessing in ("blessed", "uncursed")]
    seeks_portal = now.level.branch == ENDGAME and now.plan.name != "astral"
    guides = now.having(AMULET) if seeks_portal else []
    if now.is_hurried:
        return guides + [it for it in now.packing.amulets if it.name in _WORTH_A_CURSE]
    return guides + now.packing.amulets + sorted(sound, key=lambda item: not item.worn)


def _put_on(now: Outlook, chosen: list[Item], group: str, places: int) -> Decisions:
    worn = [i for i in now.pack if i.group == group and i.worn and i.name != LEVITATION]
    for item in (item for item in chosen if not item.worn):
        if len(worn) < places:
            yield (
                gear.wear.intent(item.letter)
                .insisting(item.name == CONFLICT)
                .because("it may well help")
            )
        for other in (other for other in worn if other not in chosen and not is_stuck(other)):
            yield gear.remove.intent(other.letter).because("there is a better one")


def has_use_for_gold(now: Outlook) -> bool:
    """The last temple is in the Valley."""
    return now.level.branch not in (GEHENNOM, TOWER, ENDGAME) or now.plan.name == "valley"


def shed(now: Outlook) -> Decisions:
    if now.adjacent:
        return
    loose = [i for i in now.pack if not (i.worn or i.wielded or is_stuck(i) or i.group == "coin")]
    if now.level.shops >> now.here & 1:
        for item in (item for item in loose if item.for_sale):
            yield lifting.drop.intent(item.letter).because("it is not paid for")
        return
    # What lies on stairs would be picked up on each return.
    is_on_stairs = now.level.terrain[now.here] in (Terrain.STAIRS_UP, Terrain.STAIRS_DOWN)
    if is_at_leisure(now) and now.level.branch != ENDGAME and not is_on_stairs:
        if now.status.gold > _HEAVY_PURSE and not has_use_for_gold(now):
            yield lifting.drop.intent("$").because("it is not worth its weight")
        for item in (item for item in loose if item not in now.packing.kept):
            yield lifting.drop.intent(item.letter).because("it is not worth its weight")
    spare = [item for item in loose if not now.packing.is_vital(item)]
    if now.status.burden and is_at_leisure(now):
        # A wounded leg lowers the capacity only for a while (hack.c: weight_cap).
        spare = [item for item in spare if item.name not in _NEVER_A_BURDEN]
        last_first = (item for item in reversed(now.packing.kept) if item in spare)
        for item in sorted(last_first, key=lambda item: weight_of(item) < _TRIFLING_WEIGHT):
            yield lifting.drop.intent(item.letter).because("the load is a burden")
    elif now.status.burden not in (None, "Burdened"):
        for item in sorted(spare, key=weight_of, reverse=True):
            yield lifting.drop.intent(item.letter).because("the load is a burden")


def seek_excalibur(now: Outlook) -> Decisions:
    """One dip in six gives it to a lawful hero of level 5 (fountain.c: dipfountain)."""
    if not (sword := sword_to_dip(now)) or guards.against_dipping(now.belief):
        return
    fountains = now.level.squares(Terrain.FOUNTAIN)
    if now.health > 0.9 and is_at_leisure(now) and now.reaches(fountains, paths.AWKWARD):
        yield using.dip.intent(sword.letter).because("it may become Excalibur")


def sword_to_dip(now: Outlook) -> Item | None:
    is_ready = now.status.experience >= now.settings["excalibur_experience"]
    if not is_ready or now.status.alignment != "Lawful":
        return None
    swords = now.having("long sword")
    return None if any("Excalibur" in sword.text for sword in swords) else next(iter(swords), None)
