"""`savescum compare`: the paired difference between two evaluations."""

import json
from pathlib import Path

import click

from savescum.arena import report
from savescum.arena.records import RATINGS, USUAL_RATING, Rating
from savescum.arena.results import Result, compare, on_shared_seeds
from savescum.arena.store import RERUN, read_result
from savescum.cli.evaluate import say_faults
from savescum.cli.options import cores
from savescum.cli.text import say
from savescum.errors import SavescumError
from savescum.support.executor import open_executor
from savescum.support.text import printable


@click.command("compare")
@click.argument("a", type=Path)
@click.argument("b", type=Path)
@click.option(
    "--replay",
    is_flag=True,
    help="First replay every game and check it. Use this for results from someone else.",
)
@click.option(
    "--rating",
    type=click.Choice(RATINGS, case_sensitive=False),
    help="Rate both by this. Their folders keep the rating that they have.  [default: theirs]",
)
@click.option(
    "--shared-seeds",
    is_flag=True,
    help="Compare only the seeds that both have, as when one played more games.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as one JSON object.")
def command(
    a: Path, b: Path, replay: bool, rating: Rating | None, shared_seeds: bool, as_json: bool
) -> int:
    """Compare two folders that evaluate wrote, game by game.

    Exits 1 if a replay finds a game that is not as recorded; 2 if the two cannot be compared.
    """

    def read_both() -> tuple[Result, Result]:
        both = _read(a, rating), _read(b, rating)
        return on_shared_seeds(*both) if shared_seeds else both

    first, second = read_both()
    compare(first, second)  # Refuses before any time is spent.
    parts = _parts(a, first) | _parts(b, second)
    faults = []
    if folders := [folder for folder, result in parts.items() if replay or _lacks_steps(result)]:
        faults = _replay(folders)
        say_faults(faults)
        first, second = read_both()
    if any(map(_lacks_steps, (first, second))):
        raise SavescumError("a game that does not replay cannot be rated by its steps")
    if as_json:
        say(json.dumps(report.comparison(first, second)))
    else:
        say("\n".join(map(printable, report.comparison_lines(first, second))))
    return 1 if faults else 0


def _read(folder: Path, rating: Rating | None) -> Result:
    result = read_result(folder)
    return result.rerated(rating) if rating else result


def _parts(folder: Path, result: Result) -> dict[Path, Result]:
    return {folder: result} | ({folder / RERUN: result.rerun} if result.rerun else {})


def _lacks_steps(result: Result) -> bool:
    return result.rated_by != USUAL_RATING and not result.is_judged


def _replay(folders: list[Path]) -> list[str]:
    from savescum.arena.evaluation import replay  # Loads nle, which --help should not wait for.

    with open_executor(cores()) as executor:
        return [f"{folder}: {fault}" for folder in folders for fault in replay(folder, executor)]
