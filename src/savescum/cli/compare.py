"""`savescum compare`: the paired difference between two evaluations."""

import json
from pathlib import Path

import click

from savescum.arena import report
from savescum.arena.results import compare
from savescum.arena.store import RERUN, read_result
from savescum.cli.evaluate import say_faults
from savescum.cli.options import cores
from savescum.cli.text import say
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
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as one JSON object.")
def command(a: Path, b: Path, replay: bool, as_json: bool) -> int:
    """Compare two folders that evaluate wrote, game by game.

    Exits 1 if --replay finds a game that is not as recorded; 2 if the two cannot be compared.
    """
    first, second = read_result(a), read_result(b)
    compare(first, second)  # Refuses before any time is spent.
    faults = []
    if replay:
        reruns = [folder / RERUN for folder, result in ((a, first), (b, second)) if result.rerun]
        faults = _replay([a, b, *reruns])
        say_faults(faults)
        first, second = read_result(a), read_result(b)
    if as_json:
        say(json.dumps(report.comparison(first, second)))
    else:
        say("\n".join(map(printable, report.comparison_lines(first, second))))
    return 1 if faults else 0


def _replay(folders: list[Path]) -> list[str]:
    from savescum.arena.evaluation import replay  # Loads nle, which --help should not wait for.

    with open_executor(cores()) as executor:
        return [f"{folder}: {fault}" for folder in folders for fault in replay(folder, executor)]
