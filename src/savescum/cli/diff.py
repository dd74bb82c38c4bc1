"""`savescum diff`: find the first disagreement between two traces."""

import json

import click

from savescum.cli.text import say
from savescum.hunt import diff_report
from savescum.hunt.diff import compare
from savescum.support.text import printable


@click.command("diff")
@click.argument("expected", metavar="A")
@click.argument("actual", metavar="B")
@click.option("--allow-shorter", is_flag=True, help="Accept a trace that stops before the other.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(
    context: click.Context, expected: str, actual: str, allow_shorter: bool, as_json: bool
) -> None:
    """Find the first disagreement between two traces.

    A is what is expected. Only what both hold is compared. Exits with 0 if they agree, 1 if not,
    and 2 if either is no trace or they have nothing in common.
    """
    result = compare(expected, actual, allow_shorter=allow_shorter)
    if as_json:
        say(json.dumps(diff_report.as_json(result)))
    else:
        say("\n".join(map(printable, diff_report.as_lines(result))))
    context.exit(1 if result.differences else 0)
