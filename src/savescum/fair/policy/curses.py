"""Lifting curses, by scroll or in a fountain."""

from savescum.fair import guards, paths
from savescum.fair.policy.bagging import bring_out, count_of, stow
from savescum.fair.policy.equipment import is_at_leisure
from savescum.fair.policy.fountains import wet
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import (
    BAGS,
    LEVITATION,
    NEEDED_TOOLS,
    POWERFUL,
    is_cursed,
    is_stuck,
)
from savescum.fair.skills import using
from savescum.seeing import deeds
from savescum.seeing.inventory import Item
from savescum.seeing.screen.symbols import Terrain

_SCROLL = "scroll of remove curse"
# Enough for the demon or the snakes that a fountain may bring.
_FIT_FOR_FOUNTAINS, _PROOF_AGAINST_SNAKES = 9, -3  # an experience level, an armor class


def cursed_relics(now: Outlook) -> list[Item]:
    if deeds.INVOKED in now.belief.deeds:
        return []
    relics = now.having(*deeds.RELICS)
    return [it for it in relics if it.blessing == "cursed" or it.name in now.belief.tainted]


def remedies(now: Outlook) -> list[Item]:
    return [scroll for scroll in now.having(_SCROLL) if scroll.blessing != "cursed"]


def has_remedy(now: Outlook) -> bool:
    return bool(remedies(now) or (_SCROLL in now.belief.bagged and now.having(*BAGS)))


def is_dire(now: Outlook) -> bool:
    """A curse stands in the way of a win."""
    tools = now.having(LEVITATION, "pick-axe")
    is_hampered = any(is_stuck(item) and _hampers(now, item) for item in now.pack)
    return is_hampered or bool(cursed_relics(now)) or any(it.blessing == "cursed" for it in tools)


def lift_curses(now: Outlook) -> Decisions:
    relics, scrolls = cursed_relics(now), remedies(now)
    tools = list(filter(is_cursed, now.having(*NEEDED_TOOLS)))
    stuck = list(filter(is_stuck, now.pack))
    is_afflicted = bool(relics or tools or stuck or now.belief.punished)
    if not (is_afflicted or scrolls) or not is_at_leisure(now):
        return
    # The last one is kept for a relic.
    is_spare = count_of(now, _SCROLL) > 1 or not now.having(deeds.BELL)
    is_due = is_dire(now) or (is_spare and is_afflicted)
    if is_due and not scrolls:
        yield from bring_out(now, _SCROLL, "it holds remove curse")
    for scroll in scrolls:
        for item in relics or [tool for tool in tools if is_spare or tool.name != "unicorn horn"]:
            yield using.uncurse.intent(item.letter, scroll.letter).because("it is cursed")
        if (is_spare and (stuck or now.belief.punished)) or any(_hampers(now, it) for it in stuck):
            yield using.read.intent(scroll.letter).because("it lifts the curse")
    if scrolls and not is_due and now.belief.wishes:
        yield from stow(now, _SCROLL)
    is_fit = now.status.experience >= _FIT_FOR_FOUNTAINS and now.health > 0.9
    is_fit &= is_dire(now) or now.status.armor_class <= _PROOF_AGAINST_SNAKES
    if (
        not (is_fit and is_afflicted)
        or (now.is_hurried and not relics)
        or guards.against_dipping(now.belief)
    ):
        return
    # Four dips in thirty lift a curse (fountain.c: dipfountain).
    if now.reaches(now.level.squares(Terrain.FOUNTAIN), paths.AWKWARD):
        gloved = any(item.slot == "gloves" and item.worn for item in now.pack)
        covered = [
            it for it in stuck if it.slot in ("suit", "shirt") or (gloved and it.group == "ring")
        ]
        for item in (item for item in relics + tools + stuck if item not in covered):
            yield from wet(now, item, "a fountain may wash the curse off")


def _hampers(now: Outlook, stuck: Item) -> bool:
    """It keeps a ring, the pick-axe or a dragon's mail out of use."""
    if stuck.slot in ("suit", "cloak", "shield"):
        powers = now.having(*POWERFUL)
        barred = (stuck.slot, "suit") if stuck.slot == "cloak" else (stuck.slot,)
        return any(item.slot in barred and not item.worn for item in powers)
    return stuck.wielded or stuck.group == "ring" or stuck.slot == "gloves"
