"""How often something happens, over many timelines of the real game. See docs/odds.md."""

import collections
import dataclasses
import numbers
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import TypeVar

from savescum.engine import timeline
from savescum.engine.game import Game
from savescum.engine.machine import Snapshot
from savescum.engine.timeline import AnyMachine
from savescum.engine.views import State
from savescum.errors import InputError
from savescum.hunt.odds import DEFAULT_TRIALS, play_trials
from savescum.hunt.odds_exact import exact_test
from savescum.runs.run import Run
from savescum.support.checks import check_integer
from savescum.support.estimates import wilson_interval

__all__ = ["Rate", "Trial", "measure"]

_Outcome = TypeVar("_Outcome", bound=Hashable)


class Trial(State):
    """The state at the end of one trial, and every message on the way there."""

    def __init__(self, snapshot: Snapshot, messages: tuple[str, ...]) -> None:
        super().__init__(snapshot)
        self.messages = messages

    def to_run(self) -> Run:
        """The run that replays this trial, luck included."""
        return timeline.run_to(self.snapshot)


@dataclasses.dataclass(frozen=True)
class Rate:
    """How many trials had an outcome. `low` and `high` bound the 95% Wilson interval."""

    hits: int
    trials: int

    def __post_init__(self) -> None:
        trials = check_integer("trials", self.trials, 1, 2**53)
        vars(self).update(trials=trials, hits=check_integer("hits", self.hits, 0, trials))

    @property
    def rate(self) -> float:
        return self.hits / self.trials

    @property
    def low(self) -> float:
        return wilson_interval(self.hits, self.trials)[0] if self.hits else 0.0

    @property
    def high(self) -> float:
        return wilson_interval(self.hits, self.trials)[1] if self.hits < self.trials else 1.0

    def p_value(self, chance: float | Fraction) -> float:
        """The exact, two-sided binomial test of the claim that this is the true chance."""
        if not isinstance(chance, numbers.Real) or not 0 <= chance <= 1:
            raise InputError(f"a chance must be a number from 0 to 1, not {chance!r:.40}")
        return exact_test(self.hits, self.trials, float(chance))


class _Rates(dict[_Outcome, Rate]):
    def __missing__(self, outcome: _Outcome) -> Rate:
        return Rate(0, next(iter(self.values())).trials)


def measure(
    start: Game | Run,
    keys: str | bytes,
    outcome: Callable[[Trial], _Outcome],
    *,
    trials: int = DEFAULT_TRIALS,
    seed: int = 0,
) -> dict[_Outcome, Rate]:
    """Type the keys under fresh luck in each trial, dismissing `--More--`, and count outcomes.

    The commonest comes first. Looking up one that never happened gives a rate of 0.
    """
    if not isinstance(start, Game | Run):
        raise InputError(f"start must be a Game or a Run, not {start!r:.40}")
    if not callable(outcome):
        raise InputError(f"outcome must be a function of a trial, not {outcome!r:.40}")
    counts: collections.Counter[_Outcome] = collections.Counter()

    def count(machine: AnyMachine, messages: tuple[str, ...], _stopped: bool) -> None:
        counts[outcome(Trial(machine.snapshot(), messages))] += 1

    run = start.to_run() if isinstance(start, Game) else start
    if run.game:
        raise InputError(
            f"a trial is a state, which is known only for nle's build, not for {run.game}: "
            "count messages with `savescum odds --binary`"
        )
    play_trials(run, keys, count, trials=trials, seed=seed)
    return _Rates({value: Rate(hits, trials) for value, hits in counts.most_common()})
