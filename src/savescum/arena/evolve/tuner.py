"""The built-in mutator: it changes a few of a bot's declared numbers.

One candidate's few games say little, but all of them together say which way each number should
go. So it draws many changes, and keeps the one that a model of all the scores so far favours.
"""

import statistics
from collections.abc import Generator, Sequence

import numpy as np
from numpy.typing import NDArray

from savescum.arena.bots import Bot
from savescum.arena.evolve import numbers
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.mutator import Mutation
from savescum.arena.evolve.records import BUILT_IN, Candidate, Fate
from savescum.arena.evolve.watch import Watch
from savescum.errors import InputError
from savescum.fair.scripted import Tunable
from savescum.support.executor import Executor, run_all

Matrix = NDArray[np.float64]

_PROPOSALS = 200
_MOST_CHANGES = 6
_MOST_OBSERVATIONS = 400
# In shares of a number's range: the size of a change, and how far its effect is alike.
_STEP, _REACH = 0.3, 0.4
# What one number is expected to be worth, in standard deviations of a game's points.
_EFFECT = 0.15


class Tuner:
    name = BUILT_IN
    recipe = None

    def __init__(self) -> None:
        self._declarations: dict[str, tuple[Tunable, ...] | str] = {}

    def check(self, bot: Bot, executor: Executor) -> None:
        try:
            self._declared(bot, executor)
        except InputError as error:
            raise InputError(f"{bot.name} cannot be tuned: {error}; or give --mutator") from None

    def mutate(
        self, planned: Sequence[Candidate], ledger: Ledger, watch: Watch
    ) -> Generator[Mutation, None, None]:
        for child in planned:
            parents = [ledger.candidates[number] for number in child.parents]
            bot = ledger.bot(parents[0])
            try:
                declared = self._declared(bot, watch)
            except InputError as error:
                yield Mutation(child, None, "", str(error))
                continue
            chance = np.random.default_rng([ledger.settings.seed, child.number])
            before = _values(declared, parents[0])
            after = propose(declared, parents, ledger.candidates, chance)
            changes = {name: value for name, value in after.items() if value != before[name]}
            words = ", ".join(f"{name} {before[name]:g} to {after[name]:g}" for name in changes)
            yield Mutation(
                child, numbers.with_numbers(bot, changes), f"Change {words or 'nothing'}"
            )

    def _declared(self, bot: Bot, executor: Executor) -> tuple[Tunable, ...]:
        numbers.settings_of(bot)
        code = numbers.without_settings(bot).digest
        if code not in self._declarations:
            (done,) = run_all(executor, numbers.read_declaration, [bot])
            self._declarations[code] = done.failure or done.result
        if isinstance(declared := self._declarations[code], str):
            raise InputError(declared)
        return declared


def propose(
    declared: Sequence[Tunable],
    parents: Sequence[Candidate],
    history: Sequence[Candidate],
    chance: np.random.Generator,
) -> dict[str, float]:
    """Every number of a child: one that has not been tried, if any was drawn."""
    kin = [each for each in history if each.code == parents[0].code]
    tried = {tuple(_values(declared, each).values()) for each in kin}
    genes = [_values(declared, each) for each in parents]
    bearing = _bearing(declared, kin, history)
    drawn = [_draw(declared, genes, bearing, chance) for _ in range(_PROPOSALS)]
    proposals = [each for each in drawn if tuple(each.values()) not in tried] or drawn
    worth = _sample_worth(declared, kin, bearing, _scaled(declared, proposals), chance)
    return proposals[int(worth.argmax())]


def _bearing(
    declared: Sequence[Tunable], kin: Sequence[Candidate], history: Sequence[Candidate]
) -> Matrix:
    """1 for each number, and less the more often a change to it has left every game the same."""
    idle = np.zeros(len(declared))
    for each in kin:
        if each.fate is Fate.UNCHANGED and each.screen:
            pair = (each, history[each.parents[0]])
            idle += np.not_equal(*_scaled(declared, [_values(declared, one) for one in pair]))
    return 1 / (1 + idle) ** 2


def _draw(
    declared: Sequence[Tunable],
    genes: Sequence[dict[str, float]],
    bearing: Matrix,
    chance: np.random.Generator,
) -> dict[str, float]:
    donors = chance.integers(len(genes), size=len(declared))
    values = {name: genes[donor][name] for name, donor in zip(genes[0], donors, strict=True)}
    count = chance.integers(min(_MOST_CHANGES, len(declared))) + 1
    for index in chance.choice(len(declared), count, replace=False, p=bearing / bearing.sum()):
        name, default, lowest, highest = declared[index]
        value = values[name] + chance.normal() * _STEP * (highest - lowest)
        whole = all(isinstance(each, int) for each in (default, lowest, highest))
        places = 2 - int(np.floor(np.log10(highest - lowest)))
        values[name] = min(highest, max(lowest, round(value) if whole else round(value, places)))
    return values


def _sample_worth(
    declared: Sequence[Tunable],
    kin: Sequence[Candidate],
    bearing: Matrix,
    asked: Matrix,
    chance: np.random.Generator,
) -> Matrix:
    """Thompson sampling from a Gaussian process in which each number adds an effect of its own."""
    observed = [
        (_values(declared, each), score)
        for each in kin
        for score in (each.screen, each.full)
        if score and each.fate not in (Fate.WAITING, Fate.UNCHANGED)
    ][-_MOST_OBSERVATIONS:]
    scores = [score for _, score in observed]
    known = _scaled(declared, [values for values, _ in observed])
    ratings = np.array([score.rating for score in scores])
    deviation = statistics.fmean(score.variance for score in scores) ** 0.5 or 1.0
    # The screen and the full evaluation have other seeds, and so each has a level of its own.
    same_suite = np.array([[a.digest == b.digest for a in scores] for b in scores])
    noise = np.diag([1 / score.games for score in scores])
    across = _kernel(known, asked, bearing)
    weights = np.linalg.solve(_kernel(known, known, bearing) + same_suite + noise, across)
    mean = weights.T @ (ratings - ratings.mean()) / deviation
    doubt = _kernel(asked, asked, bearing) - across.T @ weights + 1e-6 * np.eye(len(asked))
    return np.asarray(mean + np.linalg.cholesky(doubt) @ chance.normal(size=len(asked)))


def _kernel(first: Matrix, second: Matrix, bearing: Matrix) -> Matrix:
    total = np.zeros((len(first), len(second)))
    for ours, theirs, weight in zip(first.T, second.T, bearing, strict=True):
        total += weight * np.exp(-0.5 * (np.subtract.outer(ours, theirs) / _REACH) ** 2)
    return _EFFECT**2 * total


def _scaled(declared: Sequence[Tunable], rows: Sequence[dict[str, float]]) -> Matrix:
    return np.array(
        [[(row[name] - low) / (high - low) for name, _, low, high in declared] for row in rows]
    )


def _values(declared: Sequence[Tunable], candidate: Candidate) -> dict[str, float]:
    return {each.name: candidate.numbers.get(each.name, each.default) for each in declared}
