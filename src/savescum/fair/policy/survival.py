"""Staying alive."""

from savescum.fair import guards, paths
from savescum.fair.policy import odds
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import HEALING
from savescum.fair.skills.casting import cast
from savescum.fair.skills.eating import eat
from savescum.fair.skills.recovery import PASSING_CONDITIONS, elbereth, pray, rest
from savescum.fair.skills.stairs import ascend, quit_
from savescum.fair.skills.using import apply, quaff, read, zap
from savescum.fair.skills.walking import move
from savescum.seeing import grid
from savescum.seeing.belief import Spell
from savescum.seeing.creatures import Creature
from savescum.seeing.identities import chance_of
from savescum.seeing.screen.symbols import Terrain

_MOST_IDLE_INTENTS = 60
_SCATTERING_TURNS = 20
_MOST_FAILURE = 35
_SHOOTING = ("spit", "breath", "gaze")
_VOLLEY_TURNS = 12
_STAIRS_WITHIN = 40


def give_up(now: Outlook) -> Decisions:
    """Time passes or intents stay idle, so one of these limits ends every game."""
    if (
        now.belief.idle_intents > _MOST_IDLE_INTENTS
        or now.status.turn > now.settings["most_turns"]
        or now.level.turns > now.settings["most_turns_on_a_level"]
    ):
        yield quit_.intent().because("the game is going nowhere")


def is_under_attack(now: Outlook) -> bool:
    return bool(now.threats) or now.belief.engulfed or now.since(now.belief.last_attacked) < 3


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


def attackers(now: Outlook) -> list[Creature]:
    """Those who could strike within a round or so, and one unseen if blows came from nowhere."""
    near = [
        c
        for c in now.belief.threats(3)
        if grid.distance(now.here, c.square) <= 1 + (c.species.speed if c.species else 12) // 12
    ]
    if not near and (now.belief.engulfed or now.since(now.belief.last_attacked) < 2):
        return [Creature(now.here, "I", 0, None, "hostile")]
    return near


def can_write(now: Outlook) -> bool:
    return (
        not now.belief.engulfed
        and not now.status.polymorphed
        and not now.status.conditions & {"Lev", "Stun", "Conf", "Hallu", "Blind"}
        and now.level.terrain[now.here] not in (Terrain.FOUNTAIN, Terrain.ALTAR, Terrain.GRAVE)
        and now.level.heeds_elbereth
    )


def shelter_would_hold(now: Outlook) -> bool:
    """Or it would keep off those who do most of the harm."""
    if not (now.belief.is_sheltered or can_write(now)):
        return False
    if now.belief.is_sheltered and now.belief.last_attacked > now.belief.elbereth_turn:
        if not now.since(now.belief.last_attacked) > 1:
            return False  # Someone is blind, or cornered (monmove.c: onscary, dochug).
    near = attackers(now)
    heedless = [c for c in near if not c.respects_elbereth]
    return odds.harm_from(now, heedless).mean * 4 <= odds.harm_from(now, near).mean


def is_shot_at(now: Outlook) -> bool:
    """Elbereth stops no missile."""
    return now.since(now.belief.last_shot_at) <= _VOLLEY_TURNS


def shooters(now: Outlook) -> list[Creature]:
    """Those who may be doing it. Anyone with hands may have found a wand."""
    return [
        c
        for c in (now.belief.threats(8) if is_shot_at(now) else ())
        if c.species
        and ("handless" not in c.species.traits or any(a.method in _SHOOTING for a in c.species.attacks))
    ]


def peril(now: Outlook) -> float:
    """The chance of death soon, with nothing but weapons and Elbereth."""
    near, hit_points = attackers(now), now.status.hp
    if now.belief.is_sheltered and now.since(max(now.belief.last_hurt, 0)) > 1:
        near = [c for c in near if not c.respects_elbereth]
    shot = 0.0
    if now.since(now.belief.last_shot_at) <= 3 and now.since(now.belief.last_hurt) <= 3:
        shot = 0.3 * odds.Harm(now.belief.last_wound, now.belief.last_wound**2 / 6).kills(hit_points, 1)
    if not near:
        return shot
    harm = odds.harm_from(now, near)
    if shelter_would_hold(now) and not now.belief.is_sheltered:
        return max(shot, harm.kills_writer(hit_points))
    return harm.kills(hit_points, min(2, odds.rounds_to_kill(now, near[0])))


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
    if now.health >= 0.6 or now.status.polymorphed or not (risk := peril(now)):
        return
    may_pray = guards.is_critically_hurt(now.status)
    prayer = pray.intent().insisting().because("death is near")
    if risk > 0.02:
        if may_pray and 1 - now.prayer_odds < min(risk, 0.06):
            yield prayer
        yield from leave_by_stairs(now)
        for potion in now.having(*HEALING):
            yield quaff.intent(potion.letter).because("the hero is badly hurt")
        if may_pray and 1 - now.prayer_odds < risk:
            yield prayer
    if risk > 0.1:
        yield from _vanish(now)
        for spell in castable(now, "extra healing", "healing"):
            yield cast.intent(spell.letter, ".").because("the hero is badly hurt")
    if risk > 0.5 and now.health < 0.3:
        if may_pray and now.prayer_odds > 0.3:
            yield prayer
        yield from _gamble(now)


def leave_by_stairs(now: Outlook) -> Decisions:
    if now.level.terrain[now.here] == Terrain.STAIRS_UP and now.status.depth != 1:
        yield ascend.intent().insisting().because("the hero is hurt, and on the stairs")


def _vanish(now: Outlook) -> Decisions:
    reason = "it leads out of a lost fight"
    for wand in now.having("wand of teleportation"):
        yield zap.intent(wand.letter, ".").because(reason)
    for scroll in now.having("scroll of teleportation"):
        yield read.intent(scroll.letter).because(reason)
    for wand in now.having("wand of digging"):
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
    is_risky = odds.harm_from(now, near).kills_writer(now.status.hp, 1) > settings["fighting_risk"]
    is_mob = len(near) > 1 and odds.cost_of(now, near) * settings["shelter_rounds"] > 2 * now.status.hp
    if not now.belief.on_elbereth:
        if near and (is_low or (is_risky and is_hurt) or (is_mob and len(now.adjacent) > 1)):
            if now.adjacent or not is_shot_at(now):
                yield elbereth.intent().because("the fight is too dangerous")
        return
    if is_shot_at(now) and now.since(now.belief.last_hurt) <= _VOLLEY_TURNS and len(now.adjacent) < 2:
        return
    # Whoever stands next to it is fleeing, and seldom strikes back.
    if now.adjacent and not (is_low or is_risky):
        return
    if is_hurt:
        yield from _heal(now)
        turns = 1 if now.threats and not is_low else 30
        yield rest.intent(turns).insisting().because("wounds heal safely behind Elbereth")
    elif is_mob and is_risky and now.since(now.belief.elbereth_turn) < _SCATTERING_TURNS:
        yield rest.intent(1).insisting().because("the mob may scatter")


def retreat(now: Outlook) -> Decisions:
    """From what Elbereth does not stop. No one as slow as the hero can strike while it runs."""
    is_hunted = attackers(now) and not shelter_would_hold(now)
    if not (is_hunted or is_shot_at(now)) or now.health >= now.settings["resting_health"]:
        return
    if now.belief.engulfed or now.status.conditions & {"Conf", "Stun"} or now.status.burden:
        return
    enemies = now.belief.threats(8)
    if any(not c.species or c.species.speed > 12 for c in attackers(now)):
        return
    if enemies and odds.cost_of(now, enemies) * 2 < now.status.hp and now.belief.last_wound * 3 < now.status.hp:
        return
    if len(now.adjacent) > 1 and shelter_would_hold(now):
        return
    yield from leave_by_stairs(now)
    reach = grid.around(grid.set_of(enemy.square for enemy in enemies))
    free = next(paths.passable(now.belief)) & ~(reach | now.level.squares(Terrain.CLOSED_DOOR))
    stairs = now.level.squares(Terrain.STAIRS_UP) if now.status.depth != 1 else 0
    corners = paths.corners(now.belief)
    path = grid.shortest_path(now.here, stairs, free, *corners)
    if not path or len(path) > _STAIRS_WITHIN:
        *_, farthest = grid.rings(now.here, free, *corners)
        path = grid.shortest_path(now.here, farthest, free, *corners)
        if not path or len(path) < 4:
            return
    steps = zip([now.here, *path], path[: 1 if enemies else 6], strict=False)
    moves = "".join(grid.KEYS[after - before] for before, after in steps)
    yield move.intent(moves).insisting().because("Elbereth is no shelter from this")


def cure_lycanthropy(now: Outlook) -> Decisions:
    if not now.belief.lycanthropy:
        return
    for sprig in now.having("sprig of wolfsbane"):
        yield eat.intent(sprig.letter).insisting().because("it cures lycanthropy")
    if now.prayer_odds > 0.92:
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
        yield rest.intent(8).insisting().because("the condition will pass")
    if now.health < now.settings["resting_health"]:
        yield from _heal(now)
        if not now.belief.on_elbereth and can_write(now):
            yield elbereth.intent().because("it guards a rest")
        yield rest.intent(30).insisting().because("the hero is hurt")
