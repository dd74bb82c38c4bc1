"""Spells and wands, in a fight."""

from savescum.fair import guards
from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    attackers,
    is_shot_at,
    is_the_wizard,
    peril,
    shelter_would_hold,
    would_sink_a_relic,
)
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import LEVITATION, POLYMORPH
from savescum.fair.skills.casting import cast
from savescum.fair.skills.combat import line_of_fire
from savescum.fair.skills.music import INSTRUMENTS
from savescum.fair.skills.using import zap
from savescum.seeing import grid
from savescum.seeing.atlas import WIZARDS
from savescum.seeing.belief import Spell
from savescum.seeing.creatures import Creature
from savescum.seeing.deeds import BELL
from savescum.seeing.identities import is_tested, suspects
from savescum.seeing.inventory import Item
from savescum.seeing.level import OPAQUE

_MOST_FAILURE = 35
# Each with the resistance that stops it.
_WANDS = {
    "wand of sleep": "sleep", "wand of death": "", "wand of fire": "fire", "wand of cold": "cold",
    "wand of lightning": "shock", "wand of striking": "", "wand of magic missile": "",
    "wand of teleportation": "", POLYMORPH: "",
}  # fmt: skip
_BEAMS = {"wand of striking", "wand of teleportation", POLYMORPH}
# From this depth, the wands that get past the moat are kept for it, above this share of health.
_NEAR_THE_CASTLE, _DESPERATE = 18, 0.3
_WORSE_THAN_MOST = 13  # the level of a species
_FEEBLE = {"wand of striking", "wand of magic missile"}
_FATAL_RAYS = {"wand of sleep", "wand of death"}
# A ray has a range of 7 to 13, and loses 2 on a hit (zap.c: dobuzz).
_REBOUND, _LONGEST_BOLT = 5, 13
_MOST_RAY_DAMAGE, _A_RAYS_WORTH = 30, 14
_SLEEP_TURNS, _TURNS_OF_DOUBT, _TURNS_OF_A_DUEL = 12, 20, 60
_PERIL_FOR_A_WAND, _PERIL_FOR_A_REBOUND, _PERIL_FOR_SLEEP = 0.02, 0.25, 0.45
# An attack that leaves Elbereth whole costs 5 (mon.c: setmangry).
_SPARE_MERIT = 10


def castable(now: Outlook, *names: str) -> list[Spell]:
    if now.status.conditions & {"Conf", "Stun"} or now.hunger >= 2 or now.status.polymorphed:
        return []
    return [
        spell
        for name in names
        for spell in now.belief.spells
        if spell.name == name
        and spell.failure <= _MOST_FAILURE
        and now.status.power >= guards.POWER_PER_LEVEL * spell.level
    ]


def bolt(now: Outlook, enemy: Creature) -> Decisions:
    # It would break a nymph's mirror, which is bad luck (dothrow.c: breakobj).
    if (now.belief.on_elbereth and enemy.respects_elbereth) or enemy.symbol == "n":
        return
    # Power comes back slowly, so most of it is kept for what matters.
    is_spare = now.status.power >= now.status.max_power - 2
    for spell in castable(now, "force bolt"):
        direction = line_of_fire(now.belief, enemy.square)
        if not direction:
            continue
        is_free = is_spare and not _would_break_potions(now, direction)
        if is_free or odds.cost_of(now, [enemy]) * 6 > now.status.hp:
            yield cast.intent(spell.letter, direction).because(f"the {enemy.name} is in line")


def _would_break_potions(now: Outlook, direction: str) -> bool:
    """A bolt flies on past its target, perhaps into a shop that is not known for one yet."""
    line = grid.members(guards.line_of(now.belief, direction, _LONGEST_BOLT))
    return any(now.level.objects.get(square) == "!" for square in line)


def use_wand(now: Outlook) -> Decisions:
    """On an enemy that would cost too much by hand. An unknown wand is worth one try."""
    enemies = [c for c in now.belief.threats(3) if c.attitude == "hostile" and c.species]
    if now.belief.on_elbereth and now.belief.merit < _SPARE_MERIT:
        enemies = [c for c in enemies if not c.respects_elbereth]
    if not enemies or now.status.conditions & {"Conf", "Stun"}:
        return  # The zap would go anywhere (cmd.c: getdir).
    wands = [i for i in now.pack if i.group == "wand" and i.text not in now.belief.dud_wands]
    if now.having(BELL) or now.is_hurried:
        # They clear a way through the crowds of the Astral Plane.
        wands = [wand for wand in wands if wand.name != "wand of teleportation"]
    if now.health > now.settings["shelter_health"] and now.belief.wishes:
        for_the_wizard = deadly_wands(now)
        wands = [wand for wand in wands if wand not in for_the_wizard]
    lacks_a_key = not (now.belief.wishes or now.having(*INSTRUMENTS, LEVITATION))
    if lacks_a_key and now.level.depth >= _NEAR_THE_CASTLE and now.health > _DESPERATE:
        wands = [wand for wand in wands if wand.name not in ("wand of striking", "wand of cold")]
    if now.adjacent and now.packing.damage > _A_RAYS_WORTH:
        wands = [
            wand
            for wand in wands
            if wand.name in (*_FATAL_RAYS, "wand of teleportation", POLYMORPH)
        ]
    if not wands or not _calls_for_a_wand(now, attackers(now) or enemies[:1]):
        return
    for enemy in sorted(enemies, key=lambda c: -odds.cost_of(now, [c])):
        direction = line_of_fire(now.belief, enemy.square)
        if not direction or would_sink_a_relic(now, enemy) or odds.rounds_to_kill(now, enemy) < 1.6:
            continue
        for wand in sorted(wands, key=lambda item: (not item.name, item.name in _FEEBLE)):
            is_feeble = wand.name in _FEEBLE and now.packing.damage > _feeble_damage(enemy)
            if is_feeble and enemy in now.adjacent and not guards.against_melee(now.belief, enemy):
                continue
            if _would_serve(now, wand, enemy, direction):
                yield zap.intent(wand.letter, direction).because("the fight is too costly")


def slay_the_wizard(now: Outlook) -> Decisions:
    """The longer he lives, the more he curses and summons. So does the keeper of the Amulet."""
    if (now.is_hurried or now.plan.name in WIZARDS) and not now.status.conditions & {
        "Conf",
        "Stun",
    }:
        for wizard in (
            c for c in now.belief.threats(3) if is_the_wizard(now, c) or _is_high_priest(now, c)
        ):
            yield from () if would_sink_a_relic(now, wizard) else slay(now, wizard)


def _is_high_priest(now: Outlook, enemy: Creature) -> bool:
    # His cloak may stop the ray, so he gets one in a fight.
    is_untried = now.since(now.belief.last_zap) >= _TURNS_OF_A_DUEL
    return now.plan.name == "sanctum" and "high priest" in enemy.description and is_untried


def _feeble_damage(enemy: Creature) -> float:
    """Of 2d12, or of 2d6 there and back (zap.c: bhitm, zap_hit)."""
    return 11 * min(1, (9 + (enemy.species.armor_class if enemy.species else 7)) / 20)


def deadly_wands(now: Outlook) -> list[Item]:
    """Of death, or of a kind that engraving does not tell from it."""
    unknown = now.unknown_wands
    alike = [it for it in unknown if {k.name for k in suspects(now.belief, it)} <= _FATAL_RAYS]
    return now.having("wand of death") + alike


def slay(now: Outlook, enemy: Creature) -> Decisions:
    if not enemy.species and now.since(now.belief.last_zap) < _TURNS_OF_DOUBT:
        return  # It may be a lich or a demon, whom the ray does not harm.
    direction = line_of_fire(now.belief, enemy.square)
    for wand in deadly_wands(now):
        if direction and _would_serve(now, wand, enemy, direction):
            yield zap.intent(wand.letter, direction).because("a long fight is too costly")


def _calls_for_a_wand(now: Outlook, enemies: list[Creature]) -> bool:
    share = odds.cost_of(now, enemies) * now.settings["wand_rounds"] / (2.5 * now.status.hp)
    is_heedless = any(not c.respects_elbereth for c in enemies) and now.level.heeds_elbereth
    if is_heedless and share > (0.25 if any(c.is_were for c in enemies) else 0.5):
        return True
    if share <= 1:
        return now.health < 0.6 and peril(now) > _PERIL_FOR_A_WAND
    is_pressed = now.health < now.settings["rested_health"] or len(enemies) > 1
    return is_shot_at(now) or not (is_pressed and shelter_would_hold(now))


def _would_serve(now: Outlook, wand: Item, enemy: Creature, direction: str) -> bool:
    kinds = {kind.name for kind in suspects(now.belief, wand)}
    resisted = enemy.species.resists if enemy.species else ()
    useful = {name for name in kinds if name in _WANDS and _WANDS[name] not in resisted}
    if enemy.species and enemy.species.traits & {"undead", "demon"}:
        useful.discard("wand of death")  # zap.c: zhitm
    if not enemy.species or enemy.species.level < _WORSE_THAN_MOST or enemy.is_master:
        useful.discard(POLYMORPH)
    showed_nothing = useful != kinds and is_tested(now.belief, "zap", wand.appearance)
    if "wand of make invisible" in kinds and peril(now) < _PERIL_FOR_A_REBOUND:
        return False
    if not useful or 4 * len(useful) < len(kinds) or showed_nothing:
        return False
    if "wand of sleep" in useful and kinds <= _FATAL_RAYS and _may_be_asleep(now):
        return False
    rays = {name for name in useful - _BEAMS if _WANDS[name] not in now.resists}
    if guards.wears(now.belief, "reflection"):
        return True
    if guards.wears(now.belief, "magic resistance"):
        rays -= {"wand of death", "wand of magic missile"}
    ahead = (now.here + n * grid.STEPS[direction] for n in range(1, _REBOUND + 1))
    if not rays or not any(now.level.terrain[square] in OPAQUE for square in ahead):
        return True
    if rays == {"wand of sleep"}:
        return peril(now) > _PERIL_FOR_SLEEP  # The enemy is as likely to wake first.
    return now.status.hp > _MOST_RAY_DAMAGE and not rays & _FATAL_RAYS


def _may_be_asleep(now: Outlook) -> bool:
    belief = now.belief
    return now.since(belief.last_zap) < _SLEEP_TURNS and belief.last_attacked <= belief.last_zap
