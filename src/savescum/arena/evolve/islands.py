"""A MAP-Elites archive for each island. They follow from the candidates, so none is stored."""

import itertools
import math
import random
from collections.abc import Sequence

from savescum.arena.evolve.records import Candidate, Fate, Score
from savescum.errors import InputError

try:
    from ribs.archives import GridArchive
except ImportError:
    raise InputError('evolve needs pyribs: pip install ".[evolve]"') from None

# The cells' lower edges. The outer cells also take whatever lies beyond them.
EXPERIENCE_LEVELS = range(1, 11)
TURNS_A_LEVEL = tuple(2 ** (half / 2) for half in range(6, 22))
ROUNDS_BETWEEN_MIGRATIONS = 4
_MIGRANTS = 2
_TOURNAMENT = 3
_CHANCE_OF_A_MATE = 0.25


class Islands:
    def __init__(self, count: int, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._archives = [_new_archive() for _ in range(count)]
        self._seen = self._migrated = 0

    def elites(self, island: int) -> dict[tuple[int, int], Candidate]:
        """By cell: an index into EXPERIENCE_LEVELS, and one into TURNS_A_LEVEL."""
        self._catch_up()
        archive = self._archives[island]
        cells = archive.int_to_grid_index(archive.data("index")).tolist() if len(archive) else []
        return dict(zip(map(tuple, cells), self._members(island), strict=True))

    def choose_parents(self, island: int, chance: random.Random) -> list[int]:
        """By tournament: games are too dear to breed from every cell alike."""
        elites = sorted(self.elites(island).values(), key=_rank)
        parents = [min(chance.choices(elites, k=_TOURNAMENT), key=_rank)]
        others = [each for each in elites if each is not parents[0]]
        if others and chance.random() < _CHANCE_OF_A_MATE:
            parents.append(min(chance.choices(others, k=_TOURNAMENT), key=_rank))
        return [each.number for each in parents]

    def _catch_up(self) -> None:
        """Takes in whole rounds, so that a resumed evolution has the same archives."""
        for number, group in itertools.groupby(
            self._candidates[self._seen :], key=lambda each: each.round
        ):
            members = list(group)
            if not all(each.commit for each in members):
                return
            self._seen += len(members)
            for each in members:
                if each.fate is Fate.SCORED:
                    everywhere = range(len(self._archives))
                    for island in everywhere if each.island is None else [each.island]:
                        self._add(island, each)
            if number % ROUNDS_BETWEEN_MIGRATIONS == 0 and number > self._migrated:
                self._migrated = number
                self._migrate()

    def _migrate(self) -> None:
        """Around a ring, one step at a time."""
        count = len(self._archives)
        leaving = [sorted(self._members(island), key=_rank)[:_MIGRANTS] for island in range(count)]
        for island, migrants in enumerate(leaving):
            for each in migrants:
                self._add((island + 1) % count, each)

    def _members(self, island: int) -> list[Candidate]:
        solutions = self._archives[island].data("solution")
        return [self._candidates[int(number)] for (number,) in solutions]

    def _add(self, island: int, candidate: Candidate) -> None:
        # Not `add`, whose first call spends five seconds in numba.
        self._archives[island].add_single(
            [candidate.number], candidate.score.rating, _behaviour(candidate.score)
        )


def _new_archive() -> GridArchive:
    return GridArchive(
        solution_dim=1,
        dims=[len(EXPERIENCE_LEVELS), len(TURNS_A_LEVEL)],
        ranges=[
            (EXPERIENCE_LEVELS.start, EXPERIENCE_LEVELS.stop),
            (math.log2(TURNS_A_LEVEL[0]), math.log2(TURNS_A_LEVEL[-1]) + 0.5),
        ],
    )


def _behaviour(score: Score) -> tuple[float, float]:
    return score.experience, math.log2(max(1, score.turns) / max(1, score.depth))


def _rank(candidate: Candidate) -> tuple[float, int]:
    return -candidate.score.rating, candidate.number
