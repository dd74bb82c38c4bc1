"""What the hero is up against at this moment."""

from savescum.fair.policy import odds
from savescum.fair.policy.outlook import Outlook, asked_often
from savescum.fair.skills.recovery import is_indelible
from savescum.nethack.monsters import NORMAL_SPEED, Species, species_in
from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.deeds import AMULET, BOOK, INVOKED
from savescum.seeing.enemies import with_defiers
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import COLUMNS

SHOOTING_RANGE = 8  # hack.h: BOLT_LIM
_SHOOTING = ("spit", "breath", "gaze")
_POISON_ARCHERS = ("Uruk-hai", "orc-captain")  # makemon.c: m_initweap
_VOLLEY_TURNS, _AMBUSH_TURNS, _HUNTING_TURNS = 10, 7, 80
_ROUNDS_IN_THE_DARK, _PROWLING_TURNS = 7, 10
# One hit with any of these costs more than hit points.
_DREADED = frozenset({
    "theft", "seduction", "blindness", "hallucination", "lycanthropy", "stoning", "paralysis",
    "sleep", "rust", "level drain", "brain eating", "slime", "digestion",
})  # fmt: skip


@asked_often
def attackers(now: Outlook) -> list[Creature]:
    """Those who could strike within a round or so, and one unseen if blows came from nowhere."""
    near = [
        c
        for c in now.belief.threats(3)
        if grid.distance(now.here, c.square) <= 1 + c.speed // NORMAL_SPEED
    ]
    belief = now.belief
    is_ambushed = now.since(belief.last_attacked) < 1 and now.since(belief.last_saw_enemies) > 2
    if not near and (belief.engulfed or is_ambushed):
        return list(with_defiers(belief, [Creature(now.here, "I", 0, None, "hostile")]))
    return near


def prowlers(now: Outlook, turns: int = _PROWLING_TURNS) -> list[Creature]:
    """Those who were near within so many turns, and are out of view. Most will be back."""
    in_view = [c.name for c in now.belief.creatures]
    return [
        Creature(now.here, species.symbol, species.color, species, "hostile", has_moved=True)
        for name, (count, turn) in now.level.at_large.items()
        if now.since(turn) <= turns and (species := species_in(name))
        for _ in range(count - in_view.count(name))
    ]


def is_dreaded(now: Outlook, enemy: Creature) -> bool:
    attacks = enemy.species.active_attacks if enemy.species else ()
    return any(attack.effect in _DREADED - now.resists for attack in attacks)


def is_venomous(now: Outlook, enemy: Creature) -> bool:
    """One sting in 240 kills outright (mhitu.c: hitmu, attrib.c: poisoned)."""
    return bool(enemy.species and "poison" in enemy.species.effects - now.resists)


def would_sink_a_relic(now: Outlook, enemy: Creature) -> bool:
    """What it carries would be lost with it, in water or lava."""
    is_afloat = now.level.terrain[enemy.square] in (Terrain.WATER, Terrain.LAVA)
    may_be_keeper = enemy.is_master or enemy.symbol in "I5"
    is_carried = not now.having(AMULET if INVOKED in now.belief.deeds else BOOK)
    is_his_place = now.plan.name == "wizard1" or INVOKED in now.belief.deeds
    return is_afloat and may_be_keeper and is_carried and is_his_place and now.health > 0.4


def is_the_wizard(now: Outlook, enemy: Creature) -> bool:
    """He turns invisible (mcastu.c: cast_wizard_spell), and then shows as the gravest warning."""
    is_unseen = enemy.symbol == "5" and enemy in now.adjacent
    may_be_he = now.is_hurried and now.plan.name not in ("orcus", "astral")
    is_sighted = not now.status.conditions & {"Blind", "Hallu"}
    return enemy.name == "Wizard of Yendor" or (is_unseen and may_be_he and is_sighted)


def is_harried(now: Outlook) -> bool:
    """By one who strikes and is gone, where Elbereth gives no rest."""
    attacked = now.belief.last_attacked
    is_at_large = attacked > now.belief.last_kill and now.since(attacked) < _AMBUSH_TURNS
    return is_at_large and (now.is_hurried or not now.level.heeds_elbereth)


def is_fleeing(now: Outlook, enemy: Creature) -> bool:
    """It has just come up to Elbereth, and will be gone again without a blow."""
    return any(said.endswith(f"{enemy.name} turns to flee.") for said in now.belief.messages[-6:])


def coming(now: Outlook, within: int) -> list[Creature]:
    """The enemies who are awake, as far as can be told."""
    return [c for c in now.belief.threats(within) if c.is_active]


def is_hunted(now: Outlook) -> bool:
    """A werecreature, an elf or one with deadly missiles is at large on this level."""
    return now.since(now.level.hunted_on) < _HUNTING_TURNS


def is_stalked(now: Outlook) -> bool:
    """An enemy has just gone out of sight."""
    belief = now.belief
    is_recent = now.since(belief.last_saw_enemies) < _AMBUSH_TURNS
    return bool(now.level.enemies) and is_recent and now.is_patient and not coming(now, COLUMNS)


def is_formidable(now: Outlook, enemy: Creature) -> bool:
    """It is not worth the risk of a fair fight."""
    if is_venomous(now, enemy) or enemy.is_were or is_dreaded(now, enemy):
        return True
    return odds.cost_of(now, now.threats) > now.status.hp * now.settings["wary_share"]


def is_cheap_to_clear(now: Outlook, margin: float = 0) -> bool:
    """All who are in view, with `margin` hit points to spare."""
    return odds.cost_of(now, now.belief.threats(SHOOTING_RANGE)) * 2.5 + margin < now.status.hp


def may_stoop(now: Outlook) -> bool:
    """To strike one who flees costs a knight alignment (uhitm.c: check_caitiff)."""
    return now.belief.role != "Knight" or now.belief.merit > 5


@asked_often
def can_write(now: Outlook) -> bool:
    return (
        not now.belief.engulfed
        and not now.status.polymorphed
        and not now.status.conditions & {"Lev", "Stun", "Conf", "Hallu"}
        and now.level.terrain[now.here] not in (Terrain.FOUNTAIN, Terrain.ALTAR, Terrain.GRAVE)
        and not (now.level.pits | now.level.holes) >> now.here & 1
        and now.level.heeds_elbereth
        and not is_indelible(now.belief)
    )


@asked_often
def shelter_would_hold(now: Outlook) -> bool:
    """Or it would keep off those who do most of the harm."""
    belief = now.belief
    if not (belief.is_sheltered or can_write(now)):
        return False
    near = attackers(now)
    if belief.is_sheltered and any(not c.respects_elbereth for c in now.adjacent):
        return False
    if now.health > now.settings["shelter_health"] and any(c.is_master for c in belief.threats()):
        return False  # He would only flee, and heal.
    if "Blind" in now.status.conditions and near:
        is_mobbed = now.health < 0.6 and len(now.adjacent) > 1
        return belief.is_sheltered or is_mobbed or is_outmatched_blind(now)
    is_breached = belief.is_sheltered and belief.last_attacked > belief.elbereth_turn
    if is_breached and now.since(belief.last_attacked) < 1 and len(now.adjacent) == 1:
        return False  # The enemy is blind, or cornered (monmove.c: onscary, dochug).
    heedless = odds.harm_from(now, (c for c in near if not c.respects_elbereth))
    return heedless.mean * (2 if len(near) > 3 else 3) <= odds.harm_from(now, near).mean


def is_outmatched_blind(now: Outlook) -> bool:
    """Judged by the last wound, where the attackers cannot be seen."""
    if "Blind" not in now.status.conditions or is_hunted(now):
        return False
    is_grave = now.belief.last_wound * _ROUNDS_IN_THE_DARK > now.status.hp
    return is_grave and all(c.respects_elbereth for c in attackers(now))


def is_shot_at(now: Outlook) -> bool:
    """Elbereth stops no missile."""
    return now.since(now.belief.last_shot_at) <= _VOLLEY_TURNS


def shoots_poison(now: Outlook, enemy: Creature) -> bool:
    """One such arrow in thirty kills outright (attrib.c: poisoned), and one who flees shoots."""
    return enemy.name in _POISON_ARCHERS and "poison" not in now.resists


def shooters(now: Outlook) -> list[Creature]:
    """Those who may be doing it. Anyone with hands may have found a wand."""
    in_range = now.belief.threats(SHOOTING_RANGE) if is_shot_at(now) else []
    return [c for c in in_range if c.species and not c.stays_put and _may_shoot(c.species)]


def _may_shoot(species: Species) -> bool:
    return "handless" not in species.traits or any(a.method in _SHOOTING for a in species.attacks)


def peril(now: Outlook, healing: int = 0) -> float:
    """The chance of death soon, with weapons and Elbereth, after a round spent on any healing."""
    belief, near, delay = now.belief, attackers(now), int(healing > 0)
    hit_points = min(now.status.max_hp, now.status.hp + healing)
    holds = shelter_would_hold(now)
    if holds and belief.is_sheltered:
        near = [c for c in near if not c.respects_elbereth]
    shot = 0.0
    if is_shot_at(now) and now.since(belief.last_hurt) <= _VOLLEY_TURNS:
        wound = belief.last_wound
        shot = 0.3 * odds.Harm(wound, wound**2 / 4).kills(hit_points, 1.5)
    if not near:
        return shot
    harm = odds.harm_from(now, near)
    if holds and not belief.is_sheltered:
        return max(shot, odds.risk_of_writing(now, harm, delay, healing))
    # The last blow of a fight is the hero's.
    rounds = odds.cost_of(now, near) / harm.mean - 0.7
    return max(shot, harm.kills(hit_points, min(3, rounds) + delay))
