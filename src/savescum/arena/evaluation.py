"""Play the games that an evaluation's folder lacks, and replay those that it has.

Each function needs the executor to itself, and leaves it with no task under way.
"""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from savescum.arena import games
from savescum.arena.bots import Bot
from savescum.arena.records import USUAL_RATING, Ending, Limits, Played, Rating
from savescum.arena.results import Result
from savescum.arena.store import RERUN, Store, claim_store, open_store
from savescum.arena.suites import PROTOCOLS, Suite
from savescum.errors import InputError, SavescumError
from savescum.runs.run import Run
from savescum.support.executor import Executor, run_all


class Entry(NamedTuple):
    bot: Bot
    suite: Suite
    folder: Path
    limits: Limits = Limits()
    rating: Rating = USUAL_RATING


def evaluate(
    entries: Sequence[Entry],
    executor: Executor,
    on_game: Callable[[Entry, Played], None] = lambda entry, game: None,
) -> list[Result]:
    """A complete result for each entry. Their games share the executor's slots.

    A game already in its folder is not played again, unless a worker lost it. A bot's fault is
    never raised: it is the ending of a game. `on_game` may raise to stop; what is done is kept.
    """
    with contextlib.ExitStack() as stack:
        stores = [stack.enter_context(_claim(entry)) for entry in entries]
        owners: dict[int, tuple[Entry, Store]] = {}

        def matches() -> Iterator[games.Match]:
            for entry, store in zip(entries, stores, strict=True):
                for deal in entry.suite.deals():
                    if deal.seed not in store.games or store.games[deal.seed].ending is Ending.LOST:
                        match = games.Match(
                            entry.bot, deal, PROTOCOLS[entry.suite.protocol], entry.limits
                        )
                        owners[id(match)] = entry, store
                        yield match

        for match, result, failure in run_all(executor, games.play, matches()):
            entry, store = owners.pop(id(match))
            played, run, log = result or (_lost(match, str(failure)), None, b"")
            store.add(played, run, log)
            on_game(entry, played)
        return [store.result() for store in stores]


def _claim(entry: Entry) -> contextlib.AbstractContextManager[Store]:
    return claim_store(entry.folder, entry.bot, entry.suite, entry.limits, entry.rating)


def _lost(match: games.Match, failure: str) -> Played:
    return Played(**match.deal._asdict(), ending=Ending.LOST, detail=failure)


def why_it_cannot_load(bot: Bot, executor: Executor, limits: Limits) -> str | None:
    """Imports the bot on one worker, without making an agent."""
    (done,) = run_all(executor, games.try_loading, [(bot, limits)])
    if done.failure:
        raise SavescumError(f"a worker failed while trying the bot: {done.failure}")
    fault: str | None = done.result
    return fault


def rerun_of(entry: Entry) -> Entry:
    """The entry whose result, once replayed, can make this one's `verified`."""
    with _claim(entry) as store:
        return entry._replace(suite=store.rerun_suite(), folder=entry.folder / RERUN)


def replay(folder: Path, executor: Executor) -> list[str]:
    """Check every game against its run file, whatever its row claims. Returns what is wrong.

    A game that was stored without its steps gains them.
    """
    with open_store(folder) as store:
        return _replay(store, executor)


def _replay(store: Store, executor: Executor) -> list[str]:
    faults = []

    def judge(game: Played, fault: str | None, steps: str = "") -> None:
        steps = game.steps if fault else steps
        if (game.replayed, game.steps) != (fault is None, steps):
            store.record(dataclasses.replace(game, replayed=fault is None, steps=steps))
        if fault:
            faults.append(f"{game.name}: {fault}")

    def claims() -> Iterator[games.Claim]:
        for game in list(store.games.values()):
            try:
                yield games.Claim(
                    game, Run.load(store.run_file(game)), PROTOCOLS[store.suite.protocol]
                )
            except InputError as error:
                judge(game, "a worker lost it" if game.ending is Ending.LOST else str(error))

    for claim, finding, failure in run_all(executor, games.check, claims()):
        judge(claim.played, *finding or [failure])
    return sorted(faults)
