"""How to get different luck. This is the only tactic that knows the RNG mode."""

import random

from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import Move, at_most, command
from savescum.ascent.tactics.situation import Situation
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.names import names
from savescum.engine.views.prompt import PromptKind

# The keys, and whether roll n types n before them (True) or types them n times (False).
Reroll = tuple[bytes, bool]

# Escape cancels a count, and clears a line being typed, so a number leaves only entropy behind.
_NUMBER: Reroll = (b"\x1b", True)
# Applying nothing draws once, to choose a verb, and takes no time (invent.c: getobj).
_MIME: Reroll = (b"a-", False)
# The adjective draws once, and means nothing except on a towel (objnam.c: readobjnam).
_WET: Reroll = (b"wet ", False)
_SEARCH: Reroll = (b"s", False)
_COUNT: Reroll = (b"s", True)

# A lucky draw is a bargain when it is this many times nearer than the average.
_BARGAIN = 4
# One who can spare the turns waits for a draw that is at most this far.
_AT_HAND, _MOST_TURNS_BIDED = 9, 60
# retry.c: MOST_ROLLS_FOR_A_DROP
_LONGEST_SHOT = 60_000
# A line holds 80 characters (getline.c: hooked_tty_getlin).
_LINE_LENGTH = 79
# Where each re-roll takes a turn, counting ever upward would only get the hero killed. Timelines
# differ instead by pauses: at each return to a position, and now and then besides.
_DAWDLING, _PAUSES = 0.08, (0, 0, 1, 1, 2, 3, 5, 11, 23)


def can_mime(view: Situation) -> bool:
    """The game asks what to apply only if there is something (apply.c: setapplyclasses)."""
    smoky = view.rules.kinds.type_of(supplies.BOTTLES)
    if not view.gauge(Gauge.IDENTIFIED, smoky) and view.count(supplies.BOTTLES):
        return True
    return has_tool(view)


def has_tool(view: Situation) -> bool:
    classes = names().object_classes
    return any(classes[item.type] in ("tool", "wand") for item in view.inventory)


def needs_tool(view: Situation) -> bool:
    """Whether re-rolls would cost turns if the smoky potions became known."""
    return view.rules.rng != "tempered" and not has_tool(view)


def rolls_are_free(view: Situation) -> bool:
    return view.rules.rng == "tempered" or can_mime(view)


def has_moments(view: Situation) -> bool:
    """Whether it can be told that one moment is luckier than another."""
    return view.rules.rng != "tempered" and not view.needs_eyes


def is_good_moment(view: Situation, lucky_draw: int) -> bool:
    """Whether a lucky draw is much nearer than usual."""
    if view.rules.rng == "tempered":
        return False
    return view.gauge(Gauge.DRAWS_BEFORE_MULTIPLE, lucky_draw) * _BARGAIN <= lucky_draw


def is_at_hand(view: Situation, lucky_draw: int) -> bool:
    return view.gauge(Gauge.DRAWS_BEFORE_MULTIPLE, lucky_draw) <= _AT_HAND


def biding(lucky_draw: int) -> Move:
    """A count passes over hundreds of draws in three keys, where each re-roll takes two."""
    return Move(
        Act.BIDE,
        (command(b"s"),),
        accept=(at_most(Gauge.DRAWS_BEFORE_MULTIPLE, _AT_HAND, of=lucky_draw),),
        tries=_MOST_TURNS_BIDED,
        counted=True,
    )


def skipping_a_move(view: Situation) -> bytes:
    """Keys that use up the draws in which a long shot found nothing. Tempered luck needs none."""
    return _MIME[0] * _LONGEST_SHOT if view.rules.rng != "tempered" and can_mime(view) else b""


def costs_turns(reroll: Reroll) -> bool:
    return reroll is _SEARCH


def next_roll(roll: int, reroll: Reroll, dice: random.Random) -> int:
    """Where to carry on, given the first roll not yet used. Below 0, there was no room for more."""
    if roll < 0 or (costs_turns(reroll) and (roll or dice.random() < _DAWDLING)):
        return dice.choice(_PAUSES)
    return roll


def reroll_for(view: Situation, move: Move) -> tuple[Reroll, int]:
    """The re-roll to put in front of a move, and how many tries it leaves room for."""
    prompt, _, keys, _ = move.script[0]
    if move.counted:
        return _COUNT, move.tries
    if view.rules.rng == "tempered":
        return _NUMBER, move.tries
    if prompt == PromptKind.LINE:
        return _WET, min(move.tries, 1 + (_LINE_LENGTH - len(keys)) // len(_WET[0]))
    if can_mime(view):
        return _MIME, move.tries
    # A new level is made from fresh entropy (mklev.c: mklev).
    return _NUMBER if move.changes_level and view.rules.rng == "stock" else _SEARCH, move.tries
