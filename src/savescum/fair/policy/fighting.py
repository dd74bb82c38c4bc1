"""Whom to hit, with what, and when."""

from savescum.fair import guards, paths
from savescum.fair.intents import Intent
from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    attackers,
    can_write,
    coming,
    is_dreaded,
    is_formidable,
    is_shot_at,
    may_stoop,
    shelter_would_hold,
    shooters,
)
from savescum.fair.policy.equipment import take_up_arms
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.survival import castable
from savescum.fair.skills import using
from savescum.fair.skills.casting import cast
from savescum.fair.skills.combat import RANGE, attack, fight, line_of_fire, shoot
from savescum.fair.skills.recovery import elbereth, rest
from savescum.fair.skills.walking import move
from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.identities import is_tested, suspects
from savescum.seeing.inventory import Item
from savescum.seeing.level import UNWALKABLE
from savescum.seeing.screen.symbols import Terrain

# The best first, each with the resistance that stops it.
_WANDS = {
    "wand of sleep": "sleep", "wand of death": "", "wand of fire": "fire", "wand of cold": "cold",
    "wand of lightning": "shock", "wand of striking": "", "wand of magic missile": "",
    "wand of teleportation": "",
}  # fmt: skip
_BEAMS = ("wand of striking", "wand of teleportation")
_LONGEST_RAY = 13
_SLEEP_TURNS = 12


def _is_best_left_asleep(now: Outlook, creature: Creature) -> bool:
    """Nymphs and leprechauns are made asleep (makemon.c: makemon), and steal once woken."""
    undisturbed = not creature.has_moved and now.since(now.belief.last_attacked) > 2
    return creature.symbol in "nl" and undisturbed


def _blow(now: Outlook, creature: Creature) -> Intent:
    return attack.intent(grid.KEYS[creature.square - now.here])


def _may_bounce_back(now: Outlook, direction: str) -> bool:
    """A ray has a range of 7 to 13, and loses 2 on each hit (zap.c: dobuzz)."""
    step = grid.STEPS[direction]
    for length in range(1, (_LONGEST_RAY - 2) // 2 + 1):
        if now.level.terrain[now.here + length * step] in (*UNWALKABLE[:2], Terrain.CLOSED_DOOR):
            return True
    return False


def _is_dire(now: Outlook, enemies: list[Creature]) -> bool:
    return odds.cost_of(now, enemies) * now.settings["wand_rounds"] > 2.5 * now.status.hp


def use_wand(now: Outlook) -> Decisions:
    """On an enemy that would cost too much by hand. An unknown wand is worth one try."""
    wands = [i for i in now.pack if i.group == "wand" and i.text not in now.belief.dud_wands]
    enemies = [c for c in now.belief.threats(3) if c.attitude == "hostile" and c.species]
    if now.belief.on_elbereth and now.belief.merit < 10:
        return
    if not wands or not enemies or not _is_dire(now, attackers(now) or enemies[:1]):
        return
    if (
        shelter_would_hold(now)
        and not is_shot_at(now)
        and (now.health < 0.9 or len(attackers(now)) > 1)
    ):
        return
    for enemy in sorted(enemies, key=lambda c: -odds.cost_of(now, [c])):
        direction = line_of_fire(now.belief, enemy.square)
        if not direction or odds.rounds_to_kill(now, enemy) < 2:
            continue
        for wand in sorted(wands, key=lambda item: not item.name):
            if _would_serve(now, wand, enemy, direction):
                yield using.zap.intent(wand.letter, direction).because("the fight is too costly")


def _would_serve(now: Outlook, wand: Item, enemy: Creature, direction: str) -> bool:
    kinds = [kind.name for kind in suspects(now.belief, wand)]
    resisted = enemy.species.resists if enemy.species else ()
    useful = [name for name in kinds if name in _WANDS and _WANDS[name] not in resisted]
    # A wand that showed nothing at its first zap is not tried again in a fight.
    is_spent = len(useful) < len(kinds) and is_tested(now.belief, "zap", wand.appearance)
    if 4 * len(useful) < len(kinds) or not useful or is_spent:
        return False
    if "wand of sleep" in useful and len(kinds) <= 2:
        is_asleep = now.since(now.belief.last_zap) < _SLEEP_TURNS
        if is_asleep and now.belief.last_attacked <= now.belief.last_zap:
            return False
    harmless = all(name in _BEAMS or _WANDS[name] in now.resists for name in useful)
    return (
        harmless
        or not _may_bounce_back(now, direction)
        or (now.status.hp > 30 and not {"wand of sleep", "wand of death"} & set(useful))
    )


def _bolt(now: Outlook, enemy: Creature) -> Decisions:
    # A spell leaves Elbereth whole, and an attack from it is a sin (mon.c: setmangry).
    spells = [] if now.belief.on_elbereth else castable(now, "force bolt")
    # Power comes back slowly, so the last of it is kept for what matters.
    is_spare = now.status.power >= now.status.max_power - 2
    if spells and (is_spare or odds.cost_of(now, [enemy]) * 6 > now.status.hp):
        # It would break a nymph's mirror, which is bad luck (dothrow.c: breakobj).
        if enemy.symbol != "n" and (direction := line_of_fire(now.belief, enemy.square)):
            yield cast.intent(spells[0].letter, direction).because(f"the {enemy.name} is in line")


def _throw(now: Outlook, enemy: Creature, least: float) -> Decisions:
    """With the best missile, if that does more damage than `least`."""
    packing = now.packing
    if not line_of_fire(now.belief, enemy.square) or now.status.polymorphed:
        return
    if now.level.shops >> enemy.square & 1 or now.status.conditions & {"Conf", "Stun"}:
        return
    for missile in packing.missiles[:1]:
        if packing.shot(missile) > least and not missile.wielded:
            if packing.launcher and missile.kind and missile.kind.skill == "bow":
                yield from take_up_arms(now)
            yield shoot.intent(enemy.square, missile.letter).because(f"the {enemy.name} is in line")


def fight_back(now: Outlook) -> Decisions:
    if now.belief.engulfed:
        yield attack.intent("h").because("the hero is engulfed")
    enemies = [enemy for enemy in now.adjacent if not _is_best_left_asleep(now, enemy)]
    is_attacked = now.since(now.belief.last_attacked) <= 2
    if not is_attacked:
        # It may be a shopkeeper, seen through a hallucination or felt in the dark.
        sighted = not now.status.conditions & {"Blind", "Hallu"}
        enemies = [c for c in enemies if c.attitude == "hostile" or (sighted and c.symbol == "I")]
    if enemies:
        yield from take_up_arms(now)
    held = next((item for item in now.pack if item.wielded), None)
    for enemy in sorted(enemies, key=lambda c: (not is_dreaded(now, c), -odds.urgency(now, c))):
        yield from _bolt(now, enemy)
        objection = guards.against_melee(now.belief, enemy)
        if enemy.species:
            yield from _throw(now, enemy, 0 if objection else 1.25 * now.packing.blow(held))
        if not objection:
            yield _blow(now, enemy).because(f"the {enemy.name} is adjacent")
    if is_attacked and now.status.conditions & {"Conf", "Stun"}:
        if not any(c.attitude == "peaceful" for c in now.belief.creatures):
            for enemy in enemies[:1]:
                yield _blow(now, enemy).insisting().because("a stray blow is the lesser risk")


def meet_attack(now: Outlook) -> Decisions:
    """Shoot at what comes, or let it take the last step, so as to strike first."""
    for enemy in coming(now, RANGE):
        steps, speed = (
            grid.distance(now.here, enemy.square),
            enemy.species.speed if enemy.species else 0,
        )
        if steps == 1:
            continue
        is_wary = is_formidable(now, enemy)
        is_near = now.is_patient and steps <= 2 + (speed > 12) + is_wary and not is_shot_at(now)
        yield from _bolt(now, enemy)
        if is_near and is_wary and enemy.respects_elbereth and may_stoop(now):
            if can_write(now) and not now.belief.on_elbereth:
                yield elbereth.intent().because(f"the {enemy.name} will flee, and can be hit then")
        # A throw spoils Elbereth, and there must be time to write it again.
        is_exposed = now.belief.on_elbereth and now.health < now.settings["resting_health"]
        if (is_wary or odds.cost_of(now, [enemy]) * 15 > now.status.hp) and not is_exposed:
            yield from _throw(now, enemy, 1)
        if is_near and enemy.has_moved and speed >= 6 and (is_wary or now.status.turn % 5):
            yield from take_up_arms(now)
            yield rest.intent(1).insisting().because(f"let the {enemy.name} come, and strike first")


def hold_ground(now: Outlook) -> Decisions:
    """No errand is run with an enemy on its way."""
    if not now.is_patient or is_shot_at(now):
        return
    for enemy in coming(now, RANGE):
        if is_formidable(now, enemy) and now.steps_to(grid.around(1 << enemy.square)) is not None:
            yield rest.intent(1).insisting().because(f"the {enemy.name} is on its way")


def _close_in(now: Outlook, enemy: Creature, reason: str) -> Decisions:
    """One step, since every step may bring it into line."""
    path = paths.route(now.belief, grid.around(1 << enemy.square), paths.EASY)
    if path:
        yield move.intent(grid.KEYS[path[0] - now.here]).insisting().because(reason)


def return_fire(now: Outlook) -> Decisions:
    if odds.cost_of(now, now.belief.threats(8)) * 2 > now.status.hp or now.health < 0.35:
        return
    for enemy in shooters(now):
        steps = now.steps_to(grid.around(1 << enemy.square))
        if (
            enemy.attitude == "hostile"
            and steps
            and steps <= (8 if len(coming(now, 8)) == 1 or not now.is_patient else 1)
        ):
            yield from _close_in(now, enemy, f"the {enemy.name} may be shooting")


def hunt(now: Outlook) -> Decisions:
    """For the experience and the meat."""
    for prey in now.belief.creatures:
        species = prey.species
        if now.status.conditions & {"Conf", "Stun", "Blind"}:
            return
        if prey.attitude != "hostile" or not species or now.level.shops >> prey.square & 1:
            continue
        if grid.distance(now.here, prey.square) > now.settings["hunting_range"]:
            return
        steps = now.steps_to(grid.around(1 << prey.square))
        if steps is None or steps > now.settings["hunting_range"] or species.symbol in ";nl":
            continue
        reason = f"the {prey.name} is easy prey"
        if prey.is_threat:
            is_fair_game = species.speed < 6 or not now.is_patient or not is_formidable(now, prey)
            is_fair_game &= not is_dreaded(now, prey)
            if not prey.is_active and is_dreaded(now, prey):
                yield from _throw(now, prey, 1)
            if (
                is_fair_game
                and odds.cost_of(now, [prey]) * 2.5 < now.status.hp
                and species.speed <= 12
            ):
                yield from _close_in(now, prey, reason)
        elif species.name == "gas spore":
            yield from _pop(now, prey)
        else:
            yield from _throw(now, prey, 1)
            is_safe = species.passive not in ("acid", "paralysis") and now.health > 0.9
            if is_safe and now.status.hp > 25 and not guards.against_melee(now.belief, prey):
                yield from _close_in(now, prey, reason)
                if not steps:
                    yield _blow(now, prey).because(reason)


def _pop(now: Outlook, spore: Creature) -> Decisions:
    if grid.distance(now.here, spore.square) > 1 and not guards.against_blast(now.belief, spore):
        yield from _throw(now, spore, 0)


def clear_the_way(now: Outlook, goals: int) -> Decisions:
    """Deal with a mold or a floating eye that bars the only way to the goals."""
    if now.reaches(goals, paths.AWKWARD):
        return
    path = paths.route(now.belief, goals) or []
    blocker = next((c for c in map(now.belief.creature_at, path) if c and not c.is_friendly), None)
    if not blocker:
        return
    reason = f"the {blocker.name} bars the only way"
    if grid.distance(now.here, blocker.square) > 2:
        yield from _close_in(now, blocker, reason)
        return
    is_spore = blocker.name == "gas spore"
    yield from _pop(now, blocker) if is_spore else _throw(now, blocker, 0)
    if not guards.against_melee(now.belief, blocker):
        yield fight.intent(blocker.square).because(reason)
    elif now.health < 1:
        yield rest.intent(30).because(f"{reason}, and hitting it hurts")
    elif not is_spore and not now.status.polymorphed and line_of_fire(now.belief, blocker.square):
        for junk in sorted(now.pack, key=lambda item: item.group != "weapon"):
            if junk.group in ("weapon", "gem", "ring", "tool") and not (junk.worn or junk.wielded):
                yield shoot.intent(blocker.square, junk.letter).because(reason)
    yield from _close_in(now, blocker, reason)
    if can_write(now) and not now.belief.on_elbereth:
        yield elbereth.intent().because(f"{reason}, but will flee from Elbereth")
    if not now.threats and now.status.turn % 100 < 80:
        yield rest.intent(10).because(f"{reason}, but may drift off")


def make_room(now: Outlook) -> Decisions:
    """With nothing better to do, a mold may be what hems the hero in."""
    for creature in now.belief.creatures:
        if grid.distance(now.here, creature.square) == 1 and creature.attitude == "hostile":
            is_hemmed_in = not now.reaches(~grid.around(grid.around(1 << now.here)), paths.AWKWARD)
            if creature.symbol == "n" and not is_hemmed_in:
                continue
            if not guards.against_melee(now.belief, creature):
                yield _blow(now, creature).because(f"the {creature.name} may be in the way")
            elif now.hunger >= 2 and is_hemmed_in and not now.status.polymorphed:
                yield (
                    _blow(now, creature).insisting().because("the hero is hemmed in, and starving")
                )
