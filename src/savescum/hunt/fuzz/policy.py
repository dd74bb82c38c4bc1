"""How often the fuzzer does what."""

import itertools
import random
from collections.abc import Callable

from savescum.hunt.fuzz import actions, situations, wishes
from savescum.hunt.fuzz.hands import Hands

Action = Callable[[Hands], None]

_ALWAYS: dict[Action, float] = {
    actions.use_any_item: 30,
    actions.any_command: 14,
    actions.fight: 7,
    actions.wander: 7,
    actions.wait: 4,
    actions.use_this_square: 6,
    actions.meddle_with_a_neighbour: 4,
    actions.visit: 2.5,
    actions.do_again: 4,
    actions.pray: 0.7,
    actions.make_noise: 1,
    actions.give_count: 0.5,
}
_GIVEN_WISHES: dict[Action, float] = _ALWAYS | {
    wishes.wish_and_use: 22,
    wishes.wish_and_drop: 1.5,
    wishes.summon: 4,
    wishes.polymorph: 1.5,
    wishes.stir_up_trouble: 3,
    wishes.ride: 0.3,
    wishes.be_engulfed: 0.3,
    wishes.be_punished: 0.3,
    wishes.undress: 0.3,
    wishes.cheat_death: 0.3,
    situations.go_anywhere: 1.5,
    situations.worship: 0.5,
    situations.go_shopping: 0.5,
    situations.go_to_any_level: 0.3,
}
_TABLES = [
    (list(weights), list(itertools.accumulate(weights.values())))
    for weights in (_ALWAYS, _GIVEN_WISHES)
]


def next_action(dice: random.Random, *, can_wish: bool) -> Action:
    choices, totals = _TABLES[can_wish]
    return dice.choices(choices, cum_weights=totals)[0]
