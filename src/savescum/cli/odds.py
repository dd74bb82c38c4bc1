"""`savescum odds`: how often something happens when keys are tried under fresh luck."""

import json
import re
from collections.abc import Iterator
from typing import Any

import click

from savescum.cli import destination
from savescum.cli.options import binary_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import INTERRUPTED
from savescum.cli.text import say
from savescum.engine.builds import build_for
from savescum.errors import InputError
from savescum.hunt.odds import DEFAULT_TRIALS, play_trials
from savescum.hunt.odds_tally import Tally
from savescum.odds import Rate
from savescum.runs.run import Run
from savescum.support.spelling import unspell
from savescum.support.text import printable

_MISMATCH = 1
_ALPHA = 0.001
_TABLE_ROWS = 20


@click.command("odds")
@click.argument("path", metavar="RUN")
@click.option("--keys", required=True, metavar="KEYS", help=r"What to type, such as '#sit\n'.")
@click.option(
    "--message",
    metavar="REGEX",
    help="Count the trials in which a message matches this Python regular expression.",
)
@click.option(
    "--trials",
    type=int,
    default=DEFAULT_TRIALS,
    metavar="N",
    show_default=True,
    help="How many times to type the keys, up to 100 million.",
)
@click.option(
    "--expect", metavar="P", help="Test the rate against a chance: 1/39, '1 in 39', 0.05 or 5%."
)
@click.option(
    "--alpha", metavar="P", help=f"A p-value below this counts as a mismatch.  [default: {_ALPHA}]"
)
@click.option(
    "--seed",
    type=int,
    default=0,
    metavar="N",
    help="Chooses the trials, from 0 to 2^32 - 1.  [default: 0]",
)
@click.option("--out", metavar="FILE", help="Save the first trial that matches, as a run.")
@binary_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(
    context: click.Context,
    path: str,
    keys: str,
    message: str | None,
    trials: int,
    expect: str | None,
    alpha: str | None,
    seed: int,
    out: str | None,
    binary: str | None,
    as_json: bool,
) -> None:
    """Measure a chance, by trying keys under fresh luck.

    Each --More-- is dismissed. With no --message, prints a table of outcomes. Exits with 1 if the
    rate does not fit --expect.
    """
    interrupt_on_sigterm(context)
    if message is None and (expect is not None or out is not None):
        raise InputError("--expect and --out need a --message, to say which trials count")
    if expect is None and alpha is not None:
        raise InputError("--alpha needs an --expect to test")
    pattern = None if message is None else _pattern(message)
    chance = None if expect is None else _chance("--expect", expect)
    level = _ALPHA if alpha is None else _chance("--alpha", alpha)
    if level in (0, 1):
        raise InputError("--alpha must lie between 0 and 1, or the test could go only one way")
    run = Run.load(path)
    if out is not None:
        destination.check_apart(out, path)
    build = build_for(run, binary)
    tally = Tally(pattern, build)
    try:
        play_trials(run, unspell(keys), tally, trials=trials, seed=seed, build=build)
    except KeyboardInterrupt:
        if not tally.trials:
            raise
    report = _table(tally) if message is None else _verdict(tally, chance, level)
    report |= {"endings": tally.endings, "interrupted": tally.trials < trials}
    if out is not None and tally.first_hit:
        tally.first_hit.save(out)
        report["file"] = out
    say(json.dumps(report) if as_json else "\n".join(map(printable, _lines(report, tally))))
    context.exit(INTERRUPTED if report["interrupted"] else _MISMATCH * report.get("mismatch", 0))


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"--message is not a regular expression: {error}") from None


def _chance(option: str, text: str) -> float:
    number = re.sub(r"(?i)\bin\b", "/", text).strip()
    top, slash, bottom = re.sub(r"%$", "/100", number).partition("/")
    try:
        chance = float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        chance = -1
    if not 0 <= chance <= 1:
        raise InputError(
            f"{option} must be a chance from 0 to 1, such as 1/39, 0.05 or 5%, not {text!r:.40}"
        )
    return chance


def _figures(hits: int, trials: int) -> dict[str, Any]:
    rate = Rate(hits, trials)
    return {"hits": hits, "rate": rate.rate, "low": rate.low, "high": rate.high}


def _table(tally: Tally) -> dict[str, Any]:
    outcomes = [
        {"messages": messages} | _figures(hits, tally.trials)
        for messages, hits in tally.outcomes.most_common()
    ]
    return {"trials": tally.trials, "outcomes": outcomes}


def _verdict(tally: Tally, chance: float | None, level: float) -> dict[str, Any]:
    report = {"trials": tally.trials} | _figures(tally.hits, tally.trials)
    if chance is not None:
        p_value = Rate(tally.hits, tally.trials).p_value(chance)
        report |= {
            "expect": chance,
            "p_value": p_value,
            "alpha": level,
            "mismatch": p_value < level,
        }
    return report


def _lines(report: dict[str, Any], tally: Tally) -> Iterator[str]:
    trials = report["trials"]
    if report["interrupted"]:
        yield f"Interrupted after {trials:,} trials."
    if "outcomes" in report:
        yield from _table_lines(report["outcomes"][:_TABLE_ROWS], trials)
    else:
        yield f"{report['hits']:,} of {trials:,} trials: {_in_words(report['rate'])}"
        yield f"95% interval: {_percent(report['low'])} to {_percent(report['high'])}"
        if not report["hits"] and tally.outcomes:
            yield f"The commonest outcome: {_messages(tally.outcomes.most_common(1)[0][0])}"
    if "expect" in report:
        verdict = "A mismatch with" if report["mismatch"] else "It fits"
        p_value = f"p = {report['p_value']:.2g}" if report["p_value"] else "p < 1e-300"
        yield f"{verdict} {_in_words(report['expect'])}: {p_value}, exact and two-sided"
    for ending, count in tally.endings.most_common():
        yield f"The game stopped in {count:,} of the trials: {ending}"
    if "file" in report:
        yield f"The first trial that matched is in {report['file']}"


def _table_lines(rows: list[dict[str, Any]], trials: int) -> Iterator[str]:
    yield f"{'trials':>9} {'rate':>8}  {'95% interval':<19} messages"
    for row in rows:
        interval = f"{_percent(row['low'])} to {_percent(row['high'])}"
        figures = f"{row['hits']:>9,} {_percent(row['rate']):>8}  {interval:<19}"
        yield f"{figures} {_messages(row['messages'])}"
    if rest := trials - sum(row["hits"] for row in rows):
        yield f"{rest:>9,} {_percent(rest / trials):>8}  {'':<19} (rarer outcomes: see --json)"


def _messages(messages: tuple[str, ...]) -> str:
    return "  ".join(messages) or "(no message)"


def _in_words(chance: float) -> str:
    return _percent(chance) + (f" (1 in {1 / chance:,.1f})" if 0 < chance <= 0.5 else "")


def _percent(share: float) -> str:
    """Three digits, or as many as tell it from 100%."""
    return f"{100 * share:.{3 if share < 0.99 else 7}g}%"
