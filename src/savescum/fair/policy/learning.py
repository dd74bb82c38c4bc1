"""Finding out what items are, and using up those that do lasting good."""

from savescum.fair import paths
from savescum.fair.policy.danger import can_write
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import is_stuck
from savescum.fair.skills import identifying, using
from savescum.seeing.identities import is_tested
from savescum.seeing.screen.symbols import Terrain

_WORTH_AN_ALTAR = ("armor", "weapon", "amulet", "ring")


def _is_safe_to_try(now: Outlook) -> bool:
    is_watched = any(c.attitude == "peaceful" for c in now.belief.creatures)
    is_in_shop = now.level.shops >> now.here & 1
    return (
        is_at_leisure(now)
        and now.health > 0.85
        and not (is_watched or is_in_shop or now.hunger > 1)
    )


def test_wands(now: Outlook) -> Decisions:
    for wand in now.pack:
        if wand.group == "wand" and not wand.kind and wand.blessing != "cursed":
            is_new = not is_tested(now.belief, "engrave", wand.appearance)
            if is_new and _is_safe_to_try(now) and can_write(now):
                yield identifying.engrave.intent(wand.letter).because("it tells what the wand is")


def visit_altar(now: Outlook) -> Decisions:
    altars = now.level.squares(Terrain.ALTAR)
    if altars and is_at_leisure(now) and not now.status.burden:
        unknown = identifying.of_unknown_blessing(now.belief)
        is_worthwhile = len(unknown) > 5 or any(
            i.group in _WORTH_AN_ALTAR and not (i.kind and i.kind.is_missile) for i in unknown
        )
        if is_worthwhile and now.reaches(altars, paths.EASY):
            yield identifying.appraise.intent().because("an altar shows curses")


def improve(now: Outlook) -> Decisions:
    if not _is_safe_to_try(now):
        return
    reason = "it does lasting good"
    for wand in now.having("wand of wishing"):
        yield using.zap.intent(wand.letter, None, _wish(now)).because(reason)
    if "speed" not in now.belief.gains:
        for wand in now.having("wand of speed monster"):
            yield using.zap.intent(wand.letter, ".").because(reason)
    sound = {item.name: item for item in now.pack if item.blessing != "cursed"}
    for name in ("potion of gain level", "potion of gain ability"):
        if name in sound:
            yield using.quaff.intent(sound[name].letter).because(reason)
    scrolls = {
        "scroll of enchant armor": all(
            (i.enchantment or 0) <= 3 for i in now.pack if i.slot and i.worn
        )
        and any(i.slot and i.worn for i in now.pack),
        "scroll of enchant weapon": any(i.wielded and (i.enchantment or 0) <= 5 for i in now.pack),
        "scroll of remove curse": any(map(is_stuck, now.pack)),
    }
    for name, helps in scrolls.items():
        if helps and name in sound:
            yield using.read.intent(sound[name].letter).because(reason)
    order = ("amulet", "ring", "wand", "scroll", "potion")
    unknown = [
        item for group in order for item in now.pack if item.group == group and not item.kind
    ]
    if unknown and "scroll of identify" in sound:
        scroll = sound["scroll of identify"]
        yield using.read.intent(scroll.letter, unknown[0].letter).because("it names an item")


def _wish(now: Outlook) -> str:
    if now.belief.role != "Monk" and not any("dragon scale mail" in i.text for i in now.pack):
        return using.USUAL_WISH
    if not now.having("speed boots"):
        return "blessed greased +2 speed boots"
    return "blessed amulet of life saving"
