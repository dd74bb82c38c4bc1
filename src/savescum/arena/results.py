"""A bot's games on one suite, how far they can be trusted, and how two results compare."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Literal

from savescum.arena import ratings
from savescum.arena.ratings import Estimate
from savescum.arena.records import FAILED, FAILURE_POINTS, USUAL_RATING, Played, Rating
from savescum.arena.suites import Suite
from savescum.errors import InputError

Standing = Literal["self-reported", "replayed", "verified"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Result:
    bot: str
    bot_digest: str
    suite: Suite
    games: tuple[Played, ...]  # by seed
    rerun: "Result | None" = None  # the same bot, on seeds that were drawn after it was fixed
    rated_by: Rating = USUAL_RATING

    @property
    def points(self) -> list[float]:
        return [game.points_by(self.rated_by) for game in self.games]

    @property
    def shares(self) -> list[float]:
        return ratings.shares(self.points)

    @property
    def is_judged(self) -> bool:
        """Whether the steps of its games are known, as the rating `ascent` needs."""
        return all(game.steps or game.ending in FAILED for game in self.games)

    def rerated(self, rating: Rating) -> "Result":
        rerun = self.rerun and self.rerun.rerated(rating)
        return dataclasses.replace(self, rated_by=rating, rerun=rerun)

    @property
    def is_complete(self) -> bool:
        return len(self.games) == self.suite.games

    @property
    def rating(self) -> Estimate:
        """Of the games so far, of which there must be one."""
        return ratings.mean_of(self.shares).within(FAILURE_POINTS)

    @property
    def standing(self) -> Standing:
        if not (self.is_complete and all(game.replayed for game in self.games)):
            return "self-reported"
        if self.rerun is None or self.rerun.standing == "self-reported":
            return "replayed"
        drop = ratings.unpaired_difference(self.rating, self.rerun.rating)
        return "replayed" if (drop.value if drop.low is None else drop.low) > 0 else "verified"


def on_shared_seeds(first: Result, second: Result) -> tuple[Result, Result]:
    """Each, as if it had been evaluated only on the seeds that both suites have."""
    start = max(first.suite.seed, second.suite.seed)
    end = min(result.suite.seed + result.suite.games for result in (first, second))
    if start >= end:
        raise InputError("the two evaluations share no seed")

    def cut(result: Result) -> Result:
        suite = dataclasses.replace(result.suite, seed=start, games=end - start)
        games = tuple(game for game in result.games if start <= game.seed < end)
        return dataclasses.replace(result, suite=suite, games=games, rerun=None)

    return cut(first), cut(second)


def compare(
    first: Result,
    second: Result,
    measure: Callable[[Result], Sequence[float]] = lambda result: result.shares,
) -> Estimate:
    """The first's rating minus the second's, paired game by game."""
    if first.suite.digest != second.suite.digest:
        ours, theirs = dataclasses.asdict(first.suite), dataclasses.asdict(second.suite)
        differences = [
            f"{name} {ours[name]} and {theirs[name]}" for name in ours if ours[name] != theirs[name]
        ]
        raise InputError(f"results of different digests are never ranked: {'; '.join(differences)}")
    if first.rated_by != second.rated_by:
        raise InputError(
            f"one result is rated by {first.rated_by} and the other by {second.rated_by}: "
            "choose with --rating"
        )
    for result in (first, second):
        if not result.is_complete:
            raise InputError(
                f"{result.bot} has played {len(result.games)} of {result.suite.games} games: "
                "finish its evaluation first"
            )
    return ratings.paired_difference(measure(first), measure(second))
