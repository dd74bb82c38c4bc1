"""`savescum watch`: follow a game live from another terminal."""

import os
import shutil
import sys
from pathlib import Path

import click

from savescum.errors import InputError
from savescum.support.text import printable

_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"


@click.command("watch")
@click.argument("folder", metavar="[DIR]", required=False, envvar="SAVESCUM_GAME")
@click.option("--once", is_flag=True, help="Show the game as it is now, and exit.")
@click.option("--binary", metavar="PROGRAM", help="As for `savescum audit`.")
def command(folder: str | None, once: bool, binary: str | None) -> None:
    """Follow a game until it ends, or a folder of games until Ctrl-C.

    With no DIR, the game that was started last by `game new` or over MCP.
    """
    from savescum.harness.record import current
    from savescum.harness.record.folder import games_in
    from savescum.harness.serving.spectator import follow

    place = current.current_game() if folder is None else Path(folder)
    if not os.path.isdir(place) or (once and not games_in(place)):  # noqa: PTH112
        raise InputError(f"there is no game in {place}")
    in_place = sys.stdout.isatty() and not once
    for view in follow(place, binary):
        rows = [*view.rows(colored=sys.stdout.isatty()), printable(view.caption)]
        # Not `say`: when the reader has gone away, so should this.
        click.echo(_redrawn(rows) if in_place else "\n".join(rows) + "\n", nl=False)
        if once:
            return
    if in_place:
        click.echo()


def _redrawn(rows: list[str]) -> str:
    shown = "\n".join(_CLEAR_LINE + row for row in rows[: shutil.get_terminal_size().lines])
    return f"{_HOME}{_NO_WRAP}{shown}{_CLEAR_BELOW}{_WRAP}"
