"""The options that set up a game for a player who sees only the terminal."""

import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from savescum.cli.options import number_option

if TYPE_CHECKING:
    from savescum.harness.record.folder import Setup

UNNAMED_MODEL = "unnamed"
_MAX_SEED = 2**64 - 1
skills_option = click.option(
    "--skills",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="A Python file of your own skills. Repeatable.",
)
_OPTIONS = (
    click.option(
        "--character",
        metavar="C",
        default="val-dwa-law-fem",
        show_default=True,
        help="The character, named whole or in part: Valkyrie, 'elf wizard', random.",
    ),
    number_option(
        "--seed",
        (0, _MAX_SEED),
        help="The game's seed. The player is not shown it until the game ends.  [default: 64 "
        "random bits]",
    ),
    click.option(
        "--model",
        metavar="NAME",
        help="The model that plays, which the game's record names.  [default: unnamed; for "
        "agent and supervise, the built-in script]",
    ),
    click.option(
        "--purpose",
        type=click.Choice(["analysis", "training"], case_sensitive=False),
        default="analysis",
        show_default=True,
        help="Only training games can be exported as decisions.",
    ),
    click.option(
        "--binary",
        metavar="PROGRAM",
        help="Play an installed NetHack 3.6, such as nethack-console, in place of the engine.",
    ),
    skills_option,
)


def options(command: Callable[..., Any]) -> Callable[..., Any]:
    return functools.reduce(lambda wrapped, option: option(wrapped), _OPTIONS[::-1], command)


def chosen_setup(
    *,
    character: str,
    seed: int | None,
    model: str | None,
    purpose: str,
    binary: str | None,
    skills: tuple[str, ...],
) -> "Setup":
    # Imported late, so that `game look` and the like start quickly.
    from savescum.fair.pilot import OPTIONS
    from savescum.fair.registry import Registry
    from savescum.harness.backends.installation import find_binary
    from savescum.harness.record.folder import Setup
    from savescum.nethack.character import parse_character

    Registry(skills)  # A faulty file is refused before there is a game that needs it.
    return Setup(
        model=UNNAMED_MODEL if model is None else model.strip(),
        purpose=purpose,
        character=parse_character(
            character, int.from_bytes(os.urandom(4)) if seed is None else seed
        ),
        options=OPTIONS,
        binary=None if binary is None else find_binary(binary),
        skills=skills,
    )
