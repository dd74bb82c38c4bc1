"""`savescum replay`: watch a run in the terminal."""

import click

from savescum.cli.options import binary_option
from savescum.engine.builds import build_for
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.tui import canvas, display
from savescum.tui.controls import FASTEST, HELP, SLOWEST, Controls, go_to
from savescum.tui.tape import Tape


@click.command("replay", epilog="\b\nKeys:\n" + "\n".join(f"  {line}" for line in HELP))
@click.argument("path", metavar="RUN")
@click.option(
    "--speed",
    default=50.0,
    metavar="N",
    help="Keys per second, from 0.25 to 100000.  [default: 50]",
)
@click.option(
    "--start", metavar="PLACE", help="Begin at a key (1200), a turn (t300), a share (75%) or end."
)
@click.option("--paused", is_flag=True, help="Begin paused.")
@binary_option
def command(path: str, speed: float, start: str | None, paused: bool, binary: str | None) -> None:
    """Play a run in the terminal, with pause, step and seek.

    Without a terminal, prints the last screen as plain text, or the one at --start.
    """
    # Not click.FloatRange, which lets NaN through.
    if not SLOWEST <= speed <= FASTEST:
        raise InputError(f"--speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}")
    run = Run.load(path)
    tape = Tape(run, build_for(run, binary))
    interactive = canvas.is_available()
    if start is None:
        start = "0" if interactive else "end"
    go_to(tape, start)
    if interactive:
        display.play(Controls(tape, speed, paused=paused))
    else:
        click.echo("\n".join(row.rstrip() for row in tape.frame().rows))
