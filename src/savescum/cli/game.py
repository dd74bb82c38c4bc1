"""`savescum game`: play a call at a time, from a shell."""

import secrets
from pathlib import Path
from typing import Any

import click

from savescum.cli import fair_game
from savescum.cli.destination import writable_folder
from savescum.cli.text import say
from savescum.harness.record import current
from savescum.harness.serving import keeper
from savescum.support.text import printable

_dir_option = click.option(
    "--dir",
    "folder",
    metavar="DIR",
    envvar="SAVESCUM_GAME",
    help="The game's folder.  [default: $SAVESCUM_GAME, or the game started last]",
)
# So that the key `-` and an intent's own flags need no `--` before them.
_VERBATIM = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.group("game")
def command() -> None:
    """Play from a shell, seeing only the terminal. The game is kept between calls."""


@command.command()
@fair_game.options
@click.option(
    "--dir",
    "--out",
    "folder",
    metavar="DIR",
    envvar="SAVESCUM_GAME",
    help="A new folder for the game.  [default: one in ~/.local/state/savescum/games]",
)
def new(folder: str | None, **choices: Any) -> None:
    """Start a game, and make it the one that the other commands mean."""
    from savescum.harness.record.folder import create_game

    setup = fair_game.chosen_setup(**choices)
    place = current.claim_folder() if folder is None else writable_folder(folder)
    create_game(place, setup, secrets.randbits(64) if choices["seed"] is None else choices["seed"])
    current.make_current(place)
    say(printable(f"A new game is in {place}. `savescum game guide` lists the skills."))
    _call(str(place), "look")


@command.command()
@_dir_option
def look(folder: str | None) -> None:
    """Show the screen, and what is on it. Takes no turn."""
    _call(folder, "look")


@command.command(context_settings=_VERBATIM)
@click.argument("typed", metavar="KEYS...", nargs=-1, required=True)
@_dir_option
def keys(typed: tuple[str, ...], folder: str | None) -> None:
    """Type raw keys. Write special ones as <esc>, <enter>, <space>, <ctrl-d> or \\x04."""
    _call(folder, "keys", "".join(typed))


@command.command(context_settings=_VERBATIM)
@click.argument("words", metavar="INTENT...", nargs=-1, required=True)
@_dir_option
def do(words: tuple[str, ...], folder: str | None) -> None:
    """Carry out a skill, such as explore, until it is done or something stops it."""
    _call(folder, "do", " ".join(words))


@command.command()
@_dir_option
def guide(folder: str | None) -> None:
    """List the skills, the survival rules and the emergency sheet."""
    _call(folder, "guide")


@command.command()
@click.argument("words", metavar="NAME...", nargs=-1, required=True)
def lookup(words: tuple[str, ...]) -> None:
    """Give facts about a monster or an item."""
    from savescum.nethack.lookup import look_up

    _show(look_up(" ".join(words)))


@command.command()
@_dir_option
def end(folder: str | None) -> None:
    """Give up the game for good, and close its record."""
    _call(folder, "end")


def _call(folder: str | None, verb: str, text: str = "") -> None:
    _show(keeper.call(current.current_game() if folder is None else Path(folder), verb, text))


def _show(answer: str) -> None:
    say("\n".join(map(printable, answer.split("\n"))))
