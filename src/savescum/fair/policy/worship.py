"""Sacrifices and donations."""

from savescum.fair import guards, paths
from savescum.fair.policy import passage
from savescum.fair.policy.equipment import is_at_leisure, sword_to_dip
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import weight_of
from savescum.fair.policy.steps import close_in
from savescum.fair.skills import rites
from savescum.fair.skills.walking import travel
from savescum.nethack.monsters import species_in
from savescum.seeing import grid
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import GEHENNOM, MAIN_DUNGEON, Level
from savescum.seeing.screen.symbols import Terrain

_PRICE_A_LEVEL = 400  # priest.c: priest_talk
_FRESH_TURNS = 50  # pray.c: dosacrifice
_FARTHEST_PRIEST = 30
_FIT_FOR_A_VIGIL, _SEASONED, _PIOUS = 4, 9, 10  # experience levels, and merit
_SHORT_VIGIL, _LONGEST_VIGIL = 7000, 12_000  # turns on the level
# A conversion that fails costs luck, and no prayer is heard for 600 turns (pray.c: can_pray).
_FOOD_FOR_BAD_LUCK = 600


def price_of_protection(now: Outlook) -> int:
    return _PRICE_A_LEVEL * now.status.experience


def donate(now: Outlook) -> Decisions:
    price, reason = price_of_protection(now), "a donation buys protection"
    if now.status.gold < price or not is_at_leisure(now):
        return
    for priest in now.belief.creatures:
        if priest.keeps_a_temple:
            steps = now.steps_to(grid.around(1 << priest.square))
            if steps == 0:
                yield rites.chat.intent(grid.KEYS[priest.square - now.here], price).because(reason)
            elif steps and steps <= _FARTHEST_PRIEST:
                yield from close_in(now, priest, reason)
    if now.plan.name == "valley":
        yield from passage.reach(now, grid.around(now.plan.altars), reason)
    elif now.level.has_priest and not any(c.keeps_a_temple for c in now.belief.creatures):
        altars = now.level.squares(Terrain.ALTAR)
        if path := paths.route(now.belief, grid.around(altars), paths.AWKWARD):
            yield travel.intent(path[-1]).because(reason)


def seeks_a_gift(now: Outlook) -> bool:
    """One offering in ten brings an artifact, once the god is content (pray.c: dosacrifice)."""
    belief = now.belief
    is_able = belief.result.experience >= _FIT_FOR_A_VIGIL and belief.merit >= _PIOUS
    if not is_able or belief.god_is_angry or belief.wishes or sword_to_dip(now):
        return False
    return not now.packing.has_artifact_weapon


def is_shrine(now: Outlook, level: Level) -> bool:
    """Its one altar is the god's, or has no priest to mind if an offering makes it so."""
    altars, own = level.squares(Terrain.ALTAR), (now.status.alignment or "").lower()
    if altars.bit_count() != 1 or level.branch == GEHENNOM:
        return False
    owner = level.altars.get(altars.bit_length() - 1)
    is_free = level.branch == MAIN_DUNGEON and not level.has_priest and owner != "unaligned"
    is_stocked = now.larder >= _FOOD_FOR_BAD_LUCK or now.belief.result.experience >= _SEASONED
    return owner == own or (is_free and is_stocked and seeks_a_gift(now))


def is_fit_for_a_vigil(now: Outlook, level: Level) -> bool:
    is_quiet = level.branch == MAIN_DUNGEON and not level.haunted
    longest = _LONGEST_VIGIL if now.belief.result.experience >= _SEASONED else _SHORT_VIGIL
    return is_quiet and level.turns < longest and is_shrine(now, level)


def keeps_vigil(now: Outlook) -> bool:
    return is_fit_for_a_vigil(now, now.level) and seeks_a_gift(now)


def sacrifice(now: Outlook) -> Decisions:
    """It shortens the wait for a prayer, and after that brings luck or an artifact."""
    level = now.level
    altar = level.squares(Terrain.ALTAR)
    if not level.corpses or not is_shrine(now, level) or not now.reaches(altar, paths.EASY):
        return
    if not is_at_leisure(now) or now.hunger or now.status.burden or now.belief.floats:
        return
    spare = now.packing.capacity * (1.9 if seeks_a_gift(now) else 1.4) - sum(
        map(weight_of, now.pack)
    )
    for square, (name, died) in level.corpses.items():
        corpses = (parse_item(text) for text in level.piles.get(square, ()) if "corpse" in text)
        corpse = next((it for it in corpses if species_in(it.text) is species_in(name)), None)
        species = corpse and species_in(corpse.text)
        if not corpse or not species or species.weight > spare or name in guards.NEVER_ROT:
            continue
        steps = now.steps_to(1 << square)
        carrying = 2 * grid.distance(square, altar.bit_length() - 1)
        is_fresh = steps is not None and now.since(died) + steps + carrying < _FRESH_TURNS - 5
        is_free = not level.shops >> square & 1 and square not in level.traps
        if is_fresh and is_free and not guards.against_offering(now.belief, corpse):
            yield rites.sacrifice.intent(square, name).because("the god rewards an offering")
