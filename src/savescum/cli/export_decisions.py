"""`savescum export --format decisions`: agents' games as training data."""

import contextlib
import json
from pathlib import Path

from savescum.cli import destination
from savescum.cli.audit import named_games
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.harness.record.audit import audit
from savescum.harness.record.decisions import decisions, objection
from savescum.harness.record.folder import is_game
from savescum.support.files import writing_atomically
from savescum.support.text import printable


def export_decisions(
    folders: tuple[str, ...], allowed_models: tuple[str, ...], binary: str | None, out: str
) -> bool:
    """Whether something was exported, and no game failed its audit."""
    if not allowed_models:
        raise InputError("list each model whose games may be trained on with --allow-model NAME")
    games = named_games(folders)
    destination.check(out)
    if not out or Path(out).suffix == ".json" or is_game(Path(out).resolve().parent):
        raise InputError(
            "--out must name a file outside the games' folders, such as decisions.jsonl"
        )
    rows, exported, all_sound = 0, 0, True
    with contextlib.ExitStack() as cleanup:
        for game in games:
            finding = audit(game, binary)
            if finding.record is None:
                all_sound = False
                say(printable(f"{game}: left out: it fails the audit: {finding.fault}"), err=True)
            elif reason := objection(finding.record.setup, allowed_models):
                say(printable(f"{game}: left out: {reason}"), err=True)
            else:
                if not exported:
                    stream = cleanup.enter_context(writing_atomically(out))
                exported += 1
                for row in decisions(finding.record):
                    stream.write(json.dumps(row).encode() + b"\n")
                    rows += 1
    if not exported:
        say("No game may be exported, so nothing was written.", err=True)
        return False
    say(printable(f"saved {rows:,} decisions from {exported} of {len(games)} games as {out}"))
    return all_sound
