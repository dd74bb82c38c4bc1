"""What is recorded of one game, and the limits that it was played under."""

import dataclasses
import enum
import math
from typing import Literal, get_args

from savescum.arena.steps import STEPS, ascent_points
from savescum.errors import InputError
from savescum.nethack.progress import progress
from savescum.support.checks import check_integer

_ASCENSION_POINTS, FAILURE_POINTS = 100.0, -1.0

Rating = Literal["progress", "ascent"]
RATINGS: tuple[Rating, ...] = get_args(Rating)
USUAL_RATING: Rating = "progress"
# A savescum that knows one rating would take a folder of another for its own. So that has format 2.
FOLDER_FORMATS: dict[Rating, int] = {"progress": 1, "ascent": 2}


def check_rating(name: object) -> Rating:
    if name not in RATINGS:
        raise InputError(f"the rating must be {' or '.join(RATINGS)}, not {name!r:.40}")
    return name


class Ending(enum.StrEnum):
    ASCENDED = "ascended"
    DIED = "died"
    QUIT = "quit"  # or escaped
    OUT_OF_ACTIONS = "out-of-actions"
    STALLED = "stalled"
    GAME_FAULT = "game-fault"  # NetHack itself panicked, crashed or hung
    CRASHED = "crashed"
    TIMED_OUT = "timed-out"
    OUT_OF_MEMORY = "out-of-memory"
    LOST_THREAD = "lost-thread"
    FLOODED = "flooded"
    BAD_ACTION = "bad-action"
    CHEATED = "cheated"  # entered explore mode
    LOST = "lost"  # The worker could not play it.


FINISHED = (Ending.ASCENDED, Ending.DIED, Ending.QUIT)
CENSORED = (Ending.OUT_OF_ACTIONS, Ending.STALLED, Ending.GAME_FAULT)
# The endings that only the bot's process can witness, and a replay cannot.
BOT_FAILURES = (
    Ending.CRASHED, Ending.TIMED_OUT, Ending.OUT_OF_MEMORY, Ending.LOST_THREAD, Ending.FLOODED,
    Ending.BAD_ACTION,
)  # fmt: skip
FAILED = (*BOT_FAILURES, Ending.CHEATED, Ending.LOST)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Limits:
    action_seconds: float = 120.0
    game_seconds: float = 4 * 3600.0
    megabytes: int = 4096

    def __post_init__(self) -> None:
        for name, seconds in (("an action", self.action_seconds), ("a game", self.game_seconds)):
            if not 0 < seconds < math.inf:
                raise InputError(f"the time for {name} must be finite and above 0, not {seconds:g}")
        check_integer("the memory in MiB", self.megabytes, 128, 2**24)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Played:
    """One game. All but the last three fields are the same wherever it is played."""

    seed: int
    character: str
    ending: Ending
    detail: str = ""  # the death in NetHack's words, or what went wrong
    depth: int = 0  # the greatest, as is the experience level
    experience: int = 0
    places: str = ""  # the levels of the Quest, and the Astral Plane, with commas between
    score: int = 0  # the last that the status line showed
    turns: int = 0
    actions: int = 0
    # Toward a win, with commas between. Release 0.1.0 recorded none, so they are not compared.
    steps: str = dataclasses.field(default="", compare=False)
    printed: int = dataclasses.field(default=0, compare=False)  # bytes
    seconds: float = dataclasses.field(default=0.0, compare=False)
    replayed: bool = dataclasses.field(default=False, compare=False)

    def __post_init__(self) -> None:
        if unknown := [name for name in self.step_names if name not in STEPS]:
            raise InputError(f"no step toward a win is called {unknown[0]!r:.40}")

    @property
    def step_names(self) -> list[str]:
        return self.steps.split(",") if self.steps else []

    @property
    def name(self) -> str:
        return f"{self.character}-{self.seed}"

    @property
    def progress(self) -> float:
        """BALROG's measure, from 0 to 1. A failed game has none."""
        if self.ending in FAILED:
            return 0.0
        ascended = self.ending is Ending.ASCENDED
        return progress(self.depth, self.experience, ascended, self.places.split(","))

    @property
    def points(self) -> float:
        """What the game adds to the usual rating."""
        if self.ending in FAILED:
            return FAILURE_POINTS
        bonus = _ASCENSION_POINTS if self.ending is Ending.ASCENDED else 0
        return 100 * self.progress + math.log10(1 + max(0, self.score)) + bonus

    def points_by(self, rating: Rating) -> float:
        if rating == USUAL_RATING or self.ending in FAILED:
            return self.points
        return ascent_points(self.step_names, self.depth, self.experience)
