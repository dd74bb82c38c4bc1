"""`savescum postmortem`: what would have saved the hero, and which causes of death cost most."""

import contextlib
import json
from collections.abc import Generator, Sequence
from pathlib import Path

import click

from savescum.cli.options import number_option, time_limit_option, workers_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import INTERRUPTED, StatusLine
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.postmortem import report
from savescum.postmortem.cases import games_under, is_collection
from savescum.postmortem.endings import UNFINISHED, WON
from savescum.postmortem.findings import Postmortem
from savescum.postmortem.inquest import Request, examine
from savescum.support.executor import Done, open_executor, run_all
from savescum.support.text import printable

_FAILED, _BAD_INPUT = 1, 2


@click.command("postmortem")
@click.argument("path", metavar="RUN_OR_FOLDER")
@number_option(
    "--turns", (0, 2000), default=300, show_default=True, help="How far to rewind at most."
)
@number_option(
    "--trials",
    (5, 1000),
    default=20,
    show_default=True,
    help="How many fresh trials confirm each choice that is reported.",
)
@number_option(
    "--chance",
    (50, 100),
    default=75,
    show_default=True,
    help="The percentage of its trials in which a choice must live to count as a good chance.",
)
@number_option("--seed", (0, 2**32 - 1), default=0, show_default=True, help="Chooses the luck.")
@time_limit_option(60, "How long to spend on each death.")
@workers_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(
    context: click.Context,
    path: str,
    turns: int,
    trials: int,
    chance: int,
    seed: int,
    time_limit: float,
    workers: int,
    as_json: bool,
) -> None:
    """Rewind lost games to find what would have worked.

    Takes a run file, a game's folder, a folder of either, or the folder of an evaluation. Names
    the last decision at which each hero could probably have lived. For a folder, also ranks the
    causes by the score that they cost.
    """
    interrupt_on_sigterm(context)
    if not path:
        raise InputError("RUN_OR_FOLDER is empty: name a run file or a folder")
    request = Request(Path(path), turns, trials, chance, seed, time_limit)
    if is_collection(request.path):
        requests = [request._replace(path=game) for game in games_under(request.path)]
        context.exit(_examine_many(requests, workers, as_json))
    result = examine(request)
    if result.ending.cause in (WON, UNFINISHED):
        state = "was won" if result.ending.cause == WON else "goes on"
        raise InputError(f"{path}: the game {state}, so there is no loss to examine")
    if as_json:
        say(json.dumps(report.to_json([result]) | {"errors": [], "interrupted": False}))
    else:
        _say_lines([*report.game_lines(result), *report.screen_lines(result)])


def _examine_many(requests: Sequence[Request], workers: int, as_json: bool) -> int:
    """The exit code. A game that cannot be examined does not stop the others."""
    results: dict[Path, Postmortem] = {}
    errors: list[str] = []
    status = 0
    try:
        with StatusLine() as line, contextlib.closing(_each(requests, workers)) as finished:
            for count, (request, result, failure) in enumerate(finished, 1):
                if isinstance(result, Postmortem):
                    results[request.path] = result
                    if not as_json:
                        line.clear()
                        _say_lines(list(report.game_lines(result)))
                else:
                    status = max(status, _FAILED if failure else _BAD_INPUT)
                    errors.append(f"{request.path}: {failure}" if failure else result)
                    line.say(f"savescum: {errors[-1]}")
                line.show(f"examined {count} of {len(requests)} games")
    except KeyboardInterrupt:
        status = INTERRUPTED
    ordered = [results[request.path] for request in requests if request.path in results]
    if as_json:
        ending = {"errors": sorted(errors), "interrupted": status == INTERRUPTED}
        say(json.dumps(report.to_json(ordered) | ending))
    elif ordered:
        cut = [f"Interrupted after {len(ordered)} of {len(requests)} games."]
        _say_lines(["", *cut * (status == INTERRUPTED), *report.table_lines(ordered)])
    return status


def _each(requests: Sequence[Request], workers: int) -> Generator[Done, None, None]:
    with open_executor(workers) as executor:
        yield from run_all(executor, _examine_or_refuse, requests)


def _examine_or_refuse(request: Request) -> Postmortem | str:
    """A worker would report bad input as a crash."""
    try:
        return examine(request)
    except InputError as error:
        return str(error)


def _say_lines(lines: Sequence[str]) -> None:
    say("\n".join(map(printable, lines)))
