"""`savescum play`: the game in the terminal, with undo and the search at hand."""

import os
import sys

import click

from savescum.cli import destination
from savescum.cli.text import printable, say
from savescum.engine import timeline
from savescum.engine._native import Machine
from savescum.engine.character import matching_characters, parse_character
from savescum.engine.options import option_name
from savescum.engine.run import DEFAULT_CLOCK, MAX_SEED, RNG_MODES, RngMode, Run
from savescum.errors import InputError
from savescum.player import canvas, console
from savescum.player.session import HELP, Session
from savescum.route import start
from savescum.state import State

_DEFAULT_CHARACTER = "val-dwa-law-fem"


@click.command("play", epilog="\b\nKeys:\n" + "\n".join(f"  {line}" for line in HELP if line))
@click.option(
    "--character",
    metavar="C",
    help=f"Whole or in part: Valkyrie, 'elf wizard', random.  [default: {_DEFAULT_CHARACTER}]",
)
@click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="[default: random]")
@click.option("--rng", type=click.Choice(RNG_MODES, case_sensitive=False), help="[default: stock]")
@click.option("--from", "source", metavar="RUN", help="Carry on from the end of a run file.")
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
    if source is None:
        seed = int.from_bytes(os.urandom(4)) if seed is None else seed
        named = parse_character(_DEFAULT_CHARACTER if character is None else character, seed)
        run = start.new_run(named, seed, rng or "stock", DEFAULT_CLOCK, frozenset())
    else:
        run = _load_source(source, character, {"seed": seed, "rng": rng})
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


def _load_source(path: str, character: str | None, fixed: dict[str, object]) -> Run:
    run = Run.load(path)
    if character is not None and run.character not in matching_characters(character):
        raise InputError(f"--character contradicts {path}, which has {run.character}")
    for name, value in fixed.items():
        if value not in (None, getattr(run, name)):
            raise InputError(f"--{name} contradicts {path}, which has {getattr(run, name)}")
    return run
