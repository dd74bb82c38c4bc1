"""`savescum play`: the game in the terminal, with undo and the search at hand."""

import sys

import click

from savescum.cli import destination, origin
from savescum.cli.text import printable, say
from savescum.engine import timeline
from savescum.engine._native import Machine
from savescum.engine.options import option_name
from savescum.engine.run import RngMode, Run
from savescum.errors import InputError
from savescum.player import canvas, console
from savescum.player.session import HELP, Session
from savescum.state import State


@click.command("play", epilog="\b\nKeys:\n" + "\n".join(f"  {line}" for line in HELP if line))
@origin.character_option
@origin.seed_option
@origin.rng_option
@origin.from_option
@click.option("--out", metavar="FILE", help="Where to save the run.  [default: a new file here]")
def command(
    character: str | None,
    seed: int | None,
    rng: RngMode | None,
    source: str | None,
    out: str | None,
) -> None:
    """Play by hand, with undo, bookmarks and hand-overs to the search.

    The run is saved when the game ends, when you quit, and on a hang-up or SIGTERM.
    """
    run = origin.chosen_run(source, character, seed, rng)
    destination.check(out)
    if not canvas.is_available():
        raise InputError("play needs a keyboard, and a terminal that can move its cursor")
    session = Session(_in_color(run), out, destination.save)
    try:
        ending = console.play(session)
    finally:
        # Even a fault of ours must not cost the game.
        path = session.final_path if session.finished else session.save()
        say(f"The run is in {printable(path)}" if path else "Quit without saving.")
    sys.exit(128 + ending if ending else 0)


def _in_color(run: Run) -> Run:
    """Colour is off unless asked for, and is added only if the run still ends the same way.

    It changes how dark floor is remembered (display.c: newsym), which some commands read.
    """
    if "color" in map(option_name, run.options):
        return run
    colored = run.replace(options=(*run.options, "color"))
    return colored if _ending(colored) == _ending(run) else run


def _ending(run: Run) -> tuple[object, ...]:
    """Not the RNG digest, whose hash at every key would be most of the time to start."""
    end = State(timeline.replay(run, drawn=False))
    luck = Machine(end.snapshot).generator()
    return luck, end.hero, end.inventory, end.monsters, end.prompt, end.cause
