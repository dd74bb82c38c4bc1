"""`savescum audit`: check what agents played."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from savescum.cli.text import say
from savescum.errors import InputError
from savescum.support.text import printable

if TYPE_CHECKING:
    from savescum.harness.record.audit import Finding


@click.command("audit")
@click.argument("folders", metavar="[DIR]...", nargs=-1, envvar="SAVESCUM_GAME", type=click.Path())
@click.option(
    "--binary",
    metavar="PROGRAM",
    help="The NetHack in which to replay games that were played with --binary.  [default: the "
    "installed nethack* program of the same name]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a game.")
@click.pass_context
def command(
    context: click.Context, folders: tuple[str, ...], binary: str | None, as_json: bool
) -> None:
    """Check each game's hash chain, and replay it against its screens.

    DIR is one game's folder or a folder of games; with none, the game started last. Exits with 0
    if all pass, 1 if not, and 2 if there is nothing to check. This proves what was played, not
    that nobody looked ahead.
    """
    from savescum.harness.record import current
    from savescum.harness.record.audit import audit

    passed = True
    for game in named_games(folders) if folders else [current.current_game()]:
        facts = _facts(audit(game, binary))
        passed &= facts["passed"]
        say(json.dumps({"game": str(game)} | facts) if as_json else _line(game, facts))
    context.exit(0 if passed else 1)


def named_games(folders: tuple[str, ...]) -> list[Path]:
    from savescum.harness.record.folder import TRAIL, games_in, was_game

    games: dict[Path, Path] = {}
    for folder in folders:
        if not (found := games_in(Path(folder), was_game)):
            raise InputError(f"there is no game in {folder}: a game is a folder with a {TRAIL}")
        games |= {game.resolve(): game for game in found}
    return list(games.values())


def _facts(finding: "Finding") -> dict[str, Any]:
    facts: dict[str, Any] = {"passed": finding.fault is None, "fault": finding.fault}
    if record := finding.record:
        facts |= {
            "model": record.setup.model,
            "purpose": record.setup.purpose,
            "events": len(record.events),
            "keys": len(record.run().keys),
            "lost": sum(event["kind"] == "lost" for event in record.events),
            "finished": record.result is not None,
            "hash": record.events[-1]["hash"],
        }
    return facts


def _line(game: Path, facts: dict[str, Any]) -> str:
    if not facts["passed"]:
        return printable(f"{game}: FAILED: {facts['fault']}")
    text = "{model}, {purpose}, {events:,} events, {keys:,} keys".format(**facts)
    text += f", intents lost to a kill: {facts['lost']}" if facts["lost"] else ""
    text += "" if facts["finished"] else ", unfinished"
    return printable(f"{game}: passed ({text}); last hash {facts['hash']}")
