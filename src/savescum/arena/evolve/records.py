"""What is recorded of an evolution: its settings, its candidates and its verdicts."""

import dataclasses
import enum
import statistics
from typing import Self

from msgspec import Struct, field

from savescum.arena.bots import ActionTable
from savescum.arena.ratings import Estimate
from savescum.arena.records import (
    FAILED,
    FAILURE_POINTS,
    USUAL_RATING,
    Limits,
    Rating,
    check_rating,
)
from savescum.arena.results import Result
from savescum.arena.suites import Suite
from savescum.support.checks import check_integer

FORMAT = 1  # of what it prints and commits
ROOT = 0  # the starting bot's number
MOST_ISLANDS = 64
BUILT_IN = "built-in"  # the mutator's name
# Far more than a suite has, so that no two stages share a seed.
_SEEDS_OF_A_STAGE = 10**9


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """What must stay the same for the scores in one folder to compare."""

    objective: str = "random"
    protocol: str = "standard"
    rating: Rating = USUAL_RATING
    games: int = 20
    screen_games: int = 6
    seed: int = 0
    islands: int = 3
    python: str | None = None
    action_table: ActionTable = "current"
    action_seconds: float = Limits.action_seconds
    game_seconds: float = Limits.game_seconds
    megabytes: int = Limits.megabytes

    def __post_init__(self) -> None:
        check_integer("the first seed", self.seed, 0, 2**62)
        check_integer("the number of islands", self.islands, 1, MOST_ISLANDS)
        check_rating(self.rating)
        object.__setattr__(self, "objective", self.full.objective)
        _ = self.screen, self.limits

    @property
    def limits(self) -> Limits:
        return Limits(
            action_seconds=self.action_seconds,
            game_seconds=self.game_seconds,
            megabytes=self.megabytes,
        )

    @property
    def full(self) -> Suite:
        return Suite(self.objective, self.protocol, self.games, self.seed)

    @property
    def screen(self) -> Suite:
        """Seeds of its own, so that the luck which passes a child does not also rate it."""
        return Suite(self.objective, "screen", self.screen_games, self.seed + self.games)

    def held_out(self, verdict: int, games: int) -> Suite:
        return self._unseen(2 * verdict - 1, games)

    def final(self, verdict: int, games: int) -> Suite:
        return self._unseen(2 * verdict, games)

    def _unseen(self, stage: int, games: int) -> Suite:
        return Suite(self.objective, self.protocol, games, self.seed + stage * _SEEDS_OF_A_STAGE)


class Score(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One evaluation in brief. The measures are means over its games."""

    digest: str
    games: int
    failed: int
    rating: float
    low: float | None
    high: float | None
    variance: float  # of a game's points
    depth: float
    experience: float
    turns: float
    seconds: float

    @classmethod
    def of(cls, result: Result) -> Self:
        games, (rating, low, high) = result.games, result.rating
        return cls(
            digest=result.suite.digest,
            games=len(games),
            failed=sum(game.ending in FAILED for game in games),
            rating=rating,
            low=low,
            high=high,
            variance=statistics.pvariance(result.points),
            **{
                name: statistics.fmean(getattr(game, name) for game in games)
                for name in ("depth", "experience", "turns", "seconds")
            },
        )

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.rating, self.low, self.high).within(FAILURE_POINTS)


class Fate(enum.StrEnum):
    PLANNED = "planned"  # It has parents, and no files yet.
    WAITING = "waiting"  # It has files, and no commit yet.
    MUTATOR_FAILED = "mutator-failed"
    UNCHANGED = "unchanged"
    BROKEN = "broken"
    SCREENED_OUT = "screened-out"
    SCORED = "scored"


class Candidate(Struct, kw_only=True):
    number: int
    round: int
    created: int  # Unix time
    island: int | None = None  # None for the root and for imports, which join every island
    parents: list[int] = field(default_factory=list)  # The first is the one edited.
    origin: str | None = None  # someone else's commit, for an import
    mutator: str | None = None
    hypothesis: str = ""
    recipe: str | None = None  # its digest
    fate: Fate = Fate.PLANNED
    detail: str = ""
    tree: str = ""
    code: str = ""  # the digest of every file but the numbers'
    numbers: dict[str, int | float] = field(default_factory=dict)
    screen: Score | None = None
    full: Score | None = None
    commit: str = ""

    @property
    def score(self) -> Score:
        """Of one that is scored."""
        assert self.full
        return self.full


class Verdict(Struct, kw_only=True):
    """The end of a search. Each stage's size is recorded before any of its games is played."""

    number: int
    finalists: list[int]
    held_out_games: int
    held_out: list[Score] = field(default_factory=list)  # of each finalist
    champion: int | None = None
    final_games: int = 0
    final: list[Score] = field(default_factory=list)  # of the champion and the root
    gain: Estimate | None = None
    ended: float = 0.0  # the evolution's seconds by then
