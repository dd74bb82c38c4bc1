"""Whom to hit, and when."""

from savescum.fair import guards, paths
from savescum.fair.intents import Intent
from savescum.fair.policy.equipment import has_digging_tool, take_up_arms
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.survival import expected_harm
from savescum.fair.skills import using
from savescum.fair.skills.combat import approach, attack, fight, line_of_fire, missiles, shoot
from savescum.fair.skills.recovery import rest
from savescum.seeing import grid
from savescum.seeing.creatures import Creature

_WANDS_FOR_ENEMIES = ("", "striking", "teleportation", "magic missile", "cold", "fire", "lightning")


def _menace(creature: Creature) -> float:
    species = creature.species
    return species.damage * species.speed / (species.level + 2) if species else 0


def _is_best_left_asleep(now: Outlook, creature: Creature) -> bool:
    """Nymphs and leprechauns are made asleep (makemon.c: makemon), and steal once woken."""
    undisturbed = not creature.has_moved and now.status.turn - now.belief.last_attacked > 2
    return creature.symbol in "nl" and undisturbed


def _blow(now: Outlook, creature: Creature) -> Intent:
    return attack.intent(grid.KEYS[creature.square - now.here])


def use_wand(now: Outlook) -> Decisions:
    """On an enemy that a few more rounds would let win. An unknown wand is worth one try."""
    if not now.adjacent or now.status.hp > expected_harm(now) * now.settings["wand_rounds"]:
        return
    wands = [i for i in now.pack if i.group == "wand" and i.text not in now.belief.dud_wands]
    direction = line_of_fire(now.belief, max(now.adjacent, key=_menace).square)
    for wand in sorted(wands, key=lambda item: not item.name):
        if wand.name == "wand of digging":
            yield using.zap.intent(wand.letter, ">").because("a hole leads out of a lost fight")
        elif direction and wand.name.removeprefix("wand of ") in _WANDS_FOR_ENEMIES:
            yield using.zap.intent(wand.letter, direction).because("the fight is being lost")


def fight_back(now: Outlook) -> Decisions:
    if now.belief.engulfed:
        yield attack.intent("h").because("the hero is engulfed")
    enemies = [enemy for enemy in now.adjacent if not _is_best_left_asleep(now, enemy)]
    if now.status.turn - now.belief.last_attacked > 2:
        # It may be a shopkeeper, seen through a hallucination or felt in the dark.
        sighted = not now.status.conditions & {"Blind", "Hallu"}
        enemies = [c for c in enemies if c.attitude == "hostile" or (sighted and c.symbol == "I")]
    if enemies:
        yield from take_up_arms(now)
    for enemy in sorted(enemies, key=_menace, reverse=True):
        if not guards.against_melee(now.belief, enemy):
            yield _blow(now, enemy).because(f"the {enemy.name} is adjacent")


def meet_attack(now: Outlook) -> Decisions:
    """Shoot at what comes, or let it take the last step, so as to strike first."""
    for enemy in now.threats:
        if enemy.attitude != "hostile" or not enemy.species or _is_best_left_asleep(now, enemy):
            continue
        steps = grid.distance(now.here, enemy.square)
        armed = any(item.group == "weapon" for item in missiles(now.belief)[:1])
        if armed and steps > 1 and line_of_fire(now.belief, enemy.square):
            yield shoot.intent(enemy.square).because(f"the {enemy.name} is in line")
        if steps == 2 and enemy.species.speed >= 9 and now.status.turn % 4:
            yield from take_up_arms(now)
            yield rest.intent(1).because(f"let the {enemy.name} come, and strike first")


def return_fire(now: Outlook) -> Decisions:
    if now.status.turn - now.belief.last_hurt < 6:
        for enemy in now.belief.threats(8):
            if enemy.attitude == "hostile" and grid.line_step(now.here, enemy.square):
                yield fight.intent(enemy.square).because(f"the {enemy.name} may be shooting")


def hunt(now: Outlook) -> Decisions:
    """For the experience and the meat."""
    for prey in now.belief.creatures:
        species = prey.species
        if prey.attitude != "hostile" or not species or now.level.shops >> prey.square & 1:
            continue
        if grid.distance(now.here, prey.square) > now.settings["hunting_range"]:
            return
        if species.name == "floating eye" or species.name == "gas spore":
            continue
        harmless = not species.passive and not species.effects & {"theft", "seduction"}
        harmless &= species.difficulty <= now.status.experience + 2
        if harmless and species.symbol not in ";l" and species.speed <= 12:
            steps = now.steps_to(grid.around(1 << prey.square))
            if steps is not None and steps <= now.settings["hunting_range"]:
                yield fight.intent(prey.square).because(f"the {prey.name} is easy prey")


def clear_the_way(now: Outlook, goals: int) -> Decisions:
    """Deal with a mold or a floating eye that bars the only way to the goals."""
    if now.reaches(goals, paths.AWKWARD):
        return
    path = paths.route(now.belief, goals) or []
    blocker = next((c for c in map(now.belief.creature_at, path) if c and not c.is_friendly), None)
    if not blocker or grid.distance(now.here, blocker.square) > 2:
        return
    reason = f"the {blocker.name} bars the only way"
    if missiles(now.belief) and line_of_fire(now.belief, blocker.square):
        yield shoot.intent(blocker.square).because(reason)
    if not guards.against_melee(now.belief, blocker):
        yield fight.intent(blocker.square).because(reason)
    elif now.health < 1:
        yield rest.intent(30).because(f"{reason}, and hitting it hurts")
    elif now.level.turns > now.settings["most_turns_on_a_level"] / 3 and not now.adjacent:
        yield fight.intent(blocker.square).insisting().because(f"{reason}, and will not leave")
    elif not now.threats and now.status.turn % 100 < 80:
        yield rest.intent(10).because(f"{reason}, but may drift off")


def make_room(now: Outlook) -> Decisions:
    """With nothing better to do, a mold may be what hems the hero in."""
    for creature in now.belief.creatures:
        adjacent = grid.distance(now.here, creature.square) == 1
        if (
            adjacent
            and creature.attitude == "hostile"
            and not guards.against_melee(now.belief, creature)
        ):
            yield _blow(now, creature).because(f"the {creature.name} may be in the way")


def rob_a_dwarf(now: Outlook) -> Decisions:
    """Three dwarves in eight carry something to dig with (makemon.c: m_initweap)."""
    if now.belief.merit < 0 or now.health < 0.8 or now.belief.threats(3) or has_digging_tool(now):
        return
    if now.status.experience < now.settings["robbing_experience"]:
        return
    peaceful = [c for c in now.belief.creatures if c.attitude == "peaceful"]
    if any(creature.symbol == "@" for creature in peaceful):
        return  # It may be the watch.
    victims = ("dwarf", "dwarf lord") if now.status.hp >= 45 else ("dwarf",)
    reason = "the dwarf may have a pick-axe"
    for dwarf in (c for c in now.belief.creatures if c.name in victims):
        steps = now.steps_to(grid.around(1 << dwarf.square))
        # Onlookers may take its side (mon.c: setmangry).
        if steps == 0 and len(peaceful) - 1 <= now.settings["most_onlookers"]:
            yield _blow(now, dwarf).insisting().because(reason)
        elif steps and steps <= 50:
            yield approach.intent(dwarf.square).because(reason)
