"""`savescum verify`: judge run files by replaying them in plain nle."""

import json

import click

from savescum.cli.text import say
from savescum.errors import InputError
from savescum.runs.check import Verdict, verify
from savescum.runs.check.verdict import shortfall
from savescum.runs.run import Run
from savescum.support.text import printable

_WIN, _NO_WIN, _BAD_INPUT = 0, 1, 2


@click.command("verify")
@click.argument("paths", metavar="RUN...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a run.")
@click.pass_context
def command(context: click.Context, paths: tuple[str, ...], as_json: bool) -> None:
    """Replay runs in plain nle and say which are wins.

    Exits with 0 if all are wins, 1 if any is not, and 2 if any file is not a valid run.
    """
    context.exit(max(_report(path, as_json) for path in paths))


def _report(path: str, as_json: bool) -> int:
    try:
        run = Run.load(path)
    except InputError as error:
        cause = str(error).removeprefix(f"{path}: ")
        verdict, summary, status = Verdict(error=cause), cause, _BAD_INPUT
    else:
        verdict = verify(run)
        summary, status = _summary(run, verdict), _WIN if verdict.ascended else _NO_WIN
    if as_json:
        say(json.dumps({"file": path} | verdict.as_json()))
    else:
        say(printable(f"{path}: {summary}"), err=status == _BAD_INPUT)
    return status


def _summary(run: Run, verdict: Verdict) -> str:
    if verdict.panic is not None:
        return f"no win: the game panicked: {verdict.panic}"
    if verdict.error is not None:
        return f"no win: {verdict.error}"
    if verdict.complaints and not verdict.ascended:
        return f"no win: the game called impossible(): {verdict.complaints[-1]}"
    facts = f"{run.character}, {run.rng}, turn {verdict.turns:,}, {verdict.pressed:,} keys"
    if not verdict.ascended:
        return f"no win: {shortfall(run, verdict)} ({facts})"
    return f"ascended ({facts}); conducts: {', '.join(verdict.conducts) or 'none'}"
