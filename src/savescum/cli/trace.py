"""`savescum trace`: write a run's screen, hidden state and random numbers at every key."""

import contextlib
import gzip

import click

from savescum.cli import destination
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.text import say
from savescum.hunt.trace.writer import write_trace
from savescum.runs.run import Run
from savescum.support.files import writing_atomically
from savescum.support.text import printable


@click.command("trace")
@click.argument("path", metavar="RUN")
@click.option("--out", required=True, metavar="FILE", help="Where to save. A .gz is compressed.")
@click.option("--whole", is_flag=True, help="Write the whole state at each key, not its changes.")
def command(path: str, out: str, whole: bool) -> None:
    """Write the screen, hidden state and RNG calls at every key.

    The trace is JSON Lines, which another implementation of NetHack can write too, for `diff`.
    """
    interrupt_on_sigterm(click.get_current_context())
    run = Run.load(path)
    destination.check_apart(out, path)
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(writing_atomically(out))
        write = file.write
        if out.lower().endswith(".gz"):
            # With no name and no time, the same run always gives the same bytes.
            write = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)).write
        steps = write_trace(run, write, whole=whole)
    # Not on standard output, which may be where the trace went.
    say(f"Steps 0 to {steps - 1} are in {printable(out)}", err=True)
    if unused := len(run.keys) - (steps - 1):
        say(f"The game stopped there, with {unused:,} of the run's keys left", err=True)
