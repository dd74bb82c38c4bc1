"""When and what to eat."""

from savescum.fair import guards, paths
from savescum.fair.intents import Decision
from savescum.fair.policy import odds, worship
from savescum.fair.policy.danger import is_dreaded, is_shot_at, is_stalked, prowlers
from savescum.fair.policy.outlook import FAIR_PRAYER_ODDS, Decisions, Outlook
from savescum.fair.policy.steps import get_on_elbereth, step_along, wait
from savescum.fair.skills.eating import eat
from savescum.fair.skills.recovery import pray
from savescum.fair.skills.walking import travel
from savescum.nethack.heroes import prayer_odds
from savescum.nethack.monsters import Species, species_in
from savescum.seeing import grid
from savescum.seeing.level import ENDGAME, GEHENNOM, TOWER

_WORTH_A_BITE = 40
_DIGESTING_TURNS = 600  # A giant may leave the hero 500 past the point of choking.
_LONGEST_FAINTING, _LONGEST_DELAY = 300, 600
_TURNS_OF_WEAKNESS = 40  # of the 50 before the first faint (eat.c: newuhs)
_POISON_DAMAGE = 25
_RESISTANCES = frozenset(("fire", "cold", "sleep", "shock", "poison", "disintegration"))
_ROUNDS_TO_SPARE, _STEPS_TO_A_WRAITH = 8, 4
_FOOD_FOR_GEHENNOM, _FOOD_FOR_THE_PLANES = 5000, 3000


def _reserve(now: Outlook) -> float:
    return _FOOD_FOR_GEHENNOM if now.belief.wishes else now.settings["food_reserve"]


def eat_when_hungry(now: Outlook) -> Decisions:
    """Food that keeps is saved for when a prayer would come too soon, unless there is plenty."""
    if not now.hunger:
        return
    is_plenty = now.larder >= _reserve(now)
    if now.health < now.settings["rested_health"] or prowlers(now):
        is_plenty &= any(
            it.name not in guards.UNFIT_FOR_A_FIGHT for it in guards.provisions(now.belief)
        )
    is_plenty |= now.level.branch in (GEHENNOM, TOWER, ENDGAME)  # The last prayer is for wounds.
    is_calm = not (now.adjacent if now.level.branch == ENDGAME else now.threats)
    is_calm &= not now.belief.engulfed and now.plan.name not in ("air", "astral")
    if now.hunger < (1 if is_plenty and is_calm else 2):
        return
    exposed = now.adjacent and not now.belief.on_elbereth
    if exposed and now.hunger < 3:
        return
    # The more there is to eat, the surer a prayer can be made.
    interval = now.settings["hunger_prayer_interval"] + min(_LONGEST_DELAY, now.larder // 5)
    is_due = now.prayer_odds >= prayer_odds(int(interval))
    prayer = pray.intent().insisting().because(f"the hero is {now.status.hunger}")
    if is_due and now.hunger >= 2 and (exposed or not is_plenty):
        yield from _pray_late(now, prayer)
    is_urgent = now.hunger > 2 or now.since(now.belief.weak_since) > _TURNS_OF_WEAKNESS // 2
    risky = ("tin",) if is_urgent else guards.UNFIT_FOR_A_FIGHT
    is_beset = now.belief.threats(3)
    quick = [it for it in guards.provisions(now.belief) if not (is_beset and it.name in risky)]
    for food in quick[:1]:
        yield eat.intent(food.letter).because(f"the hero is {now.status.hunger}")
    may_eat_soon = now.hunger == 2 and (
        any(_corpses(now)) or (not is_urgent and guards.provisions(now.belief))
    )
    if now.hunger < 2 or not now.prayer_odds or may_eat_soon:
        return
    # The first faint comes at once, and the odds rise too slowly to be worth one.
    is_starving = now.since(now.belief.fainting_since) > _LONGEST_FAINTING
    if now.prayer_odds >= FAIR_PRAYER_ODDS or is_starving or now.belief.last_prayer is None:
        yield from _pray_late(now, prayer)
    elif now.hunger == 3 and not now.threats:
        yield from get_on_elbereth(now, "it guards a faint")
        yield wait("a prayer would come too soon", 8)


def _pray_late(now: Outlook, prayer: Decision) -> Decisions:
    """A prayer fills the stomach to one mark, and grows surer with time (pray.c: pleased)."""
    left = _TURNS_OF_WEAKNESS - now.since(now.belief.weak_since)
    is_calm = not now.threats and now.since(now.belief.last_attacked) > _TURNS_OF_WEAKNESS
    is_thrifty = not (now.status.burden or any(it.worn for it in now.pack if it.group == "ring"))
    if now.hunger == 2 and left > 0 and is_calm and is_thrifty:
        yield wait("a prayer can wait until the last moment", left)
    yield prayer


def eat_wraith(now: Outlook) -> Decisions:
    """It gives a level in one bite (eat.c: cpostfx), which is worth a few blows."""
    level, reason = now.level, "a wraith's corpse gives a level"
    fresh = [
        square
        for square, (name, died) in level.corpses.items()
        if name == "wraith" and now.since(died) < guards.fresh_turns(now.belief)
        if square not in level.traps and not level.shops >> square & 1
        if any("wraith corpse" in text for text in level.piles.get(square, ()))
    ]
    if not fresh or now.status.conditions - {"Deaf"} or now.status.polymorphed or now.is_held:
        return
    is_pressed = odds.harm_from(now, now.belief.threats(2)).mean * _ROUNDS_TO_SPARE > now.status.hp
    if is_pressed or any(is_dreaded(now, c) and c.name != "wraith" for c in now.adjacent):
        return
    if now.here in fresh:
        yield eat.intent(None, now.here).because(reason)
    path = paths.route(now.belief, grid.set_of(fresh), paths.EASY)
    if path and len(path) <= _STEPS_TO_A_WRAITH and not now.belief.creature_at(path[0]):
        yield from step_along(now, path, reason)


def eat_fresh_corpse(now: Outlook) -> Decisions:
    # The game asks at 1,500 whether to go on, and chokes the hero at 2,000 (eat.c: lesshungry).
    is_full = now.status.hunger == "Satiated" and (
        now.since(now.belief.last_gorged) < _DIGESTING_TURNS
        or now.is_hurried
        or any(ring.worn for ring in now.having("ring of slow digestion"))
    )
    if is_full or now.status.polymorphed or now.belief.floats or is_shot_at(now):
        return
    if now.is_hurried and now.larder >= _FOOD_FOR_THE_PLANES:
        return
    if not now.belief.threats(3) and not (is_stalked(now) and now.hunger < 2):
        yield from _corpses(now)


def _corpses(now: Outlook) -> Decisions:
    level = now.level
    for square in sorted(level.corpses, key=lambda square: grid.distance(now.here, square)):
        if level.shops >> square & 1 or square in level.traps:
            continue
        for name, died in level.deaths_at(square):
            species = species_in(name) if now.since(died) < guards.fresh_turns(now.belief) else None
            if species and _may_lie_at(now, square, species) and _is_appetising(now, species):
                yield from _meal(now, square, species)


def _may_lie_at(now: Outlook, square: int, species: Species) -> bool:
    level = now.level
    shown = (species_in(text) for text in level.piles.get(square, ()) if "corpse" in text)
    is_hidden = not level.sifted >> square & 1 and len(level.deaths_at(square)) > 1
    return is_hidden or species in shown


def _is_appetising(now: Outlook, species: Species) -> bool:
    if species.name in guards.NEVER_ROT:
        return False  # It is kept for later.
    # One corpse in seven is rotten, and may blind the hero or knock it out (eat.c: rottenfood).
    is_trifle = species.nutrition < _WORTH_A_BITE and not species.conveys
    is_trifle &= species.name != "wraith"  # It gives a level (eat.c: cpostfx).
    if not now.hunger and (now.threats or (is_trifle and now.larder >= _reserve(now))):
        return False
    objection = guards.against_species_as_food(now.belief, species)
    is_sated = now.status.hunger == "Satiated" and now.larder >= _reserve(now)
    if not now.hunger and species.name != "wraith" and (is_sated or worship.keeps_vigil(now)):
        return bool(set(species.conveys) & _RESISTANCES - now.resists) and not objection
    if not objection or (objection.endswith("poisonous") and _is_worth_the_poison(now, species)):
        return True
    if not now.hunger or now.prayer_odds >= 0.95 or now.larder:
        return False
    if objection.endswith(("poisonous", "acidic")):
        return now.status.hp > _POISON_DAMAGE and (now.prayer_odds < 0.8 or "acidic" in objection)
    return objection.endswith(("stuns", "aggravates monsters", "teleport"))


def _is_worth_the_poison(now: Outlook, species: Species) -> bool:
    """It may give the resistance, and a horn restores the strength (apply.c: use_unicorn_horn)."""
    is_fit = now.health > 0.8 and now.status.hp > 2 * _POISON_DAMAGE
    return "poison" in species.conveys and is_fit and bool(now.horns) and not now.threats


def _meal(now: Outlook, square: int, species: Species) -> Decisions:
    steps, age = now.steps_to(1 << square), now.since(now.level.death_of(square, species.name) or 0)
    if steps is None or age + steps >= guards.fresh_turns(now.belief) or not _may_stray(now, steps):
        return
    reason = f"the {species.name} corpse is fresh"
    is_guarded = (
        guards.against_species_as_food(now.belief, species) or now.status.hunger == "Satiated"
    )
    if not is_guarded:
        yield eat.intent(None, square).because(reason)
    elif steps:
        yield travel.intent(square).because(reason)
    elif "Blind" not in now.status.conditions:
        # With the guards overruled, the hero eats whatever is offered first.
        first = next((item for item in now.belief.underfoot if item.group == "food"), None)
        if first and first.name == "corpse" and species_in(first.text) is species:
            yield eat.intent(None, square).insisting().because(reason)


def _may_stray(now: Outlook, steps: int) -> bool:
    if now.health > now.settings["resting_health"] or now.hunger > 1:
        return True
    return steps <= (now.hunger + 1 if now.health > 0.55 else now.hunger - 1)
