"""When and what to eat."""

from savescum.fair import guards
from savescum.fair.policy.danger import can_write, is_shot_at, is_stalked
from savescum.fair.policy.outlook import Decisions, Outlook
from savescum.fair.policy.packing import nutrition_of
from savescum.fair.skills.eating import eat
from savescum.fair.skills.recovery import elbereth, pray, rest
from savescum.fair.skills.walking import travel
from savescum.nethack.heroes import prayer_odds
from savescum.nethack.monsters import species_in
from savescum.seeing import grid

_WORTH_A_BITE, _DIGESTING_TURNS = 40, 300
_FAIR_ODDS, _LONGEST_FAINTING = 0.87, 300


def larder(now: Outlook) -> int:
    """The nutrition in the pack."""
    return sum(nutrition_of(item) * item.count for item in now.pack if item.group == "food")


def eat_when_hungry(now: Outlook) -> Decisions:
    """Food that keeps is saved for when a prayer would come too soon, unless there is plenty."""
    is_plenty = larder(now) >= now.settings["food_reserve"]
    if now.hunger < (1 if is_plenty and not now.threats else 2):
        return
    exposed = now.adjacent and not now.belief.on_elbereth
    if exposed and now.hunger < 3:
        return
    is_due = now.prayer_odds >= prayer_odds(int(now.settings["hunger_prayer_interval"]))
    prayer = pray.intent().insisting().because(f"the hero is {now.status.hunger}")
    if is_due and now.hunger >= 2 and (exposed or not is_plenty):
        yield prayer
    for food in guards.provisions(now.belief)[:1]:
        yield eat.intent(food.letter).because(f"the hero is {now.status.hunger}")
    if now.hunger < 2 or not now.prayer_odds or (now.hunger == 2 and any(_corpses(now))):
        return
    # The first faint comes at once, and the odds rise too slowly to be worth one.
    is_starving = now.since(now.belief.fainting_since) > _LONGEST_FAINTING
    if now.prayer_odds >= _FAIR_ODDS or is_starving or now.belief.last_prayer is None:
        yield prayer
    elif now.hunger == 3 and not now.threats:
        if not now.belief.on_elbereth and can_write(now):
            yield elbereth.intent().because("it guards a faint")
        yield rest.intent(8).insisting().because("a prayer would come too soon")


def eat_fresh_corpse(now: Outlook) -> Decisions:
    # The game asks at 1,500 whether to go on, and chokes the hero at 2,000 (eat.c: lesshungry).
    is_full = now.status.hunger == "Satiated" and (
        now.since(now.belief.last_gorged) < _DIGESTING_TURNS
        or larder(now) >= now.settings["food_reserve"]
    )
    if is_full or now.status.polymorphed or is_shot_at(now):
        return
    if not now.belief.threats(3) and not (is_stalked(now) and now.hunger < 2):
        yield from _corpses(now)


def _corpses(now: Outlook) -> Decisions:
    level, is_starving = now.level, now.hunger > 0 and now.prayer_odds < 0.95 and not larder(now)
    reach = (
        guards.FRESH_TURNS
        if now.health > 0.7 or now.hunger > 1
        else now.hunger + (now.health > 0.55) - 1 + (now.health > 0.55)
    )
    for square in sorted(level.corpses, key=lambda square: grid.distance(now.here, square)):
        if level.shops >> square & 1 or square in level.traps:
            continue
        for name, died in level.deaths_at(square):
            if now.since(died) >= guards.FRESH_TURNS or not (species := species_in(name)):
                continue
            pile = level.piles.get(square, ())
            shown = (species_in(text) for text in pile if "corpse" in text)
            is_there = species in shown or (
                not level.sifted >> square & 1 and len(level.deaths_at(square)) > 1
            )
            objection = guards.against_species_as_food(now.belief, species)
            if not is_there or (objection and not (is_starving and _is_bearable(now, objection))):
                continue
            # A lichen keeps, and a rotten bite may knock the hero out.
            is_trifle = species.nutrition < _WORTH_A_BITE and not species.conveys
            if name in ("lichen", "lizard") or (not now.hunger and (now.threats or is_trifle)):
                continue
            steps, oldest = now.steps_to(1 << square), level.death_of(square, name) or 0
            if (
                steps is not None
                and steps <= reach
                and now.since(oldest) + steps < guards.FRESH_TURNS
            ):
                yield from _meal(now, square, name, bool(objection))


def _meal(now: Outlook, square: int, name: str, is_unwholesome: bool) -> Decisions:
    reason = f"the {name} corpse is fresh"
    if not is_unwholesome and now.status.hunger != "Satiated":
        yield eat.intent(None, square).because(reason)
    elif square != now.here:
        yield travel.intent(square).because(reason)
    # With the guards overruled, the hero eats whatever is offered first.
    elif (
        food := next((i for i in now.belief.underfoot if i.group == "food"), None)
    ) and food.text.endswith(f" {name} corpse"):
        if species_in(food.text) is species_in(name) and "Blind" not in now.status.conditions:
            yield eat.intent(None, square).insisting().because(reason)


def _is_bearable(now: Outlook, objection: str) -> bool:
    if objection.endswith(("poisonous", "acidic")):
        return now.status.hp > 25 and (now.prayer_odds < 0.8 or "acidic" in objection)
    return objection.endswith(("stuns", "aggravates monsters", "teleport"))
