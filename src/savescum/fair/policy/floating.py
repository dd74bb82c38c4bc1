"""When the ring of levitation goes on, and comes off."""

from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import LEVITATION, is_stuck
from savescum.fair.skills.gear import remove, wear
from savescum.fair.ways import UNDER_A_FLOATER
from savescum.seeing import grid
from savescum.seeing.deeds import AMULET, held
from savescum.seeing.inventory import Item
from savescum.seeing.level import ENDGAME, WALKABLE
from savescum.seeing.screen.symbols import Terrain


def ring_to_float(now: Outlook) -> Item | None:
    """With the Amulet there are no more stairs down, so even a cursed one will do."""
    rings = sorted(
        now.having(LEVITATION), key=lambda ring: (not ring.worn, ring.blessing == "cursed")
    )
    is_bound_up = held(AMULET) in now.belief.deeds
    return next((r for r in rings if r.worn or r.blessing != "cursed" or is_bound_up), None)


def pitfalls(now: Outlook) -> int:
    known = (square for square, color in now.level.traps.items() if color in UNDER_A_FLOATER)
    return grid.set_of(known) | now.plan.trap_doors


def may_need_to_float(now: Outlook) -> bool:
    if not ring_to_float(now):
        return False
    liquid = now.level.squares(Terrain.WATER, Terrain.LAVA)
    is_near = (liquid | pitfalls(now)) & grid.around(grid.around(1 << now.here))
    return bool(is_near or now.plan.name in ("air", "fire"))


def rise(now: Outlook) -> Decisions:
    if not (ring := ring_to_float(now)) or ring.worn:
        return
    worn = [item for item in now.pack if item.group == "ring" and item.worn]
    if len(worn) < 2:
        yield (
            wear.intent(ring.letter)
            .insisting()
            .because("the way leads over water, lava or thin air")
        )
        return
    for other in sorted(worn, key=lambda item: item in now.packing.rings[:1]):
        if not is_stuck(other):
            yield (
                remove.intent(other.letter)
                .insisting()
                .because("the finger is needed for levitation")
            )


def alight(now: Outlook) -> Decisions:
    ring = ring_to_float(now)
    is_firm = now.level.terrain[now.here] in WALKABLE
    if ring and ring.worn and not is_stuck(ring) and is_firm and not now.belief.engulfed:
        yield remove.intent(ring.letter).insisting().because("the floor is out of reach")


def land(now: Outlook) -> Decisions:
    if now.here in now.level.traps:
        return
    is_aloft = now.level.branch == ENDGAME and now.plan.name != "astral"
    needs_shelter = now.health < now.settings["resting_health"] and now.level.heeds_elbereth
    if now.belief.floats and (
        needs_shelter or not (now.adjacent or is_aloft or may_need_to_float(now))
    ):
        yield from alight(now)
