"""Where a search begins: a new game, or the end of any run that it can play on from."""

import math
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager

from savescum.ascent.route.conducts import FROM_BIRTH
from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.situation import Kinds, Rules, Situation
from savescum.ascent.wishes.source import WISHES
from savescum.engine import timeline
from savescum.engine.machine import Machine, Snapshot, back_out
from savescum.engine.views import Dungeon, Outcome, State
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.glance import Glance
from savescum.errors import InputError, SavescumError
from savescum.nethack.conducts import CONDUCTS
from savescum.runs.options import DEBUG_MODE, option_name
from savescum.runs.run import RngMode, Run
from savescum.support.replays import watched_by

# No pet, few prompts, and colour for those who watch. None changes the rules.
_QUICK_OPTIONS = (
    "!legacy", "!verbose", "!autopickup", "pettype:none", "!bones", "!cmdassist", "!sparkle",
    "!tombstone", "runmode:teleport", "paranoid_confirmation:none", "disclose:-i -a -v -g -c -o",
    "color",
)  # fmt: skip
# A player who reads the screen wants every message in full, and the turn.
_SCREEN_OPTIONS = (
    *(name for name in _QUICK_OPTIONS if name != "!verbose"),
    "time",
    "mention_walls",
)
# However short the time limit, an ordinary run is replayed, so that the search can report on it.
_LEAST_REPLAY_SECONDS = 1.0


class OutOfTimeError(SavescumError):
    """The search never began."""


class LostGameError(InputError):
    """Nothing typed after the run's last key could reach the goal."""


def new_run(
    character: str,
    seed: int,
    rng: RngMode,
    clock: int,
    conducts: frozenset[str],
    *,
    by_screen: bool = False,
) -> Run:
    options = (_SCREEN_OPTIONS if by_screen else _QUICK_OPTIONS) + tuple(
        name for name in FROM_BIRTH if name in conducts
    )
    return Run(character=character, seed=seed, rng=rng, clock=clock, options=options)


def obstacle(option: str) -> str | None:
    """Why the tactics' keys would mean something else under this option."""
    name, _, value = option.partition(":")
    switched_on = name == option_name(option)
    if option == DEBUG_MODE:
        return "debug mode asks other questions, and never wins"
    if name == "number_pad" and value.strip() != "0":
        return "it changes the keys"
    if name == "menustyle" and value.strip()[:1].lower() not in ("f", "p"):
        return "it changes how things are picked up"
    if name in ("altmeta", "force_invmenu", "whatis_moveskip"):
        return "it changes the keys"
    if option_name(option) == "fixinv" and not switched_on:
        return "inventory letters would not stay put"
    return None


def rules_for(snapshot: Snapshot, run: Run, conducts: frozenset[str]) -> Rules:
    smoky = Glance(snapshot).type_that_looks("smoky")
    return rules_knowing(State(snapshot).dungeon, smoky, run, conducts)


def rules_knowing(dungeon: Dungeon, smoky: int, run: Run, conducts: frozenset[str]) -> Rules:
    role, kept = run.character.partition("-")[0], sum(1 << CONDUCTS.index(it) for it in conducts)
    source = WISHES
    if "wishless" in conducts:
        from savescum.ascent.drops.source import DROPS  # few ascents need it, and start-up counts

        source, smoky = DROPS, 0  # no potion is set aside for its djinni
    keepsakes = supplies.NAMES.union(source.stand_ins.values())
    return Rules(run.rng, role, kept, dungeon, Kinds(smoky, source.stand_ins), source, keepsakes)


def check_options(run: Run) -> None:
    for option in run.options:
        if problem := obstacle(option):
            raise InputError(f"cannot play under the option {option}: {problem}")


def replaying_until(deadline: float) -> AbstractContextManager[None]:
    """`deadline` is a `perf_counter`."""

    def check_time(pressed: int, keys: int, seconds: float) -> None:
        if seconds >= _LEAST_REPLAY_SECONDS and time.perf_counter() > deadline:
            raise OutOfTimeError(
                f"out of time after replaying {pressed:,} of the run's {keys:,} keys"
            )

    return watched_by(check_time)


def check_unspoiled(
    ending: str | None, conducts: frozenset[str], kept: Iterable[str], *, is_exploring: bool
) -> None:
    """`ending` is how the game was lost, if it was."""
    if ending is not None:
        raise LostGameError(f"the game in that run is over: {ending}")
    if is_exploring:
        raise LostGameError(
            "cannot play on in explore mode: it asks other questions, and never wins"
        )
    if broken := sorted(conducts.difference(kept)):
        raise LostGameError(f"that run has already broken the conduct {', '.join(broken)}")


def situation_after(run: Run, conducts: frozenset[str], deadline: float = math.inf) -> Situation:
    """Replay a run and back out of any prompt that it ends in."""
    check_options(run)
    with replaying_until(deadline):
        machine = Machine(timeline.replay(run, drawn=False))
    back_out(machine)
    state = State(machine.snapshot())
    ending = None if state.outcome in (Outcome.PLAYING, Outcome.ASCENDED) else str(state.cause)
    is_exploring = bool(Glance(state.snapshot).gauge(Gauge.EXPLORE_MODE))
    check_unspoiled(ending, conducts, state.hero.conducts, is_exploring=is_exploring)
    # A game that has ended no longer has its dungeon.
    known = state.snapshot if state.outcome == Outcome.PLAYING else timeline.begin(run, drawn=False)
    return Situation(state.snapshot, rules_for(known, run, conducts))
