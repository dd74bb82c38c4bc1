"""`savescum supervise`: run a batch of games unattended."""

import json
import sys
import time
from typing import Any

import click
from click.core import ParameterSource

from savescum.cli.agent import batch_options, planned_jobs
from savescum.cli.destination import writable_folder
from savescum.cli.duration import duration, duration_or_zero
from savescum.cli.options import number_option
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.support.text import printable

_SAVESCUM = (sys.executable, "-P", "-m", "savescum")
_UNTIL_THE_BUDGET_ENDS = 10_000


@click.command("supervise")
@click.option(
    "--budget",
    type=duration,
    required=True,
    help="How long to run, such as 90s, 10m or 1h30m. A bare number is seconds.",
)
@click.option(
    "--out",
    metavar="DIR",
    default="savescum-games",
    show_default=True,
    help="The folder for the games, and for logs/.",
)
@click.option(
    "--fixer",
    metavar="COMMAND",
    help="A shell command to run on DEGENERATE. It gets a report on standard input.",
)
@click.option(
    "--scenarios",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, resolve_path=True),
    help="Your own scenarios, which a fix must pass too. Repeatable.",
)
@number_option(
    "--max-fixes", (0, None), default=3, show_default=True, help="The most times to run the fixer."
)
@click.option(
    "--player",
    metavar="COMMAND",
    help="A shell command to run in place of `savescum agent`. Its games must be folders in "
    "$SAVESCUM_OUT.",
)
@click.option(
    "--tick", type=duration, default="5s", show_default=True, help="The time between verdicts."
)
@click.option(
    "--idle",
    type=duration,
    default="1m",
    show_default=True,
    help="The verdict is IDLE once no game has moved for this long.",
)
@number_option(
    "--deep",
    (1, None),
    default=10,
    show_default=True,
    help="The deadline is extended while a game that has reached this depth is under way.",
)
@click.option(
    "--max-extension",
    type=duration_or_zero,
    metavar="DURATION",
    help="The most that --deep can add.  [default: half of the budget]",
)
@click.option("--json", "as_json", is_flag=True, help="Print each verdict as a JSON object.")
@batch_options
@click.pass_context
def command(
    context: click.Context,
    /,
    budget: float,
    out: str,
    fixer: str | None,
    scenarios: tuple[str, ...],
    max_fixes: int,
    player: str | None,
    tick: float,
    idle: float,
    deep: int,
    max_extension: float | None,
    as_json: bool,
    **batch: Any,
) -> None:
    """Run a batch of games, with a verdict each tick.

    The verdicts are HEALTHY, DEGENERATE, IDLE and DONE.

    The options from --character on are those of `savescum agent`, but with no --games it plays
    until the budget is spent. Exits with 0 on DONE, and 1 if it stops on DEGENERATE.
    """
    from savescum.harness.supervisor.loop import Plan, Supervisor, Verdict

    started = time.monotonic()

    def announce(verdict: Verdict, reason: str) -> None:
        seconds = round(time.monotonic() - started, 1)
        fields = {"verdict": verdict, "seconds": seconds, "reason": reason}
        say(json.dumps(fields) if as_json else printable(f"{verdict} at {seconds} s: {reason}"))

    plan = Plan(
        player=_own_player(context, player, batch)
        if player is not None
        else _agent(context, out, batch),
        fixer=None if fixer is None else _shell("--fixer", fixer),
        out=writable_folder(out),
        scenarios=_scenarios(scenarios, batch["skills"]),
        budget=budget,
        most_extension=budget / 2 if max_extension is None else max_extension,
        deep=deep,
        tick=tick,
        idle=idle,
        most_fixes=max_fixes,
    )
    interrupt_on_sigterm(context)
    verdict = Supervisor(plan, announce, lambda text: say(printable(text), err=True)).run()
    context.exit(0 if verdict is Verdict.DONE else 1)


def _agent(context: click.Context, out: str, batch: dict[str, Any]) -> list[str]:
    if not _is_given(context, "games"):
        batch = batch | {"games": _UNTIL_THE_BUDGET_ENDS}
    # A bad option is the user's to mend now, not a crash loop.
    planned_jobs(out, **{name: value for name, value in batch.items() if name != "workers"})
    flags = [
        f"{_flag(name)}={value}"
        for name, values in batch.items()
        for value in (values if isinstance(values, tuple) else [values])
        if value is not None
    ]
    return [*_SAVESCUM, "agent", f"--out={out}", *flags]


def _scenarios(folders: tuple[str, ...], skills: tuple[str, ...]) -> list[str]:
    return [*_SAVESCUM, "scenarios", "--shipped", *(f"--skills={f}" for f in skills), *folders]


def _own_player(context: click.Context, player: str, batch: dict[str, Any]) -> list[str]:
    if given := [name for name in batch if _is_given(context, name)]:
        raise InputError(f"{_flag(given[0])} is for `savescum agent`, which --player replaces")
    return _shell("--player", player)


def _shell(flag: str, line: str) -> list[str]:
    if not line.strip():
        raise InputError(f"{flag} is empty")
    return ["/bin/sh", "-c", line]


def _is_given(context: click.Context, name: str) -> bool:
    return context.get_parameter_source(name) is not ParameterSource.DEFAULT


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
