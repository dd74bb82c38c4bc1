"""A bot's games on one suite, how far they can be trusted, and how two results compare."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Literal

from savescum.arena import ratings
from savescum.arena.ratings import Estimate
from savescum.arena.records import FAILURE_POINTS, Played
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

    @property
    def is_complete(self) -> bool:
        return len(self.games) == self.suite.games

    @property
    def rating(self) -> Estimate:
        """Of the games so far, of which there must be one."""
        return ratings.mean_of(ratings.shares(self.games)).within(FAILURE_POINTS)

    @property
    def standing(self) -> Standing:
        if not (self.is_complete and all(game.replayed for game in self.games)):
            return "self-reported"
        if self.rerun is None or self.rerun.standing == "self-reported":
            return "replayed"
        drop = ratings.unpaired_difference(self.rating, self.rerun.rating)
        return "replayed" if (drop.value if drop.low is None else drop.low) > 0 else "verified"


def compare(
    first: Result,
    second: Result,
    measure: Callable[[Sequence[Played]], Sequence[float]] = ratings.shares,
) -> Estimate:
    """The first's rating minus the second's, paired game by game."""
    if first.suite.digest != second.suite.digest:
        ours, theirs = dataclasses.asdict(first.suite), dataclasses.asdict(second.suite)
        differences = [
            f"{name} {ours[name]} and {theirs[name]}" for name in ours if ours[name] != theirs[name]
        ]
        raise InputError(f"results of different digests are never ranked: {'; '.join(differences)}")
    for result in (first, second):
        if not result.is_complete:
            raise InputError(
                f"{result.bot} has played {len(result.games)} of {result.suite.games} games: "
                "finish its evaluation first"
            )
    return ratings.paired_difference(measure(first.games), measure(second.games))
