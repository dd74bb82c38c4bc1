"""What a mutator is to the search."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, Protocol

from savescum.arena.bots import Bot
from savescum.arena.evolve.ledger import Ledger
from savescum.arena.evolve.records import Candidate
from savescum.arena.evolve.watch import Watch
from savescum.support.executor import Executor


class Mutation(NamedTuple):
    child: Candidate
    bot: Bot | None  # None after a failure
    hypothesis: str
    failure: str = ""


class Mutator(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def recipe(self) -> str | None: ...

    def check(self, bot: Bot, executor: Executor) -> None:
        """Raise InputError if it could make no child of this bot."""

    def mutate(
        self, planned: Sequence[Candidate], ledger: Ledger, watch: Watch
    ) -> Generator[Mutation, None, None]:
        """One for each, as it is ready."""
