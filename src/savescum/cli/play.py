"""`savescum play`: the game in the terminal, with undo and the search at hand."""

import sys

import click

from savescum.cli import destination, origin
from savescum.cli.options import binary_option
from savescum.cli.text import say
from savescum.engine.builds import Build, build_for
from savescum.errors import InputError
from savescum.runs.run import RngMode, Run
from savescum.support.text import printable
from savescum.tui import canvas, console
from savescum.tui.session import HELP, Session


@click.command("play", epilog="\b\nKeys:\n" + "\n".join(f"  {line}" for line in HELP if line))
@origin.character_option
@origin.seed_option
@origin.rng_option
@origin.from_option
@click.option(
    "--out",
    metavar="FILE",
    help="Where to save the run.  [default: CHARACTER-SEED-MODE.json, numbered if that is taken]",
)
@binary_option
def command(
    character: str | None,
    seed: int | None,
    rng: RngMode | None,
    source: str | None,
    out: str | None,
    binary: str | None,
) -> None:
    """Play by hand, with undo, bookmarks and hand-overs to the search.

    The run is saved when the game ends, when you quit, and on a hang-up or SIGTERM. With
    --binary there are no hand-overs.
    """
    build, run = _chosen_game(source, character, seed, rng, binary)
    destination.check(out)
    if not canvas.is_available():
        raise InputError("play needs a keyboard, and a terminal that can move its cursor")
    session = Session(build.for_watching(run), out, destination.save, build)
    try:
        ending = console.play(session)
    finally:
        # Even a fault of ours must not cost the game.
        path = session.final_path if session.finished else session.save()
        say(f"The run is in {printable(path)}" if path else "Quit without saving.")
    sys.exit(128 + ending if ending else 0)


def _chosen_game(
    source: str | None,
    character: str | None,
    seed: int | None,
    rng: RngMode | None,
    binary: str | None,
) -> tuple[Build, Run]:
    if source is not None or binary is None:
        run = origin.chosen_run(source, character, seed, rng)
        return build_for(run, binary), run
    from savescum.engine.hosted import hosted  # few games need it, and start-up counts

    build, described = hosted(binary), origin.DEFAULT_CHARACTER if character is None else character
    return build, build.new_run(described, origin.or_random(seed), ()).replace(rng=rng or "stock")
