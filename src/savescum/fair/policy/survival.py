"""Emergencies."""

from collections.abc import Iterator

from savescum.fair import guards, paths
from savescum.fair.intents import Decision
from savescum.fair.policy import odds, relics
from savescum.fair.policy.danger import (
    attackers,
    is_cheap_to_clear,
    is_hunted,
    is_shot_at,
    peril,
    shelter_would_hold,
)
from savescum.fair.policy.fighting import blow_at
from savescum.fair.policy.flight import give_ground, leave_by_stairs
from savescum.fair.policy.magic import castable, use_wand
from savescum.fair.policy.outlook import FAIR_PRAYER_ODDS, Decisions, Outlook
from savescum.fair.policy.packing import HEALING, is_holy, is_stuck, weight_of
from savescum.fair.policy.steps import free_neighbours, step_along
from savescum.fair.skills.casting import cast
from savescum.fair.skills.eating import eat
from savescum.fair.skills.exploring import explore
from savescum.fair.skills.gear import remove
from savescum.fair.skills.lifting import drop
from savescum.fair.skills.recovery import carve, pray, rest
from savescum.fair.skills.stairs import digging_spots, quit_
from savescum.fair.skills.using import apply, quaff, read, zap
from savescum.fair.skills.walking import move
from savescum.seeing import grid, vanishing
from savescum.seeing.identities import chance_of, is_tested
from savescum.seeing.level import GEHENNOM, MAIN_DUNGEON, MINES, SOKOBAN
from savescum.seeing.screen.symbols import Terrain

_MOST_IDLE_INTENTS = 60
_HOLY_BURN, _TURNS_BETWEEN_ZAPS = 12, 3
_ESCORT_TURNS = 40
# Of the turns allowed on a level, the share for one where the hero has no reason to wait.
_HASTE = 0.2
_OPEN_BRANCHES = (MAIN_DUNGEON, MINES, GEHENNOM)
_LONGEST_CHASE = 600
# The mean (potion.c: peffects, zap.c: zapyourself).
_HEALS = {"healing": 15, "extra healing": 27, "full healing": 400}
# What each way out is worth, as a chance of death: by its own risk, or by what it uses up.
_PRAYER, _POTION, _STAIRS, _VANISHING, _GAMBLE = 0.01, 0.015, 0.02, 0.06, 0.96
_A_STEP_BACK, _RISK_OF_A_HUNT = 0.012, 0.04
_SAVING = (*HEALING, "scroll of teleportation", "scroll of taming", "wand of teleportation")
_LAST_RESORT, _LEAST_HOPE = 0.6, 0.06
_CRUSHING = ("Overtaxed", "Overloaded")  # hack.c: check_capacity
_ENGRAVERS = ("wand of digging", "wand of fire")  # Lightning would blind the writer.


def give_up(now: Outlook) -> Decisions:
    """Time passes or intents stay idle, so one of these limits ends every game."""
    is_early = now.level.branch in (MAIN_DUNGEON, MINES, SOKOBAN) and not now.plan.name
    if (
        now.belief.idle_intents > _MOST_IDLE_INTENTS
        or now.status.turn > now.settings["most_turns"]
        or now.level.turns > now.settings["most_turns_on_a_level"] * (1 if is_early else _HASTE)
        or (relics.stolen(now) and now.since(now.belief.last_robbed) > _LONGEST_CHASE)
    ):
        yield quit_.intent().because("the game is going nowhere")


def cure_doom(now: Outlook) -> Decisions:
    if not (doomed := now.status.conditions & guards.DEADLY_CONDITIONS):
        return
    if "Stone" in doomed:
        for lizard in (item for item in now.pack if "lizard corpse" in item.text):
            yield eat.intent(lizard.letter).insisting().because("a lizard cures stoning")
    for amulet in (it for it in now.pack if it.worn and it.group == "amulet" and not is_stuck(it)):
        if "Strngl" in doomed:
            yield remove.intent(amulet.letter).insisting().because("it strangles")
    for wand in now.having("wand of fire") if "Slime" in doomed else ():
        yield zap.intent(wand.letter, ".").insisting().because("fire burns the slime away")
    # Juiblex sickens whom he engulfs, and a zap leaves him one hit point (dig.c: zap_dig).
    may_be_juiblex = now.belief.engulfed and doomed == {"TermIll"} and now.level.branch == GEHENNOM
    is_untried = now.since(now.belief.last_zap) > _TURNS_BETWEEN_ZAPS
    for wand in now.having("wand of digging") if may_be_juiblex and is_untried else ():
        yield zap.intent(wand.letter, "h").insisting().because("it cuts a way out")
    is_worse = any("worse" in message for message in now.belief.messages)
    for rider in () if is_worse or doomed != {"TermIll"} else now.adjacent:
        # A first illness leaves 20 turns or more (mhitu.c: diseasemu).
        if rider.name == "Pestilence":
            yield blow_at(now, rider).because("he would only bring the illness back")
    if doomed & {"FoodPois", "TermIll"}:
        for horn in now.horns:
            yield apply.intent(horn.letter).because("it cures illness")
        for leaf in now.having("eucalyptus leaf"):
            yield eat.intent(leaf.letter).insisting().because("it cures illness")
        for potion in now.having(*HEALING[:2]):
            yield quaff.intent(potion.letter).because("it cures illness")
    if now.level.branch != GEHENNOM:
        yield pray.intent().insisting().because("death is certain otherwise")


def escape_death(now: Outlook) -> Decisions:
    """By whatever is safest, if that is safer than to carry on."""
    if now.health >= 0.6 or now.status.polymorphed:
        return
    is_prey = now.health < 0.3 and is_hunted(now)
    if (risk := max(peril(now), _RISK_OF_A_HUNT * is_prey)) >= 0.02:
        ways = sorted(_ways_out(now, risk), key=lambda way: way[0])
        yield from (decision for chance, decision in ways if chance < risk)


def _ways_out(now: Outlook, risk: float) -> Iterator[tuple[float, Decision]]:
    yield from ((_STAIRS, way) for way in leave_by_stairs(now))
    yield from ((_A_STEP_BACK, way) for way in give_ground(now))
    if guards.is_critically_hurt(now.status) and now.prayer_odds:
        # Even one who survives a refusal has lost the god for good.
        refusal = (1 - now.prayer_odds) * (1.2 if now.prayer_odds < 0.9 else 1)
        yield refusal + _PRAYER, pray.intent().insisting().because("death is near")
    reason = "the hero is badly hurt"
    for potion in now.having(*HEALING):
        after = peril(now, _HEALS[potion.name.removeprefix("potion of ")])
        yield min(after + _POTION, _LAST_RESORT), quaff.intent(potion.letter).because(reason)
    for spell in castable(now, "extra healing", "healing"):
        after = peril(now, _HEALS[spell.name]) + spell.failure / 100 * risk
        yield after, cast.intent(spell.letter, ".").because(reason)
    yield from ((_VANISHING, way) for way in _vanish(now))
    yield from ((_POTION + risk / 2, way) for way in use_wand(now))
    is_exposed = attackers(now) and not (now.belief.on_elbereth or is_shot_at(now))
    if is_exposed and shelter_would_hold(now):
        heedless = [c for c in attackers(now) if not c.respects_elbereth]
        after = odds.harm_from(now, heedless).kills(now.status.hp, 2)
        for wand in () if "Blind" in now.status.conditions else now.having(*_ENGRAVERS):
            yield after + _POTION, carve.intent(wand.letter).because("a wand makes no mistake")
    if now.health < 0.3:
        yield from ((_GAMBLE, way) for way in _gamble(now))


def _vanish(now: Outlook) -> Decisions:
    reason = "it leads out of a lost fight"
    # Nearly all fixed levels bar teleports, and many have a hard floor.
    if now.level.branch not in _OPEN_BRANCHES or now.plan.name:
        return
    if not is_tested(now.belief, "teleport", now.level.key):
        alike = [wand for wand in now.unknown_wands if vanishing.is_harmless(now.belief, wand)]
        for wand in now.having("wand of teleportation") + alike:
            yield zap.intent(wand.letter, ".").because(reason)
        if "Conf" not in now.status.conditions:
            for scroll in now.having("scroll of teleportation"):
                yield read.intent(scroll.letter).because(reason)
    harm = odds.harm_from(now, attackers(now)).mean * now.settings["digging_rounds"]
    # Whoever fell along with the hero would do so again (dog.c: keepdogs).
    may_fall = now.level.turns > 1 and digging_spots(now.belief) >> now.here & 1
    if may_fall and not now.is_hurried and harm > now.status.hp:
        for wand in now.having("wand of digging"):
            yield zap.intent(wand.letter, ">").because(reason)


def _gamble(now: Outlook) -> Decisions:
    reason = "death is near, and nothing safer is left"
    unknown = [item for item in now.pack if not item.kind and item.text not in now.belief.dud_wands]
    for item in sorted(unknown, key=lambda item: -chance_of(now.belief, item, _SAVING)):
        if chance_of(now.belief, item, _SAVING) < _LEAST_HOPE:
            return
        if item.group == "wand":
            is_new = not is_tested(now.belief, "zap", item.appearance)
            yield from [zap.intent(item.letter, ".").because(reason)] * is_new
        elif item.group == "potion" or "Conf" not in now.status.conditions:
            yield (quaff if item.group == "potion" else read).intent(item.letter).because(reason)


def leave_altar(now: Outlook) -> Decisions:
    is_needy = now.hunger > 1 or now.threats or now.health < now.settings["resting_health"]
    if is_needy and now.level.terrain[now.here] == Terrain.ALTAR and not is_shot_at(now):
        path = paths.route(now.belief, now.level.squares(Terrain.FLOOR), paths.EASY)
        yield from step_along(now, path, "neither a prayer nor Elbereth is safe on an altar")


def leave_fountain(now: Outlook) -> Decisions:
    """A dip may bring a demon or a nest of snakes (fountain.c: dipfountain)."""
    if now.level.terrain[now.here] != Terrain.FOUNTAIN or not now.level.heeds_elbereth:
        return
    near = [] if now.is_held or now.status.polymorphed or now.belief.floats else attackers(now)
    if near and all(c.respects_elbereth for c in near) and not is_cheap_to_clear(now):
        enemies = grid.set_of(c.square for c in near)
        free = free_neighbours(now.belief) & now.level.squares(Terrain.FLOOR)
        for square in sorted(
            grid.members(free), key=lambda at: (grid.around(1 << at) & enemies).bit_count()
        ):
            yield from step_along(now, [square], "nothing can be written on a fountain")


def obey_guard(now: Outlook) -> Decisions:
    """He leads out of a vault whoever has no gold, and kills anyone else (vault.c: gd_move)."""
    guard = next((c for c in now.belief.creatures if c.is_escort), None)
    if not guard and now.since(now.belief.last_escorted) >= _ESCORT_TURNS:
        return
    reason = "the guard leads the way out"
    if now.adjacent:
        return
    if not guard:
        yield explore.intent(1).insisting().because(reason)
        # He waits where his corridor meets the dungeon's, until the hero has left it.
        known = now.level.squares(Terrain.STAIRS_UP, Terrain.STAIRS_DOWN)
        yield from step_along(now, paths.route(now.belief, known), reason)
    elif now.status.gold:
        yield drop.intent("$").because("the guard wants the gold left behind")
    else:
        yield from step_along(now, paths.route(now.belief, grid.around(1 << guard.square)), reason)
    yield move.intent("s").insisting().because(reason)


def cure_lycanthropy(now: Outlook) -> Decisions:
    if not now.belief.lycanthropy:
        return
    for sprig in now.having("sprig of wolfsbane"):
        yield eat.intent(sprig.letter).insisting().because("it cures lycanthropy")
    # It burns the chaotic (potion.c: peffects).
    for water in filter(is_holy, now.pack) if now.status.hp > _HOLY_BURN else ():
        yield quaff.intent(water.letter).because("it cures lycanthropy")
    if now.prayer_odds >= FAIR_PRAYER_ODDS:
        yield pray.intent().insisting().because("it cures lycanthropy")


def keep_still(now: Outlook) -> Decisions:
    """As a beast, since armor and weapon lie where the hero changed."""
    if not (now.status.polymorphed and now.belief.lycanthropy) or now.is_hurried:
        return
    yield from cure_lycanthropy(now)
    if now.status.burden in _CRUSHING and not now.level.shops >> now.here & 1:
        loose = [item for item in now.pack if not (item.worn or is_stuck(item))]
        loose = [item for item in loose if not now.packing.is_vital(item)]
        if now.status.gold:
            yield drop.intent("$").because("a beast can do nothing under this load")
        for item in sorted(loose, key=lambda item: (item.group == "food", -weight_of(item))):
            yield drop.intent(item.letter).because("a beast can do nothing under this load")
    for enemy in now.adjacent:
        if not guards.against_melee(now.belief, enemy):
            yield blow_at(now, enemy).because(f"the {enemy.name} is adjacent")
    yield rest.intent(20).because("the change of form will pass")
