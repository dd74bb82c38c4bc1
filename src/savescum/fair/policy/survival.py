"""Staying alive."""

from savescum.fair import guards, paths
from savescum.fair.intents import Decision
from savescum.fair.policy import odds
from savescum.fair.policy.cover import leave_by_stairs
from savescum.fair.policy.danger import (
    attackers,
    can_write,
    is_dreaded,
    is_fleeing,
    is_shot_at,
    may_stoop,
    peril,
    shelter_would_hold,
    shooters,
)
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import HEALING
from savescum.fair.skills.casting import cast
from savescum.fair.skills.eating import eat
from savescum.fair.skills.exploring import explore
from savescum.fair.skills.lifting import drop
from savescum.fair.skills.recovery import PASSING_CONDITIONS, elbereth, pray, rest
from savescum.fair.skills.stairs import quit_
from savescum.fair.skills.using import apply, quaff, read, zap
from savescum.fair.skills.walking import move
from savescum.seeing import grid
from savescum.seeing.belief import Spell
from savescum.seeing.identities import chance_of
from savescum.seeing.level import SOKOBAN
from savescum.seeing.screen.symbols import Terrain

_MOST_IDLE_INTENTS = 60
_SCATTERING_TURNS = 20
_MOST_FAILURE = 35
_DEADLY = 0.03
_ESCORT_TURNS = 40
# The mean (potion.c: peffects, zap.c: zapyourself).
_HEALS = {"healing": 15, "extra healing": 27, "full healing": 400}


def give_up(now: Outlook) -> Decisions:
    """Time passes or intents stay idle, so one of these limits ends every game."""
    if (
        now.belief.idle_intents > _MOST_IDLE_INTENTS
        or now.status.turn > now.settings["most_turns"]
        or now.level.turns > now.settings["most_turns_on_a_level"]
    ):
        yield quit_.intent().because("the game is going nowhere")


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


def cure_doom(now: Outlook) -> Decisions:
    if not (doomed := now.status.conditions & guards.DEADLY_CONDITIONS):
        return
    if "Stone" in doomed:
        for lizard in (item for item in now.pack if "lizard corpse" in item.text):
            yield eat.intent(lizard.letter).insisting().because("a lizard cures stoning")
    if doomed & {"FoodPois", "TermIll"}:
        for leaf in now.having("eucalyptus leaf"):
            yield eat.intent(leaf.letter).insisting().because("it cures illness")
        for potion in now.having(*HEALING[:2]):
            yield quaff.intent(potion.letter).because("it cures illness")
    yield pray.intent().insisting().because("death is certain otherwise")


def escape_death(now: Outlook) -> Decisions:
    """By whatever is safest, once that is much safer than to carry on."""
    if now.health >= 0.6 or now.status.polymorphed or (risk := peril(now)) < 0.02:
        return
    ways: list[tuple[float, Decision]] = [(0.03, way) for way in leave_by_stairs(now)]
    if guards.is_critically_hurt(now.status) and now.prayer_odds:
        # Even one who survives a refusal has lost the god for good.
        refusal = (1 - now.prayer_odds) * (1.2 if now.prayer_odds < 0.9 else 1)
        ways.append((refusal + 0.01, pray.intent().insisting().because("death is near")))
    reason = "the hero is badly hurt"
    for potion in now.having(*HEALING):
        drink = quaff.intent(potion.letter).because(reason)
        ways.append((peril(now, _HEALS[potion.name.removeprefix("potion of ")]) + 0.015, drink))
    for spell in castable(now, "extra healing", "healing"):
        odds_of_miscast = spell.failure / 100 * risk
        ways.append(
            (
                peril(now, _HEALS[spell.name]) + odds_of_miscast,
                cast.intent(spell.letter, ".").because(reason),
            )
        )
    ways += [(0.08, way) for way in _vanish(now)]
    if now.health < 0.3:
        ways += [(0.9, way) for way in _gamble(now)]
    yield from (way for chance, way in sorted(ways, key=lambda pair: pair[0]) if chance < risk)


def _vanish(now: Outlook) -> Decisions:
    reason = "it leads out of a lost fight"
    if now.level.branch == SOKOBAN:
        return
    for wand in now.having("wand of teleportation"):
        yield zap.intent(wand.letter, ".").because(reason)
    for scroll in () if "Conf" in now.status.conditions else now.having("scroll of teleportation"):
        yield read.intent(scroll.letter).because(reason)
    # Whoever fell along with the hero would do so again (dog.c: keepdogs).
    for wand in now.having("wand of digging") if now.level.turns > 1 else ():
        yield zap.intent(wand.letter, ">").because(reason)


def _gamble(now: Outlook) -> Decisions:
    reason = "death is near, and nothing safer is left"
    saving = (*HEALING, "scroll of teleportation", "scroll of taming", "wand of teleportation")
    unknown = [item for item in now.pack if not item.kind and item.text not in now.belief.dud_wands]
    for item in sorted(unknown, key=lambda item: -chance_of(now.belief, item, saving)):
        if chance_of(now.belief, item, saving) < 0.06:
            return
        if item.group == "wand":
            yield zap.intent(item.letter, ".").because(reason)
        else:
            yield (quaff if item.group == "potion" else read).intent(item.letter).because(reason)


def take_shelter(now: Outlook) -> Decisions:
    """Behind Elbereth, while a round of blows is more than the hero can afford."""
    settings, near = now.settings, attackers(now)
    if not shelter_would_hold(now):
        return
    is_low = now.health < min(settings["shelter_health"], settings["rested_health"])
    is_hurt = now.health < settings["rested_health"]
    harm = odds.harm_from(now, near)
    risk = harm.kills_writer(now.status.hp, 1)
    if now.belief.on_elbereth:
        risk = (3 * harm.kills_writer(now.status.hp) + risk) / 4
    elif len(near) == 1 and near == now.adjacent:
        risk *= 1 - 1 / odds.rounds_to_kill(now, near[0])
    is_risky = risk > settings["fighting_risk"]
    is_mob = (
        len(near) > 1 and odds.cost_of(now, near) * settings["shelter_rounds"] > 2 * now.status.hp
    )
    dreaded = [
        c
        for c in near
        if c.respects_elbereth
        and c.is_active
        and (
            is_dreaded(now, c) or odds.harm_from(now, [c]).kills_writer(now.status.hp, 1) > _DEADLY
        )
    ]
    dreaded *= now.is_patient and may_stoop(now)
    is_breached = now.belief.last_attacked > now.belief.elbereth_turn
    if "Blind" in now.status.conditions and is_breached and near:
        yield elbereth.intent().because("it may have come out wrong")
    if not now.belief.on_elbereth:
        is_dread = any(c not in now.adjacent or odds.rounds_to_kill(now, c) > 1.5 for c in dreaded)
        if len(near) == 1 and now.since(now.belief.last_shot_at) < 2 and shooters(now) == near:
            return
        if near and (is_low or is_risky or is_dread or (is_mob and len(now.adjacent) > 1)):
            yield elbereth.intent().because("the fight is too dangerous")
        elif now.health < settings["resting_health"] and not near and not is_shot_at(now):
            if now.since(now.belief.elbereth_turn) < 100 and now.level.own_writing >> now.here & 1:
                yield elbereth.intent().because("it has worn away")
        return
    is_cheap = odds.cost_of(now, now.belief.threats(8)) * 2.5 < now.status.hp
    if is_shot_at(now) and now.threats and is_cheap:
        return
    if dreaded and not any(c in now.adjacent and is_fleeing(now, c) for c in dreaded):
        yield (
            rest.intent(1).insisting().because(f"the {dreaded[0].name} must flee before it is hit")
        )
    # Whoever stands next to it is fleeing, and seldom strikes back.
    if now.adjacent and not (is_low or is_risky):
        return
    if is_hurt:
        yield from _heal(now)
        is_watchful = not is_low or is_shot_at(now)
        turns = (
            30
            if not (
                is_watchful
                and now.belief.last_enemies
                and now.since(now.belief.last_enemies_turn) < 20
            )
            else 1
            if now.threats
            else 3
        )
        yield rest.intent(turns).insisting().because("wounds heal safely behind Elbereth")
    elif is_mob and is_risky and now.since(now.belief.elbereth_turn) < _SCATTERING_TURNS:
        yield rest.intent(1).insisting().because("the mob may scatter")


def leave_altar(now: Outlook) -> Decisions:
    """Neither a prayer nor Elbereth is safe on one."""
    is_needy = now.hunger > 1 or now.threats or now.health < now.settings["resting_health"]
    if now.level.terrain[now.here] == Terrain.ALTAR and is_needy:
        if path := paths.route(now.belief, now.level.squares(Terrain.FLOOR), paths.EASY):
            step = move.intent(grid.KEYS[path[0] - now.here]).insisting()
            yield step.because("neither a prayer nor Elbereth is safe on an altar")


def obey_guard(now: Outlook) -> Decisions:
    """He leads out of a vault whoever has no gold, and kills anyone else (vault.c: gd_move)."""
    for guard in (c for c in now.belief.creatures if c.is_escort):
        reason = "the guard leads the way out"
        if now.status.gold:
            yield drop.intent("$").because("the guard wants the gold left behind")
        if path := paths.route(now.belief, grid.around(1 << guard.square)):
            yield move.intent(grid.KEYS[path[0] - now.here]).insisting().because(reason)
        yield move.intent("s").insisting().because(reason)
    if now.since(now.belief.last_escorted) < _ESCORT_TURNS:
        yield explore.intent(1).insisting().because("the guard went this way")
        yield move.intent("s").insisting().because("the guard will be back")


def keep_still(now: Outlook) -> Decisions:
    """In another form, since armor and weapon lie where the hero changed."""
    if now.status.polymorphed and now.belief.lycanthropy and not now.adjacent:
        yield rest.intent(20).because("the change of form will pass")


def cure_lycanthropy(now: Outlook) -> Decisions:
    if not now.belief.lycanthropy:
        return
    for sprig in now.having("sprig of wolfsbane"):
        yield eat.intent(sprig.letter).insisting().because("it cures lycanthropy")
    if now.prayer_odds > 0.87:
        yield pray.intent().insisting().because("it cures lycanthropy")


def _heal(now: Outlook) -> Decisions:
    if now.status.max_hp - now.status.hp >= 8 and not now.hunger:
        for spell in castable(now, "healing"):
            yield cast.intent(spell.letter, ".").because("the hero is hurt")


def recover(now: Outlook) -> Decisions:
    if now.adjacent:
        return
    if now.status.conditions & PASSING_CONDITIONS:
        for horn in now.having("unicorn horn"):
            if horn.blessing != "cursed" and now.status.turn % 16:
                yield apply.intent(horn.letter).because("it cures the condition")
        for cure in now.having("carrot") if "Blind" in now.status.conditions else ():
            yield eat.intent(cure.letter).because("it cures blindness")
        if can_write(now) and not now.belief.on_elbereth:
            yield elbereth.intent().because("it may guard the wait")
        yield rest.intent(8).insisting().because("the condition will pass")
    if now.health < now.settings["resting_health"]:
        yield from _heal(now)
        if not now.belief.on_elbereth and can_write(now):
            yield elbereth.intent().because("it guards a rest")
        yield rest.intent(30).insisting().because("the hero is hurt")
