"""A strategist that needs no model: ranked rules, of which the first to offer an intent wins."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from savescum.errors import InputError
from savescum.fair.intents import Decision
from savescum.fair.pilot import Pilot
from savescum.fair.policy import (
    ambush,
    campaign,
    castle,
    collecting,
    cover,
    curses,
    equipment,
    errands,
    fighting,
    flight,
    floating,
    learning,
    lost,
    luck,
    magic,
    meals,
    obstacles,
    paper,
    patrol,
    planes,
    progress,
    puzzles,
    relics,
    scribing,
    shelter,
    stealth,
    survival,
    trade,
    warding,
    wishes,
    worship,
)
from savescum.fair.policy.outlook import Outlook, Rule
from savescum.fair.skills.exploring import search, survey
from savescum.seeing.belief import Belief

POLICY: tuple[Rule, ...] = (
    survival.give_up,
    survival.cure_doom,
    equipment.take_stock,
    warding.hold_the_ward,
    warding.lay_a_ward,
    survival.escape_death,
    survival.leave_altar,
    survival.leave_fountain,
    meals.eat_when_hungry,
    survival.obey_guard,
    survival.keep_still,
    collecting.rearm,
    shelter.clear_head,
    planes.break_free,
    planes.arm_for_the_end,
    equipment.sow_discord,
    planes.press_on,
    magic.slay_the_wizard,
    relics.cut_off,
    castle.hold_the_bridge,
    flight.slip_away,
    magic.use_wand,
    floating.land,
    meals.eat_wraith,
    flight.withdraw,
    cover.back_off,
    cover.retreat,
    cover.narrow_the_front,
    flight.give_ground,
    ambush.silence_a_shrieker,
    shelter.take_shelter,
    stealth.try_out_a_wand,
    fighting.fight_back,
    survival.cure_lycanthropy,
    fighting.meet_attack,
    fighting.return_fire,
    ambush.await_a_prowler,
    meals.eat_fresh_corpse,
    cover.find_a_nook,
    shelter.recover,
    cover.lie_in_wait,
    fighting.hold_ground,
    equipment.dress,
    equipment.take_up_arms,
    ambush.await_a_nymph,
    puzzles.take_prize,
    equipment.shed,
    wishes.make_wishes,
    curses.lift_curses,
    scribing.enchant,
    scribing.recharge,
    scribing.write,
    warding.stow_wards,
    stealth.turn_invisible,
    worship.sacrifice,
    fighting.hunt,
    obstacles.break_out,
    progress.climb_back,
    collecting.collect,
    trade.go_shopping,
    learning.engrave_with_wands,
    learning.try_on_rings,
    learning.improve,
    learning.visit_altar,
    learning.read_unknown_scrolls,
    paper.blank_scrolls,
    worship.donate,
    lost.seek_pickaxe,
    equipment.seek_excalibur,
    campaign.pursue,
    puzzles.solve_sokoban,
    puzzles.seek_prize,
    luck.seek_luckstone,
    progress.explore,
    errands.run_errands,
    progress.move_on,
    obstacles.make_room,
    patrol.find_quieter_level,
    patrol.keep_watch,
)


class Tunable(NamedTuple):
    name: str
    default: float
    lowest: float
    highest: float


# docs/scripted.md says what each is.
TUNABLES = (
    # Shares of full health.
    Tunable("shelter_health", 0.5, 0.0, 0.8),
    Tunable("resting_health", 0.75, 0.0, 1.0),
    Tunable("rested_health", 0.95, 0.3, 1.0),
    Tunable("digging_health", 0.4, 0.0, 1.0),
    # Fights.
    Tunable("fighting_risk", 0.003, 0.0, 0.05),
    Tunable("wary_share", 0.15, 0.0, 2.0),
    Tunable("shelter_rounds", 2.0, 0.0, 5.0),
    Tunable("wand_rounds", 2.5, 0.0, 6.0),
    Tunable("digging_rounds", 20, 0, 50),
    Tunable("most_onlookers", 3, 0, 10),
    # Levels of the dungeon.
    Tunable("wary_depth", 60, 1, 60),
    Tunable("mines_levels", 10, 0, 10),
    # Experience levels.
    Tunable("caution", -2.6, -6.0, 3.0),
    Tunable("experience_per_depth", 2.3, 0.0, 3.0),
    Tunable("solitary_experience", 1, 1, 15),
    Tunable("mines_experience", 11, 1, 15),
    Tunable("robbing_experience", 6, 1, 15),
    Tunable("digging_experience", 1, 1, 12),
    Tunable("excalibur_experience", 7, 5, 15),
    # Steps.
    Tunable("hunting_range", 10, 0, 15),
    Tunable("collecting_range", 25, 0, 60),
    # Nutrition.
    Tunable("food_reserve", 4000, 0, 8000),
    # Turns.
    Tunable("hunger_prayer_interval", 1100, 700, 1500),
    Tunable("exploring_turns", 2500, 0, 3000),
    Tunable("patience_with_waiting", 2000, 100, 6000),
    Tunable("patience_with_searching", 1200, 100, 4000),
    Tunable("patience_in_mines", 900, 200, 4000),
    Tunable("most_turns_on_a_level", 30_000, 1000, 50_000),
    Tunable("most_turns", 200_000, 1000, 400_000),
)
DEFAULTS: Mapping[str, float] = MappingProxyType({t.name: t.default for t in TUNABLES})


class Scripted:
    """Keeps nothing between decisions, so one serves any number of games."""

    def __init__(self, settings: Mapping[str, float] = DEFAULTS) -> None:
        """Any of TUNABLES that `settings` leaves out keeps its default."""
        if unknown := set(settings) - set(DEFAULTS):
            raise InputError(f"no setting {unknown.pop()!r:.40}: choose from {', '.join(DEFAULTS)}")
        self.settings = {**DEFAULTS, **settings}
        for name, _, lowest, highest in TUNABLES:
            value = self.settings[name]
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if not is_number or not lowest <= value <= highest:
                raise InputError(f"{name} must be from {lowest} to {highest}, not {value!r:.40}")

    def offers(self, belief: Belief) -> Iterator[Decision]:
        """All that is worth trying, the best first. There is always something."""
        if not belief.oriented:
            yield survey.intent().because("anything may have happened")
            return
        now = Outlook(belief, self.settings)
        yield from filter(now.is_worth_trying, (offer for rule in POLICY for offer in rule(now)))
        yield search.intent(1).insisting().because("all else has just been tried")

    def choose(self, belief: Belief) -> Decision:
        return next(self.offers(belief))

    def decide(self, pilot: Pilot) -> str:
        """The next intent, as text. Sends no keys."""
        return pilot.text_of(self.choose(pilot.belief).intent)
