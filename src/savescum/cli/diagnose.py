"""`savescum diagnose`: find the fault in a run, and write its report."""

import sys

import click

from savescum.cli import options
from savescum.cli.text import say
from savescum.hunt.examine import examine
from savescum.hunt.plain import standing_of
from savescum.hunt.properties import Properties
from savescum.hunt.writeup import write_up
from savescum.runs.run import Run
from savescum.support.text import printable


@click.command("diagnose")
@click.argument("path", metavar="RUN")
@options.properties_option
def command(path: str, properties: str | None) -> None:
    """Replay a run under every detector, and report its fault.

    Exits 0 if there is none, 1 if there is one, and 2 for bad input.
    """
    run, checked = Run.load(path), Properties.load(properties)
    failure = examine(run, checked)
    if failure is None:
        say(printable(f"{path}: no fault"))
        return
    say(write_up(failure, standing_of(failure), path, checked), newline=False)
    sys.exit(1)
