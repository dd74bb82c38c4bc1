"""`savescum mcp`: serve games to a client of the Model Context Protocol."""

import importlib.util
from typing import Any

import click

from savescum.cli import fair_game
from savescum.cli.destination import writable_folder
from savescum.errors import InputError


@click.command("mcp")
@fair_game.options
@click.option(
    "--out", metavar="DIR", help="A folder for the games.  [default: ~/.local/state/savescum/games]"
)
def command(out: str | None, **choices: Any) -> None:
    """Serve games over MCP, on standard input and output.

    The player sees only the terminal, and cannot choose the seed.
    """
    if importlib.util.find_spec("mcp") is None:
        raise InputError('mcp needs the MCP SDK: pip install ".[mcp]"')
    setup = fair_game.chosen_setup(**choices)
    folder = None if out is None else writable_folder(out)
    from savescum.harness.serving.mcp_server import serve

    serve(setup, folder, choices["seed"])
