"""`savescum bench`: time `ascend` over many seeds."""

import dataclasses
import json
import os
import sys
from pathlib import Path

import click

from savescum.ascent.route.conducts import parse_conducts
from savescum.ascent.route.sight import SIGHTS
from savescum.bench import plot, runner, tables, yardstick
from savescum.bench.journal import Journal, open_journal
from savescum.bench.report import Report, summarize
from savescum.bench.settings import Settings, standard_spelling
from savescum.cli import options
from savescum.cli.cluster import cluster_option
from savescum.cli.destination import writable_folder
from savescum.cli.status import INTERRUPTED, StatusLine
from savescum.errors import InputError
from savescum.runs.run import DEFAULT_CLOCK, MAX_CLOCK, MAX_SEED, RNG_MODES
from savescum.search.timelines import PART_NAMES
from savescum.support.executor import Executor, open_executor
from savescum.support.files import write_atomically
from savescum.support.text import printable
from savescum.version import VERSION

_CHARACTERS, _MODES, _SEEDS = ("val-dwa-law-fem",), ("stock", "tempered"), 10
_TABLE_CHARACTERS, _TABLE_SEEDS = ("val", "mon", "tou", "wiz"), 120
_TABLE_JOURNAL = "bench-table.jsonl"
_MOST_SEEDS, _MOST_PROCESSES = 100_000, 64


@click.command("bench")
@click.option(
    "--character",
    multiple=True,
    metavar="C",
    help=f"Who plays, as for ascend. Repeatable.  [default: {_CHARACTERS[0]}]",
)
@click.option(
    "--rng",
    multiple=True,
    metavar="MODE[,MODE...]",
    help=f"Any of {', '.join(RNG_MODES)}. Repeatable.  [default: {','.join(_MODES)}]",
)
@options.number_option(
    "--seeds",
    (1, _MOST_SEEDS),
    help=f"How many seeds to try for each character and mode.  [default: {_SEEDS}]",
)
@options.number_option(
    "--first-seed", (0, MAX_SEED), help="Seeds count up from here.  [default: random]"
)
@options.time_limit_option(60, "The time allowed for each seed.")
@options.number_option(
    "--workers", (1, _MOST_PROCESSES), default=1, help="As for ascend.  [default: 1]"
)
@click.option(
    "--sight",
    type=click.Choice(SIGHTS, case_sensitive=False),
    default=SIGHTS[0],
    help=f"As for ascend.  [default: {SIGHTS[0]}]",
)
@click.option("--conduct", multiple=True, metavar="NAME[,NAME...]", help="As for ascend.")
@click.option(
    "--clock",
    type=click.IntRange(1, MAX_CLOCK),
    default=DEFAULT_CLOCK,
    metavar="UNIX_TIME",
    help=f"As for ascend.  [default: {DEFAULT_CLOCK}]",
)
@click.option(
    "--without",
    multiple=True,
    type=click.Choice(PART_NAMES, case_sensitive=False),
    help="Switch off a part of the search. Repeatable.",
)
@options.number_option(
    "--jobs",
    (1, _MOST_PROCESSES),
    help="How many ascend commands to run side by side. Each can use two cores.  [default: 1, "
    "or as many as the cluster can run]",
)
@cluster_option
@click.option(
    "--runs", metavar="DIR", help="Keep the run files here, those of stalled searches too."
)
@click.option("--resume", metavar="FILE", help="Keep a journal here, and carry on from it.")
@click.option(
    "--table",
    is_flag=True,
    help=f"Valkyrie, Monk, Tourist and Wizard in every mode, {_TABLE_SEEDS} seeds each, "
    f"with a Markdown table. Resumes from {_TABLE_JOURNAL}. Other options override these.",
)
@click.option(
    "--plot",
    "picture",
    metavar="FILE.svg",
    help="Plot the share of seeds won against time, one line for each mode. Needs the `plot` "
    "extra.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@click.option("--yardstick-steps", type=click.IntRange(min=1), default=yardstick.STEPS, hidden=True)
def command(
    *,
    character: tuple[str, ...],
    rng: tuple[str, ...],
    seeds: int | None,
    first_seed: int | None,
    time_limit: float,
    workers: int,
    sight: str,
    conduct: tuple[str, ...],
    clock: int,
    without: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    runs: str | None,
    resume: str | None,
    table: bool,
    picture: str | None,
    as_json: bool,
    yardstick_steps: int,
) -> None:
    """Time the whole ascend command over many seeds.

    Exits 0 once every seed has been tried, won or not; 2 for bad input; 130 on Ctrl-C.
    """
    character = character or (_TABLE_CHARACTERS if table else _CHARACTERS)
    settings = Settings(
        characters=list(dict.fromkeys(map(standard_spelling, character))),
        rng=_parse_modes(rng or (RNG_MODES if table else _MODES)),
        seeds=seeds or (_TABLE_SEEDS if table else _SEEDS),
        first_seed=int.from_bytes(os.urandom(4)) if first_seed is None else first_seed,
        time_limit=time_limit,
        workers=workers,
        conducts=sorted(parse_conducts(conduct, by_screen=sight == "screen")),
        clock=clock,
        without=sorted(set(without)),
        jobs=jobs or 1,
        yardstick_steps=yardstick_steps,
        version=VERSION,
        sight=sight,
    )
    if settings.first_seed + settings.seeds - 1 > MAX_SEED:
        raise InputError(f"--first-seed and --seeds go past the last seed, {MAX_SEED}")
    if table and resume is None:
        resume = _TABLE_JOURNAL
    if picture is not None:
        _check_picture(picture, resume)
    folder = None if runs is None else writable_folder(runs, "the runs")

    any_seed, any_jobs = first_seed is None, cluster is not None and jobs is None
    with open_executor(settings.jobs, cluster) as executor:
        if any_jobs:
            settings = dataclasses.replace(settings, jobs=executor.slots)
        with open_journal(resume, settings, any_seed=any_seed, any_jobs=any_jobs) as journal:
            finished = _run(journal, executor, resume, folder)
    try:
        _print(summarize(journal), table, as_json)
    finally:
        # A reader that has left must not cost the user the plot.
        if picture is not None and journal.trials:
            write_atomically(picture, plot.draw(journal.trials))
    sys.exit(0 if finished else INTERRUPTED)


def _parse_modes(lists: tuple[str, ...]) -> list[str]:
    words = " ".join(lists).replace(",", " ").lower().split()
    for word in words or [""]:
        if word not in RNG_MODES:
            raise InputError(f"--rng must be one of {', '.join(RNG_MODES)}, not {word!r:.40}")
    return [mode for mode in RNG_MODES if mode in words]


def _check_picture(path: str, journal: str | None) -> None:
    target = Path(os.path.realpath(path))
    if not path.lower().endswith(".svg") or target.is_dir():
        raise InputError(f"--plot needs the name of an .svg file, not {path!r}")
    if journal is not None and target == Path(os.path.realpath(journal)):
        raise InputError("--plot and --resume name the same file")
    if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise InputError(f"cannot save the plot: {target.parent} is not a writable folder")
    plot.require_matplotlib()


def _run(journal: Journal, executor: Executor, path: str | None, runs: Path | None) -> bool:
    """False if interrupted."""
    with StatusLine(in_pipes=False) as status:
        status.say(f"Trials: {journal.planned}, from seed {journal.settings.first_seed}")
        if path is not None:
            status.say(f"The journal is {path}, with {len(journal.trials)} done")
        try:
            runner.complete(journal, executor, runs, status.show)
        except KeyboardInterrupt:
            status.say("Interrupted" + ("" if path is None else ": the same command carries on"))
            return False
    return True


def _print(report: Report, table: bool, as_json: bool) -> None:
    markdown = tables.markdown_lines(report) if table else []
    if as_json:
        fields = dataclasses.asdict(report) | ({"table": "\n".join(markdown)} if table else {})
        click.echo(json.dumps(fields, allow_nan=False))
    else:
        lines = tables.text_lines(report) + (["", *markdown] if table else [])
        click.echo("\n".join(map(printable, lines)))
