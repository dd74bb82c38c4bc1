"""`savescum game`: play a call at a time, from a shell."""

import secrets
from pathlib import Path
from typing import Any

import click

from savescum.cli import fair_game
from savescum.cli.destination import writable_folder
from savescum.cli.text import say
from savescum.errors import InputError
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
_short_option = click.option("--short", is_flag=True, help="Print only what changed.")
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
@_short_option
def keys(typed: tuple[str, ...], folder: str | None, short: bool) -> None:
    """Type raw keys. Write special ones as <esc>, <enter>, <space>, <ctrl-d> or \\x04."""
    _call(folder, "keys", "".join(typed), short)


@command.command(context_settings=_VERBATIM)
@click.argument("words", metavar="INTENT...", nargs=-1, required=True)
@_dir_option
@_short_option
def do(words: tuple[str, ...], folder: str | None, short: bool) -> None:
    """Carry out a skill, such as explore, until it is done or something stops it."""
    _call(folder, "do", " ".join(words), short)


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


@command.command(context_settings=_VERBATIM)
@click.argument("words", metavar="QUESTION...", nargs=-1, required=True)
@_dir_option
def price(words: tuple[str, ...], folder: str | None) -> None:
    """Tell what an item can be from its price in a shop.

    QUESTION is `[COUNT] CLASS PRICE [offered] [charisma N]`, such as `scroll 27`. The answer is
    for the game's hero or, if there is no game, for any.
    """
    try:
        place = current.current_game() if folder is None else Path(folder)
    except InputError:
        from savescum.harness.aids import pricing

        _show(pricing.price(" ".join(words)))
    else:
        _call(str(place), "price", " ".join(words))


@command.command()
@click.argument("words", metavar="[WORDS]...", nargs=-1)
@_dir_option
def overview(words: tuple[str, ...], folder: str | None) -> None:
    """Show the dungeon so far, the last prayer and the ages of corpses.

    Each level has its stairs, altars, shops and stashes. WORDS keep only the lines that have them.
    """
    _call(folder, "overview", " ".join(words))


@command.command(context_settings=_VERBATIM)
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@_dir_option
def note(words: tuple[str, ...], folder: str | None) -> None:
    """Keep a line of up to 300 characters with the game."""
    _call(folder, "note", " ".join(words))


@command.command(context_settings=_VERBATIM)
@click.argument("words", metavar="[WORDS]...", nargs=-1)
@_dir_option
def notes(words: tuple[str, ...], folder: str | None) -> None:
    """Show the newest notes, or the newest that have WORDS."""
    _call(folder, "notes", " ".join(words))


@command.command()
@_dir_option
def end(folder: str | None) -> None:
    """Give up the game for good, and close its record."""
    _call(folder, "end")


def _call(folder: str | None, verb: str, text: str = "", short: bool = False) -> None:
    place = current.current_game() if folder is None else Path(folder)
    _show(keeper.call(place, verb, text, short))


def _show(answer: str) -> None:
    say("\n".join(map(printable, answer.split("\n"))))
