"""`savescum view`: write a run, and the search behind it, as one web page."""

import os

import click

from savescum.cli import destination
from savescum.cli.options import binary_option
from savescum.cli.text import say
from savescum.engine.builds import build_for
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.runs.tree import Tree
from savescum.support.files import write_atomically
from savescum.support.text import printable
from savescum.viewer.page import page_of


@click.command("view")
@click.argument("path", metavar="RUN")
@click.option("--tree", metavar="FILE", help="The search, as `ascend --tree` recorded it.")
@click.option(
    "--belief",
    is_flag=True,
    help="Show what the player believed beside what was true. For a run of `ascend --sight screen` "
    "or `--terminal`.",
)
@click.option("--out", required=True, metavar="FILE", help="Where to save the page.")
@binary_option
def command(path: str, tree: str | None, belief: bool, out: str, binary: str | None) -> None:
    """Write a run as one web page that works offline.

    It plays the game and plots it. With --tree it also maps every timeline that the search kept.
    """
    run = Run.load(path)
    destination.check(out)
    if any(os.path.realpath(out) == os.path.realpath(source) for source in (path, tree) if source):
        raise InputError(f"--out needs a file of its own: the page would replace {out}")
    build = build_for(run, binary)
    if belief and run.game:
        raise InputError(f"--belief needs the game's memory, which is not known for {run.game}")
    search = None if tree is None else Tree.load(tree, run)
    page = page_of(run, search, belief=belief, build=build)
    write_atomically(out, page)
    # Not on standard output, which may be where the page went.
    say(f"The page is in {printable(out)} ({len(page) / 1000:,.0f} kB)", err=True)
