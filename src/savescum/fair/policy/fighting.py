"""Whom to hit, with what, and when."""

from savescum.fair import guards
from savescum.fair.intents import Intent
from savescum.fair.policy import odds
from savescum.fair.policy.danger import (
    SHOOTING_RANGE,
    can_write,
    coming,
    is_dreaded,
    is_formidable,
    is_shot_at,
    may_stoop,
    shooters,
    shoots_poison,
    would_sink_a_relic,
)
from savescum.fair.policy.equipment import take_up_arms
from savescum.fair.policy.magic import bolt
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.steps import close_in, free_neighbours, step_along, wait
from savescum.fair.skills.combat import RANGE, attack, line_of_fire, shoot
from savescum.fair.skills.recovery import elbereth
from savescum.nethack.monsters import NORMAL_SPEED
from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.identities import is_tested

_STAGGERING = {"Conf", "Stun"}
# A missile must beat a blow by this much, since it has to be fetched.
_FETCHING = 1.25
_SLOW = NORMAL_SPEED // 2
_SPARE_HIT_POINTS, _TOO_CLOSE = 25, 4
_FIT_FOR_LEPRECHAUNS = 8
# From this experience level, a brown mold teaches too little for the wounds that it gives.
_TOO_GREAT_FOR_MOLDS = 5
_STEALTHY = ("Valkyrie", "Rogue", "Archeologist")  # attrib.c: role_abil


def blow_at(now: Outlook, creature: Creature) -> Intent:
    return attack.intent(grid.KEYS[creature.square - now.here])


def throw_at(now: Outlook, enemy: Creature, least: float) -> Decisions:
    """With the best missile, if that does more damage than `least`."""
    packing, is_in_shop = now.packing, now.level.shops >> enemy.square & 1
    if is_in_shop or now.status.polymorphed or now.status.conditions & _STAGGERING:
        return
    if not line_of_fire(now.belief, enemy.square) or guards.against_blast(now.belief, enemy):
        return
    for missile in packing.missiles[:1]:
        if packing.shot(missile) > least and not missile.wielded:
            if packing.launcher and missile.kind and missile.kind.skill == "bow":
                yield from take_up_arms(now)
            yield shoot.intent(enemy.square, missile.letter).because(f"the {enemy.name} is in line")


def fight_back(now: Outlook) -> Decisions:
    if now.belief.engulfed:
        yield attack.intent("h").because("the hero is engulfed")
    is_attacked = now.since(now.belief.last_attacked) <= 2 - ("Blind" in now.status.conditions)
    if not (enemies := [c for c in now.adjacent if is_attacked or _is_plainly_an_enemy(now, c)]):
        return
    yield from take_up_arms(now)
    held = next((item for item in now.pack if item.wielded), None)
    for enemy in sorted(enemies, key=lambda c: _rank(now, c)):
        if would_sink_a_relic(now, enemy) or _is_beyond_harm(now, enemy):
            continue
        yield from bolt(now, enemy)
        objection = guards.against_melee(now.belief, enemy)
        if enemy.species:
            yield from throw_at(now, enemy, 0 if objection else _FETCHING * now.packing.blow(held))
        if not objection:
            yield blow_at(now, enemy).because(f"the {enemy.name} is adjacent")
    has_an_eye = any(c.name == "floating eye" for c in now.belief.creatures[:8])
    is_cornered = is_attacked and not (now.is_watched or (has_an_eye and now.health > 0.4))
    if is_cornered and now.status.conditions & _STAGGERING:
        yield blow_at(now, enemies[0]).insisting().because("a stray blow is the lesser risk")


def _is_beyond_harm(now: Outlook, enemy: Creature) -> bool:
    """Only silver or a blessing hurts a shade (weapon.c: dmgval), but it can be left behind."""
    return enemy.name == "shade" and is_tested(
        now.belief, "harm", guards.weapon_in_hand(now.belief)
    )


def _rank(now: Outlook, enemy: Creature) -> tuple[bool, bool, bool, float]:
    """Once those who heed no Elbereth are dead, it keeps off the rest."""
    can_wait = enemy.respects_elbereth and now.level.heeds_elbereth
    is_holding = now.is_held and enemy.name == now.belief.holder
    return not is_holding, can_wait, not is_dreaded(now, enemy), -odds.urgency(now, enemy)


def _is_plainly_an_enemy(now: Outlook, creature: Creature) -> bool:
    """Not a thief asleep, nor what may be a shopkeeper, seen in a trance or felt in the dark."""
    if creature.symbol == "n" and not creature.has_moved:
        return False
    is_sighted = not now.status.conditions & {"Blind", "Hallu"}
    return creature.attitude == "hostile" or (is_sighted and creature.symbol == "I")


def meet_attack(now: Outlook) -> Decisions:
    """Shoot at what comes, or let it take the last step, so as to strike first."""
    for enemy in (c for c in coming(now, RANGE) if c not in now.adjacent):
        if _is_beyond_harm(now, enemy):
            continue
        is_wary = is_formidable(now, enemy)
        reach = 2 + (enemy.speed > NORMAL_SPEED) + is_wary
        is_near = grid.distance(now.here, enemy.square) <= reach
        is_awaited = is_near and now.is_patient and not is_shot_at(now)
        yield from bolt(now, enemy)
        would_flee = (
            enemy.respects_elbereth
            and not (enemy.is_master or shoots_poison(now, enemy))
            and may_stoop(now)
            and can_write(now)
        )
        if is_awaited and is_wary and would_flee and not now.belief.on_elbereth:
            yield elbereth.intent().because(f"the {enemy.name} will flee, and can be hit then")
        # A throw spoils Elbereth.
        is_needed = now.belief.on_elbereth and now.health < now.settings["resting_health"]
        is_needed = is_needed or (enemy.symbol == "n" and is_near and would_flee)
        if (is_wary or odds.cost_of(now, [enemy]) * 15 > now.status.hp) and not is_needed:
            yield from throw_at(now, enemy, 1)
        # One that keeps its distance is not waited for every turn.
        is_closing = enemy.has_moved and enemy.speed >= _SLOW and (is_wary or now.status.turn % 5)
        if is_awaited and is_closing:
            yield from take_up_arms(now)
            yield wait(f"let the {enemy.name} come, and strike first")


def return_fire(now: Outlook) -> Decisions:
    """A lone archer is charged. A pack is left to come."""
    if not (archers := shooters(now)) or now.health < 0.35:
        return
    if odds.cost_of(now, now.belief.threats(SHOOTING_RANGE)) * 2 > now.status.hp:
        return
    is_pack = len(coming(now, SHOOTING_RANGE)) != 1 and now.is_patient
    for enemy in archers:
        steps = now.steps_to(grid.around(1 << enemy.square))
        is_awaited = is_pack or (shoots_poison(now, enemy) and now.is_patient)
        if enemy.attitude == "hostile" and steps and steps <= (1 if is_awaited else SHOOTING_RANGE):
            yield from close_in(now, enemy, f"the {enemy.name} may be shooting")


def hold_ground(now: Outlook) -> Decisions:
    """No errand is run with an enemy on its way."""
    if not now.is_patient:
        return
    if is_shot_at(now):
        yield from _dodge(now) if now.level.heeds_elbereth and not now.is_hurried else ()
        return
    for enemy in (c for c in coming(now, RANGE) if not _is_beyond_harm(now, c)):
        if is_formidable(now, enemy) and now.steps_to(grid.around(1 << enemy.square)) is not None:
            yield wait(f"the {enemy.name} is on its way")


def _dodge(now: Outlook) -> Decisions:
    """Out of the lines of fire, where archers have to come closer."""
    archers = [c for c in shooters(now) if c.is_active and is_formidable(now, c)]
    if not archers or now.adjacent or guards.against_staggering(now.belief):
        return

    def is_in_line(square: int) -> bool:
        return any(grid.line_step(c.square, square) for c in archers)

    if not is_in_line(now.here):
        yield wait(f"the {archers[0].name} must come closer to shoot")
    crowded = grid.around(grid.set_of(c.square for c in now.belief.creatures))
    for square in grid.members(free_neighbours(now.belief) & ~crowded):
        if not is_in_line(square):
            yield from step_along(now, [square], "it is out of the line of fire")


def hunt(now: Outlook) -> Decisions:
    """For the experience and the meat."""
    if now.status.conditions & {*_STAGGERING, "Blind"} or now.is_hurried:
        return
    reach = now.settings["hunting_range"]
    rivals = [c for c in coming(now, _TOO_CLOSE) if is_formidable(now, c)]
    for prey in now.belief.creatures:
        if grid.distance(now.here, prey.square) > reach:
            return
        shunned = ";n" if now.status.experience >= _FIT_FOR_LEPRECHAUNS else ";nl"
        is_off_limits = prey.symbol in shunned or now.level.shops >> prey.square & 1
        if (
            prey.attitude != "hostile"
            or not prey.species
            or is_off_limits
            or (rivals and prey not in rivals)
            or _is_beyond_harm(now, prey)
        ):
            continue
        steps = now.steps_to(grid.around(1 << prey.square))
        if steps is not None and steps <= reach:
            yield from _stalk(now, prey) if prey.is_threat else _pick_off(now, prey, steps)


def _stalk(now: Outlook, prey: Creature) -> Decisions:
    is_asleep = now.belief.apart >> prey.square & 1
    if is_dreaded(now, prey):
        # A nymph who is let alone sleeps on (monmove.c: disturb).
        yield from () if prey.is_active or prey.symbol == "n" else throw_at(now, prey, 1)
        return
    would_come = prey.speed >= _SLOW and now.is_patient and is_formidable(now, prey)
    foes = [prey]
    if is_asleep and now.belief.role not in _STEALTHY:
        foes = [c for c in now.belief.creatures if c.is_threat and c.symbol != "l"]
    is_easy = odds.cost_of(now, foes) * 2.5 < now.status.hp
    if is_easy and (is_asleep or (prey.speed <= NORMAL_SPEED and not would_come)):
        yield from close_in(now, prey, f"the {prey.name} is easy prey")


def _pick_off(now: Outlook, prey: Creature, steps: int) -> Decisions:
    """One that harms only those who come close."""
    passive = prey.species and prey.species.passive
    if prey.name == "gas spore":
        yield from throw_at(now, prey, 0) if steps else ()
        return
    # A floating eye's corpse gives telepathy, and a live one comes to block a corridor.
    yield from throw_at(now, prey, 0 if prey.name == "floating eye" else 1)
    is_fit = now.health > 0.9 and now.status.hp > _SPARE_HIT_POINTS
    if passive == "cold" and passive not in now.resists:
        is_fit &= now.status.experience < _TOO_GREAT_FOR_MOLDS
    if (
        is_fit
        and passive not in ("acid", "paralysis")
        and not guards.against_melee(now.belief, prey)
    ):
        reason = f"the {prey.name} is easy prey"
        yield from close_in(now, prey, reason) if steps else [blow_at(now, prey).because(reason)]
